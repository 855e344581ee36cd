//! Makes a grid's or a file's cells into those that are identified, searched or catalogued.

use super::identify::{Identity, Kind, Limits, identify};
use super::small_pattern::SmallPattern;
use crate::grid::Cells;
use crate::rule::{Conversion, Rule};

/// The rule and the cells by which a pattern is named.
///
/// That is the rule's [`Rule::naming_rule`], unless converting the cells for it may change how they run, as far as can
/// be told within `limits`. The pattern then keeps its own rule and states.
pub fn as_named(rule: &Rule, cells: Cells, limits: Limits) -> (Rule, Cells) {
    let plain = rule.naming_rule();
    let Some(conversion) = rule.conversion_to(&plain) else {
        return (plain, cells);
    };
    match conversion.loss(cells.states()).is_none() || runs_the_same(rule, &cells, conversion, limits) {
        true => (plain, cells.with_states(conversion.state)),
        false => (rule.clone(), cells),
    }
}

/// Whether converting the cells first and converting them in any later generation give the same. That is known only
/// if the converted cells stay in one place and repeat, or die.
fn runs_the_same(rule: &Rule, cells: &Cells, conversion: Conversion, limits: Limits) -> bool {
    let (plain, live) = (rule.naming_rule(), &cells.with_states(conversion.state));
    let generations = match identify(&plain, live, limits) {
        Ok(Identity::Periodic { object, transient }) if object.kind != Kind::Spaceship => {
            transient + object.period
        }
        Ok(Identity::Dies { generation }) => generation,
        _ => return false,
    };
    // The cells that the conversion drops are stepped too, and count as work.
    if generations.saturating_mul(cells.population()) > limits.work {
        return false;
    }
    let (Ok(mut whole), Ok(mut live)) = (SmallPattern::new(rule, cells), SmallPattern::new(&plain, live))
    else {
        return false;
    };
    (0..generations).all(|_| {
        whole.step();
        live.step();
        whole.cells().with_states(conversion.state) == live.cells()
    })
}
