//! A census as JSON. docs/search.md describes the fields.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use dihedra_core::Context;
use dihedra_core::error::{Error, Hint, Result};
use dihedra_core::pattern::apgcode::decode;
use dihedra_core::pattern::replace_file;
use dihedra_core::rule::Rule;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::records::{CANDIDATES, Growing, Record, Records, SHOWN};
use super::{ApgsearchSoups, Census, GivenSoups, Ranges, Recipe, Sample, Source, Tally};

const FORMAT: &str = "dihedra census";

/// Counts add up only if they were made the same way, so the version goes up when the method changes. Version 1 has only
/// seeded soups with no symmetry. Version 2 makes some of apgsearch's soups otherwise than later ones do.
/// Version 4 notices at other generations that a soup has settled, which changes no count.
const VERSION: u64 = 4;

#[derive(Serialize, Deserialize)]
struct Saved {
    format: String,
    version: u64,
    rule: String,
    /// The seed and the density are text, which no reader rounds.
    seed: String,
    size: String,
    density: String,
    max_generations: u64,
    max_population: u64,
    soups: u64,
    planned_soups: u64,
    ranges: Vec<[u64; 2]>,
    generations: u64,
    unsettled: u64,
    first_unsettled: Option<Soup>,
    thrown_off: u64,
    objects: ByObject<u64>,
    samples: ByObject<SavedSample>,
    #[serde(default)]
    ranked_soups: u64,
    #[serde(default)]
    longest_lived: Vec<SavedLongLived>,
    #[serde(default)]
    largest_populations: Vec<SavedRecord>,
    #[serde(default)]
    linear_growth: Vec<SavedGrowth>,
    symmetry: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgsearch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    soups_from: Option<String>,
    /// Only for a table that is not built in.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule_table: Option<String>,
}

/// A value for each apgcode, written in this order.
#[derive(Deserialize)]
#[serde(from = "BTreeMap<String, T>")]
struct ByObject<T>(Vec<(String, T)>);

impl<T> From<BTreeMap<String, T>> for ByObject<T> {
    fn from(map: BTreeMap<String, T>) -> Self {
        Self(map.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for ByObject<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(apgcode, value)| (apgcode, value)))
    }
}

