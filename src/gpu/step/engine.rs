//! The engine for two-dimensional rules.
//!
//! It works in rounds: plan which rows can change, run a few passes over them, survey the result. Every
//! part can be put down at a deadline and taken up again.

use std::time::Instant;

use super::Tuning;
use super::activity::{Activity, all_rows, rows_near};
use super::kernel::Kernel;
use super::strips::Pass;
use crate::engine::{Census, Engine, check_fit};
use crate::error::Result;
use crate::gpu::board::{Change, Fill, Survey, TileMap};
use crate::gpu::pacer::{Pacer, is_past};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Board, Gpu, Pace};
use crate::grid::{Patch, Rect, Soup, Space};
use crate::rule::Rule;

/// The generations that a grid which is busy all over runs before anyone looks for settled parts.
const BUSY_ROUND: u64 = 384;

enum Task {
    Fill(Fill),
    Step { passes_left: u64 },
    Survey(Survey),
}

pub struct GridEngine {
    board: Board,
    kernel: Kernel,
    pacer: Pacer,
    skips_settled: bool,
    generation: u64,
    census: Census,
    activity: Activity,
    /// The latest round's rows, and whether they are the whole grid.
    pass: Option<(Pass, bool)>,
    task: Option<Task>,
}

impl GridEngine {
    pub fn new(gpu: &Gpu, rule: Rule, space: Space, tuning: Tuning) -> Result<Self> {
        check_fit(rule, space)?;
        tuning.check(gpu)?;
        let board = Board::new(gpu, rule, space)?;
        Ok(Self {
            kernel: Kernel::new(&board, tuning),
            board,
            pacer: Pacer::new(gpu),
            skips_settled: !rule.is_born_from_nothing(),
            generation: 0,
            census: Census::default(),
            activity: Activity::NONE,
            pass: None,
            task: None,
        })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn tuning(&self) -> Tuning {
        self.kernel.tuning
    }

    pub fn set_pace(&mut self, pace: Pace) {
        self.pacer.pace = pace;
    }

    /// Goes on with the same cells under another rule, and says whether it could without copying them.
    pub fn change_rule(&mut self, rule: Rule, tuning: Tuning) -> Result<bool> {
        check_fit(rule, self.space())?;
        self.finish_filling()?;
        if !self.board.adopt(rule) {
            return Ok(false);
        }
        self.interrupt();
        self.kernel = Kernel::new(&self.board, tuning);
        (self.skips_settled, self.activity) = (!rule.is_born_from_nothing(), Activity::Anywhere);
        // Its rows still tell which tiles to release, but its kernel must not be used again.
        self.pass.iter_mut().for_each(|(_, whole)| *whole = false);
        Ok(true)
    }

    /// Whether a soup is still being made, which a read or a write would have to wait for.
    pub fn is_filling(&self) -> bool {
        matches!(self.task, Some(Task::Fill(_)))
    }

    /// Does all the work on every cell of a bounded grid, as a benchmark must.
    pub fn skip_nothing(&mut self) {
        self.skips_settled = self.board.space() == Space::Infinite;
    }

    /// How many rows of 128 cells the latest round stepped.
    #[cfg(feature = "internals")]
    pub fn stepped_rows(&self) -> u64 {
        let rows = self.pass.iter().flat_map(|(pass, _)| &pass.rows);
        rows.map(|&(_, bands)| u64::from(bands.count_ones()) * Change::BAND as u64).sum()
    }

    /// The generations that one pass makes. A halo is taken from the next tile alone, so a torus that is
    /// narrower than the kernel is deep goes one at a time.
    pub fn depth(&self) -> u32 {
        let depth = self.kernel.tuning.depth;
        match self.board.space() {
            Space::Torus(size) if size.width.min(size.height) < depth.into() => 1,
            _ => depth,
        }
    }

    /// A longer reach steps more rows around each change, and a shorter one asks the GPU more often.
    fn reach_for(board: &Board, changes: &[Change], depth: u32) -> u32 {
        let changed_rows: u64 = changes.iter().map(|change| u64::from(change.bands.count_ones()) * 4).sum();
        let sparse = changed_rows < 160 * changes.len() as u64;
        let short = board.gpu.is_software() && sparse && changes.len() > 24;
        let reach = if short { Tuning::MAX_DEPTH } else { TileMap::REACH };
        reach / depth * depth
    }

    fn plan_round(&mut self, generations: u64) -> Result<Task> {
        let depth = if generations >= self.depth().into() { self.depth() } else { 1 };
        let changes = self.skips_settled.then(|| self.activity.changes_for(&self.board, depth)).flatten();
        let earlier = self.pass.take();
        let (pass, round) = match (changes, earlier) {
            (None, earlier) => {
                let same =
                    earlier.filter(|(pass, whole)| *whole && pass.depth == depth).map(|(pass, _)| pass);
                let pass = same
                    .unwrap_or_else(|| Pass::new(&self.board, &self.kernel, all_rows(&self.board), depth));
                (pass, if self.skips_settled { BUSY_ROUND } else { u64::MAX })
            }
            (Some(changes), earlier) => {
                let reach = u64::from(Self::reach_for(&self.board, changes, depth)).min(generations);
                let rows = rows_near(&mut self.board, changes, reach as u32)?;
                for &(tile, _) in earlier.iter().flat_map(|(pass, _)| &pass.rows) {
                    if rows.binary_search_by_key(&tile, |&(tile, _)| tile).is_err() {
                        self.board.release_if_empty(tile);
                    }
                }
                // With nothing left to change, any number of passes is free.
                let round = if rows.is_empty() { u64::MAX } else { reach };
                (Pass::new(&self.board, &self.kernel, rows, depth), round)
            }
        };
        let mut passes = round.min(generations) / u64::from(depth);
        if self.pacer.pace == Pace::Watched {
            // Zoomed out, the picture moves on once a round: every frame or two, unless passes are so slow
            // that surveying after each would cost a good part of the speed.
            passes = passes.min(((4.0 * self.pacer.allowance() / pass.cost()) as u64).max(2));
        }
        let whole = changes.is_none();
        self.activity =
            if whole { Activity::Anywhere } else { Activity::unknown_in(&self.board, &pass.rows, depth) };
        pass.rows.iter().for_each(|&(tile, bands)| self.board.mark_stale(tile, Change::blocks_of(bands)));
        self.pass = Some((pass, whole));
        Ok(Task::Step { passes_left: passes })
    }

    /// Records as much of the task, and of the survey that follows it, as the recorder has room for.
    fn record(&mut self, mut task: Task, target: u64, recorder: &mut Recorder) -> Task {
        if let Task::Fill(fill) = &mut task
            && fill.record(&mut self.board, recorder)
        {
            task = Task::Survey(Survey::new(&mut self.board, false));
        }
        if let (Task::Step { passes_left }, Some((pass, _))) = (&mut task, &mut self.pass) {
            let depth = u64::from(pass.depth);
            let mut wanted = (*passes_left).min(target.saturating_sub(self.generation) / depth);
            let planned = std::mem::take(passes_left);
            if pass.rows.is_empty() {
                self.generation += std::mem::take(&mut wanted) * depth;
            }
            let mut made = 0;
            while made < wanted && pass.record(&self.board, recorder) {
                self.board.flip();
                self.generation += depth;
                made += 1;
            }
            if made < wanted {
                *passes_left = planned - made;
            } else {
                // The back texture is the pass before only if a pass has just been finished.
                let compares = !pass.abandon() && made > 0 && self.skips_settled;
                task = Task::Survey(Survey::new(&mut self.board, compares));
            }
        }
        if let Task::Survey(survey) = &mut task {
            survey.record(&mut self.board, recorder);
        }
        task
    }

    fn finish(&mut self, survey: Survey) -> Result<()> {
        let depth = self.pass.as_ref().filter(|_| survey.compares()).map(|(pass, _)| pass.depth);
        let changes = survey.finish(&mut self.board)?;
        if let Some(depth) = depth {
            self.activity = Activity::Within { changes, depth };
        }
        Ok(())
    }

    /// Drops any round under way. The front texture is a whole generation, and the activity allows for it.
    fn interrupt(&mut self) {
        self.task = None;
        if let Some((pass, _)) = &mut self.pass {
            pass.abandon();
        }
    }

    fn finish_filling(&mut self) -> Result<()> {
        if self.is_filling() { self.step(0) } else { Ok(()) }
    }
}

impl Engine for GridEngine {
    fn rule(&self) -> Rule {
        self.board.rule()
    }

