//! A group of cells that repeats when it runs alone, and where it is in any generation, past or future.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::course::cost_of_a_cell;
use crate::analysis::objects::{Phase, range_of};
use crate::analysis::recurrence::{Recurrence, Trajectory};
use crate::analysis::small_pattern::{Cell, SmallPattern};
use crate::grid::{Cells, Point};
use crate::rule::Rule;

/// The most cells in all the phases of one group.
const MOST_KEPT_CELLS: u64 = 1 << 22;

/// A repeating group and its position. Generation 0 is the one in which it was found.
#[derive(Clone)]
pub struct Orbit {
    /// Its cells are counted from `corner`.
    pub cycle: Rc<Recurrence>,
    corner: Point,
    pub trajectory: Trajectory,
}

impl Orbit {
    pub fn period(&self) -> u64 {
        self.cycle.period()
    }

    pub fn is_still(&self) -> bool {
        self.period() == 1 && !self.trajectory.is_moving()
    }

    fn turns_and_phase(&self, generation: i64) -> (i64, &Phase) {
        let period = self.period() as i64;
        let phase = &self.cycle.phases[generation.rem_euclid(period) as usize];
        (generation.div_euclid(period), phase)
    }

    pub fn population_in(&self, generation: i64) -> u64 {
        self.turns_and_phase(generation).1.len() as u64
    }

    pub fn cells_in(&self, generation: i64) -> impl Iterator<Item = (Point, u8)> + '_ {
        let (turns, phase) = self.turns_and_phase(generation);
        let shift = self.cycle.travel;
        let (x, y) = (self.corner.x + turns * shift.x, self.corner.y + turns * shift.y);
        phase
            .iter()
            .map(move |&(at, state)| (Point::new(x + at.x, y + at.y), state))
    }

    /// Those of the generations `within` in which the two groups' cells can share a neighbour.
    pub fn nearness(&self, other: &Self, within: &RangeInclusive<i64>) -> Option<RangeInclusive<i64>> {
        let (from, until) =
            (self.trajectory).when_near(&other.trajectory, *within.start() as f64, *within.end() as f64)?;
        Some(from.ceil() as i64..=until.floor() as i64).filter(|near| !near.is_empty())
    }
}

/// Finds orbits, and runs each shape only once.
pub struct Orbits {
    rule: Rule,
    max_period: u64,
    /// How many more cells it may step.
    pub allowance: u64,
    known: FxHashMap<Vec<Cell>, Option<Rc<Recurrence>>>,
}

impl Orbits {
    pub fn new(rule: &Rule, max_period: u64, allowance: u64) -> Self {
        Self {
            rule: rule.clone(),
            max_period,
            allowance: allowance / cost_of_a_cell(rule),
            known: FxHashMap::default(),
        }
    }

    /// The orbit of some cells of an even generation. `None` unless exactly those cells come back, in place or moved.
    pub fn of(&mut self, cells: &Cells) -> Option<Orbit> {
        let first = SmallPattern::new(&self.rule, cells).ok()?;
        let corner = first.bounds().corner();
        let cycle = match self.known.get(first.shape()) {
            Some(known) => known.clone(),
            None => {
                let shape = first.shape().to_vec();
                let cycle = self.cycle(first.at_origin()).map(Rc::new);
                self.known.insert(shape, cycle.clone());
                cycle
            }
        }?;
        Some(Orbit {
            corner,
            trajectory: cycle.trajectory.moved(corner),
            cycle,
        })
    }

    fn cycle(&mut self, first: SmallPattern) -> Option<Recurrence> {
        let side = |pattern: &SmallPattern| pattern.bounds().size().width.max(pattern.bounds().size().height);
        // Most groups that fail explode, send out a ship, or become something else that repeats.
        let most_cells = 8 * first.population() + 256;
        let longest_side = 4 * side(&first) + 128 * range_of(&self.rule) as u64;
        let mut work = 0;
        Recurrence::of(&self.rule, first, self.max_period, |now| {
            work += now.population();
            self.allowance = self.allowance.saturating_sub(now.population());
            let is_in_bounds = now.population() <= most_cells && side(now) <= longest_side;
            is_in_bounds && work <= MOST_KEPT_CELLS && self.allowance > 0
        })
    }
}
