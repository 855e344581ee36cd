//! `dihedra run` on an array of three dimensions, whose boards are each stepped alone.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use dihedra::{Backend, Engine, Result};
use dihedra_core::grid::Space;
use dihedra_core::pattern::{Boards, save_boards};
use dihedra_core::rule::Rule;

use super::console::{Progress, say_notices};
use super::summary::{Reached, Summary};

pub fn step_boards(
    backend: &Backend,
    mut boards: Boards,
    rule: Rule,
    space: Space,
    generations: u64,
    out: Option<&Path>,
) -> Result<Summary> {
    say_notices(&boards.notices);
    let mut batch = backend.batch(&[rule.clone().into()], space.into(), &boards.cells)?;
    let bar = Mutex::new(Progress::new(generations, "generations"));
    let progress = dihedra::Progress::new(move |share| {
        if let Ok(mut bar) = bar.lock() {
            bar.show((share * generations as f64) as u64);
        }
        ControlFlow::Continue(())
    });
    let began = Instant::now();
    batch.step_with(generations, &progress)?;
    let population = batch.populations()?.into_iter().map(u128::from).sum();
    let spent = began.elapsed();
    drop(progress);
    if let Some(out) = out {
        batch.cells_into(0, &mut boards.cells, &dihedra::Progress::default())?;
        save_boards(out, &boards)?;
    }
    let reached = Reached {
        rule,
        space,
        size: boards.size,
        generation: generations,
        population,
    };
    let gpu = backend.gpu().filter(|_| batch.engine() == Engine::Gpu);
    Ok(Summary::of_boards(reached, boards.count, gpu, spent))
}
