//! Runs a group of cells alone, to see whether it is already going round a cycle, and where that takes it.

use super::split::{Found, Names, Phase, objects_in, range_of};
use crate::analysis::small_pattern::SmallPattern;
use crate::grid::{Cells, Point};
use crate::rule::Rule;

pub const MAX_PERIOD: u64 = 1024;

/// The most live cells that are stepped to find one cycle.
const MAX_WORK: u64 = 1 << 20;

/// Cells further apart than 2 share no neighbour. The half absorbs any rounding.
const CLEARANCE: f64 = 2.5;

/// A box that moves at a steady speed and holds a group's cells in every generation from now on.
#[derive(Clone, Copy, Debug)]
pub struct Trajectory {
    /// Each is for x and then y.
    pub low: [f64; 2],
    pub high: [f64; 2],
    speed: [f64; 2],
}

impl Trajectory {
    pub fn moved(self, by: Point) -> Self {
        let moved = |[x, y]: [f64; 2]| [x + by.x as f64, y + by.y as f64];
        Self {
            low: moved(self.low),
            high: moved(self.high),
            ..self
        }
    }

    pub fn is_moving(&self) -> bool {
        self.speed != [0.0; 2]
    }

    pub fn has_same_speed(&self, other: &Self) -> bool {
        self.speed == other.speed
    }

    /// Whether the two boxes ever come near enough for their cells to affect each other.
    pub fn ever_comes_near(&self, other: &Self) -> bool {
        let (mut from, mut until) = (0.0_f64, f64::INFINITY);
        for axis in 0..2 {
            // They are near along this axis while the other has moved between these two distances relative to this one.
            let least = self.low[axis] - other.high[axis] - CLEARANCE;
            let most = self.high[axis] - other.low[axis] + CLEARANCE;
            let relative_speed = other.speed[axis] - self.speed[axis];
            if relative_speed != 0.0 {
                let (a, b) = (least / relative_speed, most / relative_speed);
                (from, until) = (from.max(a.min(b)), until.min(a.max(b)));
            } else if least > 0.0 || most < 0.0 {
                return false;
            }
        }
        from <= until
    }
}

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
    /// None unless these very cells come back, here or elsewhere, within `max_period`.
    pub fn of(rule: Rule, cells: &Cells, max_period: u64, names: &mut Names) -> Option<Self> {
        let first = SmallPattern::new(rule, cells).ok()?;
        let (period, shift) = first_return(&first, max_period)?;
        let speed = [shift.x, shift.y].map(|distance| distance as f64 / period as f64);
        let mut trajectory = Trajectory {
            low: [f64::INFINITY; 2],
            high: [f64::NEG_INFINITY; 2],
            speed,
        };
        // Under a wide rule the box also holds what the cells reach beyond their eight neighbours.
        let beyond = range_of(rule) - 1;
        let mut now = first;
        let mut phases = Vec::<Phase>::new();
        for generation in 0..=period {
            let bounds = now.bounds();
            let sides = [(bounds.left, bounds.right - 1), (bounds.top, bounds.bottom - 1)];
            for (axis, (low, high)) in sides.into_iter().enumerate() {
                let travelled = speed[axis] * generation as f64;
                trajectory.low[axis] = trajectory.low[axis].min((low - beyond) as f64 - travelled);
                trajectory.high[axis] = trajectory.high[axis].max((high + beyond) as f64 - travelled);
            }
            phases.push(now.live().collect());
            now.step();
        }
        Some(Self {
            cells: cells.clone(),
            period,
            travel: shift,
            trajectory,
            objects: objects_in(rule, &phases, names)?,
        })
    }
}

fn first_return(first: &SmallPattern, max_period: u64) -> Option<(u64, Point)> {
    // Most groups that fail are chaos, which is slow to step and soon grows past this.
    let most_cells = 3 * first.population() + 48;
    let mut now = first.clone();
    let mut work = 0;
    for period in 1..=max_period {
        if work > MAX_WORK || !now.can_step() || !(1..=most_cells).contains(&now.population()) {
            break;
        }
        work += now.population();
        now.step();
        let shift = Point::new(
            now.bounds().left - first.bounds().left,
            now.bounds().top - first.bounds().top,
        );
        let shifted = first
            .live()
            .map(|(at, state)| (Point::new(at.x + shift.x, at.y + shift.y), state));
        if now.is_in_step() && now.population() == first.population() && now.live().eq(shifted) {
            return Some((period, shift));
        }
    }
    None
}
