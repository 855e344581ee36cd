//! Checks the end of a timed run.

use dihedra_core::engine::{Engine, generation_after};
use dihedra_core::error::Result;

use super::spot::SpotCheck;
use crate::simulation::Simulation;

/// How much of a run the reference has repeated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checked {
    /// The cells that were compared at the end.
    pub cells: u64,
    /// The generations that led to them.
    pub generations: u64,
}

/// Runs `generations` by calling `run_to`, and has the reference repeat the last few, or `all` of them.
pub fn run_checked<S: AsMut<Simulation>>(
    subject: &mut S,
    generations: u64,
    all: bool,
    mut run_to: impl FnMut(&mut S, u64) -> Result<()>,
) -> Result<Checked> {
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
    Ok(Checked {
        cells: check.after(subject.as_mut())?,
        generations: generations - unchecked,
    })
}
