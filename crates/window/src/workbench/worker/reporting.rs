//! Gives progress, cancelling and a live view to any work that reads all of a simulation's cells.

use std::sync::Arc;
use std::time::Instant;

use dihedra::simulation::Simulation;
use dihedra_core::engine::{BlockCounts, Engine, PopulationAt};
use dihedra_core::error::Result;
use dihedra_core::grid::tree::Quadtree;
use dihedra_core::grid::{Patch, Rect, Soup, Space};
use dihedra_core::rule::Rule;

use super::context::WorkerContext;

/// The simulation, except that each read first reports how many of the occupied areas have been read.
pub struct Reporting<'a> {
    simulation: &'a mut Simulation,
    context: &'a mut WorkerContext,
    occupied: usize,
    read: usize,
}

impl<'a> Reporting<'a> {
    pub fn new(simulation: &'a mut Simulation, context: &'a mut WorkerContext) -> Self {
        Self {
            simulation,
            context,
            occupied: 0,
            read: 0,
        }
    }
}

impl Engine for Reporting<'_> {
    fn read(&mut self, areas: &[Rect]) -> Result<Vec<Patch>> {
        self.context
            .report(self.read as f64 / self.occupied.max(1) as f64, self.simulation)?;
        self.read += areas.len();
        self.simulation.read(areas)
    }

    fn occupied(&mut self) -> Result<Vec<Rect>> {
        let areas = self.simulation.occupied()?;
        self.occupied = areas.len();
        self.read = 0;
        Ok(areas)
    }

    fn tree(&mut self, memory: u64) -> Result<Option<Arc<Quadtree>>> {
        self.simulation.tree(memory)
    }

    fn rule(&self) -> &Rule {
        self.simulation.rule()
    }

    fn space(&self) -> Space {
        self.simulation.space()
    }

    fn generation(&self) -> u64 {
        self.simulation.generation()
    }

    fn set_generation(&mut self, generation: u64) {
        self.simulation.set_generation(generation);
    }

    fn advance(&mut self, target: u64, deadline: Option<Instant>) -> Result<bool> {
        self.simulation.advance(target, deadline)
    }

    fn last_count(&self) -> PopulationAt {
        self.simulation.last_count()
    }

    fn reset(&mut self, soup: Option<&Soup>) -> Result<()> {
        self.simulation.reset(soup)
    }

    fn write(&mut self, patches: &[Patch]) -> Result<()> {
        self.simulation.write(patches)
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.simulation.bounds()
    }

    fn counts(&mut self, area: Rect, shift: u32) -> Result<BlockCounts> {
        self.simulation.counts(area, shift)
    }
}
