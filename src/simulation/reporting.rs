//! Gives progress, cancelling and a live view to any work that reads all of a simulation's cells.

use std::path::Path;
use std::sync::Arc;

use dihedra_core::blocking::BoxFuture;
use dihedra_core::engine::{BlockCounts, Contents, Engine, PopulationAt};
use dihedra_core::error::Result;
use dihedra_core::grid::tree::Quadtree;
use dihedra_core::grid::{Patch, Rect, Run, Soup, Space};
use dihedra_core::memory;
use dihedra_core::pattern::{self, CellSource, Header, Target};
use dihedra_core::rule::Rule;
use web_time::Instant;

use super::Simulation;

const RUNS_BETWEEN_REPORTS: u64 = 1 << 16;

/// The share of the rows of `area` that lie above row `y`.
pub(super) fn share_above(y: i64, area: Rect) -> f64 {
    (y as f64 - area.top as f64).max(0.0) / area.size().height.max(1) as f64
}

impl Simulation {
    /// Replaces the file atomically, in the format of its extension. `-` is RLE on standard output. `report` is as for
    /// [`Reporting`].
    pub fn save(
        &mut self,
        path: &Path,
        header: &Header,
        mut report: impl FnMut(f64, &mut Self) -> Result<()> + Send,
    ) -> Result<()> {
        let Some(mut tree) = self.tree(memory::available())? else {
            return pattern::save(path, header, &mut Contents(&mut Reporting::new(self, report)));
        };
        let fits = Target::for_path(path)?.check_size(header, &mut tree);
        fits.map_err(|error| error.at(path.display()))?;
        let report = &mut |share| report(share, self);
        pattern::save(path, header, &mut ReportingTree { tree, report })
    }
}

/// A tree's cells, which report as they are listed.
struct ReportingTree<'a> {
    tree: Arc<Quadtree>,
    report: &'a mut dyn FnMut(f64) -> Result<()>,
}

impl CellSource for ReportingTree<'_> {
    fn bounds(&mut self) -> Result<Option<Rect>> {
        CellSource::bounds(&mut self.tree)
    }

    fn for_each_run(&mut self, take: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        let live = self.bounds()?.unwrap_or_default();
        let mut runs: u64 = 0;
        self.tree.for_each_run(&mut |run| {
            if runs.is_multiple_of(RUNS_BETWEEN_REPORTS) {
                (self.report)(share_above(run.y, live))?;
            }
            runs += 1;
            take(run)
        })
    }

    fn for_each_patch(&mut self, take: &mut dyn FnMut(&Patch) -> Result<()>) -> Result<()> {
        self.tree.for_each_patch(take)
    }

    fn tree(&mut self) -> Result<Option<Arc<Quadtree>>> {
        Ok(Some(self.tree.clone()))
    }
}

/// A simulation that reports before each read, for work that goes through all its cells.
pub struct Reporting<'a, F> {
    simulation: &'a mut Simulation,
    report: F,
    occupied: usize,
    read: usize,
}

impl<'a, F: FnMut(f64, &mut Simulation) -> Result<()> + Send> Reporting<'a, F> {
    /// `report` gets the share of the cells that has been read, and the simulation, which it may draw. It stops the
    /// work by returning an error.
    pub fn new(simulation: &'a mut Simulation, report: F) -> Self {
        Self {
            simulation,
            report,
            occupied: 0,
            read: 0,
        }
    }

    fn about_to_read(&mut self, areas: Vec<Rect>) -> Vec<Rect> {
        (self.occupied, self.read) = (areas.len(), 0);
        areas
    }
}

impl<F: FnMut(f64, &mut Simulation) -> Result<()> + Send> Engine for Reporting<'_, F> {
    fn read_async<'a>(&'a mut self, areas: &'a [Rect]) -> BoxFuture<'a, Result<Vec<Patch>>> {
        Box::pin(async move {
            (self.report)(self.read as f64 / self.occupied.max(1) as f64, self.simulation)?;
            self.read += areas.len();
            self.simulation.read_async(areas).await
        })
    }

    fn occupied_async(&mut self) -> BoxFuture<'_, Result<Vec<Rect>>> {
        Box::pin(async move {
            let areas = self.simulation.occupied_async().await?;
            Ok(self.about_to_read(areas))
        })
    }

    fn occupied_in_async(&mut self, area: Rect) -> BoxFuture<'_, Result<Vec<Rect>>> {
        Box::pin(async move {
            let areas = self.simulation.occupied_in_async(area).await?;
            Ok(self.about_to_read(areas))
        })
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

    fn advance_async(&mut self, target: u64, deadline: Option<Instant>) -> BoxFuture<'_, Result<bool>> {
        self.simulation.advance_async(target, deadline)
    }

    fn last_count(&self) -> PopulationAt {
        self.simulation.last_count()
    }

    fn reset_async<'a>(&'a mut self, soup: Option<&'a Soup>) -> BoxFuture<'a, Result<()>> {
        self.simulation.reset_async(soup)
    }

    fn write_async<'a>(&'a mut self, patches: &'a [Patch]) -> BoxFuture<'a, Result<()>> {
        self.simulation.write_async(patches)
    }

    fn bounds_async(&mut self) -> BoxFuture<'_, Result<Option<Rect>>> {
        self.simulation.bounds_async()
    }

    fn counts_async(&mut self, area: Rect, shift: u32) -> BoxFuture<'_, Result<BlockCounts>> {
        self.simulation.counts_async(area, shift)
    }
}
