//! From a census to the catalogue.

use rayon::prelude::*;

use super::{Census, Sample, Tally};
use crate::analysis::decode;
use crate::catalogue::{self, Catalogue, LOCAL_LIMITS, Label, Submission};
use crate::error::Result;

impl Census {
    /// Adds each kind of object, after running it again as the catalogue requires. Returns how many were new or refused.
    pub fn add_to(&self, catalogue: &mut Catalogue, discoverer: &str) -> Result<catalogue::Tally> {
        let rule = self.recipe.rule;
        let verified = |&(apgcode, Tally { sample, .. }): &(&str, Tally)| {
            let soup = self.recipe.soup(sample.index);
            let Sample { generation, x, y, .. } = sample;
            let label = Label {
                discoverer: discoverer.to_owned(),
                note: format!("Its soup has it at ({x}, {y}) in generation {generation}."),
                recipe: Some(catalogue::Recipe {
                    seed: soup.seed,
                    size: soup.area.size(),
                    density: soup.density,
                }),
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
