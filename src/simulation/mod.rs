//! From what a user asks for to cells on an engine, and all that a viewer or a tool asks of that engine.
//!
//! A [`Request`] resolves to a [`Start`], which a [`Backend`](crate::Backend) loads into a [`Grid`](crate::Grid). The
//! grid's [`Simulation`] steps to deadlines, reads and writes patches, and gives a renderer what it draws.
//!
//! This module may change between releases, and so may [`dihedra_core`], whose types it uses.

mod auto;
pub(crate) mod backend;
mod board_copy;
mod convert;
mod demand;
mod engines;
mod lazy_gpu;
pub(crate) mod progress;
mod repetition;
mod reporting;
mod sampler;
mod small_grid;
mod source;
mod start;
mod subject;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::ops::RangeBounds;
use std::sync::Arc;

pub use backend::Viewing;
use board_copy::BoardCopy;
pub use convert::Converted;
pub use dihedra_core;
use dihedra_core::blocking::{BoxFuture, block_on};
use dihedra_core::engine::{BlockCounts, Contents, Engine, PopulationAt, Sample, Stops};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::tree::Quadtree;
use dihedra_core::grid::{Patch, Rect, Soup, Space};
use dihedra_core::pattern::{Header, Notes};
use dihedra_core::rule::Rule;
use engines::SimulationEngine;
pub use engines::{EngineName, Stretch};
use repetition::Repetition;
pub use reporting::Reporting;
use sampler::Sampler;
use small_grid::SmallGrid;
pub use source::{Source, ring_bits};
pub(crate) use start::Content;
pub use start::{DEFAULT_RING, Request, Resolved, Start, fresh_seed};
pub use subject::Subject;
use web_time::Instant;

use crate::gpu::{
    Board, Drawing, Gpu, GridEngine, KernelChoice, Layer, PassFigures, RingEngine, Tuning, new_version,
};
pub use crate::gpu::{CellsOnGpu, Pace};

/// Cells on whichever engine a [`Backend`](crate::Backend) chose. It is stepped, read and written as an [`Engine`].
pub struct Simulation {
    engine: Box<dyn SimulationEngine>,
    /// Present when the simulation is drawn and its engine has no board.
    copy: Option<BoardCopy>,
    /// Present for a grid that a batch's kernel may step faster.
    small_grid: Option<Box<SmallGrid>>,
    repetition: Repetition,
    /// Changes with each edit.
    version: u64,
    sampler: Sampler,
    /// The stops of the latest series whose samples have not been taken.
    unsampled: Option<Stops>,
}

impl Simulation {
    fn new(engine: impl SimulationEngine) -> Self {
        Self {
            engine: Box::new(engine),
            copy: None,
            small_grid: None,
            repetition: Repetition::default(),
            version: new_version(),
            sampler: Sampler::default(),
            unsampled: None,
        }
    }

    /// The same simulation, made ready to be drawn often.
    pub(crate) fn drawable(self, gpu: &Gpu) -> Result<Self> {
        block_on(self.drawable_async(gpu))
    }

    /// As [`Self::drawable`], without blocking.
    pub(crate) async fn drawable_async(mut self, gpu: &Gpu) -> Result<Self> {
        if self.board().is_none() && !self.engine.prepare_drawing().await? {
            let (rule, space) = (self.rule().clone(), self.space());
            self.copy = Some(BoardCopy::new(gpu, &rule, space).await?);
        }
        Ok(self)
    }

    /// The cells on the GPU, or a ring's page of generations. A tree has none.
    pub(crate) fn board(&self) -> Option<&Board> {
        self.engine
            .own_board()
            .or(self.copy.as_ref().map(BoardCopy::board))
    }

