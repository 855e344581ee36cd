//! Thousands of soups that the GPU makes, steps, recognises and counts by itself. docs/search.md lists the kernels.
//!
//! Each soup has an endless plane, in tiles of 48x32 cells that come from one pool. A tile has two *sides*, which are in
//! two textures. A *pass* reads one side and writes the other, and only where cells have changed. The odd side lies eight
//! cells further right and down than the even one, so all that a tile's pass depends on is in that tile and three of its
//! neighbours. A *round* is eight generations, which is one pass. Under Larger than Life it is eight, and the sides lie
//! 16 cells apart.
//!
//! ```text
//!   even side   |----- tile 0 -----|----- tile 1 -----|
//!   is read     [=======================]
//!   odd side       |----- tile 0 -----|----- tile 1 -----|
//! ```
//!
//! A *cycle* is eight rounds and then a *look*, which lifts escaping ships out of the tiles, counts the soups that have
//! settled, and starts new ones. The host queues runs of soups, teaches shapes, and examines the soups that the GPU
//! cannot decide. It does nothing for any other soup.

mod kernels;
mod layout;
mod queue;
mod report;
mod shapes;
mod source;

use std::ops::Range;

use bytemuck::Zeroable;
use dihedra_core::blocking::block_on;
use dihedra_core::engine::check_fit;
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::{Point, Rect, Size, Soup, Space};
use dihedra_core::memory::bytes_text;
use dihedra_core::rule::Rule;
use kernels::{Buffers, Kernels};
use layout::Layout;
use queue::Queue;
pub use report::{Ending, Question, Report, SentCells, SoupRecord};
pub use shapes::{ShapeKey, ShapeTable};
pub use source::SoupSource;

pub use super::layouts::soups::ShapeFacts;
use super::layouts::soups::{HISTORY_CYCLES, Input, Output};
use super::pacer::Pacer;
use super::readback::Readback;
use super::step::{is_looked_up, runs_in_search};
use super::{GateSet, Gpu, Pace};

/// The generations of a round.
pub const ROUND: u64 = 8;
pub const ROUNDS_PER_CYCLE: u64 = 8;
pub const CYCLE: u64 = ROUND * ROUNDS_PER_CYCLE;

/// The populations of so many rounds go to the host with a soup that is given up, if it is older than that.
pub const SENT_ROUNDS: usize = (HISTORY_CYCLES - 1) * ROUNDS_PER_CYCLE as usize;

/// Under Larger than Life, a soup is also checked in this round and at each doubling of it, because common objects
/// have periods that its population does not show in time.
pub const FIRST_BLIND_CHECK: u64 = 128;

/// A soup that asks the host waits for two submissions, so none is longer than this.
const MOST_CYCLES: usize = 8;

/// The fewest words of records that a submission has room for.
const LEAST_ROOM: u64 = 1 << 16;

/// What a batch runs.
pub struct SoupPlan {
    pub source: SoupSource,
    /// How the source becomes a soup.
    pub pattern: Soup,
    /// Where each soup starts.
    pub area: Rect,
    pub max_generations: u64,
    pub max_population: u64,
    /// How many soups there are, and how many of them should run at once.
    pub total: u64,
    pub at_once: u64,
    pub gate_set: GateSet,
}

struct Submitted {
    output: Readback,
    counts: Readback,
    cycles: usize,
    /// What the pacer was told of each cycle.
    cycle_cost: f64,
}

pub struct SoupBatch {
    gpu: Gpu,
    layout: Layout,
    source: SoupSource,
    source_size: Size,
    /// What turns the GPU's coordinates into the soups' own.
    offset: Point,
    buffers: Buffers,
    kernels: Kernels,
    pacer: Pacer<Submitted>,
    pub shapes: ShapeTable,
    queue: Queue,
    input: Input,
    /// For each place, as `soup_batch/judge.wgsl` reads it.
    answers: Vec<u32>,
    has_new_answers: bool,
    /// The tiles that the latest cycles have stepped, each.
    steps_per_cycle: f64,
}

impl SoupBatch {
    /// Whether this adapter has kernels for the rule. They know a shape by its cells alone, and not by its place.
    pub fn can_run(gpu: &Gpu, rule: &Rule) -> bool {
        let is_weighted = rule.as_wide().is_some_and(|rule| rule.definition.is_weighted());
        !rule.lattice().has_parity() && !is_weighted && runs_in_search(gpu, rule)
    }

    /// Enough soups of this size that each round has work for every lane of the adapter.
    pub fn usual_count(gpu: &Gpu, rule: &Rule, size: Size) -> u64 {
        // These can cost a hundred times Life's gates, and a long cycle would look like a hang.
        let is_heavy = rule.as_table().is_some() || rule.as_wide().is_some() || is_looked_up(rule);
        // More planes take more memory, but a smaller batch would spend its time on starting dispatches.
        let soups = (gpu.profile.soups_at_once / u64::from(rule.planes())).max(1024);
        soups * layout::TILES_PER_SOUP / layout::tiles_per_soup(rule, size) / if is_heavy { 16 } else { 1 }
    }

