//! Stepping with a progress bar.

use std::time::{Duration, Instant};

use dihedra::simulation::{Backend, Simulation};
use dihedra_core::engine::Engine;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Soup;

use super::console::{Progress, say};
use super::series::SeriesOutput;
use super::summary::Summary;

/// How long the engine works before the progress bar, the clock and Ctrl+C are checked.
const TURN: Duration = Duration::from_millis(200);

pub struct Stepper {
    first: u64,
    progress: Progress,
    /// The time spent in stepping, including the wait for the GPU.
    pub spent: Duration,
    /// It gets the samples of each turn.
    pub series: Option<SeriesOutput>,
    /// Why the series was given up, if it was.
    series_failure: Option<Error>,
}

impl Stepper {
    pub fn new(first: u64, last: u64) -> Self {
        Self {
            first,
            progress: Progress::new(last - first, "generations"),
            spent: Duration::ZERO,
            series: None,
            series_failure: None,
        }
    }

    /// Steps for at most about [`TURN`], and says whether `target` is reached.
    pub fn turn(&mut self, simulation: &mut Simulation, target: u64) -> Result<bool> {
        let start = Instant::now();
        let reached = simulation.advance(target, Some(start + TURN));
        self.spent += start.elapsed();
        self.progress.show(simulation.generation() - self.first);
        if let Some(series) = &mut self.series
            && let Err(failure) = series.add(&simulation.take_samples())
        {
            self.note(format_args!("{failure}. The run goes on without its series"));
            (self.series, self.series_failure) = (None, Some(failure));
            simulation.end_series()?;
        }
        reached
    }

    /// Says something without spoiling the progress bar.
    pub fn note(&self, message: impl std::fmt::Display) {
        self.progress.aside(|| say(format_args!("note: {message}")));
    }

    pub fn take_series_failure(&mut self) -> Result<()> {
        self.series_failure.take().map_or(Ok(()), Err)
    }

    pub fn save_series(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.series
            .as_mut()
            .map_or(Ok(()), |series| series.save(simulation))
    }

    pub fn run_to(&mut self, simulation: &mut Simulation, target: u64) -> Result<()> {
        while !self.turn(simulation, target)? {}
        Ok(())
    }

    pub fn summary(
        self,
        simulation: &mut Simulation,
        backend: &Backend,
        soup: Option<Soup>,
    ) -> Result<Summary> {
        let generations = simulation.generation() - self.first;
        Summary::new(simulation, backend, soup, generations, self.spent)
    }
}
