//! Says when groups that stay near each other need not be run together, because each does just what it does alone.
//!
//! Nearly every soup has some new arrangement of common objects, but few have a new pair of them. Take simple groups
//! whose periods are 1 or one other number. If each near pair is independent and no cell can see three of them,
//! then run together they repeat, and have the same objects as apart. `soup_batch/near_groups.wgsl` relies on that.

use super::cycle::Cycle;
use super::split::{Phase, count_pieces};
use crate::analysis::small_pattern::SmallPattern;
use crate::grid::{Cells, Point};
use crate::rule::Rule;

/// The limits for a simple group. With them, 256 groups together stay within the limits of [`Cycle::of`].
const LONGEST_PERIOD: u64 = 16;
const MOST_CELLS: u64 = 80;
const MOST_GROWTH: u64 = 3;

/// Generations 0 to `last`.
fn phases(rule: &Rule, cells: &Cells, last: u64) -> Option<Vec<Phase>> {
    let mut pattern = SmallPattern::new(rule, cells).ok()?;
    let mut phases = vec![pattern.live().collect()];
    for _ in 0..last {
        pattern.step();
        phases.push(pattern.live().collect());
    }
    Some(phases)
}

/// Whether it is small, stays in place, and has no piece that needs another.
pub fn is_simple(rule: &Rule, cycle: &Cycle) -> bool {
    let population = cycle.cells.population();
    !cycle.trajectory.is_moving()
        && cycle.period <= LONGEST_PERIOD
        && population <= MOST_CELLS
        && phases(rule, &cycle.cells, cycle.period).is_some_and(|phases| {
            phases
                .iter()
                .all(|phase| phase.len() as u64 <= MOST_GROWTH * population)
                && count_pieces(rule, &phases) == cycle.objects.len()
        })
}

/// Whether two simple groups each do just what they do alone. `offset` is from the corner of the first to that of the
/// second.
pub fn are_independent(rule: &Rule, one: &Cycle, other: &Cycle, offset: Point) -> bool {
    let period = one.period.max(other.period);
    let mut moved = other.cells.clone();
    moved.translate(offset);
    let both = Cells::from_unordered([one.cells.runs(), moved.runs()].concat());
    let [Some(together), Some(first), Some(second)] =
        [&both, &one.cells, &moved].map(|cells| phases(rule, cells, period))
    else {
        return false;
    };
    let overlaid = first.into_iter().zip(second).map(|(mut cells, more)| {
        cells.extend(more);
        cells.sort_by_key(|(at, _)| (at.y, at.x));
        cells
    });
    // Two groups that change places repeat sooner together than apart.
    let first_return = (1..together.len())
        .find(|&at| together[at] == together[0] && (at % 2 == 0 || !rule.relative().alternates()));
    overlaid.eq(together.iter().cloned())
        && first_return == Some(period as usize)
        && count_pieces(rule, &together) == one.objects.len() + other.objects.len()
}
