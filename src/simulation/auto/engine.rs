//! Holds the cells on one side, and runs the other side's trials.

use std::sync::Arc;
use std::time::Duration;

use dihedra_core::blocking::BoxFuture;
use dihedra_core::engine::{BlockCounts, Engine, PopulationAt, Sample, Series, Stops};
use dihedra_core::error::{ErrorKind, Result};
use dihedra_core::grid::tree::Quadtree;
use dihedra_core::grid::{self, Patch, Rect, Soup, Space};
use dihedra_core::hashlife::HashLife;
use dihedra_core::rule::Rule;
use web_time::Instant;

use super::budget::{Budget, Outlook, WORTH_MOVING};
use super::opening::Opening;
use super::side::{Cells, Side, cells_in, hoped_gpu_rate, seconds_to_move};
use super::stretches::Stretches;
use crate::gpu::{Board, GridEngine, Pace};
use crate::simulation::demand::Demand;
use crate::simulation::engines::{EngineName, SimulationEngine, Stretch};
use crate::simulation::lazy_gpu::LazyGpu;

/// How long one side is stepped before the choice is looked at again.
const SLICE: Duration = Duration::from_millis(40);

/// The GPU's speed is steady, so a trial needs to step it for no more seconds than this.
const LONGEST_GPU_TRIAL: f64 = 0.15;

/// A window's run has no known end, so it is taken to last at least this many more seconds.
const WATCHED_SECONDS_LEFT: f64 = 30.0;

/// Cells start on the GPU if their chaos costs HashLife as much as this many cells of Life. A smaller soup has settled
/// in about the time that a GPU takes to open and to compile its kernels.
const LARGE_CHAOS: u128 = 1 << 23;

struct Trial {
    side: Side,
    seconds_left: f64,
    /// Under a window the two sides take turns, so that the run can still be seen to go on.
    has_next_turn: bool,
    squares: f64,
}

pub struct AutoEngine {
    present: Side,
    trial: Option<Trial>,
    budget: Budget,
    gpu: Arc<LazyGpu>,
    opening: Option<Opening>,
    /// The squares that the GPU stepped by a generation in a second, in its last trial.
    gpu_speed: Option<f64>,
    memory: u64,
    pace: Pace,
    stretches: Stretches,
    /// The cells of the crowded patches that were written since the last reset, until the first step.
    crowded_cells: Option<u128>,
    /// A trial takes samples too, so that it is timed fairly and can take over from wherever it has got to.
    series: Option<Series>,
}

impl AutoEngine {
    /// `memory` is HashLife's limit.
    pub fn new(rule: &Rule, gpu: Arc<LazyGpu>, memory: u64) -> Result<Self> {
        Ok(Self {
            present: Side::tree(rule, memory, Pace::default())?,
            trial: None,
            budget: Budget::default(),
            gpu,
            opening: None,
            gpu_speed: None,
            memory,
            pace: Pace::default(),
            stretches: Stretches::default(),
            crowded_cells: Some(0),
            series: None,
        })
    }

    /// With no cells.
    async fn other_side(&mut self) -> Result<Side> {
        match self.present.is_tree() {
            true => Side::gpu(&self.rule().clone(), self.gpu.get()?, self.pace).await,
            false => Side::tree(self.rule(), self.memory, self.pace),
        }
    }

    /// Moves the cells to the other side. If that fails, they stay.
    pub async fn move_across(&mut self) -> Result<()> {
        self.trial = None;
        let mut other = self.other_side().await?;
        self.copy_to(&mut other).await?;
        self.take_over(other);
        Ok(())
    }

    async fn copy_to(&mut self, side: &mut Side) -> Result<()> {
        side.copy_from(&mut self.present, self.series.as_ref().map(Series::stops))
            .await
    }

    fn collect_samples(&mut self) {
        if let Some(series) = &mut self.series {
            self.present
                .take_samples()
                .into_iter()
                .for_each(|sample| series.add(sample));
        }
    }

    fn take_over(&mut self, side: Side) {
        self.collect_samples();
        self.present = side;
        self.present.engine_mut().set_pace(self.pace);
        self.budget.wait();
        log::info!(
            "{} has the cells from generation {}",
            self.name().text(),
            self.generation()
        );
    }

