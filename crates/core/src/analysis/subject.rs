//! Makes a grid's or a file's cells into those that are identified, searched or catalogued.

use super::identify::{Identity, Kind, Limits, identify};
use super::small_pattern::SmallPattern;
use crate::grid::Cells;
use crate::rule::{MarkedRule, Rule};

/// The rule and the cells by which a pattern is named.
///
/// A History or Super pattern goes by its live cells under the plain rule. It keeps its marks only if it has boundary
/// cells that may change how those run, as far as can be told within `limits`. On the plane a B0 rule's cells are
/// always relative, so its name does not say so.
pub fn as_named(rule: &Rule, cells: Cells, limits: Limits) -> (Rule, Cells) {
    if rule.as_marked().is_none() {
        return (rule.with_true_states(), cells);
    }
    let live = cells.with_states(MarkedRule::live_state);
    let has_boundary = cells.states()[usize::from(MarkedRule::BOUNDARY)];
    match !has_boundary || runs_the_same(rule, &cells, &live, limits) {
        true => (rule.without_marks(), live),
        false => (rule.clone(), cells),
    }
}

/// Whether the live cells of `marked` are for ever those that `live` has alone. That is known only if they stay in
/// one place and repeat, or die.
fn runs_the_same(rule: &Rule, marked: &Cells, live: &Cells, limits: Limits) -> bool {
    let plain = rule.without_marks();
    let generations = match identify(&plain, live, limits) {
        Ok(Identity::Periodic { object, transient }) if object.kind != Kind::Spaceship => {
            transient + object.period
        }
        Ok(Identity::Dies { generation }) => generation,
        _ => return false,
    };
    // Every mark is stepped too, and counts as work.
    if generations.saturating_mul(marked.population()) > limits.work {
        return false;
    }
    let (Ok(mut marked), Ok(mut live)) = (SmallPattern::new(rule, marked), SmallPattern::new(&plain, live))
    else {
        return false;
    };
    (0..generations).all(|_| {
        marked.step();
        live.step();
        marked.cells().with_states(MarkedRule::live_state) == live.cells()
    })
}
