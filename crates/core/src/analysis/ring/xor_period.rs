//! The period of an XOR ring: the order of 1 + x modulo those factors of the trinomial that do not divide
//! the ring's own polynomial.
//!
//! The trinomial is coprime to its derivative, so no factor repeats, and modulo a factor of degree d the
//! order divides 2^d - 1.

use std::time::Duration;

use num_bigint::BigUint;

use super::deadline::{Deadline, OutOfTime};
use super::factors::Factors;
use super::order::{Order, bounds};
use super::period::Period;
use super::polynomial::Polynomial;
use super::trinomial::{Direction, Trinomial};

/// A product of irreducible factors whose degrees divide `degree`.
struct Part {
    degree: usize,
    modulus: Polynomial,
}

pub fn period(ring: &Trinomial, bits: &Polynomial, budget: Duration) -> Period {
    let deadline = Deadline::after(budget);
    let mut parts = Vec::new();
    // A quarter of the time is kept back, to get a divisor of the period from the parts found so far.
    let is_split = split(ring, bits, &mut parts, Deadline::after(budget / 4 * 3)).is_ok();
    let order = |Part { degree, modulus }| {
        Order::new(Factors::of_mersenne(degree), move |count: &BigUint| {
            let change = ring
                .power(Direction::Multiply, count, deadline)?
                .plus(&Polynomial::monomial(0));
            Ok(change.divided(&modulus, deadline)?.1.degree().is_none())
        })
    };
    let (multiple_of, divides) = bounds(parts.into_iter().map(order).collect(), deadline);
    Period::between(0, multiple_of, is_split.then_some(divides))
}

/// Distinct-degree factoring: x^(2^d) + x is the product of the irreducibles whose degrees divide d.
fn split(
    ring: &Trinomial,
    bits: &Polynomial,
    parts: &mut Vec<Part>,
    deadline: Deadline,
) -> Result<(), OutOfTime> {
    let common = ring.modulus().clone().gcd(bits.clone(), deadline)?;
    let (mut rest, _) = ring.modulus().clone().divided(&common, deadline)?;
    let x = Polynomial::monomial(1);
    let powers = || {
        (1..).zip(std::iter::successors(Some(ring.square(&x)), |power| {
            Some(ring.square(power))
        }))
    };

    // Lengths of 2^k and 2^k + 1 have only small factors, so even huge rings of those lengths need no gcd.
    for (degree, power) in powers().take(72) {
        deadline.check()?;
        if power == x {
            parts.push(Part {
                degree,
                modulus: rest,
            });
            return Ok(());
        }
    }
    for (degree, power) in powers() {
        let left = rest.degree().unwrap_or(0);
        if left < 2 * degree {
            parts.extend((left > 0).then_some(Part {
                degree: left,
                modulus: rest,
            }));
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
