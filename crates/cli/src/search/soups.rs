//! The flags that say which soups a search runs.

use std::path::{Path, PathBuf};

use clap::Args;
use dihedra::search::{ApgsearchSoups, GivenSoups, Recipe, Source};
use dihedra::simulation::fresh_seed;
use dihedra_core::Context;
use dihedra_core::analysis::{Limits, as_named};
use dihedra_core::error::{Error, Hint, Result};
use dihedra_core::grid::{Size, SoupSymmetry, Space};
use dihedra_core::pattern::{Pattern, ReadOptions, file_holding, open_several};
use dihedra_core::rule::Rule;

use crate::console::{say_notices, shell_flag};
use crate::files::{Files, Role};
use crate::flags::{Where, density, generation_count, seed, size};
use crate::rule_flags::RuleFlags;

const USUAL_COUNT: u64 = 10_000;

/// The memory for reading one start: far more than the largest soup needs.
const MEMORY: u64 = 64 << 20;

#[derive(Args)]
pub struct Soups {
    #[command(flatten)]
    rule: RuleFlags,
    /// How many soups, over all shards [default: 10000, or all of --soups-from]
    #[arg(long, value_name = "N", value_parser = soup_count, allow_hyphen_values = true)]
    soups: Option<u64>,
    /// One seed gives the same census everywhere [default: the checkpoint's, else a fresh one, which is shown]
    #[arg(long, group = "source", value_parser = seed, allow_hyphen_values = true)]
    seed: Option<u64>,
    /// Run the soups that apgsearch makes from this seed
    #[arg(long, value_name = "SEED", group = "source", conflicts_with_all = ["size", "density"])]
    #[arg(value_parser = apgsearch_seed)]
    apgsearch: Option<String>,
    /// Run your own starts: one RLE or apgcode after another, or - for standard input
    #[arg(long, value_name = "FILE", group = "source", conflicts_with_all = ["size", "density", "symmetry"])]
    soups_from: Option<PathBuf>,
    /// The extent of each soup's random part
    #[arg(long, value_name = "WxH|N", default_value_t = Recipe::DEFAULT_SIZE)]
    #[arg(value_parser = size, allow_hyphen_values = true)]
    size: Size,
    /// The share of cells that a soup draws [default: 0.5; 0.2 for group rules]
    #[arg(long, value_name = "P", value_parser = density, allow_hyphen_values = true)]
    density: Option<f64>,
    /// How the random part is repeated, by apgsearch's name: C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x,
    /// D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4
    #[arg(long, value_name = "NAME", default_value_t)]
    symmetry: SoupSymmetry,
    /// Give a soup up as unsettled at this age, up to 500000 and rounded up to a multiple of 8 [default: 32768]
    #[arg(long, value_name = "N", value_parser = generation_count)]
    max_gens: Option<u64>,
    /// Give a soup up as unsettled above this population [default: 4096, or the soup's area if that is more]
    #[arg(long, value_name = "N", value_parser = generation_count)]
    max_population: Option<u64>,
}

/// A seed that could not be shown could not be pasted back either.
fn apgsearch_seed(text: &str) -> Result<String> {
    match printable(text) == text {
        true => Ok(text.to_owned()),
        false => Err(Error::input("it has a character that cannot be shown")),
    }
}

