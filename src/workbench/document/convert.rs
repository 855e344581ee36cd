//! Keeps the cells while the rule or the space changes under them.

use crate::engine::check_fit;
use crate::error::Result;
use crate::grid::Space;
use crate::pattern::CellSource;
use crate::rule::Rule;
use crate::simulation::Simulation;
use crate::workbench::Machine;

/// What becomes of a state that the new rule does not have: a dying cell dies, and a group's element stays
/// alive as state 1.
fn fitted_state(from: Rule, to: Rule, state: u8) -> u8 {
    if u16::from(state) < to.states() {
        state
    } else {
        u8::from(matches!(from, Rule::Group(_)))
    }
}

/// Returns how many live cells had no place. On failure the simulation is as it was.
pub fn convert(machine: &Machine, simulation: &mut Simulation, rule: Rule, space: Space) -> Result<u64> {
    check_fit(rule, space)?;
    if space == simulation.space() && machine.backend.change_rule(simulation, rule)? {
        return Ok(0);
    }
    let (from, mut converted, mut waiting) = (simulation.rule(), machine.create(rule, space)?, Vec::new());
    simulation.contents().for_each_patch(&mut |patch| {
        // Planes that a patch lacks read as 0, so a rule with more states takes the cells as they are.
        let fits = from.states() <= rule.states();
        waiting.push(if fits {
            patch.clone()
        } else {
            patch.with_states(rule.planes(), |state| fitted_state(from, rule, state))
        });
        if waiting.len() < 1024 {
            Ok(())
        } else {
            converted.write(&std::mem::take(&mut waiting))
        }
    })?;
    converted.write(&waiting)?;
    converted.set_generation(simulation.generation());
    let dropped = simulation.population()? - converted.population()?;
    *simulation = converted;
    Ok(dropped)
}
