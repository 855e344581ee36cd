//! From a census to the catalogue.

use rayon::prelude::*;

use super::{Census, Sample, Tally};
use crate::analysis::decode;
use crate::catalogue::{self, Catalogue, LOCAL_LIMITS, Label, Submission};
use crate::error::Result;

impl Census {
    /// Adds each kind of object, all or none, and says how many were new. The catalogue runs each itself.
    pub fn add_to(&self, catalogue: &mut Catalogue, discoverer: &str) -> Result<usize> {
        let rule = self.recipe.rule;
        let verified = |&(apgcode, Tally { sample, .. }): &(&str, Tally)| {
            let (soup, Sample { generation, x, y, .. }) = (self.recipe.soup(sample.index), sample);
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
            Submission { rule, cells: decode(rule, apgcode)?, label }.verify(LOCAL_LIMITS)
        };
        let objects = self.ranked().par_iter().map(verified).collect::<Result<Vec<_>>>()?;
        Ok(catalogue.record(&objects)?.iter().filter(|added| added.is_new).count())
    }
}
