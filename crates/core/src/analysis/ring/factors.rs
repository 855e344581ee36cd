//! Factoring 2^d - 1, as far as the time allows.

use num_bigint::BigUint;
use num_prime::PrimalityUtils;
use num_prime::nt_funcs::{is_prime64, nprimes};
use num_traits::{One, ToPrimitive, Zero};

use super::curve::Curves;
use super::deadline::{Deadline, OutOfTime};

/// Trial division goes this far. Elliptic curves tend to find smaller primes all at once, which splits nothing.
const TRIAL_LIMIT: u32 = 1 << 16;

/// With the first 20 primes as bases, the Miller-Rabin test is a proof below 3 * 10^24, and a probable-prime
/// test above.
const BASES: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Untested,
    Prime,
    Composite,
}

/// A number as a product. A prime that divides it twice is there twice.
pub struct Factors(Vec<(BigUint, Status)>);

impl Factors {
    /// 2^`exponent` - 1, as the cyclotomic polynomials at 2: one for each divisor of the exponent.
    pub fn of_mersenne(exponent: usize) -> Self {
        let mut found: Vec<(usize, BigUint)> = Vec::new();
        for divisor in (2..=exponent).filter(|&divisor| exponent.is_multiple_of(divisor)) {
            let earlier = found
                .iter()
                .filter(|(earlier, _)| divisor.is_multiple_of(*earlier));
            let value = earlier.fold((BigUint::one() << divisor) - 1_u8, |value, (_, factor)| {
                value / factor
            });
            found.push((divisor, value));
        }
        Self(
            found
                .into_iter()
                .map(|(_, value)| (value, Status::Untested))
                .collect(),
        )
    }

    pub fn doubled(mut self, times: u32) -> Self {
        self.0.extend((0..times).map(|_| (2_u8.into(), Status::Prime)));
        self
    }

    pub fn product(&self) -> BigUint {
        self.0.iter().map(|(factor, _)| factor).product()
    }

    pub fn primes(&self) -> impl Iterator<Item = &BigUint> {
        self.0
            .iter()
            .filter(|(_, status)| *status == Status::Prime)
            .map(|(factor, _)| factor)
    }

    /// Round 0 is trial division, and later ones try ever more curves. Says whether anything was learnt.
    pub fn split_further(&mut self, round: u32, deadline: Deadline) -> Result<bool, OutOfTime> {
        let mut index = 0;
        let mut has_changed = false;
        while let Some((number, status)) = self.0.get_mut(index) {
            if *status == Status::Untested {
                *status = if is_prime(number, deadline)? {
                    Status::Prime
                } else {
                    Status::Composite
                };
            }
            let factor = match *status {
                Status::Composite if round == 0 => small_factor(number),
                Status::Composite => Curves::of_round(round).factor(number, deadline)?,
                _ => None,
            };
            let Some(factor) = factor else {
                index += 1;
                continue;
            };
            *number = &*number / &factor;
            *status = Status::Untested;
            self.0.push((factor, Status::Untested));
            has_changed = true;
        }
        Ok(has_changed)
    }

    /// Drops each factor that is not needed: `enough` still accepts the product without it.
    pub fn drop_unneeded(
        &mut self,
        enough: impl Fn(&BigUint) -> Result<bool, OutOfTime>,
    ) -> Result<(), OutOfTime> {
        for index in (0..self.0.len()).rev() {
            if enough(&(self.product() / &self.0[index].0))? {
                self.0.remove(index);
            }
        }
        Ok(())
    }
}

fn small_factor(composite: &BigUint) -> Option<BigUint> {
    (3..TRIAL_LIMIT)
        .step_by(2)
        .find(|&divisor| (composite % divisor).is_zero())
        .map(BigUint::from)
}

/// Tests one base at a time, because each can take seconds and the deadline must be kept.
fn is_prime(number: &BigUint, deadline: Deadline) -> Result<bool, OutOfTime> {
    if let Some(small) = number.to_u64() {
        return Ok(is_prime64(small));
    }
    for base in nprimes(BASES) {
        deadline.check()?;
        if !number.is_sprp(base.into()) {
            return Ok(false);
        }
    }
    Ok(true)
}
