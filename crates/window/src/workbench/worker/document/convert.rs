//! Keeps the cells while the rule or the space changes under them.

use dihedra::simulation::Simulation;
use dihedra_core::engine::{Engine, check_fit, copy_cells};
use dihedra_core::error::Result;
use dihedra_core::grid::Space;
use dihedra_core::rule::Rule;

use crate::workbench::worker::context::WorkerContext;
use crate::workbench::worker::reporting::Reporting;

/// Returns how many live cells had no place. If it fails or is cancelled, the simulation is as it was.
pub fn convert(
    simulation: &mut Simulation,
    rule: &Rule,
    space: Space,
    context: &mut WorkerContext,
) -> Result<u128> {
    check_fit(rule, space)?;
    if space == simulation.space() && context.factory.backend.change_rule(simulation, rule)? {
        return Ok(0);
    }
    let mut converted =
        context.while_drawing(simulation.drawing(), |factory, _| factory.create(rule, space))?;
    let task = context.task.clone();
    let dropped = copy_cells(
        &mut Reporting::new(simulation, context),
        &mut converted,
        &mut |share| task.report(share),
    )?;
    *simulation = converted;
    Ok(dropped)
}
