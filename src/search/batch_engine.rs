//! Where a batch of soups is stepped: on the GPU, or each on a reference of its own. The GPU's small tiles are
//! only for rules of range 1.

use dihedra_core::engine::{Engine, PIECE, cells, load};
use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;
use rayon::prelude::*;

use crate::Backend;
use crate::gpu::PatternBatch;

/// The methods are those of [`PatternBatch`].
pub enum BatchEngine {
    Gpu(Box<PatternBatch>),
    Reference {
        rule: Rule,
        planes: Vec<Reference>,
        read: Vec<Cells>,
    },
}

impl BatchEngine {
    pub fn new(backend: &Backend, rule: &Rule) -> Result<Self> {
        Ok(match backend.gpu().filter(|_| rule.as_wide().is_none()) {
            Some(gpu) => Self::Gpu(Box::new(PatternBatch::new(gpu, rule)?)),
            None => Self::Reference {
                rule: rule.clone(),
                planes: Vec::new(),
                read: Vec::new(),
            },
        })
    }

    pub fn plant(&mut self, slot: usize, cells: Cells) -> Result<()> {
        match self {
            Self::Gpu(batch) => batch.plant(slot, cells),
            Self::Reference { rule, planes, .. } => {
                while planes.len() <= slot {
                    planes.push(Reference::new(rule, Space::Infinite)?);
                }
                let plane = &mut planes[slot];
                plane.reset(None)?;
                let area = cells.bounds().unwrap_or_default();
                load(plane, cells.patches(area, PIECE, rule.planes()).map(Ok))?;
            }
        }
        Ok(())
    }

    pub fn population(&self, slot: usize) -> u64 {
        match self {
            Self::Gpu(batch) => batch.population(slot),
            Self::Reference { planes, .. } => planes[slot].last_count().population as u64,
        }
    }

    pub fn begin_round(&mut self, reading: &[usize]) -> Result<()> {
        match self {
            Self::Gpu(batch) => batch.begin_round(reading),
            Self::Reference { planes, read, .. } => {
                *read = reading
                    .iter()
                    .map(|&slot| cells(&mut planes[slot]))
                    .collect::<Result<_>>()?;
                let stepping = planes
                    .par_iter_mut()
                    .enumerate()
                    .filter(|(slot, _)| !reading.contains(slot));
                stepping.try_for_each(|(_, plane)| plane.step(PatternBatch::ROUND))
            }
        }
    }

    pub fn finish_round(&mut self) -> Result<Vec<Cells>> {
        match self {
            Self::Gpu(batch) => batch.finish_round(),
            Self::Reference { read, .. } => Ok(std::mem::take(read)),
        }
    }
}
