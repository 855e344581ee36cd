//! From a census to the catalogue.

use rayon::prelude::*;

use super::{Census, Recipe, Sample, Source, Tally};
use crate::analysis::decode;
use crate::catalogue::{self, Catalogue, LOCAL_LIMITS, Label, Submission};
use crate::error::Result;
use crate::grid::SoupSymmetry;

impl Census {
    /// Adds each kind of object, after running it again as the catalogue requires. Returns how many were new or refused.
    pub fn add_to(&self, catalogue: &mut Catalogue, discoverer: &str) -> Result<catalogue::Tally> {
        let rule = self.recipe.rule;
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
            } = self.recipe;
            let seed = self.recipe.seed_of(index);
            // The catalogue's recipe is for a plain seeded soup. Any other is named in the note.
            let plain_seed = seed.filter(|_| symmetry == SoupSymmetry::NONE);
            let soup = match (&self.recipe.source, seed) {
                _ if plain_seed.is_some() => "Its soup".to_owned(),
                (_, Some(seed)) => format!(
                    "The {} {symmetry} soup {seed} of density {density}",
                    symmetry.extent(size)
                ),
                (Source::Apgsearch(seed), _) => {
                    format!("apgsearch's {symmetry} soup {}{index}", seed.escape_debug())
                }
                _ => format!("Start {index} of a file"),
            };
            let label = Label {
                discoverer: discoverer.to_owned(),
                note: format!("{soup} has it at ({x}, {y}) in generation {generation}."),
                recipe: plain_seed.map(|seed| catalogue::Recipe { seed, size, density }),
                ..Label::default()
            };
            let submission = Submission {
                rule,
                cells: decode(rule, apgcode)?,
                label,
            };
            submission.verify(LOCAL_LIMITS).map_err(|why| why.at(apgcode))
        };
        let mut objects = Vec::new();
        let mut tally = catalogue::Tally::default();
        for object in self.ranked().par_iter().map(verified).collect::<Vec<Result<_>>>() {
            match object {
                Ok(object) => objects.push(object),
                Err(why) => tally.refused.push(why),
            }
        }
        catalogue
            .add_all(&objects)?
            .iter()
            .for_each(|added| tally.count(added));
        Ok(tally)
    }
}
