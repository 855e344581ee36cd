//! Keeps the cells while the rule or the space changes under them.

use crate::engine::{Engine, check_fit, copy_cells};
use crate::error::Result;
use crate::grid::Space;
use crate::rule::Rule;
use crate::simulation::Simulation;
use crate::workbench::Machine;

/// Returns how many live cells had no place. On failure the simulation is as it was.
pub fn convert(machine: &Machine, simulation: &mut Simulation, rule: Rule, space: Space) -> Result<u64> {
    check_fit(rule, space)?;
    if space == simulation.space() && machine.backend.change_rule(simulation, rule)? {
        return Ok(0);
    }
    let mut converted = machine.create(rule, space)?;
    let dropped = copy_cells(simulation, &mut converted, &mut |_| Ok(()))?;
    *simulation = converted;
    Ok(dropped)
}