    fn is_large_chaos(&self, cells: u128) -> bool {
        cells.saturating_mul(HashLife::cost_of_a_cell(self.rule())) >= LARGE_CHAOS
    }

    fn note_stretch(&mut self, from: u64, time: Duration) {
        self.stretches.note(self.name(), from, self.generation(), time);
    }

    fn is_other_side_full(&self) -> bool {
        self.stretches.is_other_full(self.name(), self.generation())
    }

    async fn step_present(&mut self, target: u64, deadline: Instant) -> Result<bool> {
        let from = self.generation();
        let (is_there, time) = self.present.advance(target, deadline).await;
        self.budget.note_stepping(time.as_secs_f64());
        self.note_stretch(from, time);
        is_there
    }

    /// As `Engine::advance`, with trials, but it fails when the side that has the cells runs out of memory.
    async fn advance_with_trials(&mut self, target: u64, deadline: Option<Instant>) -> Result<bool> {
        while self.generation() < target {
            self.crowded_cells = None;
            let slice_end = Instant::now() + SLICE;
            let slice_end = deadline.map_or(slice_end, |deadline| deadline.min(slice_end));
            if let Some(trial) = self
                .trial
                .take_if(|trial| std::mem::replace(&mut trial.has_next_turn, true))
            {
                self.step_trial(trial, target, slice_end).await;
            } else if self.step_present(target, slice_end).await? {
                return Ok(true);
            } else if self.trial.is_none() && self.generation() < target {
                self.begin_trial_if_due(target).await;
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(false);
            }
        }
        self.present.advance_unmeasured(target, deadline).await
    }

    /// None if no GPU could beat HashLife by enough.
    fn outlook(&self, target: u64, squares: f64) -> Option<Outlook> {
        let (generations, rate) = (
            (target - self.generation()) as f64,
            self.present.rate_until(target),
        );
        let mut outlook = Outlook {
            present: generations / rate,
            other: None,
            moving: seconds_to_move(squares),
        };
        if self.present.is_tree() {
            let hoped = hoped_gpu_rate(self.rule(), squares, self.gpu.if_open());
            if hoped < 2.0 * WORTH_MOVING * rate {
                return None;
            }
            let measured = self.gpu_speed.map_or(hoped, |speed| speed / squares);
            outlook.other = Some(generations / measured.min(hoped));
        }
        Some(match self.pace {
            // The trial falls behind, so a winner gets the cells a second time.
            Pace::Watched => Outlook {
                present: outlook.present.max(WATCHED_SECONDS_LEFT),
                other: None,
                moving: 2.0 * outlook.moving,
            },
            _ => outlook,
        })
    }

    fn could_begin_trial(&self, target: u64) -> bool {
        let is_gpu_busy = self.opening.as_ref().is_some_and(|opening| !opening.is_done());
        let is_other_missing = self.present.is_tree() && (is_gpu_busy || self.gpu.has_failed());
        // A tree's squares take a while to count, so first ask as if there were only one.
        let is_affordable = |outlook| match self.opening {
            None if self.present.is_tree() => self.budget.is_worth_opening(outlook),
            _ => self.budget.allowance(outlook).is_some(),
        };
        self.present.rate.is_known()
            && self.budget.is_due()
            && !is_other_missing
            && !self.is_other_side_full()
            && self.outlook(target, 1.0).is_some_and(is_affordable)
    }

    async fn begin_trial_if_due(&mut self, target: u64) {
        if !self.could_begin_trial(target) {
            return;
        }
        let began = Instant::now();
        let squares = self.present.live_squares().max(1.0);
        let outlook = self.outlook(target, squares);
        log::debug!("with {squares} squares: {outlook:.3?}");
        if self.present.is_tree() && self.opening.is_none() {
            match outlook.is_some_and(|outlook| self.budget.is_worth_opening(outlook)) {
                true => self.opening = Some(Opening::begin(&self.gpu, self.rule())),
                false => self.budget.wait(),
            }
        } else {
            if let Some(allowance) = outlook.and_then(|outlook| self.budget.allowance(outlook)) {
                let trial = self.prepare_trial(allowance, squares).await;
                self.trial = trial.inspect_err(|why| log::info!("no trial: {why}")).ok();
            }
            self.budget.wait();
        }
        self.budget.note_trial(began.elapsed().as_secs_f64());
    }

