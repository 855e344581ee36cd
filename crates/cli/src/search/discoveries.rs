//! From a census to the catalogue.

use dihedra::search::{Census, Recipe, Sample, Source, Tally};
use dihedra_catalogue::{Catalogue, Counts, LOCAL_LIMITS, Label, Soups, Submission};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Point;
use dihedra_core::pattern::apgcode::decode;
use rayon::prelude::*;

/// Adds each kind of object, after running it again as the catalogue requires, and the counts.
/// Returns how many were new or refused.
pub fn add(census: &Census, catalogue: &mut Catalogue, discoverer: &str) -> Result<dihedra_catalogue::Tally> {
    let rule = &census.recipe.rule;
    let verified = |&(apgcode, Tally { sample, .. }): &(&str, Tally)| {
        let Sample {
            index,
            generation,
            x,
            y,
        } = sample;
        let Recipe {
            symmetry,
            size,
            density,
            ..
        } = census.recipe;
        let seed = census.recipe.seed_of(index);
        // The catalogue's recipe is for a seeded soup. Any other is named in the note.
        let soup = match &census.recipe.source {
            Source::Seeded => None,
            Source::Apgsearch(soups) => {
                let maker = if census.recipe.has_outdated_soups() {
                    "An earlier release"
                } else {
                    "apgsearch"
                };
                Some(format!(
                    "{maker}'s {symmetry} soup {}{index}",
                    soups.seed.escape_debug()
                ))
            }
            Source::Given(_) => Some(format!("Start {index} of a file")),
        };
        let label = Label {
            discoverer: discoverer.to_owned(),
            note: Label::position_note(soup.as_deref(), Point::new(x, y), generation),
            recipe: seed.map(|seed| dihedra_catalogue::Recipe {
                seed,
                size: symmetry.extent(size),
                density,
                symmetry,
            }),
            ..Label::default()
        };
        let submission = Submission {
            rule: rule.clone(),
            cells: decode(rule, apgcode)?,
            label,
        };
        submission
            .verify(LOCAL_LIMITS)
            .map_err(|why| Error::from(why).at(apgcode))
    };
    let mut objects = Vec::new();
    let mut tally = dihedra_catalogue::Tally::default();
    for object in census
        .ranked()
        .par_iter()
        .map(verified)
        .collect::<Vec<Result<_>>>()
    {
        match object {
            Ok(object) => objects.push(object),
            Err(why) => tally.refused.push(why),
        }
    }
    if objects.is_empty() && !tally.refused.is_empty() {
        return Ok(tally);
    }
    catalogue
        .add_census(&objects, &counts(census))?
        .iter()
        .for_each(|added| tally.count(added));
    Ok(tally)
}

fn counts(census: &Census) -> Counts {
    let Recipe {
        rule,
        seed,
        size,
        symmetry,
        density,
        ..
    } = &census.recipe;
    // Catalogues keep this text, so it never changes. It has no limits in it, because they make no other soups.
    let source = match &census.recipe.source {
        Source::Seeded => format!("seed {seed} {size} {density} {symmetry}"),
        Source::Apgsearch(soups) if soups.has_exceptions() => {
            format!("hashsoup {symmetry} {}", soups.seed)
        }
        Source::Apgsearch(soups) => format!("apgsearch {symmetry} {}", soups.seed),
        Source::Given(given) => format!("file {}", given.digest),
    };
    let stored = |number: u64| i64::try_from(number).unwrap_or(i64::MAX);
    let soups = census
        .soups
        .iter()
        .map(|soups| stored(soups.start)..stored(soups.end));
    let objects = (census.objects.iter()).map(|(apgcode, tally)| (apgcode.clone(), stored(tally.count)));
    Counts {
        soups: Soups {
            rule: rule.to_string(),
            source,
            numbers: soups.collect(),
        },
        objects: objects.collect(),
    }
}
