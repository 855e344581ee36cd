//! Arithmetic modulo x^n + x + 1.

use num_bigint::BigUint;

use super::deadline::{Deadline, OutOfTime};
use super::polynomial::Polynomial;

/// What one sweep does with 1 + x.
#[derive(Clone, Copy)]
pub enum Direction {
    Multiply,
    Divide,
}

pub struct Trinomial {
    n: usize,
    modulus: Polynomial,
}

impl Trinomial {
    /// `n` is at least 2.
    pub fn new(n: usize) -> Self {
        Self {
            n,
            modulus: Polynomial::monomial(n).plus(&Polynomial::new(vec![0b11])),
        }
    }

    pub fn modulus(&self) -> &Polynomial {
        &self.modulus
    }

    fn reduced(&self, mut value: Polynomial) -> Polynomial {
        while value.degree() >= Some(self.n) {
            let mut high = value.split_off(self.n);
            high.multiply_by_one_plus_x();
            value.add_shifted(&high, 0);
        }
        value
    }

    pub fn square(&self, value: &Polynomial) -> Polynomial {
        self.reduced(value.squared())
    }

    pub fn product(
        &self,
        a: &Polynomial,
        b: &Polynomial,
        deadline: Deadline,
    ) -> Result<Polynomial, OutOfTime> {
        Ok(self.reduced(a.times(b, deadline)?))
    }

    fn sweep(&self, mut value: Polynomial, direction: Direction) -> Polynomial {
        match direction {
            Direction::Multiply => value.multiply_by_one_plus_x(),
            Direction::Divide => {
                // The modulus has three terms, so adding it makes an odd weight even.
                if value.has_odd_weight() {
                    value.add_shifted(&self.modulus, 0);
                }
                value.divide_by_one_plus_x();
            }
        }
        self.reduced(value)
    }

    pub fn sweep_many(
        &self,
        value: Polynomial,
        direction: Direction,
        count: u64,
        deadline: Deadline,
    ) -> Result<Polynomial, OutOfTime> {
        (0..count).try_fold(value, |value, _| {
            deadline.check().map(|()| self.sweep(value, direction))
        })
    }

    /// What `count` sweeps multiply by. Squares and sweeps are linear in n, and this needs nothing else.
    pub fn power(
        &self,
        direction: Direction,
        count: &BigUint,
        deadline: Deadline,
    ) -> Result<Polynomial, OutOfTime> {
        (0..count.bits())
            .rev()
            .try_fold(Polynomial::monomial(0), |power, bit| {
                deadline.check()?;
                let square = self.square(&power);
                Ok(if count.bit(bit) {
                    self.sweep(square, direction)
                } else {
                    square
                })
            })
    }
}
