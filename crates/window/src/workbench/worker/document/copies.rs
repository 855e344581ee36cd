//! Copies of a grid's cells, taken as it runs, so that a step back never has far to replay.
//!
//! A copy is taken after each half second of stepping. When the copies fill their budget, the least useful are dropped.
//! That leaves many recent copies and few old ones.

use std::collections::HashMap;
use std::time::Duration;

use dihedra::simulation::Simulation;
use dihedra_core::engine::Engine;
use dihedra_core::error::Result;
use web_time::Instant;

use super::timeline::{Basis, Moment, Timeline};
use crate::workbench::worker::area::{QUICK_COPY, copy_of_cells, quick_copy_of_cells};

const MOST_COPIES: usize = 64;

/// The time of stepping between two copies.
const BETWEEN_COPIES: Duration = Duration::from_millis(500);

/// A small grid also gets a copy on the host this often, however slowly it runs. Those outlive a lost device.
const BETWEEN_HOST_COPIES: Duration = Duration::from_secs(1);

/// A large copy takes longer to make, so it is made more seldom: at most this many bytes a second of stepping.
const MOST_BYTES_A_SECOND: f64 = (128 << 20) as f64;

/// What one grid's history may take. Tests shrink these, so that a small grid behaves as a huge one does.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For the cells that were opened, and the edits.
    pub timeline_bytes: usize,
    /// For the copies, on the GPU and the host together. One copy takes at most a quarter of it.
    pub copy_bytes: usize,
    /// The generations between two copies, if the clock is not to decide.
    pub fixed_spacing: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            timeline_bytes: 256 << 20,
            copy_bytes: 512 << 20,
            fixed_spacing: None,
        }
    }
}

struct Copy {
    moment: Moment,
    cells: Basis,
    bytes: usize,
}

pub struct Copies {
    pub limits: Limits,
    /// In the order that they were taken.
    copies: Vec<Copy>,
    /// The time and the generations that have been stepped since the last copy.
    stepping: Duration,
    stepped: u64,
    /// The least time to step before the next copy. It grows with the cost of the last one.
    least_stepping: Duration,
    next_host_copy: Instant,
    spacing: Option<u64>,
}

/// Where in the history some stepping happens.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub timeline: &'a Timeline,
    /// Any moment of the chapter that is being stepped.
    pub chapter: Moment,
    /// The moment that the user may step back from, if it is not the one being stepped.
    pub focus: Option<Moment>,
}

impl Copies {
    pub fn new() -> Self {
        Self {
            limits: Limits::default(),
            copies: Vec::new(),
            stepping: Duration::ZERO,
            stepped: 0,
            least_stepping: Duration::ZERO,
            next_host_copy: Instant::now(),
            spacing: None,
        }
    }

    pub fn bytes(&self) -> usize {
        self.copies.iter().map(|copy| copy.bytes).sum()
    }

    /// The generations between the last two copies. Nothing if stepping has never taken long enough for one.
    pub fn spacing(&self) -> Option<u64> {
        self.spacing
    }

    /// The latest copy in `moment`'s chapter that is not after it.
    pub fn latest(&self, moment: Moment) -> Option<(Moment, &Basis)> {
        let earlier = |copy: &&Copy| {
            copy.moment.chapter == moment.chapter && copy.moment.generation <= moment.generation
        };
        let latest = self
            .copies
            .iter()
            .filter(earlier)
            .max_by_key(|copy| copy.moment.generation);
        latest.map(|copy| (copy.moment, &copy.cells))
    }

    /// The moment of [`Self::latest`], or else the chapter's first moment.
    pub fn last_kept(&self, timeline: &Timeline, moment: Moment) -> Moment {
        self.latest(moment)
            .map_or(moment.at(timeline.chapter(moment).first), |(kept, _)| kept)
    }

    /// As `Engine::advance`, and takes a copy if one is due.
    pub fn advance(
        &mut self,
        simulation: &mut Simulation,
        place: Place,
        goal: u64,
        deadline: Instant,
    ) -> Result<bool> {
        let began = Instant::now();
        let first = simulation.generation();
        let stop = self.limits.fixed_spacing.map_or(goal, |spacing| {
            goal.min(first.saturating_add(spacing.saturating_sub(self.stepped).max(1)))
        });
        let is_done = simulation.advance(stop, Some(deadline))? && stop == goal;
        let moment = place.chapter.at(simulation.generation());
        let unkept = moment.generation - self.last_kept(place.timeline, moment).generation;
        if unkept == 0 || self.limits.copy_bytes == 0 {
            return Ok(is_done);
        }
        self.stepping += began.elapsed();
        self.stepped += moment.generation.saturating_sub(first);
        let is_due = match self.limits.fixed_spacing {
            Some(spacing) => self.stepped >= spacing,
            None => self.stepped > 0 && self.stepping >= BETWEEN_COPIES.max(self.least_stepping),
        };
        if is_due {
            let stepped = self.stepped;
            if self.take(simulation, place)? {
                self.spacing = Some(stepped);
            }
        } else if unkept >= 32 && Instant::now() >= self.next_host_copy {
            self.take_on_host(simulation, place)?;
        }
        Ok(is_done)
    }

