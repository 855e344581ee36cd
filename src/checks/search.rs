//! Compares a whole search on the GPU with the same on the reference.

use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Size, SoupSymmetry};
use dihedra_core::rule::Rule;

use crate::Backend;
use crate::gpu::{Gpu, KernelChoice};
use crate::search::{Census, Ranges, Recipe, Search};

const SOUPS: u64 = 96;

/// Few at once, so that the later soups meet shapes that the earlier ones have taught.
const BATCH: u64 = 8;

pub fn compare_search(gpu: &Gpu, rule: &Rule, seed: u64) -> Result<()> {
    let recipe = Recipe {
        density: 0.5,
        max_generations: 200,
        max_population: 60,
        ..Recipe::new(rule, seed, Size::new(5, 4), SoupSymmetry::NONE)
    };
    let soups: Ranges = std::iter::once(0..SOUPS).collect();
    let census = |backend: &Backend| {
        let mut search = Search::new(backend, &recipe, &soups, Some(BATCH))?;
        let mut census = Census::new(recipe.clone());
        while let Some(finished) = search.advance()? {
            census.add(&finished);
        }
        Ok::<_, Error>(census.to_json())
    };
    let found = census(&Backend::on(gpu, KernelChoice::default()))?;
    let expected = census(&Backend::reference())?;
    let mut fields = expected.as_object().into_iter().flatten();
    match fields.find(|&(name, value)| found[name] != *value) {
        None => Ok(()),
        Some((name, value)) => Err(Error::failed(format!(
            "the census has {name} {} where the reference's has {value}",
            found[name]
        ))),
    }
}
