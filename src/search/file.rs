//! A census as JSON. docs/search.md describes the fields.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::records::{CANDIDATES, Growing, Record, Records, SHOWN};
use super::{ApgsearchSoups, Census, GivenSoups, Ranges, Recipe, Sample, Source, Tally};
use crate::error::{Error, Hint, Result};
use crate::grid::SoupSymmetry;
use crate::pattern::apgcode::decode;
use crate::pattern::replace_file;
use crate::rule::Rule;

const FORMAT: &str = "dihedra census";

/// Counts add up only if they were made the same way, so the version goes up when the method changes. Version 2
/// is for soups that a reader of version 1 would take for plain seeded ones, and version 3 for those of apgsearch's
/// that version 2 made otherwise.
const VERSIONS: [u64; 3] = [1, 2, 3];

#[derive(Deserialize)]
struct Saved {
    version: u64,
    rule: String,
    /// Only for a table that is not built in.
    rule_table: Option<String>,
    seed: String,
    size: String,
    density: String,
    symmetry: Option<String>,
    apgsearch: Option<String>,
    soups_from: Option<String>,
    max_generations: u64,
    max_population: u64,
    soups: u64,
    planned_soups: u64,
    ranges: Vec<[u64; 2]>,
    generations: u64,
    unsettled: u64,
    first_unsettled: Option<SavedSoup>,
    thrown_off: u64,
    objects: BTreeMap<String, u64>,
    samples: BTreeMap<String, SavedSample>,
    #[serde(default)]
    ranked_soups: u64,
    #[serde(default)]
    longest_lived: Vec<SavedRecord>,
    #[serde(default)]
    largest_populations: Vec<SavedRecord>,
    #[serde(default)]
    linear_growth: Vec<SavedGrowth>,
}

#[derive(Deserialize)]
struct SavedGrowth {
    period: u64,
    cells: u64,
    count: u64,
    index: u64,
}

#[derive(Deserialize)]
struct SavedRecord {
    index: u64,
    generation: u64,
    population: u64,
    lifespan: Option<u64>,
}

fn records_of(saved: &[SavedRecord], kept: usize) -> Vec<Record> {
    let record = |&SavedRecord {
                      index,
                      generation,
                      population,
                      lifespan,
                  }| Record {
        index,
        generation,
        population,
        lifespan,
    };
    saved.iter().take(kept).map(record).collect()
}

#[derive(Deserialize)]
struct SavedSoup {
    index: u64,
}

#[derive(Deserialize)]
struct SavedSample {
    index: u64,
    generation: u64,
    x: i64,
    y: i64,
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::input(format!("the census is damaged: {why}"))
}

impl Census {
    /// The seed and the density are text, which no reader rounds.
    pub fn to_json(&self) -> Value {
        let recipe = &self.recipe;
        let ranked = self.ranked();
        let by_object = |value: &dyn Fn(Tally) -> Value| -> Map<String, Value> {
            ranked
                .iter()
                .map(|&(apgcode, tally)| (apgcode.to_owned(), value(tally)))
                .collect()
        };
        let seed_of = |index| recipe.seed_of(index);
        let record = |&Record {
                          index,
                          generation,
                          population,
                          ..
                      }: &Record| {
            json!({ "index": index, "soup": seed_of(index), "generation": generation, "population": population })
        };
        let with_lifespan = |long: &Record| {
            let mut json = record(long);
            json["lifespan"] = long.lifespan.into();
            json
        };
        let growth = |(&(period, cells), &Growing { count, first }): (&(u64, u64), &Growing)| json!({ "period": period, "cells": cells, "count": count, "index": first, "soup": seed_of(first) });
        let is_plain = recipe.source == Source::Seeded && recipe.symmetry == SoupSymmetry::NONE;
        let version = match &recipe.source {
            Source::Apgsearch(soups) if soups.has_exceptions() => 3,
            _ if is_plain => 1,
            _ => 2,
        };
        let mut census = json!({
            "format": FORMAT,
            "version": version,
            "rule": recipe.rule.to_string(),
            "seed": recipe.seed.to_string(),
            "size": recipe.size.to_string(),
            "density": recipe.density.to_string(),
            "max_generations": recipe.max_generations,
            "max_population": recipe.max_population,
            "soups": self.soups.count(),
            "planned_soups": self.planned,
            "ranges": self.soups.iter().map(|range| [range.start, range.end]).collect::<Vec<_>>(),
            "generations": self.generations,
            "unsettled": self.unsettled,
            "first_unsettled": self.first_unsettled.map(|index| json!({ "index": index, "soup": seed_of(index) })),
            "thrown_off": self.thrown_off,
            "objects": by_object(&|tally| tally.count.into()),
            "samples": by_object(&|Tally { sample: Sample { index, generation, x, y }, .. }| {
                json!({ "index": index, "soup": seed_of(index), "generation": generation, "x": x, "y": y })
            }),
            "ranked_soups": self.records.soups,
            "longest_lived": self.records.longest.iter().map(with_lifespan).collect::<Vec<_>>(),
            "largest_populations": self.records.largest.iter().map(record).collect::<Vec<_>>(),
            "linear_growth": self.records.growing.iter().map(growth).collect::<Vec<_>>(),
        });
        if !is_plain {
            census["symmetry"] = recipe.symmetry.to_string().into();
        }
        match &recipe.source {
            Source::Seeded => {}
            Source::Apgsearch(soups) => census["apgsearch"] = (*soups.seed).into(),
            Source::Given(given) => census["soups_from"] = given.digest.clone().into(),
        }
        if let Some(table) = recipe.rule.carried_table() {
            census["rule_table"] = table.text().into();
        }
        census
    }

