//! Runs a pattern until it has settled or is seen to grow linearly.

use super::ash::{Ash, Effort};
use super::course::{Course, Moment};
use super::growth::{Growth, growth_along};
use super::lifespan::lifespan_of;
use super::outline::is_drawn_out;
use super::trend::{SHORTEST_SERIES, Trend};
use crate::analysis::identify::Limits;
use crate::analysis::objects::MAX_PERIOD;
use crate::grid::Cells;
use crate::rule::Rule;

/// The most populations that a trend is looked for in.
const LONGEST_SERIES: u64 = 1 << 15;

/// Under a rule that is slow to step, a compact pattern is given up once it has twice its first population and this
/// many cells more.
const MOST_GAINED_BY_A_BLOB: u64 = 8192;

/// Apgcodes and counts, the commonest first.
pub type ObjectCounts = Vec<(String, u64)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    Settles {
        /// The generation from which only periodic objects that never meet remain.
        lifespan: u64,
        /// `None` if the objects are too densely packed to be told apart.
        census: Option<ObjectCounts>,
        has_ships: bool,
    },
    Grows(Growth),
    /// It had neither settled nor grown linearly by this generation.
    Unknown {
        generations: u64,
    },
}

/// The limit on the side does not apply, because escaping ships cost nothing here.
pub fn watch(rule: &Rule, cells: &Cells, limits: Limits) -> Fate {
    let mut generations = 0;
    let fate = Course::new(rule, cells, limits.work)
        .and_then(|mut course| look(&mut course, limits, &mut generations));
    fate.unwrap_or(Fate::Unknown { generations })
}

/// Checks the pattern at generations that double each time. `reached` is set to the last that showed nothing.
fn look(course: &mut Course, limits: Limits, reached: &mut u64) -> Option<Fate> {
    let first = course.moment()?;
    let halvings = (limits.generations / SHORTEST_SERIES).max(1).ilog2();
    for halving in (0..=halvings).rev() {
        let end = (limits.generations >> halving).next_multiple_of(2);
        let length = (end / if halving == 0 { 2 } else { 4 }).clamp(SHORTEST_SERIES, LONGEST_SERIES);
        // Jumping is cheaper than counting every generation, so settling is checked before any trend.
        course.advance(end.saturating_sub(length) & !1)?;
        if let Some(fate) = settled(course, &first, Effort::GLANCE) {
            return Some(fate);
        }
        let is_exploding = !course.takes_whole_rows
            && course.population() > 2 * first.cells.population() + MOST_GAINED_BY_A_BLOB
            && !is_drawn_out(&course.rule().clone(), &course.moment()?.cells);
        if is_exploding || course.population() > limits.population {
            break;
        }
        let trend = Trend::of(&course.populations(end)?, end);
        let effort = match trend {
            Some(trend) if trend.is_level() => Effort::thorough(end.max(MAX_PERIOD), course.population()),
            Some(trend) => match growth_along(course, &trend)? {
                Some(growth) => return Some(Fate::Grows(growth)),
                None => Effort::GLANCE,
            },
            None if halving == 0 => Effort::thorough(MAX_PERIOD, course.population().min(256)),
            None => Effort::GLANCE,
        };
        if let Some(fate) = settled(course, &first, effort) {
            return Some(fate);
        }
        *reached = end.min(limits.generations);
    }
    None
}

fn settled(course: &mut Course, first: &Moment, effort: Effort) -> Option<Fate> {
    let now = course.moment()?;
    let ash = Ash::of(course.rule(), &now.cells, effort)?;
    let Some(lifespan) = lifespan_of(course, first.clone(), &ash) else {
        course.go_back(&now)?;
        return None;
    };
    Some(Fate::Settles {
        lifespan,
        census: ash.census(),
        has_ships: ash.has_ships(),
    })
}

/// The objects among cells of an even generation that come back as a whole after `period`.
pub fn census_of_cycle(rule: &Rule, cells: &Cells, period: u64) -> Option<ObjectCounts> {
    Ash::of(
        rule,
        cells,
        Effort::thorough(period, cells.population().max(1 << 16)),
    )?
    .census()
}