    fn space(&self) -> Space {
        self.board.space()
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        (self.generation, self.census.generation) = (generation, generation);
    }

    fn advance(&mut self, target: u64, deadline: Option<Instant>) -> Result<bool> {
        let mut submitted = false;
        while self.pacer.wait(deadline)? {
            if let Some(Task::Survey(survey)) =
                self.task.take_if(|task| matches!(task, Task::Survey(s) if s.is_recorded()))
            {
                self.finish(survey)?;
            }
            if self.task.is_none() && !self.board.is_stale() {
                self.census = Census { generation: self.generation, population: self.board.population() };
                if self.generation >= target {
                    return Ok(true);
                }
            }
            if submitted && is_past(deadline) {
                break;
            }
            let task = match self.task.take() {
                Some(task) => task,
                None if self.board.is_stale() => Task::Survey(Survey::new(&mut self.board, false)),
                None => self.plan_round(target - self.generation)?,
            };
            let mut recorder = self.pacer.recorder();
            self.task = Some(self.record(task, target, &mut recorder));
            self.pacer.submit(recorder);
            submitted = true;
        }
        Ok(false)
    }

    fn census(&self) -> Census {
        self.census
    }

    fn reset(&mut self, soup: Option<&Soup>) -> Result<()> {
        let fill = Fill::new(&mut self.board, soup)?;
        (self.task, self.pass, self.activity) = (Some(Task::Fill(fill)), None, Activity::Anywhere);
        Ok(())
    }

    fn write(&mut self, patches: &[Patch]) -> Result<()> {
        self.finish_filling()?;
        self.interrupt();
        self.activity.note_edits(self.board.write(patches)?);
        Ok(())
    }

    fn read(&mut self, areas: &[Rect]) -> Result<Vec<Patch>> {
        self.finish_filling()?;
        self.board.read(areas)
    }

    fn occupied(&mut self) -> Result<Vec<Rect>> {
        self.step(0)?;
        let mut areas: Vec<Rect> = self.board.live_areas().collect();
        areas.sort_unstable_by_key(|area| (area.top, area.left));
        Ok(areas)
    }
}
