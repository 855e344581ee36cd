//! A census, for people and for scripts.

use dihedra::Backend;
use dihedra::search::{Census, ROUND, Recipe, Record, Source, Tally, Workload};
use dihedra_core::analysis::{common_name, counted};
use dihedra_core::error::{Error, Result};
use dihedra_core::pattern::{Header, rle_text};
use serde::Serialize;
use serde_json::{Value, json};

use super::soups::{printable, symmetry_flag};
use crate::console::{print, table};

/// How fast this run was. It is not saved with the census.
pub struct Timing {
    pub soups: u64,
    pub seconds: f64,
    pub backend: Backend,
    pub workload: Option<Workload>,
}

impl Timing {
    fn soups_per_second(&self) -> f64 {
        self.soups as f64 / self.seconds.max(1e-9)
    }
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    census: Value,
    /// A merge has none.
    #[serde(flatten)]
    run: Option<RunReport<'a>>,
}

#[derive(Serialize)]
struct RunReport<'a> {
    engine: &'static str,
    adapter: Option<&'a str>,
    software_adapter: Option<bool>,
    seconds: f64,
    soups_per_second: f64,
    workload: Option<Workload>,
}

pub fn json(census: &Census, timing: Option<&Timing>) -> String {
    let run = timing.map(|timing| {
        let gpu = timing.backend.gpu();
        RunReport {
            engine: if gpu.is_some() { "gpu" } else { "reference" },
            adapter: gpu.map(|gpu| gpu.info().name.as_str()),
            software_adapter: gpu.map(|gpu| gpu.is_software()),
            seconds: timing.seconds,
            soups_per_second: timing.soups_per_second(),
            workload: timing.workload,
        }
    });
    let census = census.to_json();
    json!(Report { census, run }).to_string()
}

/// The soup's seed, or its number if it has none.
fn soup_name(recipe: &Recipe, index: u64) -> String {
    recipe.seed_of(index).unwrap_or(index).to_string()
}

/// The longest-lived soups beside those with the largest final populations.
fn records(census: &Census) -> Option<String> {
    let records = &census.records;
    let age = |record: &Record| record.lifespan.unwrap_or(record.generation);
    // A soup that is not among the candidates may have lived until the last of them was found settled.
    let has_others = (records.longest.len() as u64) < records.soups.saturating_sub(census.unsettled);
    let certain = (records.longest.last())
        .filter(|_| has_others)
        .map_or(0, |last| last.generation);
    let mut longest: Vec<_> = (records.longest.iter())
        .filter(|record| age(record) >= certain)
        .collect();
    longest.sort_by_key(|record| std::cmp::Reverse(age(record)));
    let row = |(rank, large): (usize, &Record)| {
        let [lifespan, soup] = longest.get(rank).map_or_else(Default::default, |long| {
            let doubt = if long.lifespan.is_some() { "" } else { "up to " };
            [
                format!("{doubt}{}", age(long)),
                soup_name(&census.recipe, long.index),
            ]
        });
        [
            lifespan,
            soup,
            large.population.to_string(),
            soup_name(&census.recipe, large.index),
        ]
    };
    let heading = ["longest lifespans", "soup", "largest final populations", "soup"].map(String::from);
    let mut text = table(
        [heading]
            .into_iter()
            .chain(records.largest.iter().enumerate().map(row)),
    ) + "\n";
    if records.soups < census.soups.count() {
        text += &format!(
            "These are of {} soups; the rest were saved without such records.\n",
            records.soups
        );
    }
    (!records.largest.is_empty()).then_some(text)
}

/// Guns, puffers and the like, the commonest first.
fn growth(census: &Census) -> Option<String> {
    let mut kinds: Vec<_> = census.records.growing.iter().collect();
    kinds.sort_by_key(|(_, growing)| std::cmp::Reverse(growing.count));
    let rows = kinds.iter().map(|((period, cells), growing)| {
        [
            growing.count.to_string(),
            period.to_string(),
            cells.to_string(),
            soup_name(&census.recipe, growing.first),
        ]
    });
    let heading = ["soups that grow for ever", "period", "cells a period", "soup"].map(String::from);
    (!kinds.is_empty()).then(|| table([heading].into_iter().chain(rows)) + "\n")
}

/// `name` is the soup's number, or its seed as the report shows it.
pub fn print_soup(recipe: &Recipe, name: u64) -> Result<()> {
    // Seeds are consecutive from a random place, so the wrong reading of the two is a huge number.
    let first_seed = recipe.seed_of(0).filter(|_| name < Recipe::MAX_SOUPS);
    let index = first_seed.map_or(name, |first| {
        name.min(name.wrapping_sub(first) % Recipe::MAX_SOUPS)
    });
    let count = match &recipe.source {
        Source::Given(given) if given.cells.is_empty() => {
            return Err(Error::input(
                "a census does not hold the starts of a file; give that file to --soups-from",
            ));
        }
        Source::Given(given) => given.cells.len() as u64,
        Source::Seeded | Source::Apgsearch(_) => Recipe::MAX_SOUPS,
    };
    if index >= count {
        return Err(Error::input(format!(
            "the soups are numbered from 0 to {}, not {index}",
            count - 1
        )));
    }
    let header = Header {
        rule: Some(recipe.rule.clone()),
        ..Header::default()
    };
    print(rle_text(&header, &mut recipe.cells(index))?.trim_end())
}

pub fn text(census: &Census, timing: Option<&Timing>, how_to_draw: &str) -> String {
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
                soup_name(recipe, sample.index),
                sample.generation.to_string(),
                common_name(&recipe.rule, apgcode).unwrap_or("").to_owned(),
                apgcode.to_owned(),
            ]
        };
        let heading = ["count", "share", "soup", "gens", "name", "apgcode"].map(String::from);
        lines.push(table([heading].into_iter().chain(ranked.iter().map(row))) + "\n");
    }
    lines.extend(growth(census));
    lines.extend(records(census));
    if recipe.has_outdated_soups() {
        lines.push(
            "An earlier release made these soups, and --apgsearch now makes others of their seed.".to_owned(),
        );
    } else if !lines.is_empty() {
        lines.push(format!("To draw one: {how_to_draw}"));
    }
    let source = match &recipe.source {
        Source::Seeded => format!("seed {}", recipe.seed),
        Source::Apgsearch(soups) => format!("apgsearch's seed {}", printable(&soups.seed)),
        Source::Given(_) => "from a file".to_owned(),
    };
    let symmetry = symmetry_flag(recipe).replace(" --", ", ");
    lines.push(format!(
        "{} of {}, {source}{symmetry}: {} of {}.",
        counted(census.soups.count(), "soup"),
        recipe.rule,
        counted(total, "object"),
        counted(ranked.len() as u64, "kind")
    ));
    if let Some(first) = census.first_unsettled {
        lines.push(format!(
            "{} did not settle within {} generations and {} cells, the first being soup {}; they threw off {} of \
             the objects.",
            census.unsettled,
            recipe.max_generations.next_multiple_of(ROUND),
            recipe.max_population,
            soup_name(recipe, first),
            census.thrown_off
        ));
    }
    if let Some(timing) = timing.filter(|timing| timing.soups > 0) {
        let place = match timing.backend.gpu() {
            Some(gpu) if gpu.is_software() => format!("{}, a software adapter", gpu.info().name),
            Some(gpu) => gpu.info().name.clone(),
            None => "the CPU reference".to_owned(),
        };
        let rate = timing.soups_per_second();
        let decimals = if rate < 10.0 { 2 } else { 0 };
        lines.push(format!("{rate:.decimals$} soups a second on {place}."));
    }
    lines.join("\n")
}
