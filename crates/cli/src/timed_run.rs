//! Prepares a run for timing and checks its result. `bench` and `bench --sweep` share this.

use dihedra::checks::SpotCheck;
use dihedra::simulation::{Backend, Simulation, Start};
use dihedra_core::engine::{Engine, generation_after};
use dihedra_core::error::Result;

/// Loads `start` on an engine that skips nothing, and compiles the kernels that `generations` need.
pub fn load_for_timing(start: &mut Start, backend: &Backend, generations: u64) -> Result<Simulation> {
    let mut simulation = start.load(backend)?;
    simulation.skip_nothing();
    simulation.step(0)?;
    simulation.warm_up(generations)?;
    Ok(simulation)
}

/// Runs `generations` by calling `run_to`, and has the reference repeat the last few, or `all` of them.
/// Returns how many cells and generations were checked.
pub fn run_checked<S: AsMut<Simulation>>(
    subject: &mut S,
    generations: u64,
    all: bool,
    mut run_to: impl FnMut(&mut S, u64) -> Result<()>,
) -> Result<(u64, u64)> {
    let simulation = subject.as_mut();
    let target = generation_after(simulation.generation(), generations)?;
    let stride = simulation.stride();
    let all = all && simulation.space().size().is_some();
    // The pause falls between two passes, so that it changes nothing about the work.
    let unchecked = if all {
        0
    } else {
        generations.saturating_sub(SpotCheck::affordable(simulation)) / stride * stride
    };
    run_to(subject, target - generations + unchecked)?;
    let check = SpotCheck::before(subject.as_mut(), generations - unchecked, all)?;
    run_to(subject, target)?;
    Ok((check.after(subject.as_mut())?, generations - unchecked))
}