#[derive(Serialize, Deserialize)]
struct Soup {
    index: u64,
    /// It is there for people, and follows from the index.
    #[serde(rename = "soup", skip_deserializing)]
    seed: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct SavedSample {
    #[serde(flatten)]
    soup: Soup,
    generation: u64,
    x: i64,
    y: i64,
}

#[derive(Serialize, Deserialize)]
struct SavedRecord {
    #[serde(flatten)]
    soup: Soup,
    generation: u64,
    population: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedLongLived {
    #[serde(flatten)]
    record: SavedRecord,
    lifespan: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct SavedGrowth {
    period: u64,
    cells: u64,
    count: u64,
    #[serde(flatten)]
    first: Soup,
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::input(format!("the census is damaged: {why}"))
}

impl Saved {
    fn of(census: &Census) -> Self {
        let Census { recipe, records, .. } = census;
        let soup = |index| Soup {
            index,
            seed: recipe.seed_of(index),
        };
        let record = |record: &Record| SavedRecord {
            soup: soup(record.index),
            generation: record.generation,
            population: record.population,
        };
        let long_lived = |long: &Record| SavedLongLived {
            record: record(long),
            lifespan: long.lifespan,
        };
        let growth = |(&(period, cells), growing): (&(u64, u64), &Growing)| SavedGrowth {
            period,
            cells,
            count: growing.count,
            first: soup(growing.first),
        };
        let (objects, samples) = (census.ranked().into_iter())
            .map(|(apgcode, Tally { count, sample })| {
                let Sample {
                    index,
                    generation,
                    x,
                    y,
                } = sample;
                let sample = SavedSample {
                    soup: soup(index),
                    generation,
                    x,
                    y,
                };
                ((apgcode.to_owned(), count), (apgcode.to_owned(), sample))
            })
            .unzip();
        let (apgsearch, soups_from) = match &recipe.source {
            Source::Seeded => (None, None),
            Source::Apgsearch(soups) => (Some(soups.seed.to_string()), None),
            Source::Given(given) => (None, Some(given.digest.clone())),
        };
        Self {
            format: FORMAT.to_owned(),
            version: if recipe.has_outdated_soups() { 2 } else { VERSION },
            rule: recipe.rule.to_string(),
            seed: recipe.seed.to_string(),
            size: recipe.size.to_string(),
            density: recipe.density.to_string(),
            max_generations: recipe.max_generations,
            max_population: recipe.max_population,
            soups: census.soups.count(),
            planned_soups: census.planned,
            ranges: census
                .soups
                .iter()
                .map(|range| [range.start, range.end])
                .collect(),
            generations: census.generations,
            unsettled: census.unsettled,
            first_unsettled: census.first_unsettled.map(soup),
            thrown_off: census.thrown_off,
            objects: ByObject(objects),
            samples: ByObject(samples),
            ranked_soups: records.soups,
            longest_lived: records.longest.iter().map(long_lived).collect(),
            largest_populations: records.largest.iter().map(record).collect(),
            linear_growth: records.growing.iter().map(growth).collect(),
            symmetry: Some(recipe.symmetry.to_string()),
            apgsearch,
            soups_from,
            rule_table: recipe.rule.carried_table().map(|table| table.text().to_owned()),
        }
    }

    fn recipe(&self) -> Result<Recipe> {
        let symmetry = self.symmetry.as_deref().unwrap_or("C1").parse()?;
        let rule = match &self.rule_table {
            Some(table) => Rule::from_table(table, 1, &Context::default())?,
            None => Rule::built_in(&self.rule)?.with_true_states(),
        };
        let source = match (&self.apgsearch, &self.soups_from) {
            (None, None) => Source::Seeded,
            (Some(seed), None) if self.version < 3 => Source::Apgsearch(ApgsearchSoups::of_version_2(seed)),
            (Some(seed), None) => Source::Apgsearch(ApgsearchSoups::new(seed, &rule, symmetry)),
            (None, Some(digest)) => Source::Given(GivenSoups {
                digest: digest.clone(),
                cells: [].into(),
            }),
            (Some(_), Some(_)) => return Err(Error::input("it names two sources of soups")),
        };
        let recipe = Recipe {
            source,
            symmetry,
            rule,
            seed: (self.seed.parse()).map_err(|_| Error::input("its seed is not a number"))?,
            size: self.size.parse()?,
            density: (self.density.parse()).map_err(|_| Error::input("its density is not a number"))?,
            max_generations: self.max_generations,
            max_population: self.max_population,
        };
        recipe.check().map(|()| recipe)
    }

    fn records(&self) -> Records {
        let record = |saved: &SavedRecord, lifespan| Record {
            index: saved.soup.index,
            generation: saved.generation,
            population: saved.population,
            lifespan,
        };
        let growing = |saved: &SavedGrowth| {
            (
                (saved.period, saved.cells),
                Growing {
                    count: saved.count,
                    first: saved.first.index,
                },
            )
        };
        Records {
            soups: self.ranked_soups,
            longest: (self.longest_lived.iter().take(CANDIDATES))
                .map(|long| record(&long.record, long.lifespan))
                .collect(),
            largest: (self.largest_populations.iter().take(SHOWN))
                .map(|large| record(large, None))
                .collect(),
            growing: self.linear_growth.iter().map(growing).collect(),
        }
    }

    fn into_census(self) -> Result<Census> {
        let (recipe, records) = (self.recipe()?, self.records());
        let soups: Ranges = (self.ranges.iter())
            .map(|&[start, end]| start..end.min(Recipe::MAX_SOUPS))
            .collect();
        if soups.count() != self.soups || self.unsettled > self.soups {
            return Err(Error::input("its counts of soups do not match its ranges"));
        }
        let mut samples: BTreeMap<_, _> = self.samples.0.into_iter().collect();
        let tally = |(apgcode, count): (String, u64)| {
            decode(&recipe.rule, &apgcode)?;
            let SavedSample {
                soup,
                generation,
                x,
                y,
            } = (samples.remove(&apgcode)).ok_or_else(|| Error::input(format!("{apgcode} has no sample")))?;
            let sample = Sample {
                index: soup.index,
                generation,
                x,
                y,
            };
            Ok((apgcode, Tally { count, sample }))
        };
        Ok(Census {
            objects: self.objects.0.into_iter().map(tally).collect::<Result<_>>()?,
            records,
            recipe,
            soups,
            planned: self.planned_soups,
            generations: self.generations,
            unsettled: self.unsettled,
            first_unsettled: self.first_unsettled.map(|soup| soup.index),
            thrown_off: self.thrown_off,
        })
    }
}

impl Census {
    /// The object that `dihedra search --out` writes.
    pub fn to_json(&self) -> Value {
        json!(Saved::of(self))
    }

    /// Reads a census of any version.
    pub fn from_json(json: Value) -> Result<Self> {
        if json["format"] != FORMAT {
            return Err(Error::input("that is not a census").with_hint(Hint::WriteACensus));
        }
        let version = &json["version"];
        if !version
            .as_u64()
            .is_some_and(|version| (1..=VERSION).contains(&version))
        {
            return Err(Error::input(format!(
                "the census has version {version}, and this Dihedra reads versions 1 to {VERSION}"
            )));
        }
        let saved: Saved = serde_json::from_value(json).map_err(damaged)?;
        saved.into_census().map_err(damaged)
    }

    /// As [`Self::from_json`], from a file.
    pub fn open(path: &Path) -> Result<Self> {
        let read = || {
            let file = File::open(path).map_err(|cause| Error::input(format!("cannot open it: {cause}")))?;
            let json = serde_json::from_reader(BufReader::new(file));
            Self::from_json(json.map_err(|cause| Error::input(format!("that is not a census: {cause}")))?)
        };
        read().map_err(|error| error.at(path.display()))
    }

    /// Replaces the file atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        replace_file(path, |out| Ok(writeln!(out, "{:#}", self.to_json())?))
    }
}
