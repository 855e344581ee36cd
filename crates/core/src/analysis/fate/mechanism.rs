//! The true period of what makes a pattern grow.
//!
//! It can differ from the population's period. A switch engine is its own mirror image after half its period, and an
//! oscillator in the ash adds a period of its own. So finished objects are left out, and the period is the time in
//! which each other cell comes back among the same surroundings, at a steady speed.

use rustc_hash::FxHashSet;

use super::course::{Course, Moment};
use super::orbit::Orbits;
use crate::analysis::objects::{MAX_PERIOD, clusters, range_of};
use crate::grid::{Cells, Point, Rect};
use crate::rule::Rule;

/// The period is looked for among the divisors of these multiples of the population's.
const MULTIPLES: [u64; 2] = [24, 70];

/// A cell's surroundings reach this far.
const SURROUNDINGS: i64 = 3;

/// An object's parts can lie apart, so cells are grouped at each of these multiples of the rule's range.
const REACHES: [i64; 3] = [2, 6, 12];
const MOST_OBJECT_CELLS: u64 = 512;

/// The period of the guns and engines in `first`. That is an even generation, from which the population's trend has
/// `population_period`.
pub fn period_of_mechanism(course: &mut Course, first: &Moment, population_period: u64) -> Option<u64> {
    let rule = &course.rule().clone();
    for span in MULTIPLES.map(|multiple| multiple * population_period) {
        course.go_back(first)?;
        course.advance(first.generation + span)?;
        let last = course.moment()?.cells;
        let mut working = working_cells(rule, &first.cells, &last, span);
        course.go_back(first)?;
        let is_possible =
            |&period: &u64| span % period == 0 && (period % 2 == 0 || !rule.relative().alternates());
        for period in (1..=span / 2).filter(is_possible) {
            course.advance(first.generation + period)?;
            let mut comparison = Comparison {
                first: &first.cells,
                next: &course.moment()?.cells,
                last: &last,
                periods: (span / period) as i64,
                reach: period as i64 * range_of(rule),
                shifts: vec![Point::default()],
            };
            match working.iter().position(|&at| !comparison.comes_back(at)) {
                None => return (!working.is_empty()).then_some(period),
                // The same cell is likely to rule out the next period too.
                Some(index) => working.swap(0, index),
            }
        }
    }
    None
}

fn state_at(cells: &Cells, at: Point) -> u8 {
    let runs = cells.runs();
    let run = runs.get(runs.partition_point(|run| (run.y, run.end()) <= (at.y, at.x)));
    run.filter(|run| run.y == at.y && run.x <= at.x)
        .map_or(0, |run| run.state)
}

fn points(cells: &Cells) -> impl Iterator<Item = Point> {
    cells.live().map(|(at, _)| at)
}

/// The cells of `first`, without the finished objects: those that repeat alone, and are undisturbed in `last`.
fn working_cells(rule: &Rule, first: &Cells, last: &Cells, span: u64) -> Vec<Point> {
    let mut orbits = Orbits::new(rule, MAX_PERIOD, 1 << 24);
    let mut done_with = FxHashSet::default();
    for group in REACHES
        .into_iter()
        .flat_map(|reach| clusters(first, reach * range_of(rule)))
    {
        if group.population() <= MOST_OBJECT_CELLS * range_of(rule) as u64
            && !points(&group).all(|at| done_with.contains(&at))
            && let Some(orbit) = orbits.of(&group)
            && orbit
                .cells_in(span as i64)
                .all(|(at, state)| state_at(last, at) == state)
        {
            done_with.extend(points(&group));
        }
    }
    points(first).filter(|at| !done_with.contains(at)).collect()
}

/// The cells now, a period later, and several periods later.
struct Comparison<'a> {
    first: &'a Cells,
    next: &'a Cells,
    last: &'a Cells,
    periods: i64,
    /// How far anything can move in a period.
    reach: i64,
    /// The distances that the cells checked so far move in a period. Each gun or engine has its own.
    shifts: Vec<Point>,
}

impl Comparison<'_> {
    fn comes_back(&mut self, at: Point) -> bool {
        let around = Rect::cell(at).grown(SURROUNDINGS).points();
        let mut surroundings: Vec<_> = around.map(|near| (near, state_at(self.first, near))).collect();
        // A live cell is likelier to differ.
        surroundings.sort_by_key(|&(_, state)| state == 0);
        let fits = |shift: &Point| {
            [(self.next, 1), (self.last, self.periods)]
                .into_iter()
                .all(|(cells, periods)| {
                    let moved =
                        |near: Point| Point::new(near.x + periods * shift.x, near.y + periods * shift.y);
                    surroundings
                        .iter()
                        .all(|&(near, state)| state_at(cells, moved(near)) == state)
                })
        };
        if self.shifts.iter().rev().any(fits) {
            return true;
        }
        let shifts = points(self.next).map(|to| Point::new(to.x - at.x, to.y - at.y));
        let found = shifts
            .filter(|shift| shift.x.abs().max(shift.y.abs()) <= self.reach)
            .find(fits);
        self.shifts.extend(found);
        found.is_some()
    }
}
