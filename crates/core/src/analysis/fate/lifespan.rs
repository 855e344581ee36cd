//! The generation from which only periodic objects that never meet remain.

use super::ash::{Ash, Effort};
use super::course::{Course, Moment};
use crate::analysis::objects::MAX_PERIOD;
use crate::grid::Cells;
use crate::rule::Rule;

/// In some phases, an object cannot be told from the ships beside it. So the check is repeated this many generations
/// later.
const DELAYS: [u64; 4] = [0, 14, 254, 4094];

/// A search finds most soups settled within so many generations of their lifespan.
const USUAL_LAG: u64 = 192;

/// The exact lifespan of a start that is known to have settled by generation `settled_by`, into periods of at most
/// [`MAX_PERIOD`]. None if it has not.
pub fn lifespan(rule: &Rule, start: &Cells, settled_by: u64) -> Option<u64> {
    let mut course = Course::new(rule, start, u64::MAX)?;
    let first = course.moment()?;
    course.advance(settled_by.saturating_sub(USUAL_LAG) & !1)?;
    let recent = course.moment()?;
    for delay in DELAYS {
        let population = course.advance(settled_by.checked_next_multiple_of(2)?.checked_add(delay)?)?;
        let last = course.moment()?;
        if let Some(ash) = Ash::of(rule, &last.cells, Effort::thorough(MAX_PERIOD, population)) {
            let earliest = recent.generation;
            let mut lifespan = lifespan_of(&mut course, recent, &ash)?;
            if lifespan == earliest && earliest > 0 {
                course.go_back(&last)?;
                lifespan = lifespan_of(&mut course, first, &ash)?;
            }
            // An alternating rule's lifespans are even.
            let latest = settled_by.next_multiple_of(if rule.relative().alternates() { 2 } else { 1 });
            return (lifespan <= latest).then_some(lifespan);
        }
    }
    None
}

/// The lifespan, given the `ash` that the course has reached. It is no less than the `earlier` generation.
///
/// The ash is run backwards for as long as its groups would not have met. In that time, once the real cells equal the
/// ash they stay equal, so bisection finds the first generation in which they do.
pub(super) fn lifespan_of(course: &mut Course, mut earlier: Moment, ash: &Ash) -> Option<u64> {
    let found = course.generation() as i64;
    let mut low = (found + ash.undisturbed_since(earlier.generation as i64 - found)?) as u64;
    let mut high = course.generation();
    course.allowance = u64::MAX;
    while low < high {
        let middle = low.midpoint(high);
        if course.generation() > middle {
            course.go_back(&earlier)?;
        }
        let population = course.advance(middle)?;
        let now = course.moment()?;
        let ago = middle as i64 - found;
        if population == ash.population_in(ago) && now.cells == ash.cells_in(ago) {
            high = middle;
        } else {
            (low, earlier) = (middle + 1, now);
        }
    }
    let has_even_phases = course.rule().relative().alternates() && !ash.is_empty();
    Some(low.next_multiple_of(if has_even_phases { 2 } else { 1 }))
}
