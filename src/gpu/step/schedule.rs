//! Decides what the GPU does next, and records it. Nothing here waits for a result.

use std::collections::VecDeque;

use super::Tuning;
use super::activity::{Activity, RoundTag};
use super::kernel::StepKernel;
use super::kernels::Kernels;
use super::round::{BUSY_ROUND, Round, parts_for};
use super::tuner::Tuner;
use crate::gpu::Board;
use crate::gpu::board::{Fill, MOST_SAMPLES, Purpose, Survey, Work};
use crate::gpu::recorder::Recorder;
use crate::gpu::tile::{BAND_ROWS, TILE};

/// While frames are drawn, a round's passes cost at least this many of its surveys.
const PASSES_PER_SURVEY: f64 = 20.0;

pub enum Task {
    Fill(Fill),
    Step(Box<Round>),
    Survey(Survey),
}

/// What is needed to undo a round, in case the plane ran out of tiles and the GPU skipped it.
struct Planned {
    number: u32,
    front: usize,
    tag: RoundTag,
    generations: u64,
}

/// The generations from the work so far to a series' next sample, and between two samples.
#[derive(Clone, Copy)]
pub struct Countdown {
    pub left: u64,
    pub every: u64,
}

/// What one submission holds.
#[derive(Default)]
pub struct Recorded {
    pub generations: u64,
    /// The generations that were made after its last whole survey, if it has one.
    pub since_survey: Option<u64>,
    /// For each round that it steps: the kernel, and the expected bands times generations.
    pub passes: Vec<(Tuning, f64)>,
    pub samples: usize,
}

pub struct Schedule {
    pub kernels: Kernels,
    pub activity: Activity,
    pub tuner: Option<Tuner>,
    pub task: Option<Task>,
    pub skips_settled: bool,
    pub is_watched: bool,
    /// Whether the work so far ends in an odd generation.
    pub is_odd: bool,
    pub countdown: Option<Countdown>,
    /// The number of the next round, as the GPU counts them.
    next_round: u32,
    /// The latest round, and any earlier ones that the GPU may not have begun.
    planned: VecDeque<Planned>,
}

impl Schedule {
    pub fn new(board: &Board, kernels: Kernels) -> Self {
        Self {
            kernels,
            activity: Activity::new(),
            tuner: None,
            task: None,
            skips_settled: board.can_skip_settled(),
            is_watched: false,
            is_odd: false,
            countdown: None,
            next_round: 0,
            planned: VecDeque::new(),
        }
    }

    pub fn latest_tag(&self) -> RoundTag {
        self.planned.back().map(|round| round.tag).unwrap_or_default()
    }

    /// Call this when the board has been replaced, because a new board counts its rounds from 0.
    pub fn restart_rounds(&mut self) {
        self.next_round = 0;
        self.planned.clear();
    }

    /// Drops the undo records of the first `rounds` rounds, which the GPU has begun.
    pub fn confirm(&mut self, rounds: u32) {
        while self.planned.len() > 1 && self.planned.front().is_some_and(|round| round.number != rounds) {
            self.planned.pop_front();
        }
    }

    /// Forgets the rounds after the first `rounds`, and returns the generations that they were to make.
    pub fn roll_back(&mut self, board: &mut Board, rounds: u32) -> u64 {
        self.confirm(rounds);
        let first = self.planned.front().expect("only a round can stall");
        board.set_front(first.front);
        self.activity.roll_back(board, first.tag);
        self.task = None;
        self.next_round = rounds;
        self.planned.drain(..).map(|round| round.generations).sum()
    }

    /// Whether the next round steps the whole grid and skips nothing.
    fn is_whole(&self, board: &Board) -> bool {
        !board.is_plane() && (!self.skips_settled || self.activity.is_busy)
    }

    /// The kernel that a round towards `generations` would get now, unless it has to be checked first.
    pub fn kernel(&mut self, board: &Board, generations: u64) -> Option<StepKernel> {
        let extent = (!self.is_whole(board)).then(|| self.activity.extent());
        self.kernels.for_round(board, generations, extent)
    }

    /// The most cells that a change can travel in a round that skips. More means more rows to step around each change, and fewer
    /// means more plans and surveys.
    fn reach(&self, board: &Board) -> u32 {
        if !board.gpu.profile.prefers_short_rounds {
            return board.map.reach();
        }
        match (self.activity.extent().is_scattered, self.activity.tiles) {
            (true, 49..) => 16,
            (true, 33..) => 32,
            _ => 64,
        }
    }

