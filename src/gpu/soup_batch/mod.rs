//! Thousands of soups that the GPU makes, steps, recognises and counts by itself. docs/search.md describes how.
//!
//! The host queues starts, teaches shapes, and answers for the soups that the GPU is unsure of. Its work for a
//! submission does not depend on the soups' tiles or generations.

mod kernels;
mod layout;
mod report;
mod shapes;

use std::collections::VecDeque;

use dihedra_core::blocking::block_on;
use dihedra_core::engine::check_fit;
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::{Cells, Size, Soup, Space};
use dihedra_core::memory::bytes_text;
use dihedra_core::rule::Rule;
use kernels::{Buffers, Kernels};
use layout::{INPUT_HEAD_WORDS, Layout, ORIGIN_CELL, OUTPUT_HEAD_WORDS, START_HEAD_WORDS};
pub use report::{Ending, Question, Report, SentCells, SoupRecord};
use shapes::MOST_SHAPES;
pub use shapes::{ShapeFacts, ShapeTable, SharedShapes};

use super::readback::Readback;
use super::recorder::Recorder;
use super::small_tiles::ROUND;
use super::step::check_table;
use super::waiting::Submission;
use super::{GateSet, Gpu};

/// A soup that asks the host waits for two submissions, so they are kept short.
const CYCLES_PER_SUBMISSION: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct SoupLimits {
    pub generations: u64,
    pub population: u64,
    pub period: u64,
}

/// What the source of a soup is made from.
pub enum SoupStart<'a> {
    Seed(u64),
    /// From the source's corner.
    Cells(&'a Cells),
}

pub struct SoupBatch {
    gpu: Gpu,
    layout: Layout,
    source_width: u64,
    buffers: Buffers,
    kernels: Kernels,
    pub shapes: SharedShapes,
    /// The `Input` of `soup_batch/input.wgsl`, up to its queue.
    input: Vec<u32>,
    /// The starts that are not uploaded yet.
    new_starts: Vec<u32>,
    /// How many starts have ever been queued, and how many the GPU is known to have taken. Both wrap.
    queued: u32,
    taken: u32,
    submitted: VecDeque<(Submission, Readback)>,
}

impl SoupBatch {
    /// The longest side of a soup that leaves it room to grow.
    pub const MAX_SIDE: u64 = 256;

    /// Enough soups that each pass has work for every lane of the adapter.
    pub fn usual_count(gpu: &Gpu, rule: &Rule) -> u64 {
        // A table can cost a hundred times Life's gates, and a long submission would look like a hang.
        gpu.profile.soups_at_once / u64::from(rule.planes()) / if rule.as_table().is_some() { 4 } else { 1 }
    }

    /// Room for up to `count` soups like `soup`, whose seed is not used. They start from cells if `is_given`.
    pub fn new(
        gpu: &Gpu,
        rule: &Rule,
        soup: &Soup,
        is_given: bool,
        limits: SoupLimits,
        count: u64,
        gate_set: GateSet,
    ) -> Result<Self> {
        check_fit(rule, Space::Infinite)?;
        check_table(gpu, rule)?;
        let rule = rule.relative();
        let source = soup.symmetry.source_within(soup.area.size()).size();
        let mut layout = Layout::new(gpu, &rule, is_given.then_some(source), count, gate_set);
        let buffers = loop {
            if layout.soups == 0 {
                layout.soups = 1;
                let needed = bytes_text(layout.bytes().into());
                if let Some(memory) = gpu.known_memory().filter(|&memory| memory < layout.bytes()) {
                    let memory = bytes_text(memory.into());
                    return Err(Error::input(format!("a search needs {needed}, and has {memory}")));
                }
                return Err(Error::new(
                    ErrorKind::OutOfMemory,
                    format!("out of memory: a search needs {needed}"),
                ));
            }
            match block_on(async {
                Ok(gpu
                    .allocate_within_budget(layout.bytes(), || Buffers::new(gpu, &rule, &layout))
                    .await)
            })? {
                Some(buffers) => break buffers,
                None => layout.soups /= 2,
            }
        };
        log::info!(
            "{} soups at once, in {}",
            layout.soups,
            bytes_text(layout.bytes().into())
        );
        let Size { width, height } = soup.area.size();
        let head: [u64; INPUT_HEAD_WORDS] = [
            limits.generations.div_ceil(ROUND),
            limits.population,
            (soup.area.left + ORIGIN_CELL) as u64,
            (soup.area.top + ORIGIN_CELL) as u64,
            width,
            height,
            layout.queue_length() as u64,
            layout.start_words as u64,
            layout.soups,
            0,
        ];
        let mut input = head.map(|number| number as u32).to_vec();
        input.resize(INPUT_HEAD_WORDS + layout.soups as usize, 0);
        let batch = Self {
            gpu: gpu.clone(),
            layout,
            source_width: source.width,
            kernels: Kernels::new(gpu, &rule, soup, is_given, limits.period, &layout, &buffers),
            buffers,
            shapes: SharedShapes::new(rule.planes()),
            input,
            new_starts: Vec::new(),
            queued: 0,
            taken: 0,
            submitted: VecDeque::new(),
        };
        gpu.check().map(|()| batch)
    }

