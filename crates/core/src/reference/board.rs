//! One board of a batch: its states row by row, with chance and its cycle.

use super::soup::{mix, row_keys};
use super::world::World;
use crate::batch::{Cycle, Randomness, cycle};
use crate::error::Result;
use crate::grid::Space;
use crate::rule::Rule;

/// What a board is stepped by.
#[derive(Clone, Copy)]
pub struct BoardRules<'a> {
    pub rule: &'a Rule,
    /// A bounded one.
    pub space: Space,
    pub randomness: Randomness,
    /// The board's place in its batch.
    pub number: u32,
}

/// The random numbers of one cell in one generation. Users keep seeds, so these never change.
struct Dice {
    /// One for whether it is updated, one for whether noise hits it, and one for the state that it then gets.
    keys: [u32; 3],
    bit: u32,
}

impl Dice {
    fn roll(key: u32, index: u32) -> u32 {
        mix(key.wrapping_add(index.wrapping_mul(0x9e37_79b9)))
    }

    /// Whether a number of 32 random bits is below `share` of 2^32. The first bit that differs decides.
    fn is_below(&self, key: u32, share: f64) -> bool {
        let Ok(bound) = u32::try_from((share * 2_f64.powi(32)).round() as u64) else {
            return true;
        };
        let bits = (0..32).map(|index| Self::roll(key, index) >> self.bit & 1);
        bits.lt((0..32).rev().map(|place| bound >> place & 1))
    }
}

impl BoardRules<'_> {
    fn dice(&self, generation: u64, x: u32, y: u32) -> Dice {
        let [first, second] = row_keys(self.randomness.seed, self.number);
        let stream = mix(mix((generation as u32).wrapping_add(first)) ^ second);
        let run = y * self.space.area().size().width.div_ceil(32) as u32 + x / 32;
        Dice {
            keys: [0, 1, 2].map(|purpose| mix(stream.wrapping_add(3 * run + purpose)) ^ first),
            bit: x % 32,
        }
    }

    /// What a cell becomes that was `old`, and that the rule makes `new`.
    fn by_chance(&self, dice: &Dice, old: u8, new: u8) -> u8 {
        let [update, noise, redraw] = dice.keys;
        let is_updated = dice.is_below(update, self.randomness.update_share);
        let state = if is_updated { new } else { old };
        match (dice.is_below(noise, self.randomness.noise), self.rule.states()) {
            (false, _) => state,
            (true, 2) => 1 - state,
            (true, states) => (((Dice::roll(redraw, dice.bit) >> 8) * u32::from(states)) >> 24) as u8,
        }
    }

    /// The generation after `cells`, which are those of `generation`.
    pub fn next(&self, cells: &[u8], generation: u64) -> Result<Vec<u8>> {
        let width = self.space.area().size().width as usize;
        let mut world = World::Bounded {
            area: self.space.area(),
            space: self.space,
            rows: cells.chunks(width).map(<[u8]>::to_vec).collect(),
        };
        world.step(self.rule, generation)?;
        let World::Bounded { rows, .. } = world else {
            unreachable!("a step keeps the kind of world")
        };
        let mut next = rows.concat();
        if !self.randomness.is_none() {
            for (index, (new, &old)) in next.iter_mut().zip(cells).enumerate() {
                let dice = self.dice(generation, (index % width) as u32, (index / width) as u32);
                *new = self.by_chance(&dice, old, *new);
            }
        }
        Ok(next)
    }

    /// The cycle of `start`, if it repeats within `limit` generations. `go_on` is asked before each generation.
    ///
    /// This is Floyd's method, which keeps two boards however long they take: one that runs twice as fast as the other
    /// meets it after a multiple of the period.
    pub fn cycle(&self, start: &[u8], limit: u64, go_on: impl Fn() -> Result<()>) -> Result<Option<Cycle>> {
        let next = |cells: &[u8]| go_on().and_then(|()| self.next(cells, 0));
        let (mut slow, mut fast) = (next(start)?, next(&next(start)?)?);
        let mut generations = 1;
        while slow != fast {
            if generations >= limit {
                return Ok(None);
            }
            (slow, fast, generations) = (next(&slow)?, next(&next(&fast)?)?, generations + 1);
        }
        let (mut early, mut late, mut transient) = (start.to_vec(), slow, 0);
        while early != late {
            (early, late, transient) = (next(&early)?, next(&late)?, transient + 1);
        }
        let (mut late, mut period) = (next(&early)?, 1);
        while early != late {
            (late, period) = (next(&late)?, period + 1);
        }
        Ok((transient + period <= limit).then_some(cycle(transient, period)))
    }
}
