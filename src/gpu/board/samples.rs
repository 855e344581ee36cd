//! Takes a series' samples into a buffer, which is read back once for each submission.

use dihedra_core::engine::Sample;
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::Rect;

use super::slab_kernel::{SlabKernel, Stage};
use super::{Board, Purpose, Resource, Work};
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;
use crate::gpu::tile::{BAND_ROWS, BLOCKS};
use crate::gpu::{Gpu, layouts};

/// The most samples in one submission. Each place in the buffer has cached bindings of its own.
pub const MOST_SAMPLES: usize = 256;

/// Up to this many live states are counted side by side, and kept in each block's summary.
const FEW_STATES: usize = 15;

/// The words of a sample that come before its counts.
const HEAD_WORDS: usize = size_of::<layouts::board::Sample>() / 4;

async fn make_if_missing(
    gpu: &Gpu,
    buffer: &mut Option<wgpu::Buffer>,
    label: &str,
    words: usize,
) -> Result<()> {
    if buffer.is_none() {
        *buffer = gpu
            .try_allocating(|| gpu.work_buffer(label, 4 * words as u64))
            .await;
    }
    let problem = "out of memory: there is no room to count a series";
    (buffer.as_ref().map(drop)).ok_or_else(|| Error::new(ErrorKind::OutOfMemory, problem))
}

impl Board {
    fn sampled_states(&self) -> usize {
        Sample::counted_states(&self.rule)
    }

    /// The words of a block's summary that hold counts of states.
    fn summary_pairs(&self) -> usize {
        match self.sampled_states() {
            states @ ..=FEW_STATES => states.div_ceil(2),
            _ => 0,
        }
    }

    fn sample_words(&self) -> usize {
        HEAD_WORDS + 2 * (1 + self.sampled_states())
    }

    pub(super) fn sample_kernel(&self, low_words: bool) -> SlabKernel {
        use Resource::*;
        let shader = self
            .shader("board/sample.wgsl")
            .with("PLANES", self.rule.planes())
            .with("READS_STORAGE", self.gpu.profile.reads_storage_faster)
            .with("LOW_WORDS", low_words)
            .with("COUNTS", 1 + self.sampled_states())
            .with("STATE_PAIRS", self.summary_pairs())
            .with("FEW_STATES", self.summary_pairs() > 0)
            .with("MANY_STATES", self.sampled_states() > FEW_STATES);
        let resources: &[Resource] = match low_words {
            true => &[Job, Records, Summaries, Samples],
            false => &[Job, Records, Marks, Counters, Front, Summaries, Samples],
        };
        SlabKernel::new(&self.gpu, shader, resources)
    }

    /// Makes the buffers that samples need. Call it again whenever the pool may have grown.
    pub(in crate::gpu) async fn prepare_samples(&mut self) -> Result<()> {
        let sample_words = MOST_SAMPLES * self.sample_words();
        let tile_words = BLOCKS * (size_of::<layouts::board::Summary>() / 4 + self.summary_pairs());
        make_if_missing(&self.gpu, &mut self.samples, "samples", sample_words).await?;
        for slab in &mut self.pool.slabs {
            let words = slab.tiles as usize * tile_words;
            make_if_missing(&self.gpu, &mut slab.summaries, "block summaries", words).await?;
        }
        Ok(())
    }

    /// Records the submission's sample number `index`, of the front texture. About `bands` are changing.
    pub(in crate::gpu) fn record_sample(&mut self, index: usize, bands: u64, recorder: &mut Recorder) {
        let work = Work {
            part: index as u32,
            ..Work::new(Purpose::Counting)
        };
        self.run_stage(Stage::Sample { low_words: false }, work, recorder);
        if self.is_plane() {
            self.run_stage(Stage::Sample { low_words: true }, work, recorder);
        }
        // A kept summary costs about as much as reading a band.
        let blocks = u64::from(self.pool.capacity()) * BLOCKS as u64;
        let counting = (bands * u64::from(BAND_ROWS)) as f64 * self.sampled_states().min(FEW_STATES) as f64;
        recorder.spent += self.survey_cost(bands + blocks, false) + counting;
    }

    /// Asks for the submission's `count` samples, and clears their places for the next.
    pub(in crate::gpu) fn request_samples(&self, count: usize, recorder: &mut Recorder) -> Option<Readback> {
        let samples = self.samples.as_ref().filter(|_| count > 0)?;
        let bytes = (4 * count * self.sample_words()) as u64;
        let readback = Readback::of_start(samples, bytes, recorder);
        recorder.encoder().clear_buffer(samples, 0, Some(bytes));
        Some(readback)
    }

    /// The samples of these generations, up to the first that a stall kept from being taken.
    pub(in crate::gpu) fn read_samples(
        &self,
        readback: &Readback,
        generations: &[u64],
    ) -> Result<Vec<Sample>> {
        readback.read(|words: &[u32]| {
            (words.chunks(self.sample_words()).zip(generations))
                .map_while(|(words, &generation)| self.decode_sample(words, generation))
                .collect()
        })
    }

    fn decode_sample(&self, words: &[u32], generation: u64) -> Option<Sample> {
        let head: layouts::board::Sample = bytemuck::cast_slice(&words[..HEAD_WORDS])[0];
        let joined = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let mut counts = words[HEAD_WORDS..]
            .chunks(2)
            .map(|count| u128::from(joined(count[0], count[1])));
        let population = counts.next().unwrap_or(0);
        let edge = |side: usize| (joined(head.low[side], head.high[side]) ^ 1 << 63) as i64;
        let origin = self.anchor();
        (head.is_taken != 0).then(|| Sample {
            generation,
            population,
            bounds: (population > 0).then(|| Rect {
                left: origin.x + !edge(0),
                top: origin.y + !edge(1),
                right: origin.x + edge(2) + 1,
                bottom: origin.y + edge(3) + 1,
            }),
            by_state: counts.collect(),
        })
    }
}