/// The text with what a terminal would hide or obey written as escapes.
pub fn printable(text: &str) -> String {
    let shown = |character: char| match character {
        '\'' | '"' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(shown).collect()
}

fn soup_count(text: &str) -> Result<u64> {
    let count = generation_count(text)
        .ok()
        .filter(|count| (1..=Recipe::MAX_SOUPS).contains(count));
    count.ok_or_else(|| Error::input("a number of soups is from 1 to 2^53, like 20000 or 1e6"))
}

impl Soups {
    /// The files that it reads.
    pub fn files(&self) -> Files {
        (self.rule.files()).with(Role::Soups, self.soups_from.as_deref().map(file_holding))
    }

    /// A command that draws any of the soups. `merged` is one of the files that the census came from, if it did.
    pub fn how_to_draw(&self, recipe: &Recipe, merged: Option<&Path>) -> String {
        let shown = |flags: String| {
            format!("dihedra search{flags} --show-soup SOUP | dihedra run - --gens GENS --out found.png")
        };
        let rule = self.rule.repeated(&recipe.rule);
        match (&recipe.source, merged) {
            // The census holds the table.
            (Source::Seeded | Source::Apgsearch(_), Some(file)) if recipe.rule.as_table().is_some() => {
                shown(shell_flag("--merge", &file.to_string_lossy()))
            }
            (Source::Seeded, _) => format!(
                "dihedra run{rule} --size {} --density {}{} --edges infinite --soup SOUP --gens GENS --out found.png",
                recipe.area().size(),
                recipe.density,
                symmetry_flag(recipe)
            ),
            _ => {
                let file = self.soups_from.as_deref().filter(|&path| path != Path::new("-"));
                shown(rule + &source_flags(recipe, file))
            }
        }
    }

    /// Also returns how many soups there are over all shards. `saved_seed` is a checkpoint's.
    pub fn recipe(&self, saved_seed: Option<u64>, place: &Where) -> Result<(Recipe, u64)> {
        let context = self.rule.context(place.memory);
        let rule = self.rule.on_the_plane(self.soups_from.as_deref(), &context)?;
        let mut count = self.soups.unwrap_or(USUAL_COUNT);
        let usual = |rule: Option<Rule>, seed, size| {
            // A soup has no boundary cells, so marks would change nothing but the names. Nor would `/relative`.
            Recipe::new(
                &rule.unwrap_or(Rule::LIFE).naming_rule(),
                seed,
                size,
                self.symmetry,
            )
        };
        let usual = if let Some(path) = &self.soups_from {
            let (rule, given, size) = given_soups(path, rule, &context)?;
            let available = given.cells.len() as u64;
            count = self.soups.unwrap_or(available);
            if count > available {
                let problem = format!("it has {available} patterns, and --soups asks for {count}");
                return Err(Error::input(problem).at(path.display()));
            }
            Recipe {
                source: Source::Given(given),
                ..usual(Some(rule), 0, size)
            }
        } else if let Some(seed) = &self.apgsearch {
            let usual = usual(rule, 0, ApgsearchSoups::SIZE);
            Recipe {
                source: Source::Apgsearch(ApgsearchSoups::new(seed, &usual.rule, usual.symmetry)),
                density: 0.5,
                ..usual
            }
        } else {
            usual(
                rule,
                self.seed.or(saved_seed).unwrap_or_else(fresh_seed),
                self.size,
            )
        };
        let recipe = Recipe {
            density: self.density.unwrap_or(usual.density),
            max_generations: self.max_gens.unwrap_or(usual.max_generations),
            max_population: self.max_population.unwrap_or(usual.max_population),
            ..usual
        };
        recipe.check().map(|()| (recipe, count))
    }
}

/// With no rule given, the patterns that name one must agree.
fn given_soups(path: &Path, given_rule: Option<Rule>, context: &Context) -> Result<(Rule, GivenSoups, Size)> {
    let options = ReadOptions {
        rule: given_rule.as_ref(),
        memory: MEMORY,
        ..ReadOptions::new(context)
    };
    let mut patterns = open_several(path, &options)?;
    for (name, pattern) in &mut patterns {
        remove_marks(pattern).map_err(|error| error.at(name))?;
    }
    let own_rule = patterns
        .iter()
        .find_map(|(_, pattern)| pattern.header.rule.clone());
    let rule = given_rule.clone().or(own_rule).unwrap_or(Rule::LIFE);
    let rule = rule.underlying().unwrap_or(rule);
    let mut starts = Vec::with_capacity(patterns.len());
    for (name, pattern) in patterns {
        say_notices(&pattern.notices);
        let size = pattern.cells.bounds().unwrap_or_default().size();
        let highest = pattern.cells.highest_state();
        let problem = match (pattern.header.rule, pattern.header.space) {
            (Some(other), _) if other != rule && given_rule.is_none() => {
                format!("it is for {other}, and an earlier one for {rule}; choose with --rule")
            }
            (_, Some(space)) if space != Space::Infinite => {
                format!("it is for a {space}, and soups are run on the infinite plane")
            }
            _ if u16::from(highest) >= rule.states() => format!("{rule} has no state {highest}"),
            _ if size.width.max(size.height) > Recipe::MAX_SIDE => {
                format!("it spans {size}, and the limit is {} a side", Recipe::MAX_SIDE)
            }
            _ => {
                starts.push(pattern.cells);
                continue;
            }
        };
        return Err(Error::input(problem).at(name));
    }
    let (given, size) = GivenSoups::new(&rule, starts);
    Ok((rule, given, size))
}

/// Leaves a History or Super pattern its live cells, under the plain rule.
fn remove_marks(pattern: &mut Pattern) -> Result<()> {
    let Some(marked) = pattern
        .header
        .rule
        .clone()
        .filter(|rule| rule.underlying().is_some())
    else {
        return Ok(());
    };
    let (rule, cells) = as_named(&marked, std::mem::take(&mut pattern.cells), Limits::DEFAULT);
    if rule == marked {
        let cause = "its boundary cells may change how it runs, and a search has none";
        return Err(Error::input(cause).with_hint(Hint::DropBoundaries));
    }
    (pattern.header.rule, pattern.cells) = (Some(rule), cells);
    Ok(())
}

/// The flags that make a recipe's soups, apart from its rule. A census does not know the `file` of its starts.
pub fn source_flags(recipe: &Recipe, file: Option<&Path>) -> String {
    let source = match &recipe.source {
        Source::Seeded => format!(
            " --seed {} --size {} --density {}",
            recipe.seed, recipe.size, recipe.density
        ),
        Source::Apgsearch(ApgsearchSoups { seed, .. }) => shell_flag("--apgsearch", &printable(seed)),
        Source::Given(_) => shell_flag(
            "--soups-from",
            &file.unwrap_or(Path::new("FILE")).to_string_lossy(),
        ),
    };
    source + &symmetry_flag(recipe)
}

pub fn symmetry_flag(recipe: &Recipe) -> String {
    match recipe.symmetry {
        SoupSymmetry::NONE => String::new(),
        symmetry => format!(" --symmetry {symmetry}"),
    }
}
