//! Finds a ring's period from a known multiple of it, by dropping each prime factor that is not needed.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use super::deadline::{Deadline, OutOfTime};
use super::factors::Factors;

/// A period that divides the product of `factors`.
pub struct Order<F> {
    factors: Factors,
    is_back_after: F,
    /// The product of the primes that are known to divide the period.
    needed: BigUint,
}

impl<F: Fn(&BigUint) -> Result<bool, OutOfTime>> Order<F> {
    pub fn new(factors: Factors, is_back_after: F) -> Self {
        Self {
            factors,
            is_back_after,
            needed: BigUint::one(),
        }
    }

    /// Factors a little further, and drops the factors that the period can do without.
    fn refine(&mut self, round: u32, deadline: Deadline) -> Result<(), OutOfTime> {
        if self.factors.split_further(round, deadline)? || round == 0 {
            self.factors.drop_unneeded(&self.is_back_after)?;
            self.needed = self.factors.primes().product();
        }
        Ok(())
    }
}

/// A divisor and a multiple of the orders' least common multiple. They are equal unless the time ran out.
pub fn bounds<F>(mut orders: Vec<Order<F>>, deadline: Deadline) -> (BigUint, BigUint)
where
    F: Fn(&BigUint) -> Result<bool, OutOfTime>,
{
    // Rounds of growing effort, so that one hard number does not starve the easy ones.
    for round in 0.. {
        let mut open = orders
            .iter_mut()
            .filter(|order| order.needed != order.factors.product())
            .peekable();
        if open.peek().is_none() || open.try_for_each(|order| order.refine(round, deadline)).is_err() {
            break;
        }
    }
    let widen = |(low, high): (BigUint, BigUint), order: &Order<F>| {
        (low.lcm(&order.needed), high.lcm(&order.factors.product()))
    };
    orders.iter().fold((BigUint::one(), BigUint::one()), widen)
}
