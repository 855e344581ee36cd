//! The soup search, and the helpers that its tests share.

mod census;
mod command;
mod kernel;
mod objects;

use std::ops::Range;
use std::sync::LazyLock;

use dihedra::internals::gpu::Gpu;
use dihedra::internals::rule::Rule;
use dihedra::internals::search::{Census, Outcome, Recipe, Search};
use dihedra::internals::simulation::{Backend, KernelChoice};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(None).unwrap());

fn on_gpu() -> Backend {
    Backend::on(&GPU, KernelChoice::default())
}

fn recipe(rule: &str, seed: u64) -> Recipe {
    Recipe::new(rule.parse::<Rule>().unwrap(), seed, Recipe::DEFAULT_SIZE)
}

/// In the order of the soups.
fn outcomes(backend: &Backend, recipe: Recipe, soups: Range<u64>, batch: usize) -> Vec<Outcome> {
    let mut search = Search::new(backend, recipe, &[soups].into_iter().collect(), batch).unwrap();
    let mut outcomes: Vec<Outcome> = std::iter::from_fn(|| search.advance().unwrap())
        .flatten()
        .collect();
    outcomes.sort_by_key(|outcome| outcome.index);
    outcomes
}

fn census_of(recipe: Recipe, outcomes: &[Outcome]) -> Census {
    let mut census = Census::new(recipe);
    outcomes.iter().for_each(|outcome| census.add(outcome));
    census
}
