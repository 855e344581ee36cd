//! Keeps track of a ring's samples, which its kernels put in a buffer for each submission.

use dihedra_core::engine::{Sample, Stops};
use dihedra_core::error::Result;
use dihedra_core::grid::Rect;

use crate::gpu::Gpu;
use crate::gpu::layouts::ring::{self, Ring};
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;

pub const SAMPLE_BYTES: u64 = size_of::<ring::Sample>() as u64;

/// The samples of the submission that is being recorded.
pub struct SampleBatch {
    pub buffer: wgpu::Buffer,
    /// The stops that are left, and the generation that the work so far ends in.
    stops: Stops,
    generation: u64,
    /// The generation of each sample so far.
    taken: Vec<u64>,
}

impl SampleBatch {
    /// For work from `generation` to `end`, both included.
    pub fn new(gpu: &Gpu, stops: Stops, generation: u64, end: u64) -> Self {
        let most = (end - generation) / stops.every + 1;
        Self {
            buffer: gpu.work_buffer("ring samples", most * SAMPLE_BYTES),
            stops,
            generation,
            taken: Vec::new(),
        }
    }

    /// `ring`, with where and when the next samples are taken.
    pub fn parameters(&self, ring: Ring) -> Ring {
        // No dispatch is long enough to tell the largest word from a larger number.
        let clamped = |number: u64| number.try_into().unwrap_or(u32::MAX);
        Ring {
            first_sample: self.taken.len() as u32,
            to_sample: self
                .stops
                .distance_from(self.generation)
                .map_or(u32::MAX, clamped),
            between_samples: clamped(self.stops.every),
            ..ring
        }
    }

    /// Goes on by `generations`, and says whether any sample is taken on the way or at the end.
    pub fn pass(&mut self, generations: u64) -> bool {
        let before = self.taken.len();
        self.generation += generations;
        while self.stops.next.is_some_and(|stop| stop <= self.generation) {
            self.taken.extend(self.stops.pass());
        }
        self.taken.len() > before
    }

    /// Also returns the stops that are left.
    pub fn request(self, recorder: &mut Recorder) -> (RequestedSamples, Stops) {
        let requested = RequestedSamples {
            readback: Readback::of(&self.buffer, recorder),
            generations: self.taken,
        };
        (requested, self.stops)
    }
}

/// One submission's samples, on their way back.
pub struct RequestedSamples {
    readback: Readback,
    generations: Vec<u64>,
}

impl RequestedSamples {
    /// `ring` is the area of all the cells.
    pub fn read(&self, ring: Rect) -> Result<Vec<Sample>> {
        let sample = |(&ring::Sample { ones, first, last }, &generation): (&ring::Sample, &u64)| Sample {
            generation,
            population: ones.into(),
            bounds: (ones > 0).then(|| Rect {
                left: ring.left + i64::from(!first),
                right: ring.left + i64::from(last) + 1,
                ..ring
            }),
            by_state: Vec::new(),
        };
        self.readback
            .read(|samples: &[ring::Sample]| samples.iter().zip(&self.generations).map(sample).collect())
    }
}
