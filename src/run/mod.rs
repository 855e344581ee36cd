//! A long run that keeps its results safe: it steps in turns, and saves its series and its checkpoint on the way.
//!
//! This module may change between releases.

mod checkpoint;
mod save_timer;
mod series_csv;
mod series_file;

use std::time::Duration;

pub use checkpoint::{Checkpoint, CheckpointState, Interrupter};
use dihedra_core::engine::Engine;
pub use save_timer::SaveTimer;
pub use series_file::SeriesFile;
use web_time::Instant;

use crate::simulation::{Pace, Simulation};
use crate::{Error, Grid, Result};

/// What a run tells its caller as it goes.
pub enum Event {
    /// So many generations have been made since the run began. It comes about five times a second.
    Stepped(u64),
    /// A message for a person about a failure that the run goes on after.
    Notice(String),
}

/// A grid that is being stepped, with the files that follow it.
pub struct Run {
    /// The cells. While there is a series, only the run may change them.
    pub grid: Grid,
    first: u64,
    spent: Duration,
    series: Option<SeriesFile>,
    /// Why the series was given up, if it was.
    series_failure: Option<Error>,
    checkpoint: Option<Checkpoint>,
}

impl Run {
    /// A run from the grid's present generation.
    pub fn new(mut grid: Grid, series: Option<SeriesFile>, checkpoint: Option<Checkpoint>) -> Result<Self> {
        if let Some(series) = &series {
            grid.simulation_mut().begin_series(series.stops)?;
        }
        if checkpoint.is_some() {
            grid.simulation_mut().set_pace(Pace::Attended);
        }
        Ok(Self {
            first: grid.generation(),
            grid,
            spent: Duration::ZERO,
            series,
            series_failure: None,
            checkpoint,
        })
    }

    /// How many generations it has made.
    pub fn generations(&self) -> u64 {
        self.grid.generation() - self.first
    }

    /// The time that it has spent stepping, including the wait for the GPU.
    pub fn spent(&self) -> Duration {
        self.spent
    }

    /// Its checkpoint, if it has one.
    pub fn checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint.as_ref()
    }

    /// Steps to generation `target`. If the checkpoint is [interrupted](Interrupter), it saves that and fails.
    pub fn go_to(&mut self, target: u64, mut tell: impl FnMut(Event)) -> Result<()> {
        let mut saved = self.grid.generation();
        loop {
            let is_there = self.turn(target, &mut tell)?;
            // Saving discards a half-made pass, so wait for a new generation first. Otherwise a slow run might
            // never advance.
            let is_due = self.grid.generation() > saved
                && self.checkpoint.as_ref().is_some_and(Checkpoint::note_progress);
            if is_there {
                return Ok(());
            }
            if is_due && self.save_on_the_way(&mut tell)? {
                saved = self.grid.generation();
            }
        }
    }

    /// Steps for a moment, and says whether `target` is reached.
    fn turn(&mut self, target: u64, tell: &mut impl FnMut(Event)) -> Result<bool> {
        let began = Instant::now();
        let is_there = (self.grid.simulation_mut()).advance(target, Some(began + Grid::TURN));
        self.spent += began.elapsed();
        tell(Event::Stepped(self.generations()));
        if let Some(series) = &mut self.series
            && let Err(failure) = series.take_samples(self.grid.simulation_mut())
        {
            tell(Event::Notice(format!(
                "{failure}. The run goes on without its series"
            )));
            (self.series, self.series_failure) = (None, Some(failure));
            self.grid.simulation_mut().end_series()?;
        }
        is_there
    }

    /// Says whether it saved. A failure does not stop the run, because a full disk may have room later.
    fn save_on_the_way(&mut self, tell: &mut impl FnMut(Event)) -> Result<bool> {
        // The series goes first, so that a kill between the two leaves it no gap.
        let saved = self.write_series().and_then(|()| self.save_checkpoint());
        let Some(checkpoint) = &mut self.checkpoint else {
            return Ok(false);
        };
        match saved {
            _ if checkpoint.state().is_interrupted => Err(Error::failed("interrupted")),
            Ok(()) => Ok(true),
            Err(failure) => {
                if checkpoint.timer.note_failure() {
                    let notice = format!("{failure}. The run goes on, and will try to save again");
                    tell(Event::Notice(notice));
                }
                Ok(false)
            }
        }
    }

    fn write_series(&mut self) -> Result<()> {
        (self.series.as_mut()).map_or(Ok(()), |series| series.save(self.grid.simulation_mut()))
    }

    /// Writes the series up to the present generation, if there is one. Also fails if it was given up on the way.
    pub fn save_series(&mut self) -> Result<()> {
        (self.series_failure.clone()).map_or_else(|| self.write_series(), Err)
    }

    /// Saves the present generation to the checkpoint, if there is one.
    pub fn save_checkpoint(&mut self) -> Result<()> {
        (self.checkpoint.as_mut()).map_or(Ok(()), |checkpoint| checkpoint.save(&mut self.grid))
    }
}

impl AsMut<Simulation> for Run {
    fn as_mut(&mut self) -> &mut Simulation {
        self.grid.simulation_mut()
    }
}
