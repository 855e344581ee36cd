//! What each engine offers beyond stepping. A new engine adds its `impl` here, and a line to `Backend::create`.

use std::any::Any;
use std::time::Duration;

use dihedra_core::blocking::BoxFuture;
use dihedra_core::engine::{Engine, Sample, Stops};
use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Size, Soup, Space};
use dihedra_core::hashlife::HashLife;
use dihedra_core::reference::Reference;

use super::demand::Demand;
use crate::gpu::{Board, GridEngine, NaiveEngine, Pace, RingEngine};

/// An engine that can have the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineName {
    /// Any kernel on the GPU.
    Gpu,
    /// HashLife, on the CPU.
    HashLife,
    /// The plain statement of the rules, on the CPU.
    Reference,
}

impl EngineName {
    /// As the command line and its reports spell it.
    pub fn text(self) -> &'static str {
        match self {
            Self::Gpu => "gpu",
            Self::HashLife => "hashlife",
            Self::Reference => "reference",
        }
    }
}

/// Generations that one engine made in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    /// The engine.
    pub engine: EngineName,
    /// The generation that it started from.
    pub from: u64,
    /// The generation that it reached.
    pub to: u64,
    /// The time that it stepped for.
    pub time: Duration,
}

/// An engine that a [`Simulation`](super::Simulation) can hold, which documents these methods. The defaults suit
/// an engine that runs on the CPU. What only one kind of engine can do is not here, and is asked of that kind.
pub(super) trait SimulationEngine: Engine + Any {
    fn name(&self) -> EngineName;

    fn stretches(&self) -> Vec<Stretch> {
        Vec::new()
    }

    fn kernel_name(&self) -> String;

    /// Refuses cells that are certain not to fit, before any is written.
    fn check_room(&mut self, _: Demand) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move { Ok(()) })
    }

    /// Takes the cells all at once, if that is quicker than patch by patch, and says whether it did.
    fn load_runs<'a>(&'a mut self, _: &'a Cells, _: Demand) -> BoxFuture<'a, Result<bool>> {
        Box::pin(async move { Ok(false) })
    }

    /// Says whether it can be drawn with no copy of its cells: from a board of its own, or from its counts.
    fn prepare_drawing(&mut self) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move { Ok(false) })
    }

    fn own_board(&self) -> Option<&Board> {
        None
    }

    fn population_by_state(&self) -> Vec<u128> {
        Vec::new()
    }

    /// Says whether it takes the samples itself as it runs. If not, it is stopped and asked for each.
    fn set_stops(&mut self, _: Option<Stops>) -> bool {
        false
    }

    fn take_samples(&mut self) -> Vec<Sample> {
        Vec::new()
    }

    /// Of the present generation.
    fn sample(&mut self) -> BoxFuture<'_, Result<Sample>> {
        Box::pin(async move { Sample::of_cells(self).await })
    }

    fn set_pace(&mut self, _: Pace) {}

    /// The engine for grids on the GPU, if that has the cells now.
    fn present_grid(&self) -> Option<&GridEngine> {
        None
    }

    fn warm_up(&mut self, _generations: u64) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move { Ok(()) })
    }

    fn texture_bytes(&self) -> Option<u64> {
        None
    }
}

/// Steps a soup once on a spare engine, which makes the driver compile its kernels.
async fn step_a_soup(mut engine: impl Engine) -> Result<()> {
    engine
        .reset_async(Some(&Soup::new(
            0,
            engine.rule().default_density(),
            engine.space().area(),
        )))
        .await?;
    engine.step_async(1).await
}

impl SimulationEngine for Reference {
    fn name(&self) -> EngineName {
        EngineName::Reference
    }

    fn kernel_name(&self) -> String {
        "reference".into()
    }

    fn check_room(&mut self, demand: Demand) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move { Self::check_room(self, demand.population) })
    }
}

impl SimulationEngine for HashLife {
    fn name(&self) -> EngineName {
        EngineName::HashLife
    }

    fn kernel_name(&self) -> String {
        "hashlife".into()
    }

    fn load_runs<'a>(&'a mut self, cells: &'a Cells, demand: Demand) -> BoxFuture<'a, Result<bool>> {
        Box::pin(async move {
            match demand.suits_runs(cells) {
                true => self.load_runs(cells).map(|()| true),
                false => Ok(false),
            }
        })
    }

    fn prepare_drawing(&mut self) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move { Ok(true) })
    }

    fn population_by_state(&self) -> Vec<u128> {
        HashLife::population_by_state(self).to_vec()
    }

    fn sample(&mut self) -> BoxFuture<'_, Result<Sample>> {
        Box::pin(async move { Ok(self.sample()) })
    }

    fn set_pace(&mut self, pace: Pace) {
        self.set_watched(pace == Pace::Watched);
    }
}

impl SimulationEngine for NaiveEngine {
    fn name(&self) -> EngineName {
        EngineName::Gpu
    }

    fn kernel_name(&self) -> String {
        "naive".into()
    }

    fn warm_up(&mut self, _: u64) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let small = Space::new(self.space().edges(), Size::new(32, 32));
            step_a_soup(Self::new(self.gpu(), self.rule(), small).await?).await
        })
    }

    fn texture_bytes(&self) -> Option<u64> {
        Some(self.texture_bytes())
    }
}

impl SimulationEngine for RingEngine {
    fn name(&self) -> EngineName {
        EngineName::Gpu
    }

    fn kernel_name(&self) -> String {
        "ring".into()
    }

    fn prepare_drawing(&mut self) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move { self.keep_page().await.map(|()| true) })
    }

    fn own_board(&self) -> Option<&Board> {
        self.page()
    }

    fn set_stops(&mut self, stops: Option<Stops>) -> bool {
        self.set_stops(stops);
        true
    }

    fn take_samples(&mut self) -> Vec<Sample> {
        self.take_samples()
    }

    fn set_pace(&mut self, pace: Pace) {
        self.set_pace(pace);
    }

    fn warm_up(&mut self, _: u64) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move { step_a_soup(self.empty_copy()?).await })
    }

    fn texture_bytes(&self) -> Option<u64> {
        Some(self.texture_bytes())
    }
}

impl SimulationEngine for GridEngine {
    fn name(&self) -> EngineName {
        EngineName::Gpu
    }

    fn kernel_name(&self) -> String {
        self.tuning().to_string()
    }

    fn check_room(&mut self, demand: Demand) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move { self.board().check_room(demand.pieces).await })
    }

    fn prepare_drawing(&mut self) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move { Ok(true) })
    }

    fn own_board(&self) -> Option<&Board> {
        Some(self.board())
    }

    fn set_stops(&mut self, stops: Option<Stops>) -> bool {
        self.set_stops(stops);
        true
    }

    fn take_samples(&mut self) -> Vec<Sample> {
        self.take_samples()
    }

    fn set_pace(&mut self, pace: Pace) {
        self.set_pace(pace);
    }

    fn present_grid(&self) -> Option<&GridEngine> {
        Some(self)
    }

    fn warm_up(&mut self, generations: u64) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move { self.warm_up(generations).await })
    }

    fn texture_bytes(&self) -> Option<u64> {
        Some(self.board().texture_bytes())
    }
}
