//! What the host does for a soup that the GPU cannot finish.

use std::sync::Arc;

use dihedra_core::analysis::Cycle;
use dihedra_core::error::Result;
use dihedra_core::grid::Cells;
use dihedra_core::rule::Rule;

use super::examiner::{Examined, Examiner};
use super::fate::Fate;
use super::teacher::{Teacher, ship_after};
use crate::gpu::soup_batch::SentCells;

/// A soup's cells, as they came from the GPU.
pub struct Sent {
    generation: u64,
    cells: SentCells,
    /// The shape of each ship that the GPU had lifted.
    ships: Vec<Arc<Cycle>>,
}

impl Sent {
    pub fn new(generation: u64, cells: SentCells, teacher: &Teacher) -> Self {
        let ships = (cells.ships.iter())
            .map(|ship| teacher.cycle_of(ship.shape).clone())
            .collect();
        Self {
            generation,
            cells,
            ships,
        }
    }

    /// With the ships put back.
    fn unpack(&self, rule: &Rule) -> Cells {
        let cells = self.cells.unpack();
        if self.ships.is_empty() {
            return cells;
        }
        let mut runs = cells.runs().to_vec();
        for (cycle, ship) in self.ships.iter().zip(&self.cells.ships) {
            runs.extend(ship_after(rule, cycle, ship.corner, self.generation - ship.generation).runs());
        }
        Cells::from_unordered(runs)
    }
}

pub enum Job {
    Examine(Sent),
    /// The soup has exploded with this population, and the cells are those outside its body.
    FindThrownOff(Sent, u64),
    Run,
}

impl Job {
    pub fn carry_out(self, index: u64, examiner: &Examiner) -> Result<Examined> {
        let rule = &examiner.recipe.rule;
        match self {
            _ if examiner.is_abandoned() => Ok(Examined::default()),
            Self::Examine(sent) => Ok(examiner.examine(
                index,
                sent.generation,
                &sent.unpack(rule),
                &sent.cells.populations,
            )),
            Self::FindThrownOff(sent, population) => {
                let objects = examiner.with_finder(|finder| finder.isolated(&sent.unpack(rule)));
                Ok(Examined {
                    fate: Some(Fate::unsettled(index, sent.generation, population, objects)),
                    sightings: Vec::new(),
                })
            }
            Self::Run => examiner.run(index, false),
        }
    }
}
