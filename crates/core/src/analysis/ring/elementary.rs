//! Elementary rules, 64 cells at a time, and Brent's search for their cycles.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::deadline::Deadline;
use super::period::Period;

type Words = Vec<u64>;

pub struct Ring {
    /// For each of the eight neighbourhoods, a word full of its outcome.
    outcomes: [u64; 8],
    length: usize,
    /// Unless it does, the cells beyond its ends are 0.
    wraps: bool,
}

enum Walk {
    Arrived(Words),
    /// `state` is that of `generation`, and lies on the cycle.
    Cycle {
        state: Words,
        generation: u64,
        period: u64,
    },
    /// No state repeats up to this generation.
    OutOfTime(u64),
}

impl Ring {
    pub fn new(number: u8, length: usize, wraps: bool) -> Self {
        Self {
            outcomes: std::array::from_fn(|case| u64::from(number >> case & 1).wrapping_neg()),
            length,
            wraps,
        }
    }

    fn step(&self, words: &mut [u64]) {
        let choose = |by: u64, zero: u64, one: u64| zero ^ (by & (zero ^ one));
        let last = words.len() - 1;
        let top = (self.length - 1) % 64;
        let first_cell = words[0] & u64::from(self.wraps);
        let mut cell_before = words[last] >> top & u64::from(self.wraps);
        for index in 0..=last {
            let own = words[index];
            let cell_after = if index == last {
                first_cell << top
            } else {
                words[index + 1] << 63
            };
            let (left, right) = (own << 1 | cell_before, own >> 1 | cell_after);
            let pair = |case: usize| choose(right, self.outcomes[case], self.outcomes[case + 1]);
            words[index] = choose(left, choose(own, pair(0), pair(2)), choose(own, pair(4), pair(6)));
            cell_before = own >> 63;
        }
        words[last] &= u64::MAX >> (63 - top);
    }

    fn after(&self, mut state: Words, generations: u64) -> Words {
        (0..generations).for_each(|_| self.step(&mut state));
        state
    }

    /// Steps towards `target`, comparing each state with that of the last power of two.
    fn walk(&self, mut state: Words, target: u64, deadline: Deadline) -> Walk {
        let mut kept = state.clone();
        let mut kept_at = 0;
        let between_checks = (4096 / state.len()).next_power_of_two() as u64;
        for generation in 1..=target {
            self.step(&mut state);
            if state == kept {
                return Walk::Cycle {
                    state,
                    generation,
                    period: generation - kept_at,
                };
            }
            if generation.is_power_of_two() {
                kept.copy_from_slice(&state);
                kept_at = generation;
            }
            if generation & (between_checks - 1) == 0 && deadline.check().is_err() {
                // A cycle that had closed by generation g would be found within g steps of any state kept at g or
                // later.
                return Walk::OutOfTime((kept_at / 2).max(generation - kept_at));
            }
        }
        Walk::Arrived(state)
    }

    /// The state after `count` generations. If the time runs out, the error is the generation up to which no state
    /// repeats.
    pub fn jump(&self, start: Words, count: &BigUint, deadline: Deadline) -> Result<Words, u64> {
        match self.walk(start, count.to_u64().unwrap_or(u64::MAX), deadline) {
            Walk::Arrived(state) => Ok(state),
            Walk::Cycle {
                state,
                generation,
                period,
            } => {
                let left = ((count - generation) % period)
                    .to_u64()
                    .expect("it is less than the period");
                Ok(self.after(state, left))
            }
            Walk::OutOfTime(generations) => Err(generations),
        }
    }

    pub fn period(&self, mut state: Words, budget: Duration) -> Period {
        // Finding where the cycle starts can take as long again as finding the cycle.
        let period = match self.walk(state.clone(), u64::MAX, Deadline::after(budget / 2)) {
            Walk::Cycle { period, .. } => period,
            Walk::OutOfTime(generations) => return Period::NoRepeat { generations },
            Walk::Arrived(_) => unreachable!("2^64 steps take centuries"),
        };
        let mut ahead = self.after(state.clone(), period);
        let mut transient = 0;
        while state != ahead {
            self.step(&mut state);
            self.step(&mut ahead);
            transient += 1;
        }
        Period::Exact {
            transient,
            period: period.into(),
        }
    }
}
