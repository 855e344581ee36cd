//! All that it takes to work out every ring at any generation.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::{BigInt, BigUint};

use super::ring_space;
use crate::analysis::ring::{jump, jump_elementary};
use crate::engine::Engine;
use crate::error::{ErrorKind, Result};
use crate::gpu::page_rows;
use crate::grid::{Patch, Run, Soup};
use crate::reference::Reference;
use crate::rule::{RingRule, Rule, XorRule};

const JUMP_BUDGET: Duration = Duration::from_secs(1);

/// A ring's bits from some generation of its own on.
#[derive(Clone, Debug, PartialEq)]
pub struct RingEdit {
    pub rule: RingRule,
    pub generation: BigUint,
    pub bits: Patch,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// From a file or a flag, so nothing is known of the rows before.
    Given,
    /// Over the bits that the rows before led to.
    Drawn,
    /// An elementary rule could not get so far.
    StartedOver,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Story {
    /// The newest last. It sets the pace, and the generation is its own.
    pub sizes: Vec<u64>,
    pub elementary: u8,
    /// The seed and the density that all rings start from, if not from their rule's own first bits.
    pub soup: Option<(u64, f64)>,
    /// In the order of their generations.
    pub edits: Vec<Arc<RingEdit>>,
    pub generation: BigUint,
}

/// A generation, and the bits then.
type Seat = (BigUint, Patch);

impl RingEdit {
    pub fn is_of(&self, rule: RingRule, size: u64) -> bool {
        self.rule == rule && self.bits.area().size().width == size
    }
}

impl Story {
    pub fn new(size: u64) -> Self {
        Self {
            sizes: vec![size],
            elementary: 60,
            soup: None,
            edits: Vec::new(),
            generation: BigUint::default(),
        }
    }

    pub fn size(&self) -> u64 {
        *self.sizes.last().expect("there is always a size")
    }

    pub fn rules(&self) -> [RingRule; 5] {
        let [a, b, c, d] = XorRule::ALL.map(RingRule::Xor);
        [a, b, c, d, RingRule::Elementary(self.elementary)]
    }

    /// An edit replaces whatever was done to that ring at the same generation or later.
    pub fn edit(&mut self, mut edit: RingEdit) {
        let size = edit.bits.area().size().width;
        let replaced = self
            .edits
            .iter()
            .find(|old| old.is_of(edit.rule, size) && old.generation == edit.generation);
        if let Some(old) = replaced.filter(|_| edit.cause == Cause::Drawn) {
            edit.cause = old.cause;
        }
        self.edits
            .retain(|old| !old.is_of(edit.rule, size) || old.generation < edit.generation);
        self.edits.push(Arc::new(edit));
    }

    pub fn reboot(&mut self) {
        self.generation = BigUint::default();
        self.edits.retain(|edit| edit.generation == self.generation);
    }

    /// Rings of all sizes turn their pages together, so an earlier size has a generation of its own.
    pub fn own_generation(&self, size: u64, generation: &BigUint) -> BigUint {
        let (rows, own_rows) = (page_rows(self.size()), page_rows(size));
        generation / rows * own_rows + ((generation % rows + 1_u8) * own_rows - 1_u8) / rows
    }

    fn first_bits(&self, rule: RingRule, size: u64) -> Result<Patch> {
        let area = ring_space(size).area();
        if let Some((seed, density)) = self.soup {
            let mut ring = Reference::new(Rule::Ring(rule), ring_space(size))?;
            ring.reset(Some(&Soup { seed, density, area }))?;
            return Ok(ring.read(&[area])?.remove(0));
        }
        let mut bits = Patch::new(area, 1);
        bits.add_run(Run {
            len: rule.first_ones(size as u32),
            ..Run::cell(area.corner(), 1)
        });
        Ok(bits)
    }

    /// The last edit of a ring up to the story's generation.
    pub fn latest_edit(&self, rule: RingRule, size: u64) -> Option<&RingEdit> {
        let generation = self.own_generation(size, &self.generation);
        self.edits
            .iter()
            .rfind(|edit| edit.is_of(rule, size) && edit.generation <= generation)
            .map(Arc::as_ref)
    }

    /// The first edit of a ring after one of its own generations.
    pub fn next_edit(&self, rule: RingRule, size: u64, after: &BigUint) -> Option<&RingEdit> {
        self.edits
            .iter()
            .find(|edit| edit.is_of(rule, size) && edit.generation > *after)
            .map(Arc::as_ref)
    }

    /// What the `rows` of a page grow from. What was drawn among them is put in as they go by.
    fn origin(&self, rule: RingRule, size: u64, rows: RangeInclusive<&BigUint>) -> Result<Seat> {
        let is_origin = |edit: &RingEdit| {
            edit.generation
                <= **if edit.cause == Cause::Drawn {
                    rows.start()
                } else {
                    rows.end()
                }
        };
        match self
            .edits
            .iter()
            .rfind(|edit| edit.is_of(rule, size) && is_origin(edit))
        {
            Some(edit) => Ok((edit.generation.clone(), edit.bits.clone())),
            None => Ok((BigUint::default(), self.first_bits(rule, size)?)),
        }
    }

    /// The first row of a ring's present page. An elementary rule that cannot get so far starts over there,
    /// and the remark says so.
    pub fn seat(&mut self, rule: RingRule, size: u64, scrolls: bool) -> Result<(Seat, Option<String>)> {
        let (generation, rows) = (self.own_generation(size, &self.generation), page_rows(size));
        let above = if scrolls {
            generation.clone().min((rows - 1).into())
        } else {
            &generation % rows
        };
        let top = &generation - above;
        let (since, bits) = self.origin(rule, size, &top..=&generation)?;
        let first = top.max(since.clone());
        let distance = BigInt::from(&first - since);
        let jumped = match rule {
            RingRule::Xor(sweep) => jump(sweep, &bits, &distance, Some(Instant::now() + 2 * JUMP_BUDGET)),
            RingRule::Elementary(number) => jump_elementary(number, &bits, &distance, JUMP_BUDGET / 2),
        };
        match jumped {
            Err(why) if matches!(rule, RingRule::Elementary(_)) && why.kind() == ErrorKind::Failed => {
                self.edit(RingEdit {
                    rule,
                    generation: first.clone(),
                    bits: bits.clone(),
                    cause: Cause::StartedOver,
                });
                Ok((
                    (first, bits),
                    Some(format!("{why}. It starts over on this page.")),
                ))
            }
            jumped => Ok(((first, jumped?), None)),
        }
    }
}
