//! Chooses the form in which a table is run: a diagram if one can be made soon enough, and otherwise masks.

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::build::{MOST_WORDS, diagram_of};
use super::masks::{Blocks, Masks};
use super::places::turned_place;
use super::{Diagram, Transitions};
use crate::error::{Error, Result};
use crate::memory::{MemoryLimit, bytes_text};
use crate::rule::symmetry::Orientation;

/// A table may take this many words under any budget. They count as the program's own memory.
const FEW_WORDS: u64 = 1 << 20;

/// The share of the full effort that is spent on any table's diagram.
const LEAST_EFFORT: f64 = 1.0 / 32.0;

/// Masks with a chain of this many blocks are so slow that a diagram is worth the full effort.
const LONG_CHAIN: usize = 192;

/// How many neighbourhoods are turned in the search for one that breaks a symmetry.
const SYMMETRY_SAMPLES: usize = 4096;

pub enum Lookup {
    Diagram(Diagram),
    Masks(Masks),
}

impl Lookup {
    pub(super) fn of(table: &Transitions, limit: MemoryLimit) -> Result<Self> {
        let budget = (limit.budget() / 4).max(FEW_WORDS) as usize;
        let blocks = Blocks::of(table);
        let most_words = budget.min(MOST_WORDS);
        let masks_fit = blocks.words() <= most_words;
        let slowness = blocks.longest_chain() as f64 / LONG_CHAIN as f64;
        let effort = match masks_fit {
            true => slowness.powi(2).clamp(LEAST_EFFORT, 1.0),
            false => 1.0,
        };
        match diagram_of(table, effort, budget) {
            Some(diagram) => Ok(Self::Diagram(diagram)),
            None if masks_fit => Ok(Self::Masks(blocks.into_masks())),
            None => Err(Error::input(format!(
                "the table is too large: with its bound variables and symmetries spelled out, its transitions take {}, \
                 and the limit is {}",
                bytes_text(4 * blocks.words() as u128),
                bytes_text(4 * most_words as u128)
            ))),
        }
    }

    pub fn states(&self) -> usize {
        match self {
            Self::Diagram(diagram) => diagram.states,
            Self::Masks(masks) => masks.states,
        }
    }

    /// The places that are read.
    pub fn inputs(&self) -> &[u8] {
        match self {
            Self::Diagram(diagram) => &diagram.inputs,
            Self::Masks(masks) => masks.inputs,
        }
    }

    pub fn as_masks(&self) -> Option<&Masks> {
        match self {
            Self::Diagram(_) => None,
            Self::Masks(masks) => Some(masks),
        }
    }

    /// The next state of the middle one of nine cells.
    #[inline]
    pub fn next_state(&self, cells: [u8; 9]) -> u8 {
        match self {
            Self::Diagram(diagram) => diagram.next_state(cells),
            Self::Masks(masks) => masks.next_state(cells),
        }
    }

    /// Looks among the neighbourhoods that `table` lists for one whose next state changes when it is turned.
    pub(super) fn is_seen_to_break(&self, turn: Orientation, table: &Transitions) -> bool {
        let mut random = SmallRng::seed_from_u64(0);
        (0..SYMMETRY_SAMPLES).any(|_| {
            let (mut cells, mut turned) = ([0; 9], [0; 9]);
            let sets = table
                .list
                .choose(&mut random)
                .map_or([0; 9], |transition| transition.sets);
            for (set, &place) in sets.into_iter().zip(table.inputs) {
                let state = table.members(set).choose(&mut random).copied().unwrap_or(0);
                cells[usize::from(place)] = state;
                if let Some(place) = turned_place(turn, place) {
                    turned[usize::from(place)] = state;
                }
            }
            self.next_state(cells) != self.next_state(turned)
        })
    }
}
