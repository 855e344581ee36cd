//! Compares the search's kernels with the reference.

use dihedra_core::engine::{Engine, cells};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Point, Soup, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;

use crate::gpu::{Gpu, PatternBatch};

const PATTERNS: usize = 4;

/// Steps a few soups like `soup` side by side. They take turns to be read, and one is replaced half way.
pub fn compare_pattern_batch(gpu: &Gpu, rule: &Rule, soup: &Soup, rounds: u64) -> Result<()> {
    let mut batch = PatternBatch::new(gpu, rule)?;
    let plant = |batch: &mut PatternBatch, pattern: usize, number: u64| {
        let mut reference = Reference::new(rule, Space::Infinite)?;
        reference.reset(Some(&Soup {
            seed: soup.seed.wrapping_add(number),
            ..*soup
        }))?;
        batch.plant(pattern, cells(&mut reference)?);
        Ok(reference)
    };
    let mut references: Vec<Reference> = (0..PATTERNS)
        .map(|pattern| plant(&mut batch, pattern, pattern as u64))
        .collect::<Result<_>>()?;
    for round in 0..rounds {
        if round == rounds / 2 {
            references[0] = plant(&mut batch, 0, PATTERNS as u64)?;
        }
        let read = round as usize % PATTERNS;
        batch.begin_round(&[read])?;
        let found = batch.finish_round()?.remove(0);
        for (pattern, reference) in references.iter_mut().enumerate() {
            let problem = if pattern == read {
                let [found, expected] = [&found, &cells(reference)?].map(|cells| cells.runs().to_vec());
                let same = found.iter().zip(&expected).take_while(|(a, b)| a == b).count();
                let differing = [found.get(same), expected.get(same)].into_iter().flatten();
                let first = differing
                    .map(|run| Point::new(run.x, run.y))
                    .min_by_key(|at| (at.y, at.x));
                first.map(|Point { x, y }| format!("the cells from ({x}, {y}) on differ from the reference"))
            } else {
                reference.step(PatternBatch::ROUND)?;
                let found = batch.population(pattern);
                let expected = reference.population()?;
                (found != expected)
                    .then(|| format!("the count is {found} where the reference has {expected}"))
            };
            if let Some(problem) = problem {
                let generation = reference.generation();
                return Err(Error::failed(format!(
                    "in soup {pattern} at generation {generation}, {problem}"
                )));
            }
        }
    }
    Ok(())
}
