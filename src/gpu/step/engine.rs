//! The engine for two-dimensional rules.
//!
//! The GPU plans its own rounds, and the host keeps two submissions in its queue. Each brings back a few counters,
//! which the host reads while the next one runs.

mod measures;

use std::time::Duration;

use dihedra_core::blocking::BoxFuture;
use dihedra_core::engine::{BlockCounts, Engine, PopulationAt, Sample, Stops, check_fit};
use dihedra_core::error::{Error, Hint, Result};
use dihedra_core::grid::{Patch, Rect, Soup, Space};
use dihedra_core::rule::Rule;
use web_time::Instant;

use super::activity::RoundTag;
use super::kernel::StepKernel;
use super::kernels::Kernels;
use super::sampling::{RequestedSamples, Sampling};
use super::schedule::{Schedule, Task};
use super::self_check::small_run;
use super::tuner::Tuner;
use super::{KernelChoice, Tuning};
use crate::gpu::board::{Counters, Fill, Report, Stall};
use crate::gpu::pacer::Pacer;
use crate::gpu::readback::Readback;
use crate::gpu::tile::{BAND_ROWS, TILE};
use crate::gpu::waiting::is_past;
use crate::gpu::{Board, CellsOnGpu, Gpu, Pace};

/// The most tiles that can be read between two frames.
const MOST_WATCHED_TILES: usize = 4096;

/// What the host needs to make sense of a submission's counters.
struct Submitted {
    report: Readback,
    samples: Option<RequestedSamples>,
    /// The stamp of its last round.
    tag: RoundTag,
    rebuilds: u64,
    /// The generation that was counted, if this submission finished a count.
    counted: Option<u64>,
    numbering: u64,
    /// The share of its estimated cost that grows with the number of bands, which only the GPU knows.
    share_on_cells: f64,
    /// For the tuner, if it ran only one kernel: that kernel, and the expected bands times generations.
    passes: Option<(Tuning, f64)>,
}

pub struct GridEngine {
    board: Board,
    schedule: Schedule,
    pacer: Pacer<Submitted>,
    /// The generation that the work so far will end in.
    generation: u64,
    /// How many of those generations have to be made again, because the plane had run out of tiles.
    to_redo: u64,
    /// Goes up at each `set_generation`, so that the generation numbers of earlier submissions are ignored.
    numbering: u64,
    last_count: PopulationAt,
    /// The plane's latest counters, from which the pool of tiles is grown between two rounds.
    tile_counters: Option<(Counters, u64)>,
    /// The round at which the plane last stalled.
    stalled_round: Option<u32>,
    sampling: Option<Sampling>,
}

impl GridEngine {
    pub async fn new(gpu: &Gpu, rule: &Rule, space: Space, choice: KernelChoice) -> Result<Self> {
        check_fit(rule, space)?;
        let board = Board::new(gpu, rule, space).await?;
        let kernels = Kernels::new(&board, rule, choice)?;
        let mut engine = Self::on_board(board, kernels);
        engine.schedule.tuner = engine.tuner_for(choice);
        Ok(engine)
    }

    /// An engine that runs `kernel` unchecked.
    pub(super) async fn with_kernel(
        gpu: &Gpu,
        rule: &Rule,
        space: Space,
        kernel: &StepKernel,
    ) -> Result<Self> {
        let board = Board::new(gpu, rule, space).await?;
        let kernels = Kernels::only(&board, kernel);
        Ok(Self::on_board(board, kernels))
    }

    fn on_board(board: Board, kernels: Kernels) -> Self {
        let schedule = Schedule::new(&board, kernels);
        let pacer = Pacer::new(&board.gpu, "grid steps");

        Self {
            board,
            schedule,
            pacer,
            generation: 0,
            to_redo: 0,
            numbering: 0,
            last_count: PopulationAt::default(),
            tile_counters: None,
            stalled_round: None,
            sampling: None,
        }
    }

