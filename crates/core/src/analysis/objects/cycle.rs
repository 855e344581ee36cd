//! Runs a group of cells alone, to see whether it is already going round a cycle, and where that takes it.

use super::split::{Found, Names, objects_in};
use crate::analysis::recurrence::{Recurrence, Trajectory};
use crate::analysis::small_pattern::SmallPattern;
use crate::grid::{Cells, Point};
use crate::rule::Rule;

pub const MAX_PERIOD: u64 = 1024;

/// The most live cells that are stepped to find one cycle.
const MAX_WORK: u64 = 1 << 20;

#[derive(Debug)]
pub struct Cycle {
    /// The phase that it starts from.
    pub cells: Cells,
    pub period: u64,
    /// How far it moves in a period.
    pub travel: Point,
    pub trajectory: Trajectory,
    pub objects: Vec<Found>,
}

impl Cycle {
    /// `None` unless exactly these cells come back, in place or moved, within `max_period`.
    pub fn of(rule: &Rule, cells: &Cells, max_period: u64, names: &mut Names) -> Option<Self> {
        let first = SmallPattern::new(rule, cells).ok()?;
        // Most groups that fail are chaos, which is slow to step and soon grows past this.
        let most_cells = 3 * first.population() + 48;
        let mut work = 0;
        let recurrence = Recurrence::of(rule, first, max_period, |now| {
            let is_affordable = work <= MAX_WORK;
            work += now.population();
            is_affordable && now.population() <= most_cells
        })?;
        Some(Self {
            cells: cells.clone(),
            period: recurrence.period(),
            travel: recurrence.travel,
            trajectory: recurrence.trajectory,
            objects: objects_in(rule, &recurrence.phases, names)?,
        })
    }
}
