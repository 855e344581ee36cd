//! Where a batch of soups is stepped: on the GPU, or each on a reference of its own.

use rayon::prelude::*;

use crate::engine::{Engine, PIECE, cells, load};
use crate::error::Result;
use crate::gpu::Colonies;
use crate::grid::{Cells, Space};
use crate::reference::Reference;
use crate::rule::Rule;
use crate::simulation::Backend;

/// The methods are those of [`Colonies`].
pub enum Dish {
    Gpu(Box<Colonies>),
    Reference { planes: Vec<Reference>, read: Vec<Cells> },
}

impl Dish {
    pub fn new(backend: &Backend, rule: Rule, count: usize) -> Result<Self> {
        Ok(match backend.gpu() {
            Some(gpu) => Self::Gpu(Box::new(Colonies::new(gpu, rule, count)?)),
            None => {
                let planes =
                    (0..count).map(|_| Reference::new(rule, Space::Infinite)).collect::<Result<_>>()?;
                Self::Reference { planes, read: Vec::new() }
            }
        })
    }

    pub fn plant(&mut self, colony: usize, cells: Cells) -> Result<()> {
        match self {
            Self::Gpu(colonies) => colonies.plant(colony, cells),
            Self::Reference { planes, .. } => {
                let plane = &mut planes[colony];
                plane.reset(None)?;
                let (area, bits) = (cells.bounds().unwrap_or_default(), plane.rule().planes());
                load(plane, cells.patches(area, PIECE, bits).map(Ok))?;
            }
        }
        Ok(())
    }

    pub fn population(&self, colony: usize) -> u64 {
        match self {
            Self::Gpu(colonies) => colonies.population(colony),
            Self::Reference { planes, .. } => planes[colony].census().population,
        }
    }

    pub fn begin_round(&mut self, reading: &[usize]) -> Result<()> {
        match self {
            Self::Gpu(colonies) => colonies.begin_round(reading),
            Self::Reference { planes, read } => {
                *read = reading.iter().map(|&colony| cells(&mut planes[colony])).collect::<Result<_>>()?;
                let stepping =
                    planes.par_iter_mut().enumerate().filter(|(colony, _)| !reading.contains(colony));
                stepping.try_for_each(|(_, plane)| plane.step(Colonies::ROUND))
            }
        }
    }

    pub fn finish_round(&mut self) -> Result<Vec<Cells>> {
        match self {
            Self::Gpu(colonies) => colonies.finish_round(),
            Self::Reference { read, .. } => Ok(std::mem::take(read)),
        }
    }
}