    /// The largest layout that the memory has room for.
    async fn allocate(gpu: &Gpu, mut layout: Layout) -> Result<(Layout, Buffers)> {
        loop {
            if let Some(buffers) = gpu
                .allocate_within_budget(layout.bytes(), || Buffers::new(gpu, &layout))
                .await
            {
                return Ok((layout, buffers));
            }
            let needed = bytes_text(layout.bytes().into());
            layout = layout.halved().ok_or_else(|| match gpu.known_memory() {
                Some(memory) if memory < layout.bytes() => Error::input(format!(
                    "a search needs {needed}, and has {}",
                    bytes_text(memory.into())
                )),
                _ => Error::new(
                    ErrorKind::OutOfMemory,
                    format!("out of memory: a search needs {needed}"),
                ),
            })?;
        }
    }

    pub fn new(gpu: &Gpu, rule: &Rule, plan: SoupPlan) -> Result<Self> {
        check_fit(rule, Space::Infinite)?;
        let rule = rule.relative();
        let (layout, buffers) = block_on(Self::allocate(gpu, Layout::new(gpu, &rule, &plan)))?;
        log::info!(
            "{} soups at once, in {}",
            layout.soups,
            bytes_text(layout.bytes().into())
        );
        buffers.free_all_tiles(gpu, &layout);
        let mut source_length = layout.queue_length() as u32;
        if let SoupSource::Hashed { seed, .. } = &plan.source {
            source_length = seed.len() as u32;
            let words = source::hashing_words(seed);
            gpu.write_buffer(
                &buffers.input,
                layout.source_offset(),
                bytemuck::cast_slice(&words),
            );
        }
        let mut pacer = Pacer::new(gpu, "soup batch");
        pacer.pace = Pace::Attended;
        let (size, first_cell) = (plan.area.size(), layout.first_cell());
        let mut batch = Self {
            gpu: gpu.clone(),
            layout,
            source_size: plan
                .pattern
                .symmetry
                .source_within(plan.pattern.area.size())
                .size(),
            offset: Point::new(plan.area.left - first_cell.x, plan.area.top - first_cell.y),
            kernels: Kernels::new(gpu, &rule, &plan, &layout, &buffers),
            buffers,
            pacer,
            shapes: ShapeTable::new(layout.shapes),
            queue: Queue::new(layout.queue_length()),
            input: Input {
                last_round: plan.max_generations.div_ceil(ROUND) as u32,
                max_population: plan.max_population as u32,
                size: [size.width as u32, size.height as u32],
                first_seed: [plan.pattern.seed as u32, (plan.pattern.seed >> 32) as u32],
                open_slots: layout.soups as u32,
                output_room: LEAST_ROOM.min(layout.record_words()) as u32,
                source_length,
                ..Input::zeroed()
            },
            answers: vec![0; layout.slots() as usize],
            has_new_answers: false,
            steps_per_cycle: 0.0,
            source: plan.source,
        };
        // Some drivers compile a kernel only when it is first run.
        batch.submit(0);
        batch.next_report().map(|_| batch)
    }

    /// The most soups that it holds at once.
    pub fn soups(&self) -> u64 {
        self.layout.soups
    }

    /// Whether new soups start in only one place, because there has been no room for more.
    pub fn runs_one_at_a_time(&self) -> bool {
        self.input.open_slots == 1
    }

    /// The most soups that can be queued now.
    pub fn queue_room(&self) -> u64 {
        self.queue.room()
    }

    /// With a `caution` of 1, their ships are lifted only when far away, and with 2 never.
    pub fn queue(&mut self, soups: Range<u64>, caution: u32) {
        if let SoupSource::Listed(source_of) = &self.source {
            let mut words = Vec::new();
            for index in soups.clone() {
                source::pack_listed(
                    &source_of(index),
                    self.source_size,
                    self.layout.planes as usize,
                    &mut words,
                );
            }
            let (length, each) = (self.layout.queue_length(), self.layout.source_words);
            let first = u64::from(self.queue.queued) % length;
            let (to_end, wrapped) = words.split_at(words.len().min(((length - first) * each) as usize));
            self.write_input(self.layout.source_offset() + 4 * first * each, to_end);
            self.write_input(self.layout.source_offset(), wrapped);
        }
        self.queue.push(soups, caution);
    }

    pub fn answer(&mut self, question: Question, runs_on: bool) {
        self.answers[question.slot as usize] = question.number << 1 | u32::from(runs_on);
        self.has_new_answers = true;
    }

    /// From now on, a settled soup gets a record only if it has at least this age or this population.
    pub fn record_from(&mut self, generation: u64, population: u64) {
        self.input.notable_round = (generation / ROUND).try_into().unwrap_or(u32::MAX);
        self.input.notable_population = population.try_into().unwrap_or(u32::MAX);
    }