    /// Whether timings of this run would hold for other busy grids of its size. The plane shares its result
    /// with large grids, so its pattern must be large.
    pub fn suits_tuning(&self, board: &Board) -> bool {
        let cells = self.activity.bands * TILE.width * u64::from(BAND_ROWS);
        let is_large = !board.is_plane() || cells >= 1 << (2 * board.gpu.profile.large_side_bits);
        is_large && !self.is_watched && (self.activity.is_busy || !self.skips_settled)
    }

    fn update_tuning(&mut self, board: &Board) {
        let suits_tuning = self.suits_tuning(board);
        let Some(tuner) = self.tuner.as_mut().filter(|_| suits_tuning) else {
            return;
        };
        let (tuning, is_winner) = tuner.next(self.kernels.tuning);
        self.kernels.tuning = tuning;
        if is_winner {
            board
                .gpu
                .note_fastest(&board.stepped_rule(), board.space(), tuning);
            self.tuner = None;
        }
    }

    /// Gives `None` if the round's kernel has to be checked first.
    pub fn plan_round(
        &mut self,
        board: &mut Board,
        generations: u64,
        recorder: &mut Recorder,
    ) -> Option<Round> {
        let is_whole = self.is_whole(board);
        // A kernel that fails its check can change the depth, so nothing is marked until one has passed.
        self.kernel(board, generations)?;
        if !is_whole && !self.activity.can_skip_at(self.kernels.depth(generations)) {
            board.mark_live_as_changed(recorder);
            self.activity.note_all_marked(board);
        }
        let kernel = self.kernel(board, generations)?;
        let depth = self.kernels.depth(generations);
        let bands = board
            .all_bands()
            .filter(|_| is_whole)
            .unwrap_or(self.activity.bands);
        let pass_cost = bands as f64 * kernel.band_cost(depth) + board.gpu.profile.dispatch_cost;
        let affordable = (recorder.allowance / pass_cost) as u64;
        let rule = board.stepped_rule();
        let range = rule.range().unwrap_or(1);
        let mut passes = match is_whole {
            true if self.skips_settled || self.tuner.is_some() => {
                affordable.max(BUSY_ROUND / u64::from(depth))
            }
            true => u64::MAX,
            false => (self.reach(board) / (depth * range)).max(1).into(),
        };
        if self.is_watched {
            // A zoomed-out picture changes only after a survey, so keep rounds short.
            let worth_a_survey = PASSES_PER_SURVEY * board.survey_cost(bands, self.skips_settled) / pass_cost;
            passes = passes.min(affordable.max(worth_a_survey.ceil() as u64).max(1));
        }
        let passes = passes.min(generations / u64::from(depth));
        let reach = if is_whole {
            0
        } else {
            passes as u32 * depth * range
        };
        let work = Work {
            parity: u32::from(self.is_odd && rule.alternates()),
            ..kernel.work(&board.gpu, depth, reach)
        };
        // Textures that are an odd number of generations apart say nothing about a rule that alternates.
        let period = (depth.is_multiple_of(2) || !rule.alternates()).then_some(depth);
        let tag = self.activity.note_round(period, bands);
        self.planned.push_back(Planned {
            number: self.next_round,
            front: board.pool.front,
            tag,
            generations: 0,
        });
        self.next_round = self.next_round.wrapping_add(1);
        Some(Round::plan(board, kernel, work, bands, passes, recorder))
    }

    pub fn generations_to_sample(&self) -> u64 {
        self.countdown.map_or(u64::MAX, |countdown| countdown.left)
    }

    /// How many of `generations` the next round may make. It runs past a sample only if its passes end on them all.
    fn generations_of_round(&self, generations: u64) -> u64 {
        let depth = u64::from(self.kernels.depth(generations));
        match self.countdown {
            Some(Countdown { left, every })
                if !(left.is_multiple_of(depth) && every.is_multiple_of(depth)) =>
            {
                generations.min(left)
            }
            _ => generations,
        }
    }

    /// How many of `generations` need no work now, because the cells repeat and no sample lies among them.
    pub fn skippable_generations(&self, generations: u64) -> u64 {
        match self.task.is_none() && self.skips_settled {
            true => (self.activity).skippable_generations(generations.min(self.generations_to_sample())),
            false => 0,
        }
    }