    /// All its cells on the GPU, or a ring's page of generations, as one layer of a drawing. HashLife has none.
    pub fn layer(&self) -> Option<Layer<'_>> {
        self.board().map(Layer::whole)
    }

    /// How many of the GPU's tiles had live cells at the last count, if the cells are there.
    pub fn live_tiles(&self) -> Option<usize> {
        self.board().map(Board::live_tiles)
    }

    /// What a renderer draws. A simulation with no board is drawn from its engine's answers, at a cost by the
    /// pixel. A ring then shows only its present generation.
    pub fn drawing(&mut self) -> Drawing<'_> {
        match self.board().is_some() {
            true => Drawing::Layers(self.layer().into_iter().collect()),
            false => Drawing::Engine(&mut *self.engine),
        }
    }

    /// A picture stays the same until this number or the generation changes.
    pub fn version(&self) -> u64 {
        self.board().map_or(self.version, Board::version)
    }

    /// The engine that has the cells now.
    pub fn engine_name(&self) -> EngineName {
        self.engine.name()
    }

    /// Which engine made which generations, if the cells can move between engines.
    pub fn stretches(&self) -> Vec<Stretch> {
        self.engine.stretches()
    }

    /// How many cells have each live state, for a group rule that is being watched. Otherwise it is empty.
    pub fn population_by_state(&self) -> Vec<u128> {
        match self.board() {
            Some(board) => board
                .population_by_state()
                .iter()
                .map(|&count| count.into())
                .collect(),
            None => self.engine.population_by_state(),
        }
    }

    /// From now on, stepping takes a sample at each of the stops that have not passed. Until [`Self::end_series`],
    /// the cells and the generation must change only by stepping.
    pub(crate) fn begin_series(&mut self, stops: Stops) -> Result<()> {
        self.step(0)?;
        let stops = stops.not_before(self.generation());
        self.sampler = Sampler::new(&mut *self.engine, Some(stops));
        self.unsampled = Some(stops);
        self.step(0)
    }

    /// The samples since the last call, in order. Some may be under way until [`Engine::advance`] returns true.
    pub(crate) fn take_samples(&mut self) -> Vec<Sample> {
        let samples = self.sampler.take(&mut *self.engine);
        if let Some(stops) = &mut self.unsampled {
            samples.iter().for_each(|_| _ = stops.pass());
        }
        samples
    }

    /// Fails if the samples taken so far lack a stop within `generations`. A series ends where a count finds no memory.
    pub(crate) fn check_sampled(&self, generations: impl RangeBounds<u64>) -> Result<()> {
        match self.unsampled.and_then(|stops| stops.next) {
            Some(stop) if generations.contains(&stop) => Err(Error::failed(format!(
                "there was no memory to count generation {stop}, so the series ends before it"
            ))),
            _ => Ok(()),
        }
    }

    /// Returns the samples that were left.
    pub(crate) fn end_series(&mut self) -> Result<Vec<Sample>> {
        self.step(0)?;
        let samples = self.take_samples();
        self.sampler = Sampler::new(&mut *self.engine, None);
        Ok(samples)
    }

    /// Sizes the submissions for whoever waits on the run.
    pub fn set_pace(&mut self, pace: Pace) {
        self.engine.set_pace(pace);
    }

    /// A ring's page wraps round to its first row without being cleared, so that it can be drawn scrolling.
    pub fn set_scrolling(&mut self, scrolls: bool) {
        if let Some(ring) = self.engine_as::<RingEngine>() {
            ring.scrolls = scrolls;
        }
        if let Some(copy) = &mut self.copy {
            copy.scrolls = scrolls;
        }
    }

    /// Whether a soup is still being made, so that reading a cell would have to wait for it.
    pub fn is_filling(&self) -> bool {
        self.engine.present_grid().is_some_and(GridEngine::is_filling)
    }

    /// Generations come cheapest in multiples of this.
    pub fn stride(&self) -> u64 {
        self.engine.present_grid().map_or(1, |grid| grid.depth().into())
    }

    /// Has the driver compile the kernels for the next `generations`, so that no timing includes that.
    pub fn warm_up(&mut self, generations: u64) -> Result<()> {
        match generations {
            0 => Ok(()),
            _ => block_on(self.engine.warm_up(generations)),
        }
    }

    /// Prepares for timing the next `generations`. From now on every cell of a bounded grid is stepped, even where
    /// nothing changes.
    pub fn prepare_for_timing(&mut self, generations: u64) -> Result<()> {
        self.skip_nothing();
        self.step(0)?;
        self.warm_up(generations)
    }

    pub(crate) fn skip_nothing(&mut self) {
        self.small_grid = None;
        if let Some(grid) = self.engine_as::<GridEngine>() {
            grid.skip_nothing();
        }
    }

    /// What steps the cells, as a benchmark reports it.
    pub fn kernel_name(&self) -> String {
        self.engine.kernel_name()
    }

    /// The kernel's parameters, if it has any.
    pub fn tuning(&self) -> Option<Tuning> {
        self.engine.present_grid().map(GridEngine::tuning)
    }

    /// What one pass of the kernel does. Call it at the end of a benchmark, because the engine then skips nothing.
    pub fn pass_figures(&mut self) -> Result<Option<PassFigures>> {
        self.engine_as()
            .map_or(Ok(None), |grid| block_on(GridEngine::pass_figures(grid)))
    }

    /// The bytes of the engine's two textures.
    pub fn texture_bytes(&self) -> Option<u64> {
        self.engine.texture_bytes().filter(|_| self.copy.is_none())
    }

    /// What a [`Self::copy_on_gpu`] takes, if the engine can make one.
    pub fn bytes_of_copy_on_gpu(&self) -> Option<u64> {
        self.engine.present_grid()?.board().bytes_of_copy()
    }

    /// A copy of the cells that stays on the GPU. Nothing if the engine cannot make one, or has no memory for it.
    pub fn copy_on_gpu(&mut self) -> Result<Option<CellsOnGpu>> {
        block_on(self.copy_on_gpu_async())
    }

    /// As [`Self::copy_on_gpu`], without blocking.
    pub async fn copy_on_gpu_async(&mut self) -> Result<Option<CellsOnGpu>> {
        match self.engine_as::<GridEngine>() {
            Some(grid) => grid.copy_on_gpu().await,
            None => Ok(None),
        }
    }

    /// Goes back to a copy of a simulation with the same rule and space. The generation stays as it is.
    pub fn restore_from_gpu(&mut self, cells: &CellsOnGpu) -> Result<()> {
        block_on(self.restore_from_gpu_async(cells))
    }

    /// As [`Self::restore_from_gpu`], without blocking.
    pub async fn restore_from_gpu_async(&mut self, cells: &CellsOnGpu) -> Result<()> {
        self.note_edit();
        let grid = self.engine_as::<GridEngine>();
        grid.ok_or_else(|| Error::failed("this engine keeps no cells on the GPU"))?
            .restore_from_gpu(cells)
            .await
    }

    /// Goes on with the same cells under another rule, and says whether it could without copying them.
    async fn change_rule(&mut self, rule: &Rule, choice: KernelChoice) -> Result<bool> {
        self.note_edit();
        let Some(grid) = (&mut *self.engine as &mut dyn Any).downcast_mut::<GridEngine>() else {
            return Ok(false);
        };
        let has_changed = grid.change_rule(rule, choice).await?;
        self.small_grid = (self.small_grid.take()).and_then(|small| small.renewed(grid).map(Box::new));
        Ok(has_changed)
    }

    /// As [`Engine::advance`], with no pause to look for a period.
    async fn advance_engine(&mut self, target: u64, deadline: Option<Instant>) -> Result<bool> {
        if let Some(small) = &mut self.small_grid
            && let Some(grid) = (&mut *self.engine as &mut dyn Any).downcast_mut()
        {
            return small.advance(grid, target, deadline).await;
        }
        self.sampler
            .advance(&mut *self.engine, target, deadline, self.copy.as_mut())
            .await
    }

    /// The cells are about to change other than by stepping.
    fn note_edit(&mut self) {
        self.version = new_version();
        self.repetition = Repetition::default();
    }

    /// What a file says besides the cells.
    pub fn header(&self, notes: &Notes) -> Header {
        Header {
            rule: Some(self.rule().clone()),
            space: Some(self.space()),
            generation: self.generation(),
            notes: notes.clone(),
        }
    }

    pub(crate) fn contents(&mut self) -> Contents<'_> {
        Contents(self)
    }

    /// The grid, or on the plane the box around the live cells, which may be empty.
    pub fn extent(&mut self) -> Result<Rect> {
        block_on(self.extent_async())
    }

    /// As [`Self::extent`], without blocking.
    pub async fn extent_async(&mut self) -> Result<Rect> {
        match self.space().size() {
            Some(_) => Ok(self.space().area()),
            None => Ok(self
                .bounds_async()
                .await?
                .map_or_else(Rect::default, |live| self.space().between_edges(live))),
        }
    }

    /// The engine itself, if it is of this kind.
    pub(crate) fn engine_as<E: Engine + 'static>(&mut self) -> Option<&mut E> {
        (&mut *self.engine as &mut dyn Any).downcast_mut()
    }
}

