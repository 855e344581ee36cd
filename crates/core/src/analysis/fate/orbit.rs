//! A group of cells that repeats when it runs alone, and where it is in any generation, past or future.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::course::cost_of_a_cell;
use crate::analysis::objects::{Phase, range_of};
use crate::analysis::small_pattern::{Cell, SmallPattern};
use crate::grid::{Cells, Point};
use crate::rule::Rule;

/// The most cells in all the phases of one group.
const MOST_KEPT_CELLS: u64 = 1 << 22;

/// The phases of one shape, from the corner of the first.
pub struct Cycle {
    /// One period, and then the first phase again.
    pub phases: Vec<Phase>,
    shift: Point,
    /// A box that moves at the cycle's speed, and holds all that its cells reach. Each is for x and then y.
    low: [f64; 2],
    high: [f64; 2],
}

/// A cycle at a place. Its generations count from the one in which it was found.
#[derive(Clone)]
pub struct Orbit {
    pub cycle: Rc<Cycle>,
    corner: Point,
    pub speed: [f64; 2],
    pub low: [f64; 2],
    pub high: [f64; 2],
}

impl Orbit {
    pub fn period(&self) -> u64 {
        self.cycle.phases.len() as u64 - 1
    }

    pub fn is_still(&self) -> bool {
        self.period() == 1 && self.speed == [0.0; 2]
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
        let shift = self.cycle.shift;
        let (x, y) = (self.corner.x + turns * shift.x, self.corner.y + turns * shift.y);
        phase
            .iter()
            .map(move |&(at, state)| (Point::new(x + at.x, y + at.y), state))
    }

    /// Those of the generations `within` in which the two boxes overlap. In no other can their cells share a neighbour.
    pub fn nearness(&self, other: &Self, within: &RangeInclusive<i64>) -> Option<RangeInclusive<i64>> {
        let (mut from, mut until) = (*within.start() as f64, *within.end() as f64);
        for axis in 0..2 {
            let least = self.low[axis] - other.high[axis];
            let most = self.high[axis] - other.low[axis];
            let speed = other.speed[axis] - self.speed[axis];
            if speed != 0.0 {
                let (a, b) = (least / speed, most / speed);
                (from, until) = (from.max(a.min(b)), until.min(a.max(b)));
            } else if least > 0.0 || most < 0.0 {
                return None;
            }
        }
        Some(from.ceil() as i64..=until.floor() as i64).filter(|near| !near.is_empty())
    }
}

/// Finds orbits, and runs each shape only once.
pub struct Orbits {
    rule: Rule,
    max_period: u64,
    /// How many more cells it may step.
    pub allowance: u64,
    known: FxHashMap<Vec<Cell>, Option<Rc<Cycle>>>,
}

impl Orbits {
    pub fn new(rule: Rule, max_period: u64, allowance: u64) -> Self {
        Self {
            rule,
            max_period,
            allowance: allowance / cost_of_a_cell(rule),
            known: FxHashMap::default(),
        }
    }

    /// None unless these very cells come back, here or elsewhere. They are of an even generation.
    pub fn of(&mut self, cells: &Cells) -> Option<Orbit> {
        let first = SmallPattern::new(self.rule, cells).ok()?;
        let corner = first.bounds().corner();
        let cycle = match self.known.get(first.shape()) {
            Some(known) => known.clone(),
            None => {
                let cycle = self
                    .period(&first)
                    .map(|period| Rc::new(self.cycle(&first, period)));
                self.known.insert(first.shape().to_vec(), cycle.clone());
                cycle
            }
        }?;
        let period = (cycle.phases.len() - 1) as f64;
        let placed = |[x, y]: [f64; 2]| [x + corner.x as f64, y + corner.y as f64];
        Some(Orbit {
            corner,
            speed: [cycle.shift.x, cycle.shift.y].map(|distance| distance as f64 / period),
            low: placed(cycle.low),
            high: placed(cycle.high),
            cycle,
        })
    }

    fn period(&mut self, first: &SmallPattern) -> Option<u64> {
        let side = |pattern: &SmallPattern| pattern.bounds().size().width.max(pattern.bounds().size().height);
        // Most groups that fail explode, send out a ship, or become something else that repeats.
        let most_cells = 8 * first.population() + 256;
        let longest_side = 4 * side(first) + 128 * range_of(self.rule) as u64;
        let mut earlier = Vec::new();
        let mut now = first.clone();
        let mut work = 0;
        for period in 1..=self.max_period {
            work += now.population();
            self.allowance = self.allowance.saturating_sub(now.population());
            let is_in_bounds = (1..=most_cells).contains(&now.population()) && side(&now) <= longest_side;
            if !is_in_bounds || !now.can_step() || work > MOST_KEPT_CELLS || self.allowance == 0 {
                break;
            }
            now.step();
            if !now.is_in_step() {
                continue;
            }
            if now.shape() == first.shape() {
                return Some(period);
            }
            if now.shape() == earlier {
                break;
            }
            if period.is_power_of_two() {
                earlier = now.shape().to_vec();
            }
        }
        None
    }

    fn cycle(&self, first: &SmallPattern, period: u64) -> Cycle {
        let corner = first.bounds().corner();
        let from_corner = |at: Point| Point::new(at.x - corner.x, at.y - corner.y);
        let mut now = first.clone();
        let mut phases = Vec::<Phase>::new();
        let mut boxes = Vec::new();
        for _ in 0..=period {
            phases.push(now.live().map(|(at, state)| (from_corner(at), state)).collect());
            boxes.push((from_corner(now.bounds().corner()), now.bounds().size()));
            now.step();
        }
        let shift = boxes[period as usize].0;
        // The quarter absorbs any rounding.
        let reach = range_of(self.rule) as f64 + 0.25;
        let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
        for (generation, (at, size)) in boxes.into_iter().enumerate() {
            let axes = [(at.x, size.width, shift.x), (at.y, size.height, shift.y)];
            for (axis, (start, length, distance)) in axes.into_iter().enumerate() {
                let start = start as f64 - distance as f64 * generation as f64 / period as f64;
                low[axis] = low[axis].min(start - reach);
                high[axis] = high[axis].max(start + (length - 1) as f64 + reach);
            }
        }
        Cycle {
            phases,
            shift,
            low,
            high,
        }
    }
}
