//! Any generation of a ring, and its exact period, without stepping there.
//!
//! Read the bits of an XOR ring, turned one place, as a polynomial over GF(2) modulo x^n + x + 1. A sweep
//! of type 2 multiplies it by 1 + x, and a sweep of type 1 divides it. Most elementary rules have
//! no such algebra, so they are stepped until a state repeats.
//!
//! Under the `R` rules the ring is mirrored first. A jump costs a squaring for each binary digit of its length, and one
//! product.

mod additive;
mod curve;
mod deadline;
mod elementary;
mod factors;
mod generation;
mod order;
mod period;
mod polynomial;
mod trinomial;
mod xor_period;

use std::time::Duration;

use additive::Additive;
use deadline::{Deadline, OutOfTime};
pub use generation::parse_generation;
use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;
pub use period::Period;
use polynomial::Polynomial;
use trinomial::{Direction, Trinomial};
use web_time::Instant;

use crate::error::{Error, Result};
use crate::grid::Patch;
use crate::rule::{RingRule, XorRule};

/// The most word operations that a jump may take, which is about a minute.
const MAX_JUMP_WORK: f64 = 4e10;

fn length(bits: &Patch) -> usize {
    bits.area().size().width as usize
}

fn words_of(bits: &Patch) -> Vec<u64> {
    let halves = bits
        .words()
        .iter()
        .flat_map(|&word| [word as u64, (word >> 64) as u64]);
    halves.take(length(bits).div_ceil(64)).collect()
}

fn patch_like(model: &Patch, words: &[u64]) -> Patch {
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    let words = (0..length(model).div_ceil(128)).map(|index| word(2 * index) | word(2 * index + 1) << 64);
    Patch::from_words(model.area(), 1, words.collect())
}

fn is_mirrored(rule: XorRule) -> bool {
    matches!(rule, XorRule::OneRight | XorRule::TwoRight)
}

fn residue_of(rule: XorRule, bits: &Patch) -> Polynomial {
    let cells = Polynomial::new(words_of(bits));
    let n = length(bits);
    if is_mirrored(rule) {
        cells.mirrored(n)
    } else {
        cells
    }
    .turned(1, n)
}

/// The ring `generations` later, or earlier if that is negative. `bits` is one row of one plane.
pub fn jump(rule: XorRule, bits: &Patch, generations: &BigInt, deadline: Option<Instant>) -> Result<Patch> {
    let n = length(bits);
    match (n, generations.sign()) {
        (_, Sign::NoSign) => return Ok(bits.clone()),
        (1, Sign::Plus) => return Ok(Patch::new(bits.area(), 1)),
        (1, Sign::Minus) => {
            return Err(Error::input(
                "a ring of one cell cannot go back: both 0 and 1 become 0",
            ));
        }
        _ => {}
    }
    let is_type_two = matches!(rule, XorRule::TwoLeft | XorRule::TwoRight);
    let is_forward = generations.sign() == Sign::Plus;
    let direction = if is_type_two == is_forward {
        Direction::Multiply
    } else {
        Direction::Divide
    };
    let ring = Trinomial::new(n);
    let count = generations.magnitude();
    let deadline = Deadline(deadline);

    let words = n.div_ceil(64) as f64;
    let by_sweeps = count.to_f64().unwrap_or(f64::INFINITY) * words;
    let by_algebra = words * 4.0 * count.bits() as f64 + polynomial::product_work(words);
    if by_sweeps.min(by_algebra) > MAX_JUMP_WORK {
        return Err(Error::input(format!(
            "a jump of {} binary digits is too far for a ring of {n} cells; shorten one of them",
            count.bits()
        )));
    }
    let start = residue_of(rule, bits);
    let end = match count.to_u64() {
        Some(count) if by_sweeps < by_algebra => ring.sweep_many(start, direction, count, deadline),
        _ => ring
            .power(direction, count, deadline)
            .and_then(|power| ring.product(&start, &power, deadline)),
    };
    let end = end.map_err(|OutOfTime| too_slow(n))?;
    let cells = end.turned(n - 1, n);
    Ok(patch_like(
        bits,
        if is_mirrored(rule) {
            cells.mirrored(n)
        } else {
            cells
        }
        .words(),
    ))
}

/// As [`jump`] for an elementary rule. Most must step until they arrive, a state repeats or `budget` is spent.
pub fn jump_elementary(
    number: u8,
    bits: &Patch,
    wraps: bool,
    generations: &BigInt,
    budget: Duration,
) -> Result<Patch> {
    let Some(count) = generations.to_biguint() else {
        return Err(Error::input(format!(
            "W{number} cannot go back; only the XOR rings can"
        )));
    };
    let n = length(bits);
    let deadline = Deadline::after(budget);
    if let Some(rule) = Additive::new(number, n).filter(|_| wraps) {
        let end = rule.after(&Polynomial::new(words_of(bits)), &count, deadline);
        return Ok(patch_like(bits, end.map_err(|OutOfTime| too_slow(n))?.words()));
    }
    match elementary::Ring::new(number, n, wraps).jump(words_of(bits), &count, deadline) {
        Ok(words) => Ok(patch_like(bits, &words)),
        Err(distinct) => Err(Error::failed(format!(
            "W{number} can only be stepped, and in the time allowed it neither reached that generation \
             nor closed a cycle; no state repeats in the first {distinct} generations"
        ))),
    }
}

fn too_slow(n: usize) -> Error {
    Error::failed(format!("the jump ran out of time on {n} cells"))
}

/// When the ring starts to repeat and how often, or as much of that as `budget` is enough for. Unless it `wraps`, an
/// elementary rule runs between dead ends.
pub fn period(rule: RingRule, bits: &Patch, wraps: bool, budget: Duration) -> Period {
    match (rule, length(bits)) {
        (RingRule::Xor(_), 1) => Period::Exact {
            transient: bits.population(),
            period: 1_u8.into(),
        },
        (RingRule::Xor(rule), n) => xor_period::period(&Trinomial::new(n), &residue_of(rule, bits), budget),
        (RingRule::Elementary(number), _) => elementary_period(number, bits, wraps, budget),
    }
}

fn elementary_period(number: u8, bits: &Patch, wraps: bool, budget: Duration) -> Period {
    let started = Instant::now();
    let n = length(bits);
    let by_algebra = Additive::new(number, n).filter(|_| wraps).and_then(|rule| {
        rule.period(&Polynomial::new(words_of(bits)), Deadline::after(budget / 2))
            .ok()
    });
    if let Some(exact @ Period::Exact { .. }) = by_algebra {
        return exact;
    }
    // Stepping finds a short cycle even where the factors are out of reach.
    match elementary::Ring::new(number, n, wraps)
        .period(words_of(bits), budget.saturating_sub(started.elapsed()))
    {
        exact @ Period::Exact { .. } => exact,
        no_repeat => by_algebra.unwrap_or(no_repeat),
    }
}