    fn tuner_for(&self, choice: KernelChoice) -> Option<Tuner> {
        let gpu = &self.board.gpu;
        (choice.is_default() && gpu.fastest(&self.board.stepped_rule(), self.space()).is_none())
            .then(|| Tuner::new(gpu))
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The kernel for the whole grid. A round that steps only a little of it may get smaller blocks.
    pub fn tuning(&self) -> Tuning {
        self.schedule.kernels.tuning
    }

    /// The generations that one pass makes.
    pub fn depth(&self) -> u32 {
        self.schedule.kernels.depth(u64::MAX)
    }

    pub fn set_pace(&mut self, pace: Pace) {
        self.pacer.pace = pace;
        self.schedule.is_watched = pace == Pace::Watched;
        if pace == Pace::Watched {
            self.board.count_states();
        }
    }

    /// Has the GPU take a sample at each stop, or at none.
    pub fn set_stops(&mut self, stops: Option<Stops>) {
        self.sampling = stops.map(Sampling::new);
        self.schedule.kernels.sampled_every = stops.map(|stops| stops.every);
        // Passes that are cut to fit the samples would mislead it.
        self.schedule.tuner.take_if(|_| stops.is_some());
    }

    pub fn is_sampling(&self) -> bool {
        self.sampling.is_some()
    }

    /// How many of the next `generations` cost nothing, because the cells are known to repeat.
    pub fn skippable_generations(&self, generations: u64) -> u64 {
        self.schedule.skippable_generations(generations)
    }

    /// Whether it would skip by a period if it knew one. Reading a large grid to find that would stall a window.
    pub fn could_use_a_period(&self) -> bool {
        let is_quick_to_read = !self.schedule.is_watched || self.board.live_tiles() <= MOST_WATCHED_TILES;
        let has_one =
            self.schedule.activity.whole_period.is_some() || self.skippable_generations(u64::MAX) > 0;
        self.schedule.skips_settled && !has_one && is_quick_to_read
    }

    /// All the cells repeat after so many generations, until they are next edited.
    pub fn note_period(&mut self, period: u64) {
        log::info!("the whole grid repeats every {period} generations");
        self.schedule.activity.whole_period = Some(period);
    }

    pub fn take_samples(&mut self) -> Vec<Sample> {
        self.sampling.as_mut().map(Sampling::take).unwrap_or_default()
    }

    /// Goes on with the same cells under another rule, and says whether it could without copying them.
    pub async fn change_rule(&mut self, rule: &Rule, choice: KernelChoice) -> Result<bool> {
        check_fit(rule, self.space())?;
        if !self.board.can_change_to(rule) {
            return Ok(false);
        }
        self.finish_task().await?;
        self.schedule.kernels = Kernels::new(&self.board, rule, choice)?;
        self.board.set_rule(rule);
        self.schedule.skips_settled = self.board.can_skip_settled();
        self.schedule.activity.note_new_rule();
        self.schedule.tuner = self.tuner_for(choice);
        Ok(true)
    }

    /// A copy of a bounded grid's cells that stays on the GPU, if there is memory to spare. It waits for no step.
    pub async fn copy_on_gpu(&mut self) -> Result<Option<CellsOnGpu>> {
        if self.is_filling() {
            self.finish_task().await?;
        }
        Ok(self.board.copy_cells().await)
    }

    /// Goes back to a copy of this grid, or of one with the same space and number of states.
    pub async fn restore_from_gpu(&mut self, cells: &CellsOnGpu) -> Result<()> {
        self.finish_task().await?;
        self.board.restore_cells(cells);
        // Nothing is known of where these cells change, so they count as a soup.
        self.schedule
            .activity
            .note_fill(&self.board, self.board.all_bands().unwrap_or(0));
        Ok(())
    }

    /// Whether a soup is still being made, which a read or a write would have to wait for.
    pub fn is_filling(&self) -> bool {
        matches!(self.schedule.task, Some(Task::Fill(_)))
    }

    /// Does all the work on every cell of a bounded grid, and with one kernel, as a benchmark must.
    pub fn skip_nothing(&mut self) {
        self.schedule.skips_settled = self.board.is_plane();
        self.schedule.tuner = None;
    }

    /// Compiles, checks and runs the kernels that the next `generations` need, so that no timing includes that.
    pub async fn warm_up(&mut self, generations: u64) -> Result<()> {
        let between_samples = self
            .schedule
            .kernels
            .sampled_every
            .unwrap_or(u64::MAX)
            .min(generations);
        let lengths = [between_samples, between_samples % u64::from(self.depth())];
        for left in lengths.into_iter().filter(|&left| left > 0) {
            let kernel = self.checked_kernel(left).await?;
            small_run(&self.board.gpu, &self.board.stepped_rule(), &kernel).await?;
        }
        Ok(())
    }

    /// The kernel that a round towards `generations` would get now.
    async fn checked_kernel(&mut self, generations: u64) -> Result<StepKernel> {
        loop {
            match self.schedule.kernel(&self.board, generations) {
                Some(kernel) => return Ok(kernel),
                None => self.schedule.kernels.check(&self.board).await?,
            };
        }
    }

    /// The generations still to be recorded for `target`. Those that a settled pattern can skip are taken first.
    fn generations_to(&mut self, target: u64) -> u64 {
        let recorded = self.generation.saturating_sub(self.to_redo);
        self.schedule.countdown = self
            .sampling
            .as_ref()
            .and_then(|sampling| sampling.countdown(recorded));
        // While samples are to come, the schedule skips from each to the next.
        if self.to_redo == 0 && self.schedule.countdown.is_none() {
            self.generation += self
                .schedule
                .skippable_generations(target.saturating_sub(self.generation));
        }
        target.saturating_sub(self.generation) + self.to_redo
    }

    /// Makes one submission. Returns false if it was cut short for a kernel's check, which has then been made.
    async fn submit(&mut self, generations: u64) -> Result<bool> {
        // A larger pool has new buffers, so the pool must not grow in the middle of a round.
        if let Some((counters, rebuilds)) = self.tile_counters.take_if(|_| self.schedule.task.is_none()) {
            self.board.replenish_free_tiles(&counters, rebuilds).await;
        }
        if let Some(sampling) = &mut self.sampling {
            sampling.prepare(&mut self.board).await?;
        }
        if self.schedule.suits_tuning(&self.board)
            && let Some(tuner) = &mut self.schedule.tuner
        {
            tuner
                .prepare_if_due(&self.board, self.schedule.kernels.tuning)
                .await;
        }
        // Nothing waits from here to the submission, so a future that is dropped loses no recorded work.
        self.schedule.is_odd = (self.generation ^ self.to_redo) & 1 == 1;
        let mut recorder = self.pacer.recorder();
        let recorded = self.schedule.record(
            &mut self.board,
            generations,
            self.tile_counters.is_none(),
            &mut recorder,
        );
        let redone = recorded.generations.min(self.to_redo);
        self.to_redo -= redone;
        self.generation += recorded.generations - redone;
        let has_one_kernel = recorded
            .passes
            .iter()
            .all(|(tuning, _)| *tuning == recorded.passes[0].0);
        let submitted = Submitted {
            samples: (self.sampling.as_mut())
                .and_then(|sampling| sampling.request(&self.board, recorded.samples, &mut recorder)),
            report: self.board.request_report(&mut recorder),
            tag: self.schedule.latest_tag(),
            rebuilds: self.board.directory.rebuilds,
            counted: recorded
                .since_survey
                .map(|since| self.generation.saturating_sub(self.to_redo + since)),
            numbering: self.numbering,
            share_on_cells: if recorded.passes.is_empty() {
                0.0
            } else {
                recorder.spent_on_cells / recorder.spent.max(1.0)
            },
            passes: recorded
                .passes
                .into_iter()
                .reduce(|(tuning, a), (_, b)| (tuning, a + b))
                .filter(|_| has_one_kernel),
        };
        self.pacer.submit(recorder, submitted);
        Ok(!self.schedule.kernels.check(&self.board).await?)
    }

    /// Waits until `deadline` for the oldest submission, and says whether it was done.
    async fn receive(&mut self, deadline: Option<Instant>) -> Result<bool> {
        let board = &self.board;
        let read = |submitted: Submitted| {
            let report = board.read_report(&submitted.report)?;
            let found = f64::from(report.counters.listed_bands) / submitted.tag.bands.max(1) as f64;
            let share = 1.0 + (found - 1.0) * submitted.share_on_cells;
            Ok(((submitted, report, found), share))
        };
        let Some(((submitted, report, found), time)) = self.pacer.wait_and_measure(deadline, read).await?
        else {
            return Ok(false);
        };
        if let (Some(sampling), Some(samples)) = (&mut self.sampling, &submitted.samples) {
            sampling.receive(&self.board, samples)?;
        }
        match report.counters.stall() {
            Some(stall) => self.recover(stall, report).await?,
            None => self.apply_report(&submitted, report, found, time),
        }
        Ok(true)
    }

    /// `found` is the ratio of the bands that were stepped to those that were expected.
    fn apply_report(&mut self, submitted: &Submitted, report: Report, found: f64, time: Duration) {
        let schedule = &mut self.schedule;
        schedule.confirm(report.counters.rounds);
        schedule
            .activity
            .update(&self.board, submitted.tag, &report.counters);
        let is_tuning = schedule.suits_tuning(&self.board);
        if let (Some(tuner), Some((tuning, work)), true) = (&mut schedule.tuner, submitted.passes, is_tuning)
        {
            tuner.note_timing(tuning, work * found, time);
        }
        self.tile_counters = self
            .board
            .is_plane()
            .then_some((report.counters, submitted.rebuilds));
        if let Some(generation) = submitted.counted {
            if submitted.numbering == self.numbering {
                self.last_count = PopulationAt {
                    generation,
                    population: report.population.into(),
                };
            }
            self.board.report = report;
        }
    }

    /// The GPU has done nothing since it stalled. Goes back to that round, and lets it try again.
    async fn recover(&mut self, stall: Stall, report: Report) -> Result<()> {
        while self.pacer.wait(None).await?.is_some() {}
        if stall == Stall::UnfitSubgroups {
            return Err(self
                .board
                .gpu
                .refuse("its subgroups do not suit the shuffle kernel")
                .with_hint(Hint::BlocksKernel));
        }
        let rounds = report.counters.rounds;
        self.sampling.iter_mut().for_each(Sampling::roll_back);
        self.to_redo += self.schedule.roll_back(&mut self.board, rounds);
        self.board.report = report;
        self.tile_counters = None;
        // Freeing the empty tiles may be enough, so the pool grows only at the second stall of a round.
        let grows = self.stalled_round.replace(rounds) == Some(rounds) && stall == Stall::NoFreeTile;
        let resumed = self.board.resume(grows).await.and(if stall == Stall::AtLimit {
            Err(Error::at_coordinate_limit())
        } else {
            Ok(())
        });
        resumed.inspect_err(|_| self.give_up_redoing())
    }

    /// After a failure, goes back to the last generation that was made, so that the cells can be read with no more steps.
    fn give_up_redoing(&mut self) {
        self.generation = self.generation.saturating_sub(std::mem::take(&mut self.to_redo));
        self.stalled_round = None;
    }

    /// Ends the fill or the round that is under way, and waits for it.
    async fn finish_task(&mut self) -> Result<()> {
        let is_at_rest = self.schedule.task.is_none() && self.pacer.is_idle() && self.to_redo == 0;
        if is_at_rest {
            Ok(())
        } else {
            self.step_async(0).await
        }
    }
}

impl Engine for GridEngine {
    fn rule(&self) -> &Rule {
        self.board.rule()
    }

