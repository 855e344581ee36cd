//! Keeps track of a series' samples, from the submission that takes them until they are collected.

use dihedra_core::engine::{Sample, Series, Stops};
use dihedra_core::error::Result;

use super::schedule::Countdown;
use crate::gpu::Board;
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;

/// One submission's samples, on their way back.
pub struct RequestedSamples {
    readback: Readback,
    generations: Vec<u64>,
}

pub struct Sampling {
    /// Those that no submission has been given yet.
    unrecorded: Stops,
    series: Series,
}

impl Sampling {
    pub fn new(stops: Stops) -> Self {
        Self {
            unrecorded: stops,
            series: Series::new(stops),
        }
    }

    /// Call this before each submission. A failure ends the series, so that the cells can still be counted and saved.
    pub async fn prepare(&mut self, board: &mut Board) -> Result<()> {
        match self.unrecorded.next {
            Some(_) => board
                .prepare_samples()
                .await
                .inspect_err(|_| self.unrecorded.next = None),
            None => Ok(()),
        }
    }

    /// For work that goes on from `generation`, if any sample is still to come.
    pub fn countdown(&self, generation: u64) -> Option<Countdown> {
        Some(Countdown {
            left: self.unrecorded.distance_from(generation)?,
            every: self.unrecorded.every,
        })
    }

    /// Call this at the end of a submission that has taken `count` samples.
    pub fn request(
        &mut self,
        board: &Board,
        count: usize,
        recorder: &mut Recorder,
    ) -> Option<RequestedSamples> {
        Some(RequestedSamples {
            readback: board.request_samples(count, recorder)?,
            generations: (0..count).filter_map(|_| self.unrecorded.pass()).collect(),
        })
    }

    pub fn receive(&mut self, board: &Board, requested: &RequestedSamples) -> Result<()> {
        for sample in board.read_samples(&requested.readback, &requested.generations)? {
            self.series.add(sample);
        }
        Ok(())
    }

    /// After a stall, the samples that have not arrived must be recorded again.
    pub fn roll_back(&mut self) {
        self.unrecorded = self.series.stops();
    }

    pub fn take(&mut self) -> Vec<Sample> {
        self.series.take()
    }
}
