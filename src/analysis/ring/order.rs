//! The period of an XOR ring: the order of 1 + x modulo the factors of the trinomial that the bits excite.
//!
//! The trinomial is coprime to its derivative, so no factor repeats. Modulo a factor of degree d the order
//! divides 2^d - 1, and is found by leaving out that number's primes one at a time.

use std::time::Duration;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use super::factors::Factors;
use super::polynomial::Polynomial;
use super::trinomial::{Direction, Trinomial};
use super::{Deadline, OutOfTime, Period};

/// A product of irreducible factors whose degrees divide `degree`.
struct Part {
    degree: usize,
    modulus: Polynomial,
}

/// The order of 1 + x modulo a part divides the product of `factors`.
struct Order {
    part: Part,
    factors: Factors,
    /// The product of the primes that it has been shown to need.
    needed: BigUint,
}

pub fn period(ring: Trinomial, bits: &Polynomial, budget: Duration) -> Period {
    let deadline = Deadline::after(budget);
    let mut parts = Vec::new();
    // Some time is kept back, so that the parts found can still say something.
    let is_split = split(&ring, bits, &mut parts, Deadline::after(budget / 4 * 3)).is_ok();
    let start = |part: Part| Order { factors: Factors::of_mersenne(part.degree), needed: One::one(), part };
    let mut orders: Vec<Order> = parts.into_iter().map(start).collect();

    // Rounds of growing effort, so that one hard number does not starve the easy ones.
    for round in 0.. {
        let mut open = orders.iter_mut().filter(|order| !order.is_exact()).peekable();
        if open.peek().is_none() || open.try_for_each(|order| order.refine(&ring, round, deadline)).is_err() {
            break;
        }
    }
    let lcm =
        |of: fn(&Order) -> BigUint| orders.iter().fold(BigUint::one(), |all, order| all.lcm(&of(order)));
    let (multiple_of, divides) = (lcm(|order| order.needed.clone()), lcm(|order| order.factors.product()));
    match is_split {
        true if multiple_of == divides => Period::Exact { transient: 0, period: divides },
        _ => Period::Partial { multiple_of, divides: is_split.then_some(divides) },
    }
}

/// Distinct-degree factoring: x^(2^d) + x is the product of the irreducibles whose degrees divide d.
fn split(
    ring: &Trinomial,
    bits: &Polynomial,
    parts: &mut Vec<Part>,
    deadline: Deadline,
) -> Result<(), OutOfTime> {
    let silent = ring.modulus().clone().gcd(bits.clone(), deadline)?;
    let (mut rest, _) = ring.modulus().clone().divided(&silent, deadline)?;
    let x = Polynomial::monomial(1);
    let powers = || (1..).zip(std::iter::successors(Some(ring.square(&x)), |power| Some(ring.square(power))));

    // Lengths of 2^k and 2^k + 1 have only small factors, which spares even huge rings every gcd.
    for (degree, power) in powers().take(72) {
        deadline.check()?;
        if power == x {
            parts.push(Part { degree, modulus: rest });
            return Ok(());
        }
    }
    for (degree, power) in powers() {
        let left = rest.degree().unwrap_or(0);
        if left < 2 * degree {
            parts.extend((left > 0).then_some(Part { degree: left, modulus: rest }));
            break;
        }
        let modulus = power.plus(&x).gcd(rest.clone(), deadline)?;
        if modulus.degree() > Some(0) {
            (rest, _) = rest.divided(&modulus, deadline)?;
            parts.push(Part { degree, modulus });
        }
    }
    Ok(())
}

impl Order {
    fn is_exact(&self) -> bool {
        self.needed == self.factors.product()
    }

    /// Factors a little further, and drops the factors that the order can do without.
    fn refine(&mut self, ring: &Trinomial, round: u32, deadline: Deadline) -> Result<(), OutOfTime> {
        if !self.factors.split_further(round, deadline)? && round > 0 {
            return Ok(());
        }
        let returns_after = |count: &BigUint| {
            let change = ring.power(Direction::Multiply, count, deadline)?.plus(&Polynomial::monomial(0));
            Ok(change.divided(&self.part.modulus, deadline)?.1.degree().is_none())
        };
        self.factors.drop_unneeded(returns_after)?;
        self.needed = self.factors.primes().product();
        Ok(())
    }
}
