//! Lenstra's elliptic-curve factoring, on Montgomery curves with Suyama's parameters.

use std::ops::Range;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use super::deadline::{Deadline, OutOfTime};

/// The stride of the second stage: 2 * 3 * 5 * 7.
const STRIDE: usize = 210;
/// How many times further the second stage reaches than the first.
const SECOND_STAGE: usize = 50;

/// A batch of curves. Each finds the primes modulo which its order is smooth.
pub struct Curves {
    seeds: Range<u64>,
    smoothness: usize,
}

/// A point's x coordinate, as the fraction x / z.
#[derive(Clone)]
struct Point {
    x: BigUint,
    z: BigUint,
}

struct Curve<'a> {
    modulus: &'a BigUint,
    /// (A + 2) / 4 of the curve y^2 = x^3 + Ax^2 + x.
    constant: BigUint,
}

impl Curves {
    pub fn of_round(round: u32) -> Self {
        let round = u64::from(round);
        Self {
            seeds: 6 + 4 * round..10 + 4 * round,
            smoothness: (STRIDE * (round as usize + 1)).min(250_000),
        }
    }

    /// A factor of `composite` other than 1 and itself.
    pub fn factor(self, composite: &BigUint, deadline: Deadline) -> Result<Option<BigUint>, OutOfTime> {
        let is_prime = sieve(self.smoothness * SECOND_STAGE + STRIDE);
        for seed in self.seeds.clone() {
            let found = self.try_curve(composite, seed, &is_prime, deadline)?;
            if !found.is_one() && found != *composite {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn try_curve(
        &self,
        n: &BigUint,
        seed: u64,
        is_prime: &[bool],
        deadline: Deadline,
    ) -> Result<BigUint, OutOfTime> {
        let (u, v) = (BigUint::from(seed * seed - 5), BigUint::from(4 * seed));
        let denominator = u.pow(3) * &v * 16_u8;
        let Some(inverse) = (&denominator % n).modinv(n) else {
            return Ok(denominator.gcd(n));
        };
        let constant = ((&v + n - &u % n).pow(3) * (&u * 3_u8 + &v) * inverse) % n;
        let curve = Curve { modulus: n, constant };

        let mut point = Point {
            x: u.pow(3) % n,
            z: v.pow(3) % n,
        };
        for prime in (2..=self.smoothness).filter(|&number| is_prime[number]) {
            deadline.check()?;
            point = curve.multiple(&point, prime.pow(self.smoothness.ilog(prime)));
        }
        let found = point.z.gcd(n);
        if !found.is_one() {
            return Ok(found);
        }

        // Stage two. If the point's order is now a prime, centre ± offset, then the point's multiples by
        // centre and by offset have the same x.
        let offsets = (1..STRIDE / 2).filter(|offset| offset.gcd(&STRIDE) == 1);
        let offsets: Vec<_> = offsets
            .map(|offset| (offset, curve.multiple(&point, offset)))
            .collect();
        let stride = curve.multiple(&point, STRIDE);
        let mut before = stride.clone();
        let mut here = curve.double(&stride);
        let mut product = BigUint::one();
        for centre in (2 * STRIDE..self.smoothness * SECOND_STAGE).step_by(STRIDE) {
            deadline.check()?;
            for (_, near) in offsets
                .iter()
                .filter(|(by, _)| is_prime[centre - by] || is_prime[centre + by])
            {
                product = product * curve.difference(&(&here.x * &near.z % n), &(&near.x * &here.z % n)) % n;
            }
            (here, before) = (curve.sum(&here, &stride, &before), here);
        }
        Ok(product.gcd(n))
    }
}

impl Curve<'_> {
    /// Congruent to `a - b`, both of which are reduced.
    fn difference(&self, a: &BigUint, b: &BigUint) -> BigUint {
        a + self.modulus - b
    }

    fn double(&self, point: &Point) -> Point {
        let n = self.modulus;
        let (plus, minus) = (
            (&point.x + &point.z).pow(2) % n,
            self.difference(&point.x, &point.z).pow(2) % n,
        );
        let gap = self.difference(&plus, &minus);
        Point {
            x: plus * &minus % n,
            z: (&self.constant * &gap + minus) * gap % n,
        }
    }

    /// `a + b`, given `a - b`.
    fn sum(&self, a: &Point, b: &Point, apart: &Point) -> Point {
        let n = self.modulus;
        let cross = |a: &Point, b: &Point| self.difference(&a.x, &a.z) * (&b.x + &b.z) % n;
        let (first, second) = (cross(a, b), cross(b, a));
        Point {
            x: (&first + &second).pow(2) * &apart.z % n,
            z: self.difference(&first, &second).pow(2) * &apart.x % n,
        }
    }

    /// Montgomery's ladder, whose two points always differ by `point`.
    fn multiple(&self, point: &Point, times: usize) -> Point {
        let (mut low, mut high) = (point.clone(), self.double(point));
        for bit in (0..times.ilog2()).rev() {
            let between = self.sum(&low, &high, point);
            (low, high) = match times >> bit & 1 {
                0 => (self.double(&low), between),
                _ => (between, self.double(&high)),
            };
        }
        low
    }
}

/// Whether each number from 2 to `last` is prime.
fn sieve(last: usize) -> Vec<bool> {
    let mut is_prime = vec![true; last + 1];
    for number in 2..=last.isqrt() {
        if is_prime[number] {
            is_prime[number * number..]
                .iter_mut()
                .step_by(number)
                .for_each(|multiple| *multiple = false);
        }
    }
    is_prime
}