impl AsMut<Self> for Simulation {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl Engine for Simulation {
    fn rule(&self) -> &Rule {
        self.engine.rule()
    }

    fn space(&self) -> Space {
        self.engine.space()
    }

    fn generation(&self) -> u64 {
        self.engine.generation()
    }

    fn set_generation(&mut self, generation: u64) {
        self.copy.iter_mut().for_each(BoardCopy::note_restart);
        self.repetition = Repetition::default();
        self.engine.set_generation(generation);
    }

    fn advance_async(&mut self, target: u64, deadline: Option<Instant>) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move {
            while let Some(grid) = (&*self.engine as &dyn Any).downcast_ref()
                && let Some(look) = self.repetition.next_look(grid, target)
            {
                let began = Instant::now();
                let is_there = self.advance_engine(look, deadline).await?;
                self.repetition.note_stepping(began.elapsed());
                match (&mut *self.engine as &mut dyn Any).downcast_mut() {
                    Some(grid) if is_there => self.repetition.look(grid).await?,
                    _ => return Ok(false),
                }
            }
            self.advance_engine(target, deadline).await
        })
    }

    fn last_count(&self) -> PopulationAt {
        self.copy
            .as_ref()
            .map_or_else(|| self.engine.last_count(), BoardCopy::last_count)
    }

    fn reset_async<'a>(&'a mut self, soup: Option<&'a Soup>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.copy.iter_mut().for_each(BoardCopy::note_restart);
            self.note_edit();
            self.engine.reset_async(soup).await
        })
    }

    fn write_async<'a>(&'a mut self, patches: &'a [Patch]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.copy.iter_mut().for_each(BoardCopy::note_edit);
            self.note_edit();
            self.engine.write_async(patches).await
        })
    }

    fn read_async<'a>(&'a mut self, areas: &'a [Rect]) -> BoxFuture<'a, Result<Vec<Patch>>> {
        self.engine.read_async(areas)
    }

    fn bounds_async(&mut self) -> BoxFuture<'_, Result<Option<Rect>>> {
        self.engine.bounds_async()
    }

    fn counts_async(&mut self, area: Rect, shift: u32) -> BoxFuture<'_, Result<BlockCounts>> {
        self.engine.counts_async(area, shift)
    }

    fn occupied_async(&mut self) -> BoxFuture<'_, Result<Vec<Rect>>> {
        self.engine.occupied_async()
    }

    fn occupied_in_async(&mut self, area: Rect) -> BoxFuture<'_, Result<Vec<Rect>>> {
        self.engine.occupied_in_async(area)
    }

    fn tree(&mut self, memory: u64) -> Result<Option<Arc<Quadtree>>> {
        self.engine.tree(memory)
    }

    fn load_tree_async<'a>(&'a mut self, cells: &'a Quadtree) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.copy.iter_mut().for_each(BoardCopy::note_restart);
            self.note_edit();
            self.engine.load_tree_async(cells).await
        })
    }
}