    async fn prepare_trial(&mut self, allowance: f64, squares: f64) -> Result<Trial> {
        let began = Instant::now();
        let mut side = self.other_side().await?;
        self.copy_to(&mut side).await?;
        side.warm_up_for_trial().await?;
        let setup = began.elapsed().as_secs_f64();
        log::debug!("a trial is set up in {setup:.3} s");
        // Once it is set up, it is worth measuring even if that took too long.
        let mut seconds_left = (allowance - setup).max(setup.min(allowance) / 2.0);
        match &mut side.cells {
            // Only jumps that end within the trial can be measured.
            Cells::Tree(tree) => tree.set_patience(Duration::from_secs_f64(allowance / 4.0)),
            Cells::Gpu(_) => seconds_left = seconds_left.min(LONGEST_GPU_TRIAL),
        }
        Ok(Trial {
            side,
            seconds_left,
            has_next_turn: true,
            squares,
        })
    }

    /// Steps the trial. It ends when it wins, fails or runs out of time.
    async fn step_trial(&mut self, mut trial: Trial, target: u64, deadline: Instant) {
        let allowed = Instant::now() + Duration::from_secs_f64(trial.seconds_left);
        let (is_there, time) = trial.side.advance(target, deadline.min(allowed)).await;
        self.budget.note_trial(time.as_secs_f64());
        trial.seconds_left -= time.as_secs_f64();
        trial.has_next_turn = self.pace != Pace::Watched;
        let (rate, present_rate) = (trial.side.rate.per_second(), self.present.rate_until(target));
        log::debug!(
            "a trial makes {rate:.0} generations a second against {present_rate:.0}, with {:.3} s left",
            trial.seconds_left
        );
        if let Some(gpu) = self.gpu.if_open().filter(|_| !trial.side.is_tree()) {
            self.gpu_speed = Some(rate * trial.squares);
            gpu.note_speed(self.rule(), cells_in(trial.squares), rate);
        }
        match is_there {
            Ok(_) if rate > WORTH_MOVING * present_rate => self.adopt(trial.side, target).await,
            Ok(_) if trial.seconds_left > 0.0 => self.trial = Some(trial),
            Ok(_) | Err(_) => self.budget.wait(),
        }
    }

    async fn adopt(&mut self, mut side: Side, target: u64) {
        let began = Instant::now();
        let from = self.generation();
        if (from..=target).contains(&side.engine().generation()) || self.copy_to(&mut side).await.is_ok() {
            self.take_over(side);
            self.note_stretch(from, began.elapsed());
        }
        self.budget.note_trial(began.elapsed().as_secs_f64());
    }
}

impl Engine for AutoEngine {
    fn rule(&self) -> &Rule {
        self.present.engine().rule()
    }

    fn space(&self) -> Space {
        Space::Infinite
    }

    fn generation(&self) -> u64 {
        self.present.engine().generation()
    }

    fn set_generation(&mut self, generation: u64) {
        self.trial = None;
        self.stretches = Stretches::default();
        self.present.engine_mut().set_generation(generation);
    }