    fn write_input(&self, offset: u64, words: &[u32]) {
        if !words.is_empty() {
            (self.gpu).write_buffer(&self.buffers.input, offset, bytemuck::cast_slice(words));
        }
    }

    pub fn can_submit(&self) -> bool {
        self.pacer.has_room()
    }

    /// Submits some cycles, and does not wait for them. They send at most `most_sent` soups to the host.
    pub fn submit(&mut self, most_sent: u64) {
        let learnt = self.shapes.upload(&self.gpu, &self.buffers.shapes);
        let runs = self.queue.words();
        self.input = Input {
            most_sent: most_sent.try_into().unwrap_or(u32::MAX),
            queued: self.queue.queued,
            runs: runs.len() as u32,
            first_new_shape: learnt.start,
            shapes: learnt.end,
            ..self.input
        };
        self.write_input(0, bytemuck::cast_slice(&[self.input]));
        self.write_input(self.layout.runs_offset(), runs.as_flattened());
        if std::mem::take(&mut self.has_new_answers) {
            self.write_input(size_of::<Input>() as u64, &self.answers);
        }

        let mut recorder = self.pacer.recorder();
        let Buffers { output, counts, .. } = &self.buffers;
        let counts_bytes = 4 * u64::from(learnt.end);
        let cleared = std::mem::offset_of!(Output, taken) as u64;
        recorder.encoder().clear_buffer(output, 0, Some(cleared));
        recorder.encoder().clear_buffer(counts, 0, Some(counts_bytes));
        if !learnt.is_empty() {
            self.kernels.record_learning(learnt.len() as u64, &mut recorder);
        }
        let (cycle_cost, mut cycles) = (self.kernels.cycle_cost(self.steps_per_cycle), 0);
        while cycles < MOST_CYCLES && recorder.can_afford(cycle_cost) {
            self.kernels.record_cycle(&mut recorder);
            recorder.spent += cycle_cost;
            cycles += 1;
        }
        let output_bytes = self.layout.records_offset() + 4 * u64::from(self.input.output_room);
        let submitted = Submitted {
            output: Readback::of_start(output, output_bytes, &mut recorder),
            counts: Readback::of_start(counts, counts_bytes, &mut recorder),
            cycles,
            cycle_cost,
        };
        self.pacer.submit(recorder, submitted);
    }

    /// Waits for the oldest submission in flight.
    pub fn next_report(&mut self) -> Result<Option<Report>> {
        let measure = |submitted: Submitted| {
            let head: Output = submitted
                .output
                .read(|words: &[u32]| bytemuck::cast_slice(&words[..size_of::<Output>() / 4])[0])?;
            let steps = f64::from(head.steps) / submitted.cycles as f64;
            let share = self.kernels.cycle_cost(steps) / submitted.cycle_cost;
            Ok(((submitted, head, steps), share))
        };
        let Some(((submitted, head, steps), _)) = block_on(self.pacer.wait_and_measure(None, measure))?
        else {
            return Ok(None);
        };
        self.steps_per_cycle = steps;
        let mut report = Report {
            begun: self.queue.take_until(head.taken),
            counted: head.counted.into(),
            counted_generations: u64::from(head.counted_cycles) * CYCLE,
            steps: head.steps.into(),
            attempts_to_send: head.sent.into(),
            ..Report::default()
        };
        submitted.counts.read(|counts: &[u32]| {
            report.counts = (0..)
                .zip(counts.iter().copied())
                .filter(|&(_, count)| count > 0)
                .collect();
        })?;
        submitted.output.read(|words: &[u32]| {
            let (occupants, records) = words[size_of::<Output>() / 4..].split_at(2 * self.answers.len());
            report.occupants = bytemuck::pod_collect_to_vec(occupants);
            report.records =
                report::read_records(&records[..head.written as usize], &self.layout, self.offset);
        })?;
        self.adapt_to(&head, &report);
        Ok(Some(report))
    }

    /// Fits the room for records to what they have asked for, and the number of soups to the tiles that they take.
    fn adapt_to(&mut self, head: &Output, report: &Report) {
        let Input {
            output_room,
            open_slots,
            ..
        } = &mut self.input;
        let room = (2 * u64::from(head.reserved)).max(u64::from(*output_room) * 7 / 8);
        *output_room = room.max(LEAST_ROOM).min(self.layout.record_words()) as u32;

        let is_crowded =
            (report.records.iter()).any(|record| matches!(record.ending, Ending::CrowdedOut { .. }));
        if is_crowded {
            *open_slots = (*open_slots * 3 / 4).max(1);
        } else if u64::from(head.free_tiles) > self.layout.tiles / 3 {
            *open_slots = (*open_slots + open_slots.div_ceil(32)).min(self.layout.soups as u32);
        }
    }
}
