//! Compares the search's kernels with the reference: a whole search, and the cells of a few soups.

use dihedra_core::engine::{Engine, cells};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Cells, Size, Soup, SoupSymmetry, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;

use crate::Backend;
use crate::gpu::soup_batch::{Ending, SoupBatch, SoupPlan, SoupSource};
use crate::gpu::{Gpu, KernelChoice};
use crate::search::{Census, Options, Recipe, Search};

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
    let census = |backend: &Backend| {
        let options = Options {
            batch: Some(BATCH),
            ..Options::default()
        };
        let mut search = Search::new(backend, Census::new(recipe.clone()), 0..SOUPS, options)?;
        search.run(None, |_| Ok(()))?;
        Ok::<_, Error>(search.census().now().to_json())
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

/// Steps a few soups like `soup` with the search's kernels, and compares all the cells that those send to the host.
pub fn compare_search_cells(gpu: &Gpu, rule: &Rule, soup: &Soup, generations: u64) -> Result<()> {
    const PATTERNS: u64 = 4;
    let plan = SoupPlan {
        source: SoupSource::Seeded,
        pattern: *soup,
        area: soup.area,
        max_generations: generations,
        max_population: u32::MAX.into(),
        total: PATTERNS,
        // So that the later ones get the tiles of the earlier ones.
        at_once: PATTERNS / 2,
        gate_set: gpu.profile.gate_set,
    };
    let mut batch = SoupBatch::new(gpu, rule, plan)?;
    batch.queue(0..PATTERNS, 0);
    let mut ended = 0;
    while ended < PATTERNS {
        batch.submit(PATTERNS);
        for record in batch.next_report()?.unwrap_or_default().records {
            let (found, question) = match record.ending {
                Ending::Sent(cells, question) => (cells.unpack(), question),
                // It knows no shapes, so it can count only a soup that has died.
                Ending::Counted { .. } => (Cells::default(), None),
                _ => {
                    return Err(Error::failed(format!(
                        "soup {} was not run to its end",
                        record.index
                    )));
                }
            };
            question.inspect(|&question| batch.answer(question, true));
            ended += u64::from(question.is_none());

            let mut reference = Reference::new(rule, Space::Infinite)?;
            let seed = soup.seed.wrapping_add(record.index) % Recipe::MAX_SOUPS;
            reference.reset(Some(&Soup { seed, ..*soup }))?;
            reference.step(record.generation)?;
            if let Some(problem) = difference(&found, record.population, &cells(&mut reference)?) {
                let place = format!("in soup {} at generation {}", record.index, record.generation);
                return Err(Error::failed(format!("{place}, {problem}")));
            }
        }
    }
    Ok(())
}

fn difference(found: &Cells, count: u64, expected: &Cells) -> Option<String> {
    let population = expected.population();
    let [found, expected] = [found, expected].map(Cells::runs);
    let same = found
        .iter()
        .zip(expected)
        .take_while(|(one, other)| one == other)
        .count();
    let first = [found.get(same), expected.get(same)].into_iter().flatten();
    match first.map(|run| (run.y, run.x)).min() {
        Some((y, x)) => Some(format!("the cells from ({x}, {y}) on differ from the reference")),
        None => (count != population)
            .then(|| format!("the count is {count} where the reference has {population}")),
    }
}