    fn advance_async(&mut self, target: u64, deadline: Option<Instant>) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move {
            loop {
                match self.advance_with_trials(target, deadline).await {
                    Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                        self.stretches.note_out_of_memory(self.name(), self.generation());
                        if self.is_other_side_full() || self.move_across().await.is_err() {
                            return Err(error);
                        }
                    }
                    is_there => return is_there,
                }
            }
        })
    }

    fn last_count(&self) -> PopulationAt {
        self.present.engine().last_count()
    }

    fn reset_async<'a>(&'a mut self, soup: Option<&'a Soup>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.trial = None;
            self.budget = Budget::default();
            self.gpu_speed = None;
            self.stretches.forget_shortages();
            self.crowded_cells = soup.is_none().then_some(0);
            self.present.rate = Default::default();
            if soup
                .is_some_and(|soup| self.is_large_chaos(soup.area.size().cells()) == self.present.is_tree())
            {
                self.present.engine_mut().reset_async(None).await?;
                // With no GPU, HashLife runs it.
                self.move_across().await.ok();
            }
            self.present.engine_mut().reset_async(soup).await
        })
    }

    fn write_async<'a>(&'a mut self, patches: &'a [Patch]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.trial = None;
            self.stretches.forget_shortages();
            if let Some(earlier) = self.crowded_cells.filter(|_| self.present.is_tree()) {
                let crowded = |patch: &Patch| {
                    Some(patch.area().size().cells())
                        .filter(|&cells| u128::from(patch.population()) > cells / 10)
                };
                let cells = earlier + patches.iter().filter_map(crowded).sum::<u128>();
                self.crowded_cells = Some(cells).filter(|&cells| !self.is_large_chaos(cells));
                if self.crowded_cells.is_none() {
                    self.move_across().await.ok();
                }
            }
            match self.present.engine_mut().write_async(patches).await {
                Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                    self.move_across().await.map_err(|_| error)?;
                    self.present.engine_mut().write_async(patches).await
                }
                written => written,
            }
        })
    }

    fn read_async<'a>(&'a mut self, areas: &'a [Rect]) -> BoxFuture<'a, Result<Vec<Patch>>> {
        self.present.engine_mut().read_async(areas)
    }

    fn bounds_async(&mut self) -> BoxFuture<'_, Result<Option<Rect>>> {
        self.present.engine_mut().bounds_async()
    }

    fn counts_async(&mut self, area: Rect, shift: u32) -> BoxFuture<'_, Result<BlockCounts>> {
        self.present.engine_mut().counts_async(area, shift)
    }

    fn occupied_async(&mut self) -> BoxFuture<'_, Result<Vec<Rect>>> {
        self.present.engine_mut().occupied_async()
    }

    fn occupied_in_async(&mut self, area: Rect) -> BoxFuture<'_, Result<Vec<Rect>>> {
        self.present.engine_mut().occupied_in_async(area)
    }

    fn tree(&mut self, memory: u64) -> Result<Option<Arc<Quadtree>>> {
        self.present.engine_mut().tree(memory)
    }

    fn load_tree_async<'a>(&'a mut self, cells: &'a Quadtree) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.reset_async(None).await?;
            self.crowded_cells = None;
            if !self.present.is_tree() {
                self.move_across().await?;
            }
            self.present.engine_mut().load_tree_async(cells).await
        })
    }
}

impl SimulationEngine for AutoEngine {
    fn name(&self) -> EngineName {
        self.present.engine().name()
    }

    fn stretches(&self) -> Vec<Stretch> {
        self.stretches.up_to(self.generation())
    }

    fn kernel_name(&self) -> String {
        self.present.engine().kernel_name()
    }

    fn load_runs<'a>(&'a mut self, cells: &'a grid::Cells, demand: Demand) -> BoxFuture<'a, Result<bool>> {
        Box::pin(async move {
            match self.present.engine_mut().load_runs(cells, demand).await {
                Ok(true) => {
                    self.crowded_cells = None;
                    Ok(true)
                }
                Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                    let fits = self.move_across().await.is_ok()
                        && self.present.engine_mut().check_room(demand).await.is_ok();
                    if fits { Ok(false) } else { Err(error) }
                }
                other => other,
            }
        })
    }

    fn prepare_drawing(&mut self) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move { Ok(true) })
    }

    fn own_board(&self) -> Option<&Board> {
        self.present.engine().own_board()
    }

    fn population_by_state(&self) -> Vec<u128> {
        self.present.engine().population_by_state()
    }

    fn set_stops(&mut self, stops: Option<Stops>) -> bool {
        self.trial = None;
        self.series = stops.map(Series::new);
        self.present.set_stops(stops);
        true
    }

    fn take_samples(&mut self) -> Vec<Sample> {
        self.collect_samples();
        self.series.as_mut().map(Series::take).unwrap_or_default()
    }

    fn set_pace(&mut self, pace: Pace) {
        self.pace = pace;
        self.present.engine_mut().set_pace(pace);
    }

    fn present_grid(&self) -> Option<&GridEngine> {
        self.present.engine().present_grid()
    }

    fn warm_up(&mut self, generations: u64) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move { self.present.engine_mut().warm_up(generations).await })
    }
}
