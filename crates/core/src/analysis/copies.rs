//! Finds every copy of a small pattern among other cells, in any phase and orientation.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::SmallPattern;
use crate::error::Result;
use crate::grid::{Cells, Point, Rect};
use crate::rule::{NEIGHBOURS, Rule};

/// A pattern that has not come back by then is looked for as it is.
const LONGEST_PERIOD: usize = 256;

/// Live cells and their states in reading order, moved as near to the origin as the lattice allows.
type Shape = Vec<(i64, i64, u8)>;

fn shape_of(rule: &Rule, cells: impl Iterator<Item = (Point, u8)>) -> Shape {
    let mut shape: Shape = cells.map(|(at, state)| (at.y, at.x, state)).collect();
    shape.sort_unstable();
    let first = shape.first().map(|&(y, x, _)| Point::new(x, y));
    let by = rule.lattice().aligned(first.unwrap_or_default());
    (shape.iter().map(|&(y, x, state)| (y - by.y, x - by.x, state))).collect()
}

/// Every phase in every orientation that the rule has.
fn shapes(rule: &Rule, sought: &Cells) -> Result<BTreeSet<Shape>> {
    let mut pattern = SmallPattern::new(rule, sought)?;
    let mut phases = vec![shape_of(rule, pattern.live())];
    let is_periodic = (0..LONGEST_PERIOD).any(|_| {
        pattern.step();
        let phase = pattern.is_in_step().then(|| shape_of(rule, pattern.live()));
        let is_back = phase.as_ref() == phases.first();
        phases.extend(phase);
        is_back
    });
    phases.truncate(if is_periodic { phases.len() } else { 1 });
    let turned = |phase: &Shape, turn| {
        let cell = |&(y, x, state): &(i64, i64, u8)| {
            let (x, y) = rule.lattice().turned(turn, (x as i32, y as i32));
            (Point::new(x.into(), y.into()), state)
        };
        shape_of(rule, phase.iter().map(cell))
    };
    let turns = || rule.symmetries().orientations();
    Ok(phases
        .iter()
        .flat_map(|phase| turns().map(move |turn| turned(phase, turn)))
        .collect())
}

/// The box of each copy of `sought` that no other live cell touches. `report` is told the share that is done.
pub fn copies_of(
    rule: &Rule,
    sought: &Cells,
    among: &Cells,
    report: impl Fn(f64) -> Result<()>,
) -> Result<Vec<Rect>> {
    let live: Vec<_> = among.live().map(|(at, state)| (at.y, at.x, state)).collect();
    let states: FxHashMap<_, _> = live.iter().map(|&(y, x, state)| ((y, x), state)).collect();
    let (shapes, mut found) = (shapes(rule, sought)?, Vec::new());
    for (done, shape) in shapes.iter().enumerate() {
        report(done as f64 / shapes.len() as f64)?;
        let Some(&(top, left, _)) = shape.first() else {
            continue;
        };
        let around = shape
            .iter()
            .flat_map(|&(y, x, _)| NEIGHBOURS.map(|(dx, dy)| (y + dy, x + dx)));
        let is_own = |place: &(i64, i64)| shape.binary_search_by_key(place, |&(y, x, _)| (y, x)).is_ok();
        let rim: BTreeSet<_> = around.filter(|place| !is_own(place)).collect();
        for by in live.iter().map(|&(y, x, _)| Point::new(x - left, y - top)) {
            let state_at = |y: i64, x: i64| states.get(&(y + by.y, x + by.x));
            if rule.lattice().aligned(by) == by
                && shape.iter().all(|(y, x, state)| state_at(*y, *x) == Some(state))
                && rim.iter().all(|&(y, x)| state_at(y, x).is_none())
            {
                let cells = shape
                    .iter()
                    .map(|&(y, x, _)| Rect::cell(Point::new(x + by.x, y + by.y)));
                found.extend(cells.reduce(Rect::union));
            }
        }
    }
    Ok(found)
}