    pub fn soups(&self) -> u64 {
        self.layout.soups
    }

    pub fn queue_has_room(&self) -> bool {
        (self.queued.wrapping_sub(self.taken) as usize) < self.layout.queue_length()
    }

    /// Queues a soup, for which the queue must have room. If it `keeps_ships`, they are removed only at the
    /// edge of its tiles.
    pub fn queue(&mut self, index: u64, start: SoupStart<'_>, keeps_ships: bool) {
        let first = self.new_starts.len();
        self.new_starts.resize(first + self.layout.start_words, 0);
        let (head, words) = self.new_starts[first..].split_at_mut(START_HEAD_WORDS);
        head.copy_from_slice(&[index as u32, (index >> 32) as u32, keeps_ships.into()]);
        match start {
            SoupStart::Seed(seed) => words.copy_from_slice(&[seed as u32, (seed >> 32) as u32]),
            SoupStart::Cells(cells) => {
                let planes = self.layout.planes;
                for run in cells.runs() {
                    for x in run.x as usize..run.end() as usize {
                        let word = run.y as usize * self.source_width.div_ceil(32) as usize + x / 32;
                        for (plane, word) in words[word * planes..][..planes].iter_mut().enumerate() {
                            *word |= u32::from(run.state >> plane & 1) << (x % 32);
                        }
                    }
                }
            }
        }
        self.queued = self.queued.wrapping_add(1);
    }

    pub fn answer(&mut self, question: Question, runs_on: bool) {
        self.input[INPUT_HEAD_WORDS + question.slot as usize] = question.number << 1 | u32::from(runs_on);
    }

    pub fn submissions_in_flight(&self) -> usize {
        self.submitted.len()
    }

    /// Submits some cycles, and does not wait for them.
    pub fn submit(&mut self) {
        self.shapes.write().upload_changes(&self.gpu, &self.buffers.table);
        self.upload_input();
        let mut recorder = Recorder::new(&self.gpu, "soup batch");
        // All but the count of starts that were taken, and the records, which are overwritten.
        let (output, word) = (&self.buffers.output, size_of::<u32>() as u64);
        recorder.encoder().clear_buffer(output, 0, Some(2 * word));
        recorder.encoder().clear_buffer(
            output,
            OUTPUT_HEAD_WORDS as u64 * word,
            Some(MOST_SHAPES as u64 * word),
        );
        (0..CYCLES_PER_SUBMISSION).for_each(|_| self.kernels.record_cycle(&mut recorder));
        let readback = Readback::of(output, &mut recorder);
        self.submitted.push_back((recorder.submit(), readback));
    }

    fn upload_input(&mut self) {
        self.input[INPUT_HEAD_WORDS - 1] = self.queued;
        let write = |word: usize, words: &[u32]| {
            if !words.is_empty() {
                self.gpu
                    .write_buffer(&self.buffers.input, 4 * word as u64, bytemuck::cast_slice(words));
            }
        };
        write(0, &self.input);
        let (length, each) = (self.layout.queue_length(), self.layout.start_words);
        let first = self.queued.wrapping_sub((self.new_starts.len() / each) as u32) as usize % length;
        let (to_end, wrapped) = self
            .new_starts
            .split_at(self.new_starts.len().min((length - first) * each));
        write(self.input.len() + first * each, to_end);
        write(self.input.len(), wrapped);
        self.new_starts.clear();
    }

    /// Waits for the oldest submission in flight.
    pub fn next_report(&mut self) -> Result<Report> {
        let Some((submission, readback)) = self.submitted.pop_front() else {
            return Ok(Report::default());
        };
        self.gpu.wait(Some(&submission), None)?;
        let shapes = self.shapes.read().next_number();
        let report = readback.read(|output| Report::read(output, self.layout.planes, shapes))?;
        self.taken = report.taken;
        Ok(report)
    }
}
