//! A census, for people and for scripts.

use serde_json::Value;

use crate::analysis::common_name;
use crate::cli::console::table;
use crate::gpu::PatternBatch;
use crate::search::{Census, Tally};
use crate::simulation::Backend;

/// How fast this run was. It is not saved with the census.
pub struct Timing {
    pub soups: u64,
    pub seconds: f64,
    pub backend: Backend,
}

impl Timing {
    fn soups_per_second(&self) -> f64 {
        self.soups as f64 / self.seconds.max(1e-9)
    }
}

pub fn json(census: &Census, timing: Option<&Timing>) -> Value {
    let mut json = census.to_json();
    if let Some(timing) = timing {
        let gpu = timing.backend.gpu();
        json["engine"] = if gpu.is_some() { "gpu" } else { "reference" }.into();
        json["adapter"] = gpu.map(|gpu| gpu.info().name.as_str()).into();
        json["software_adapter"] = gpu.map(|gpu| gpu.is_software()).into();
        json["seconds"] = timing.seconds.into();
        json["soups_per_second"] = timing.soups_per_second().into();
    }
    json
}

pub fn text(census: &Census, timing: Option<&Timing>) -> String {
    let recipe = &census.recipe;
    let ranked = census.ranked();
    let total = ranked
        .iter()
        .fold(0_u64, |total, (_, tally)| total.saturating_add(tally.count));
    let mut lines = Vec::new();
    if !ranked.is_empty() {
        let row = |&(apgcode, Tally { count, sample }): &(&str, Tally)| {
            [
                count.to_string(),
                format!("{:.2}%", 100.0 * count as f64 / total as f64),
                recipe.soup(sample.index).seed.to_string(),
                sample.generation.to_string(),
                common_name(recipe.rule, apgcode).unwrap_or("").to_owned(),
                apgcode.to_owned(),
            ]
        };
        let heading = ["count", "share", "soup", "gens", "name", "apgcode"].map(String::from);
        lines.push(table([heading].into_iter().chain(ranked.iter().map(row))) + "\n");
        lines.push(format!(
            "To draw one: dihedra run --rule {} --size {} --density {} --edges infinite \
             --soup SOUP --gens GENS --out found.png",
            recipe.rule, recipe.size, recipe.density
        ));
    }
    let soups = census.soups.count();
    let kinds = ranked.len();
    lines.push(format!(
        "{soups} soups of {}, seed {}: {total} objects of {kinds} kinds.",
        recipe.rule, recipe.seed
    ));
    if let Some(first) = census.first_unsettled {
        lines.push(format!(
            "{} did not settle within {} generations and {} cells, the first being soup {}; they threw off {} of \
             the objects.",
            census.unsettled,
            recipe.max_generations.next_multiple_of(PatternBatch::ROUND),
            recipe.max_population,
            recipe.soup(first).seed,
            census.thrown_off
        ));
    }
    if let Some(timing) = timing.filter(|timing| timing.soups > 0) {
        let place = match timing.backend.gpu() {
            Some(gpu) if gpu.is_software() => format!("{}, a software adapter", gpu.info().name),
            Some(gpu) => gpu.info().name.clone(),
            None => "the CPU reference".to_owned(),
        };
        lines.push(format!(
            "{:.0} soups a second on {place}.",
            timing.soups_per_second()
        ));
    }
    lines.join("\n")
}
