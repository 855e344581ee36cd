//! The soup search, and the helpers that its tests share.

mod arrangements;
mod census;
mod command;
mod kernel;
mod objects;
mod sources;

use std::ops::Range;
use std::sync::LazyLock;

use dihedra::gpu::Gpu;
use dihedra::search::{Census, Outcome, Recipe, Search, Workload};
use dihedra::simulation::{Backend, KernelChoice};
use dihedra_core::grid::SoupSymmetry;
use dihedra_core::rule::Rule;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());

fn on_gpu() -> Backend {
    Backend::on(&GPU, KernelChoice::default())
}

fn recipe(rule: &str, seed: u64) -> Recipe {
    Recipe::new(
        &rule.parse::<Rule>().unwrap(),
        seed,
        Recipe::DEFAULT_SIZE,
        SoupSymmetry::NONE,
    )
}

struct Searched {
    census: Census,
    /// In the order of the soups.
    outcomes: Vec<Outcome>,
    workload: Workload,
}

fn search(backend: &Backend, recipe: &Recipe, soups: Range<u64>, batch: u64) -> Search {
    Search::new(backend, recipe, &[soups].into_iter().collect(), Some(batch)).unwrap()
}

fn finish(recipe: &Recipe, mut search: Search) -> Searched {
    let mut census = Census::new(recipe.clone());
    let mut outcomes = Vec::new();
    while let Some(finished) = search.advance().unwrap() {
        census.add(&finished);
        outcomes.extend(finished.outcomes);
    }
    outcomes.sort_by_key(|outcome| outcome.index);
    Searched {
        census,
        outcomes,
        workload: search.workload().unwrap_or_default(),
    }
}

fn searched(recipe: &Recipe, soups: Range<u64>, batch: u64) -> Searched {
    finish(recipe, search(&on_gpu(), recipe, soups, batch))
}

fn on_planes(recipe: &Recipe, soups: Range<u64>) -> Searched {
    finish(recipe, search(&on_gpu(), recipe, soups, 512).on_planes_only())
}

#[track_caller]
fn assert_same(found: &Searched, expected: &Searched) {
    let recipe = &expected.census.recipe;
    for (found, expected) in found.outcomes.iter().zip(&expected.outcomes) {
        let objects = if found.objects.is_empty() {
            Vec::new()
        } else {
            expected.objects.clone()
        };
        assert_eq!(
            found,
            &Outcome {
                objects,
                ..expected.clone()
            },
            "{recipe}"
        );
    }
    assert_eq!(found.census, expected.census);
}
