//! The elementary rules that only XOR cells together, such as W60, W90 and W150.
//!
//! A generation adds up turned copies of the ring, and 2^k generations add up copies turned 2^k times as far.

use num_bigint::BigUint;

use super::deadline::{Deadline, OutOfTime};
use super::factors::Factors;
use super::order::{Order, bounds};
use super::period::Period;
use super::polynomial::Polynomial;

/// 2^d - 1 is not tried beyond this d, where one test of a prime takes seconds.
const MAX_DEGREE: usize = 8192;

pub struct Additive {
    length: usize,
    /// How far each copy is turned.
    turns: Vec<usize>,
}

impl Additive {
    pub fn new(number: u8, length: usize) -> Option<Self> {
        // W240, W204 and W170 copy the left neighbour, the cell itself and the right neighbour.
        let copies = [(4, 240, 1 % length), (2, 204, 0), (1, 170, length - 1)];
        let used = || copies.iter().filter(|(alone, ..)| number >> alone & 1 == 1);
        let sum = used().fold(0, |sum, (_, copy, _)| sum ^ copy);
        (sum == number).then(|| Self {
            length,
            turns: used().map(|&(.., turn)| turn).collect(),
        })
    }

    pub fn after(
        &self,
        start: &Polynomial,
        count: &BigUint,
        deadline: Deadline,
    ) -> Result<Polynomial, OutOfTime> {
        let mut state = start.clone();
        let mut turns = self.turns.clone();
        for bit in 0..count.bits() {
            deadline.check()?;
            if count.bit(bit) {
                let copies = turns.iter().map(|&turn| state.clone().turned(turn, self.length));
                state = copies.fold(Polynomial::default(), |sum, copy| sum.plus(&copy));
            }
            turns.iter_mut().for_each(|turn| *turn = 2 * *turn % self.length);
        }
        Ok(state)
    }

    /// For a length of 2^a * m with m odd, and 2^d = 1 modulo m, generations 2^a and 2^(a + d) are the same.
    pub fn period(&self, start: &Polynomial, deadline: Deadline) -> Result<Period, OutOfTime> {
        let twos = self.length.trailing_zeros();
        let odd = self.length >> twos;
        let powers = std::iter::successors(Some(2 % odd), |power| Some(2 * power % odd));
        let degree = 1 + powers
            .take(MAX_DEGREE)
            .position(|power| power == 1 % odd)
            .ok_or(OutOfTime)?;
        let factors = Factors::of_mersenne(degree).doubled(twos);

        // The start and the state after whole cycles differ by a part that dies out. The transient is how long
        // that part lasts.
        let mut dying = self.after(start, &factors.product(), deadline)?.plus(start);
        let mut transient = u64::from(dying.degree().is_some());
        for stride in (0..twos).rev().map(|bit| 1_u64 << bit) {
            let later = self.after(&dying, &stride.into(), deadline)?;
            if later.degree().is_some() {
                dying = later;
                transient += stride;
            }
        }
        let settled = self.after(start, &transient.into(), deadline)?;
        let order = Order::new(factors, |count: &BigUint| {
            Ok(self.after(&settled, count, deadline)? == settled)
        });
        let (multiple_of, divides) = bounds(vec![order], deadline);
        Ok(Period::between(transient, multiple_of, Some(divides)))
    }
}
