//! All that it takes to work out every ring at any generation. Undo keeps one of these for each step.

use std::sync::Arc;
use std::time::Duration;

use dihedra::Ring;
use dihedra::render::page_rows;
use dihedra_core::engine::Engine;
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::{Patch, Run, Size, Soup, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::{RingRule, Rule, XorRule};
use num_bigint::BigUint;

use super::edit::{Cause, RingEdit, ring_space};

/// How long one ring may take to jump to a generation.
const XOR_JUMP: Duration = Duration::from_secs(2);
const ELEMENTARY_JUMP: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, PartialEq)]
pub struct RingSetup {
    /// The newest last. `generation` counts the generations of the rings of the newest size.
    pub sizes: Vec<u64>,
    pub elementary: u8,
    /// Whether the elementary rule runs between dead ends. The XOR rings are always closed.
    pub has_dead_ends: bool,
    /// The seed and the density that all rings start from, if not from their rule's own first bits.
    pub soup: Option<(u64, f64)>,
    /// In the order of their generations.
    pub edits: Vec<Arc<RingEdit>>,
    pub generation: BigUint,
}

/// The first row of a ring's page that is known.
pub struct FirstRow {
    pub generation: BigUint,
    pub bits: Patch,
    /// Why the ring starts over here, if it does.
    pub failure: Option<Error>,
}

impl RingSetup {
    pub fn new(size: u64) -> Self {
        Self {
            sizes: vec![size],
            elementary: 60,
            has_dead_ends: false,
            soup: None,
            edits: Vec::new(),
            generation: BigUint::default(),
        }
    }

    pub fn size(&self) -> u64 {
        *self.sizes.last().expect("there is always a size")
    }

    pub fn space(&self, rule: RingRule, size: u64) -> Space {
        match rule {
            RingRule::Elementary(_) if self.has_dead_ends => Space::Dead(Size::new(size, 1)),
            _ => ring_space(size),
        }
    }

    pub fn rules(&self) -> [RingRule; 5] {
        let [a, b, c, d] = XorRule::ALL.map(RingRule::Xor);
        [a, b, c, d, RingRule::Elementary(self.elementary)]
    }

    /// An edit replaces whatever was done to that ring at the same generation or later.
    pub fn edit(&mut self, mut edit: RingEdit) {
        let replaced = self
            .edits_of(edit.rule, edit.size())
            .find(|old| old.generation == edit.generation);
        if let Some(old) = replaced.filter(|_| edit.cause == Cause::Drawn) {
            edit.cause = old.cause;
        }
        self.edits
            .retain(|old| !old.is_of(edit.rule, edit.size()) || old.generation < edit.generation);
        self.edits.push(Arc::new(edit));
    }

    /// One ring's edits, in the order of their generations.
    pub fn edits_of(&self, rule: RingRule, size: u64) -> impl DoubleEndedIterator<Item = &RingEdit> {
        self.edits
            .iter()
            .map(Arc::as_ref)
            .filter(move |edit| edit.is_of(rule, size))
    }

    pub fn reboot(&mut self) {
        self.generation = BigUint::default();
        self.edits.retain(|edit| edit.generation == self.generation);
    }

    /// Rings of all sizes turn their pages together, so an earlier size has a generation of its own.
    pub fn own_generation(&self, size: u64, generation: &BigUint) -> BigUint {
        let rows = page_rows(self.size());
        let own_rows = page_rows(size);
        generation / rows * own_rows + ((generation % rows + 1_u8) * own_rows - 1_u8) / rows
    }

    fn first_bits(&self, rule: RingRule, size: u64) -> Result<Patch> {
        let area = ring_space(size).area();
        if let Some((seed, density)) = self.soup {
            let mut ring = Reference::new(&Rule::Ring(rule), ring_space(size))?;
            ring.reset(Some(&Soup::new(seed, density, area)))?;
            return Ok(ring.read(&[area])?.remove(0));
        }
        let mut bits = Patch::new(area, 1);
        bits.add_run(Run {
            len: rule.first_ones(size as u32),
            ..Run::cell(area.corner(), 1)
        });
        Ok(bits)
    }

    /// The last edit of a ring up to the present generation.
    pub fn latest_edit(&self, rule: RingRule, size: u64) -> Option<&RingEdit> {
        let generation = self.own_generation(size, &self.generation);
        self.edits_of(rule, size)
            .rfind(|edit| edit.generation <= generation)
    }

    /// Works out where a ring's present page begins. An elementary rule that cannot get so far starts over
    /// there, and that is recorded as an edit.
    pub fn first_row(&mut self, rule: RingRule, size: u64, scrolls: bool) -> Result<FirstRow> {
        let present = self.own_generation(size, &self.generation);
        let rows = page_rows(size);
        let rows_above = if scrolls {
            present.clone().min((rows - 1).into())
        } else {
            &present % rows
        };
        let top = &present - rows_above;

        // The page starts from the last edit above it. Bits that were drawn within the page are written later, when
        // their row is reached. Any other edit has no earlier rows, so the page starts from it wherever it lies.
        let is_origin = |edit: &&RingEdit| {
            edit.generation
                <= *if edit.cause == Cause::Drawn {
                    &top
                } else {
                    &present
                }
        };
        let (since, bits) = match self.edits_of(rule, size).rfind(is_origin) {
            Some(edit) => (edit.generation.clone(), edit.bits.clone()),
            None => (BigUint::default(), self.first_bits(rule, size)?),
        };
        let generation = top.max(since.clone());
        let budget = match rule {
            RingRule::Xor(_) => XOR_JUMP,
            RingRule::Elementary(_) => ELEMENTARY_JUMP,
        };
        let wraps = self.space(rule, size).edges().wraps();
        let jumped = Ring::of_patch(rule, bits.clone(), wraps).after(&generation - since, budget);
        match jumped {
            Err(why) if matches!(rule, RingRule::Elementary(_)) && why.kind() == ErrorKind::Failed => {
                self.edit(RingEdit {
                    rule,
                    generation: generation.clone(),
                    bits: bits.clone(),
                    cause: Cause::StartedOver,
                });
                Ok(FirstRow {
                    generation,
                    bits,
                    failure: Some(why),
                })
            }
            jumped => Ok(FirstRow {
                generation,
                bits: jumped?.into_patch(),
                failure: None,
            }),
        }
    }
}