    pub fn from_json(json: Value) -> Result<Self> {
        if json["format"] != FORMAT {
            return Err(Error::input("that is not a census").with_hint(Hint::WriteACensus));
        }
        if !VERSIONS.iter().any(|&known| json["version"] == known) {
            let version = &json["version"];
            return Err(Error::input(format!(
                "the census has version {version}, and this Dihedra reads versions 1 to 3"
            )));
        }
        let saved: Saved = serde_json::from_value(json).map_err(damaged)?;
        let symmetry = saved
            .symmetry
            .as_deref()
            .unwrap_or("C1")
            .parse()
            .map_err(damaged)?;
        let rule = saved
            .rule_table
            .map_or_else(
                || Rule::built_in(&saved.rule),
                |table| Rule::from_table(&table, 1),
            )
            .map_err(damaged)?;
        let source = match (saved.apgsearch, saved.soups_from) {
            (None, None) => Source::Seeded,
            (Some(seed), None) if saved.version < 3 => Source::Apgsearch(ApgsearchSoups::of_version_2(&seed)),
            (Some(seed), None) => Source::Apgsearch(ApgsearchSoups::new(&seed, rule, symmetry)),
            (None, Some(digest)) => Source::Given(GivenSoups {
                digest,
                cells: [].into(),
            }),
            (Some(_), Some(_)) => return Err(damaged("it names two sources of soups")),
        };
        let recipe = Recipe {
            source,
            symmetry,
            rule,
            seed: saved
                .seed
                .parse()
                .map_err(|_| damaged("its seed is not a number"))?,
            size: saved.size.parse().map_err(damaged)?,
            density: saved
                .density
                .parse()
                .map_err(|_| damaged("its density is not a number"))?,
            max_generations: saved.max_generations,
            max_population: saved.max_population,
        };
        recipe.check().map_err(damaged)?;
        let soups: Ranges = saved
            .ranges
            .iter()
            .map(|&[start, end]| start..end.min(Recipe::MAX_SOUPS))
            .collect();
        if soups.count() != saved.soups || saved.unsettled > saved.soups {
            return Err(damaged("its counts of soups do not match its ranges"));
        }
        let tally = |(apgcode, count): (String, u64)| {
            decode(recipe.rule, &apgcode).map_err(damaged)?;
            let &SavedSample {
                index,
                generation,
                x,
                y,
            } = saved
                .samples
                .get(&apgcode)
                .ok_or_else(|| damaged(format!("{apgcode} has no sample")))?;
            Ok((
                apgcode,
                Tally {
                    count,
                    sample: Sample {
                        index,
                        generation,
                        x,
                        y,
                    },
                },
            ))
        };
        Ok(Self {
            objects: saved.objects.into_iter().map(tally).collect::<Result<_>>()?,
            records: Records {
                soups: saved.ranked_soups,
                longest: records_of(&saved.longest_lived, CANDIDATES),
                largest: records_of(&saved.largest_populations, SHOWN),
                growing: (saved.linear_growth.iter())
                    .map(
                        |&SavedGrowth {
                             period,
                             cells,
                             count,
                             index,
                         }| ((period, cells), Growing { count, first: index }),
                    )
                    .collect(),
            },
            recipe,
            soups,
            planned: saved.planned_soups,
            generations: saved.generations,
            unsettled: saved.unsettled,
            first_unsettled: saved.first_unsettled.map(|soup| soup.index),
            thrown_off: saved.thrown_off,
        })
    }

    pub fn open(path: &Path) -> Result<Self> {
        let read = || {
            let file = File::open(path).map_err(|cause| Error::input(format!("cannot open it: {cause}")))?;
            let json = serde_json::from_reader(BufReader::new(file));
            Self::from_json(json.map_err(|cause| Error::input(format!("that is not a census: {cause}")))?)
        };
        read().map_err(|error| error.at(path.display()))
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        replace_file(path, |out| Ok(writeln!(out, "{:#}", self.to_json())?))
    }
}
