//! One of the two engines, with its measured speed, and what is known of each before it is tried.

use std::time::Duration;

use dihedra_core::engine::{Sample, Stops, copy_cells_async, copy_pieces};
use dihedra_core::error::Result;
use dihedra_core::grid::Space;
use dihedra_core::hashlife::HashLife;
use dihedra_core::rule::Rule;
use web_time::Instant;

use super::rate::Rate;
use crate::gpu::{Gpu, GridEngine, KernelChoice, Pace, Profile};
use crate::simulation::engines::SimulationEngine;
use crate::simulation::sampler::Sampler;

/// The GPU's tiles are counted as squares of this level.
const SQUARE_LEVEL: u32 = 7;

/// The most generations a second that a GPU is expected to make of the smallest pattern.
const MOST_GENERATIONS: f64 = 3e5;

/// The seconds that it is expected to take to move one square's cells.
const MOVING_A_SQUARE: f64 = 3e-6;

/// Another pattern may be this many times as fast as any that the GPU was timed on, if more of it has settled.
const HOPE: f64 = 4.0;

pub enum Cells {
    Tree(Box<HashLife>),
    Gpu(Box<GridEngine>),
}

impl Cells {
    fn engine_mut(&mut self) -> &mut dyn SimulationEngine {
        match self {
            Self::Tree(engine) => &mut **engine,
            Self::Gpu(engine) => &mut **engine,
        }
    }
}

pub struct Side {
    pub cells: Cells,
    pub rate: Rate,
    sampler: Sampler,
}

impl Side {
    pub fn tree(rule: &Rule, memory: u64, pace: Pace) -> Result<Self> {
        Ok(Self::of(
            Cells::Tree(Box::new(HashLife::new(rule, Space::Infinite, memory)?)),
            pace,
        ))
    }

    pub async fn gpu(rule: &Rule, gpu: &Gpu, pace: Pace) -> Result<Self> {
        let engine = GridEngine::new(gpu, rule, Space::Infinite, KernelChoice::default()).await?;
        Ok(Self::of(Cells::Gpu(Box::new(engine)), pace))
    }

    fn of(cells: Cells, pace: Pace) -> Self {
        let mut side = Self {
            cells,
            rate: Rate::default(),
            sampler: Sampler::default(),
        };
        side.engine_mut().set_pace(pace);
        side
    }

    pub fn is_tree(&self) -> bool {
        matches!(self.cells, Cells::Tree(_))
    }

    pub fn engine(&self) -> &dyn SimulationEngine {
        match &self.cells {
            Cells::Tree(engine) => &**engine,
            Cells::Gpu(engine) => &**engine,
        }
    }

    pub fn engine_mut(&mut self) -> &mut dyn SimulationEngine {
        self.cells.engine_mut()
    }

    pub fn set_stops(&mut self, stops: Option<Stops>) {
        self.sampler = Sampler::new(self.engine_mut(), stops);
    }

    pub fn take_samples(&mut self) -> Vec<Sample> {
        self.sampler.take(self.cells.engine_mut())
    }

    /// As `Engine::advance`.
    pub async fn advance_unmeasured(&mut self, target: u64, deadline: Option<Instant>) -> Result<bool> {
        self.sampler
            .advance(self.cells.engine_mut(), target, deadline, None)
            .await
    }

    /// As `Engine::advance`, and measures it. Also returns the time that it took.
    pub async fn advance(&mut self, target: u64, deadline: Instant) -> (Result<bool>, Duration) {
        let began = Instant::now();
        let first = self.engine().generation();
        let is_there = self.advance_unmeasured(target, Some(deadline)).await;
        let time = began.elapsed();
        self.rate
            .note(self.engine().generation().saturating_sub(first), time);
        (is_there, time)
    }

    /// Replaces its cells and its generation with the other's, and samples those of `stops` that have not passed.
    pub async fn copy_from(&mut self, other: &mut Self, stops: Option<Stops>) -> Result<()> {
        self.set_stops(None);
        self.engine_mut().reset_async(None).await?;
        if self.is_tree() {
            copy_cells_async(other.engine_mut(), self.engine_mut(), |_| Ok(())).await?;
        } else {
            // HashLife reads its own store faster than it lists a tree.
            copy_pieces(other.engine_mut(), self.engine_mut(), |_| (), |_| Ok(())).await?;
            self.engine_mut().set_generation(other.engine().generation());
        }
        self.set_stops(stops.map(|stops| stops.not_before(other.engine().generation())));
        Ok(())
    }

    /// Compiles the kernels of a long run, so that a trial does not time that.
    pub async fn warm_up_for_trial(&mut self) -> Result<()> {
        match &mut self.cells {
            Cells::Tree(_) => Ok(()),
            Cells::Gpu(engine) => engine.warm_up(u64::from(engine.depth()) << 10).await,
        }
    }

    /// The generations a second to expect of it from here to `target`.
    pub fn rate_until(&self, target: u64) -> f64 {
        match self.cells {
            Cells::Tree(_) => self
                .rate
                .foreseen(target.saturating_sub(self.engine().generation()) as f64),
            Cells::Gpu(_) => self.rate.per_second(),
        }
    }

    /// About how many squares have live cells.
    pub fn live_squares(&self) -> f64 {
        match &self.cells {
            Cells::Tree(engine) => engine.live_squares(SQUARE_LEVEL) as f64,
            Cells::Gpu(engine) => 2.0 * engine.board().live_tiles() as f64,
        }
    }
}

pub fn seconds_to_move(squares: f64) -> f64 {
    MOVING_A_SQUARE * squares
}

pub fn cells_in(squares: f64) -> f64 {
    squares * f64::from(1 << (2 * SQUARE_LEVEL))
}

/// The generations a second that a GPU could hope to make of so many squares. One that is not open may be a card.
pub fn hoped_gpu_rate(rule: &Rule, squares: f64, gpu: Option<&Gpu>) -> f64 {
    let of_life = gpu.map_or(Profile::CARD_CELLS_PER_SECOND, |gpu| {
        gpu.profile.hoped_cells_per_second
    });
    let known = gpu.and_then(|gpu| gpu.known_speed(rule));
    let speed = known.map_or(of_life / f64::from(rule.planes()), |speed| HOPE * speed);
    (speed / cells_in(squares)).min(MOST_GENERATIONS)
}
