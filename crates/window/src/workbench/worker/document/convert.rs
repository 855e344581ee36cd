//! Keeps the cells while the rule or the space changes under them.

use dihedra::{Grid, Result};
use dihedra_core::grid::Space;
use dihedra_core::rule::Rule;

use crate::workbench::worker::context::WorkerContext;

/// As `Grid::set_rule`, and keeps the view drawn. Returns how many live cells had no place. If it fails or is
/// cancelled, the grid is as it was.
pub fn convert(grid: &mut Grid, rule: &Rule, space: Space, context: &mut WorkerContext) -> Result<u128> {
    if grid.space() == space.into() && grid.set_rule_in_place(rule)? {
        return Ok(0);
    }
    let shown = grid.simulation_mut().drawing();
    let mut converted = context.while_drawing(shown, |factory, _| factory.create(rule, space))?;
    let dropped = grid.copy_to(&mut converted, context.reporter())?;
    *grid = converted;
    Ok(dropped)
}