    fn note_generations(&mut self, made: u64, recorded: &mut Recorded) {
        recorded.generations += made;
        recorded.since_survey = recorded.since_survey.map(|since| since + made);
        self.is_odd ^= made % 2 == 1;
        if let Some(countdown) = &mut self.countdown {
            countdown.left -= made;
        }
    }

    /// Records the sample that is due, if one is. Returns false if the submission should end with it.
    fn sample_if_due(&mut self, board: &mut Board, recorded: &mut Recorded, recorder: &mut Recorder) -> bool {
        let has_cells = !matches!(self.task, Some(Task::Fill(_)));
        let Some(countdown @ Countdown { left: 0, .. }) = self.countdown.as_mut().filter(|_| has_cells)
        else {
            return true;
        };
        countdown.left = countdown.every;
        let bands = self
            .planned
            .back()
            .map_or(self.activity.bands, |round| round.tag.bands);
        board.record_sample(recorded.samples, bands, recorder);
        recorded.samples += 1;
        recorded.samples < MOST_SAMPLES && !recorder.is_full()
    }

    /// Records one submission's share of the next `generations`. With `may_begin` false, no round is begun.
    /// It also stops at a round whose kernel has to be checked first.
    pub fn record(
        &mut self,
        board: &mut Board,
        generations: u64,
        may_begin: bool,
        recorder: &mut Recorder,
    ) -> Recorded {
        let mut recorded = Recorded::default();
        let mut rounds = 0;
        while self.sample_if_due(board, &mut recorded, recorder) {
            let left = generations - recorded.generations;
            if self.countdown.is_some()
                && let skipped @ 1.. = self.skippable_generations(left)
            {
                self.note_generations(skipped, &mut recorded);
                continue;
            }
            let task = match self.task.take() {
                Some(task) => task,
                None if !board.is_counted => {
                    let cost = board.survey_cost(self.activity.bands, false);
                    Task::Survey(Survey::new(
                        board,
                        Purpose::Counting,
                        cost,
                        parts_for(cost, recorder),
                        recorder,
                    ))
                }
                None if left == 0
                    || !may_begin
                    || recorder.is_full()
                    || rounds >= self.activity.rounds_per_submission =>
                {
                    break;
                }
                None => {
                    if rounds == 0 {
                        self.update_tuning(board);
                    }
                    rounds += 1;
                    match self.plan_round(board, self.generations_of_round(left), recorder) {
                        Some(round) => Task::Step(Box::new(round)),
                        None => break,
                    }
                }
            };
            if !self.record_task(task, board, left, &mut recorded, recorder) {
                break;
            }
        }
        recorded
    }

    /// Records as much of `task` as fits, and leaves the rest in `self.task`. Returns whether there is room
    /// to go on.
    fn record_task(
        &mut self,
        task: Task,
        board: &mut Board,
        generations: u64,
        recorded: &mut Recorded,
        recorder: &mut Recorder,
    ) -> bool {
        let (is_done, next) = match task {
            Task::Fill(mut fill) => match fill.record(board, recorder) {
                true => (true, None),
                false => (false, Some(Task::Fill(fill))),
            },
            Task::Step(mut round) => {
                let before = recorder.spent_on_cells;
                let (made, is_over) =
                    round.record(board, generations, self.generations_to_sample(), recorder);
                self.note_generations(made, recorded);
                let bands_stepped =
                    (recorder.spent_on_cells - before) / round.kernel.band_cost(round.work.depth);
                recorded
                    .passes
                    .push((round.kernel.tuning, bands_stepped * f64::from(round.work.depth)));
                self.planned
                    .back_mut()
                    .expect("the round was planned")
                    .generations += made;
                match is_over {
                    true => (
                        true,
                        Some(Task::Survey(round.survey(board, self.skips_settled, recorder))),
                    ),
                    false => (self.generations_to_sample() == 0, Some(Task::Step(round))),
                }
            }
            Task::Survey(mut survey) => {
                let is_done = survey.record(board, recorder);
                if is_done || survey.is_begun() {
                    recorded.since_survey = is_done.then_some(0);
                }
                self.activity.note_survey(survey.compares());
                (is_done, (!is_done).then_some(Task::Survey(survey)))
            }
        };
        self.task = next;
        is_done
    }
}
