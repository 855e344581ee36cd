//! Whether a group of cells comes back when it runs alone, and the space that it takes up on the way.

use super::objects::{Phase, range_of};
use super::small_pattern::SmallPattern;
use crate::grid::Point;
use crate::rule::Rule;

/// A box that moves at a steady speed and holds a group's cells in every generation.
#[derive(Clone, Copy, Debug)]
pub struct Trajectory {
    /// Each is for x and then y.
    pub low: [f64; 2],
    pub high: [f64; 2],
    pub speed: [f64; 2],
}

impl Trajectory {
    /// Cells further apart than 2 share no neighbour. The half absorbs any rounding.
    pub const CLEARANCE: f64 = 2.5;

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

    /// Whether the two groups' cells can affect each other, now or later.
    pub fn ever_comes_near(&self, other: &Self) -> bool {
        self.when_near(other, 0.0, f64::INFINITY).is_some()
    }

    /// The first and the last time, between `from` and `until`, at which the cells can affect each other.
    pub fn when_near(&self, other: &Self, mut from: f64, mut until: f64) -> Option<(f64, f64)> {
        for axis in 0..2 {
            // They are near along this axis while the other has moved between these two distances relative to this one.
            let least = self.low[axis] - other.high[axis] - Self::CLEARANCE;
            let most = self.high[axis] - other.low[axis] + Self::CLEARANCE;
            let relative_speed = other.speed[axis] - self.speed[axis];
            if relative_speed != 0.0 {
                let (a, b) = (least / relative_speed, most / relative_speed);
                (from, until) = (from.max(a.min(b)), until.min(a.max(b)));
            } else if least > 0.0 || most < 0.0 {
                return None;
            }
        }
        (from <= until).then_some((from, until))
    }
}

/// One period of a group that comes back.
pub struct Recurrence {
    /// One period, and then the first phase again.
    pub phases: Vec<Phase>,
    /// How far it moves in a period.
    pub travel: Point,
    pub trajectory: Trajectory,
}

impl Recurrence {
    /// `None` unless exactly these cells come back, in place or moved, within `max_period`. Before each step,
    /// `may_step` is asked whether to go on.
    pub fn of(
        rule: &Rule,
        first: SmallPattern,
        max_period: u64,
        may_step: impl FnMut(&SmallPattern) -> bool,
    ) -> Option<Self> {
        let (period, travel) = first_return(&first, max_period, may_step)?;
        let speed = [travel.x, travel.y].map(|distance| distance as f64 / period as f64);
        let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
        // Under a wide rule the box also holds what the cells reach beyond their eight neighbours.
        let beyond = range_of(rule) - 1;
        let mut now = first;
        let mut phases = Vec::<Phase>::new();
        for generation in 0..=period {
            let bounds = now.bounds();
            let sides = [(bounds.left, bounds.right - 1), (bounds.top, bounds.bottom - 1)];
            for (axis, (least, most)) in sides.into_iter().enumerate() {
                let travelled = speed[axis] * generation as f64;
                low[axis] = low[axis].min((least - beyond) as f64 - travelled);
                high[axis] = high[axis].max((most + beyond) as f64 - travelled);
            }
            phases.push(now.live().collect());
            now.step();
        }
        Some(Self {
            phases,
            travel,
            trajectory: Trajectory { low, high, speed },
        })
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64 - 1
    }
}

/// The period, and how far the cells move in it.
fn first_return(
    first: &SmallPattern,
    max_period: u64,
    mut may_step: impl FnMut(&SmallPattern) -> bool,
) -> Option<(u64, Point)> {
    let mut now = first.clone();
    // The shape at the last power of two. If that comes back first, the group has become something else.
    let mut earlier = Vec::new();
    for period in 1..=max_period {
        if !may_step(&now) || now.population() == 0 || !now.can_step() {
            break;
        }
        now.step();
        if !now.is_in_step() {
            continue;
        }
        if now.shape() == first.shape() {
            let (from, to) = (first.bounds(), now.bounds());
            return Some((period, Point::new(to.left - from.left, to.top - from.top)));
        }
        if now.shape() == earlier {
            break;
        }
        if period.is_power_of_two() {
            now.shape().clone_into(&mut earlier);
        }
    }
    None
}