    /// Copies the present cells, and says whether there was room. A large bounded grid is copied within the GPU,
    /// which needs no waiting.
    pub fn take(&mut self, simulation: &mut Simulation, place: Place) -> Result<bool> {
        let began = Instant::now();
        let largest = self.limits.copy_bytes / 4;
        let moment = place.chapter.at(simulation.generation());
        self.stepping = Duration::ZERO;
        self.stepped = 0;
        let on_gpu = simulation.bytes_of_copy_on_gpu().map(|bytes| bytes as usize);
        let cells = match on_gpu {
            Some(bytes) if bytes > largest => None,
            Some(bytes) if bytes > QUICK_COPY.min(largest) / 16 => {
                self.make_room(bytes, place.timeline, place.focus.unwrap_or(moment));
                simulation.copy_on_gpu()?.map(Basis::OnGpu)
            }
            _ => copy_of_cells(simulation, largest, &|_| Ok(()))?.map(Basis::Cells),
        };
        let by_size = cells
            .as_ref()
            .map_or(0.0, |cells| cells.bytes() as f64 / MOST_BYTES_A_SECOND);
        self.least_stepping = Duration::from_secs_f64(by_size).max(5 * began.elapsed());
        Ok(cells.map(|cells| self.insert(moment, cells, place)).is_some())
    }

    fn take_on_host(&mut self, simulation: &mut Simulation, place: Place) -> Result<()> {
        let began = Instant::now();
        if let Some(cells) = quick_copy_of_cells(simulation)? {
            self.insert(
                place.chapter.at(simulation.generation()),
                Basis::Cells(cells),
                place,
            );
        }
        self.next_host_copy = Instant::now() + BETWEEN_HOST_COPIES.max(50 * began.elapsed());
        Ok(())
    }

    fn insert(&mut self, moment: Moment, cells: Basis, place: Place) {
        let bytes = cells.bytes();
        self.copies.retain(|copy| copy.moment != moment);
        self.make_room(bytes, place.timeline, place.focus.unwrap_or(moment));
        self.copies.push(Copy { moment, cells, bytes });
    }

    fn make_room(&mut self, bytes: usize, timeline: &Timeline, focus: Moment) {
        while self.copies.len() >= MOST_COPIES || self.bytes() + bytes > self.limits.copy_bytes {
            let Some(index) = self.least_missed(timeline, focus) else {
                return;
            };
            self.copies.remove(index);
        }
    }

    /// The copy to drop: the oldest that a step back from `focus` cannot use, or else the one whose loss leaves the
    /// smallest gap for its distance from `focus`.
    fn least_missed(&self, timeline: &Timeline, focus: Moment) -> Option<usize> {
        let ends: HashMap<u64, u64> = timeline
            .lineage(focus)
            .map(|end| (end.chapter, end.generation))
            .collect();
        let is_behind = |copy: &Copy| {
            ends.get(&copy.moment.chapter)
                .is_some_and(|&end| copy.moment.generation <= end)
        };
        if let Some(unusable) = self.copies.iter().position(|copy| !is_behind(copy)) {
            return Some(unusable);
        }
        let mut order: Vec<(u64, usize)> = self
            .copies
            .iter()
            .map(|copy| copy.moment.generation)
            .zip(0..)
            .collect();
        order.sort_unstable();
        let first = timeline.root(focus).generation;
        let loss = |&rank: &usize| {
            let before = rank.checked_sub(1).map_or(first, |earlier| order[earlier].0);
            let after = order.get(rank + 1).map_or(focus.generation, |later| later.0);
            (after - before) as f64 / ((focus.generation - after) as f64 + 1.0)
        };
        (0..order.len())
            .min_by(|a, b| loss(a).total_cmp(&loss(b)))
            .map(|rank| order[rank].1)
    }

    /// Drops the copies of chapters that the timeline no longer has.
    pub fn retain(&mut self, timeline: &Timeline) {
        self.copies.retain(|copy| timeline.has(copy.moment));
    }

    pub fn forget_those_on_gpu(&mut self) {
        self.copies.retain(|copy| !matches!(copy.cells, Basis::OnGpu(_)));
    }
}