    fn space(&self) -> Space {
        self.board.space()
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        if (generation ^ self.generation) & 1 == 1 && self.board.stepped_rule().alternates() {
            self.schedule.activity.note_new_rule();
        }
        self.generation = generation;
        self.last_count.generation = generation;
        self.numbering += 1;
    }

    fn advance_async(&mut self, target: u64, deadline: Option<Instant>) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move {
            let turn = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            self.pacer.turn = turn.unwrap_or_default();
            let mut has_submitted = false;
            loop {
                // What is done already is read first, so that the next round is planned from the latest counts.
                while self.receive(Some(Instant::now())).await? {}
                let generations = self.generations_to(target);
                let has_work = generations > 0
                    || self.schedule.task.is_some()
                    || !self.board.is_counted
                    || self.schedule.generations_to_sample() == 0;
                if !has_work && self.pacer.is_idle() {
                    self.last_count = PopulationAt {
                        generation: self.generation,
                        population: self.board.report.population.into(),
                    };
                    return Ok(true);
                }
                if has_submitted && is_past(deadline) {
                    return Ok(false);
                }
                if has_work && self.pacer.has_room() {
                    has_submitted |= self
                        .submit(generations)
                        .await
                        .inspect_err(|_| self.give_up_redoing())?;
                } else if !self.receive(deadline).await? {
                    return Ok(false);
                }
            }
        })
    }

    fn last_count(&self) -> PopulationAt {
        self.last_count
    }

    fn reset_async<'a>(&'a mut self, soup: Option<&'a Soup>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            // The plane gets a new board. If there is no memory for it, the old one must still hold a complete generation.
            if self.board.is_plane() && !self.is_filling() {
                self.finish_task().await?;
            }
            if self.board.is_plane() {
                while self.pacer.wait(None).await?.is_some() {}
                self.board
                    .renew_plane(soup.map(|soup| soup.area).unwrap_or_default())
                    .await?;
                self.schedule.restart_rounds();
                self.tile_counters = None;
                self.stalled_round = None;
            }
            let soup_cells = soup.map_or(0, |soup| soup.area.size().cells());
            let soup_bands = soup_cells.div_ceil(u128::from(TILE.width) * u128::from(BAND_ROWS));
            self.schedule
                .activity
                .note_fill(&self.board, soup_bands.min(u32::MAX.into()) as u64);
            self.schedule.task = Some(Task::Fill(Fill::new(&self.board, soup)));
            Ok(())
        })
    }

    fn write_async<'a>(&'a mut self, patches: &'a [Patch]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.finish_task().await?;
            // A write that stops half way has changed cells too.
            self.schedule.activity.note_edits(&self.board, [0, 0]);
            let written = self.board.write(patches).await?;
            self.schedule.activity.note_edits(&self.board, written);
            Ok(())
        })
    }

    fn read_async<'a>(&'a mut self, areas: &'a [Rect]) -> BoxFuture<'a, Result<Vec<Patch>>> {
        Box::pin(async move {
            // The plane may have stalled, and only the counters of the outstanding submissions show that.
            while self.board.is_plane() && self.receive(None).await? {}
            if self.is_filling() || self.to_redo > 0 {
                self.step_async(0).await?;
            }
            self.board.read(areas).await
        })
    }

    fn bounds_async(&mut self) -> BoxFuture<'_, Result<Option<Rect>>> {
        Box::pin(async move {
            self.step_async(0).await?;
            self.board.bounds().await
        })
    }

    fn counts_async(&mut self, area: Rect, shift: u32) -> BoxFuture<'_, Result<BlockCounts>> {
        Box::pin(async move {
            self.step_async(0).await?;
            self.board.counts(area, shift).await
        })
    }

    fn occupied_async(&mut self) -> BoxFuture<'_, Result<Vec<Rect>>> {
        Box::pin(async move {
            self.step_async(0).await?;
            let mut areas = self.board.live_areas().await?;
            areas.sort_unstable_by_key(|area| (area.top, area.left));
            Ok(areas)
        })
    }
}
