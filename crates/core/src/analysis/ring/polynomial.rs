//! Polynomials over GF(2), 64 coefficients to a word.

use super::deadline::{Deadline, OutOfTime};

/// Below this many words, Karatsuba's bookkeeping costs more than it saves.
const COMB_WORDS: usize = 32;

/// Bit i is the coefficient of x^i. The last word is never 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(Vec<u64>);

/// Roughly the word operations in a product of two polynomials of this many words.
pub fn product_work(words: f64) -> f64 {
    16.0 * words.powf(3_f64.log2())
}

impl Polynomial {
    pub fn new(words: Vec<u64>) -> Self {
        let mut polynomial = Self(words);
        polynomial.trim();
        polynomial
    }

    pub fn monomial(degree: usize) -> Self {
        let mut words = vec![0; degree / 64 + 1];
        words[degree / 64] = 1 << (degree % 64);
        Self(words)
    }

    fn trim(&mut self) {
        while self.0.pop_if(|word| *word == 0).is_some() {}
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// `None` for the zero polynomial.
    pub fn degree(&self) -> Option<usize> {
        self.0
            .last()
            .map(|top| 64 * (self.0.len() - 1) + top.ilog2() as usize)
    }

    /// Adds `other` times x^`shift`.
    pub fn add_shifted(&mut self, other: &Self, shift: usize) {
        let (skipped, bits) = (shift / 64, shift % 64);
        self.0.resize(self.0.len().max(other.0.len() + skipped + 1), 0);
        let mut carry = 0;
        for (word, &added) in self.0[skipped..].iter_mut().zip(&other.0) {
            *word ^= added << bits | carry;
            carry = added >> 1 >> (63 - bits);
        }
        self.0[skipped + other.0.len()] ^= carry;
        self.trim();
    }

    pub fn plus(mut self, other: &Self) -> Self {
        self.add_shifted(other, 0);
        self
    }

    /// Removes the terms from x^`degree` up, and returns them divided by x^`degree`.
    pub fn split_off(&mut self, degree: usize) -> Self {
        let (first, bits) = (degree / 64, degree % 64);
        let above = |index: usize| self.0.get(index + 1).map_or(0, |word| word << 1 << (63 - bits));
        let high = Self::new(
            (first..self.0.len())
                .map(|index| self.0[index] >> bits | above(index))
                .collect(),
        );
        self.0.truncate(first + 1);
        if let Some(word) = self.0.get_mut(first) {
            *word &= (1 << bits) - 1;
        }
        self.trim();
        high
    }

    /// The first `n` coefficients, moved up by `places` and wrapped round.
    pub fn turned(mut self, places: usize, n: usize) -> Self {
        let mut turned = self.split_off(n - places);
        turned.add_shifted(&self, places);
        turned
    }

    /// The first `n` coefficients, last first.
    pub fn mirrored(mut self, n: usize) -> Self {
        self.0.resize(n.div_ceil(64), 0);
        let reversed = self.0.iter().rev().map(|word| word.reverse_bits());
        Self::new(reversed.collect()).split_off(64 * self.0.len() - n)
    }

    pub fn has_odd_weight(&self) -> bool {
        self.0.iter().fold(0, |sum, word| sum ^ word).count_ones() % 2 == 1
    }

    /// Divides by 1 + x, which takes an even weight. Each coefficient is the sum of those up to it.
    pub fn divide_by_one_plus_x(&mut self) {
        let mut carry = 0;
        for word in &mut self.0 {
            *word = [1, 2, 4, 8, 16, 32]
                .iter()
                .fold(*word, |sum, shift| sum ^ sum << shift)
                ^ carry;
            carry = (*word >> 63).wrapping_neg();
        }
        self.trim();
    }

    pub fn multiply_by_one_plus_x(&mut self) {
        let mut carry = 0;
        for word in &mut self.0 {
            (*word, carry) = (*word ^ (*word << 1 | carry), *word >> 63);
        }
        self.0.extend((carry != 0).then_some(carry));
    }

    /// The cross terms cancel, so squaring only spreads the bits apart.
    pub fn squared(&self) -> Self {
        let spread = |half: u64| {
            let half = (half | half << 16) & 0x0000_ffff_0000_ffff;
            let half = (half | half << 8) & 0x00ff_00ff_00ff_00ff;
            let half = (half | half << 4) & 0x0f0f_0f0f_0f0f_0f0f;
            let half = (half | half << 2) & 0x3333_3333_3333_3333;
            (half | half << 1) & 0x5555_5555_5555_5555
        };
        Self::new(
            self.0
                .iter()
                .flat_map(|word| [spread(word & 0xffff_ffff), spread(word >> 32)])
                .collect(),
        )
    }

    pub fn times(&self, other: &Self, deadline: Deadline) -> Result<Self, OutOfTime> {
        karatsuba(&self.0, &other.0, deadline).map(Self::new)
    }

    /// The quotient and the remainder. `divisor` is not 0.
    pub fn divided(mut self, divisor: &Self, deadline: Deadline) -> Result<(Self, Self), OutOfTime> {
        let lowest = divisor.degree().expect("no caller divides by 0");
        let mut quotient = vec![0; self.0.len() + 1 - divisor.0.len().min(self.0.len())];
        let mut work = 0;
        while let Some(shift) = self.degree().and_then(|degree| degree.checked_sub(lowest)) {
            self.add_shifted(divisor, shift);
            quotient[shift / 64] |= 1 << (shift % 64);
            work += divisor.0.len();
            if work > 1 << 16 {
                work = 0;
                deadline.check()?;
            }
        }
        Ok((Self::new(quotient), self))
    }

    pub fn gcd(mut self, mut other: Self, deadline: Deadline) -> Result<Self, OutOfTime> {
        while other.degree().is_some() {
            deadline.check()?;
            let (_, remainder) = self.divided(&other, deadline)?;
            (self, other) = (other, remainder);
        }
        Ok(self)
    }
}

fn add_into(sum: &mut [u64], added: &[u64]) {
    sum.iter_mut().zip(added).for_each(|(word, added)| *word ^= added);
}

/// The product, in as many words as the two factors have together.
fn karatsuba(a: &[u64], b: &[u64], deadline: Deadline) -> Result<Vec<u64>, OutOfTime> {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    if long.len() <= COMB_WORDS {
        return Ok(comb(long, short));
    }
    deadline.check()?;
    let half = long.len().div_ceil(2);
    let (long_low, long_high) = long.split_at(half);
    let mut product = vec![0; long.len() + short.len()];
    if short.len() <= half {
        add_into(&mut product, &karatsuba(long_low, short, deadline)?);
        add_into(&mut product[half..], &karatsuba(long_high, short, deadline)?);
        return Ok(product);
    }
    let (short_low, short_high) = short.split_at(half);
    let (mut long_sum, mut short_sum) = (long_low.to_vec(), short_low.to_vec());
    add_into(&mut long_sum, long_high);
    add_into(&mut short_sum, short_high);
    let low = karatsuba(long_low, short_low, deadline)?;
    let high = karatsuba(long_high, short_high, deadline)?;
    for part in [&karatsuba(&long_sum, &short_sum, deadline)?, &low, &high] {
        add_into(&mut product[half..], part);
    }
    add_into(&mut product, &low);
    add_into(&mut product[2 * half..], &high);
    Ok(product)
}

/// Takes `short` four bits at a time, from a table of the sixteen multiples of `long`.
fn comb(long: &[u64], short: &[u64]) -> Vec<u64> {
    let mut multiples = [[0; COMB_WORDS + 1]; 16];
    multiples[1][..long.len()].copy_from_slice(long);
    for index in (2..16).step_by(2) {
        multiples[index] = multiples[index / 2];
        shift_up(&mut multiples[index], 1);
        multiples[index + 1] = multiples[index];
        add_into(&mut multiples[index + 1], long);
    }
    let mut product = vec![0; long.len() + short.len()];
    for nibble in (0..16).rev() {
        shift_up(&mut product, 4);
        for (index, word) in short.iter().enumerate() {
            add_into(
                &mut product[index..],
                &multiples[(word >> (4 * nibble) & 15) as usize][..=long.len()],
            );
        }
    }
    product
}

fn shift_up(words: &mut [u64], bits: u32) {
    let mut carry = 0;
    for word in words {
        (*word, carry) = (*word << bits | carry, *word >> (64 - bits));
    }
}
