//! Entries, submissions and censuses as the API and `--json` spell them.

use std::collections::BTreeMap;

use dihedra_core::Context;
use dihedra_core::analysis::Object;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::SoupSymmetry;
use dihedra_core::pattern::{Header, Notice, rle_text};
use dihedra_core::rule::Rule;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::censuses::{Counts, Listed, Sightings, Soups};
use super::entry::{Added, Entry, check_claims};
use super::label::{Label, Recipe};
use super::pasted::Pasted;
use super::submission::Submission;

pub const ENTRIES_PATH: &str = "/api/v1/entries";
pub const CENSUSES_PATH: &str = "/api/v1/censuses";
/// The most entries or censuses in one answer.
pub const API_PAGE: u64 = 500;
/// The most bytes of JSON in a census that is sent to a server.
pub const CENSUS_LIMIT: usize = 8 << 20;

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object")]
struct EntryFields {
    id: i64,
    rule: String,
    apgcode: String,
    kind: String,
    period: u64,
    dx: i64,
    dy: i64,
    population: u64,
    date: String,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object")]
struct SubmissionFields {
    rule: Option<String>,
    pattern: String,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object")]
struct LabelFields {
    name: Option<String>,
    discoverer: Option<String>,
    note: Option<String>,
    soup: Option<SoupFields>,
    /// A symmetric soup has its own key. Under `soup`, a client that ignores `symmetry` would draw the wrong cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetric_soup: Option<SoupFields>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object")]
struct SoupFields {
    /// A string, because many JSON readers round numbers above 2^53.
    seed: String,
    size: String,
    density: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetry: Option<String>,
}

/// One object with both sets of fields. It is read as two, because `flatten` hides which field is wrong.
#[derive(Serialize)]
struct Joined<A, B> {
    #[serde(flatten)]
    first: A,
    #[serde(flatten)]
    second: B,
}

fn joined(first: impl Serialize, second: impl Serialize) -> Value {
    json!(Joined { first, second })
}

#[derive(Serialize)]
struct DetailFields {
    rle: String,
    seen: Option<Sightings>,
}

#[derive(Serialize, Deserialize)]
struct AddedFields {
    new: bool,
    entry: Value,
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    notices: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object")]
struct SoupsFields {
    rule: String,
    source: String,
    /// Each range's first number, and the one after its last.
    soups: Vec<[i64; 2]>,
}

#[derive(Serialize, Deserialize)]
struct ListedFields {
    id: i64,
    anonymous: bool,
}

#[derive(Serialize, Deserialize)]
struct CountsFields<Objects = BTreeMap<String, i64>> {
    objects: Objects,
}

/// A part of a server's list. Its items are read one by one, so that a bad one does not hide the others.
#[derive(Serialize, Deserialize)]
pub(super) struct Page {
    pub total: u64,
    #[serde(flatten)]
    pub items: Items,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Items {
    Entries(Vec<Value>),
    Censuses(Vec<Value>),
}

/// A server's answer to a census: whether it was kept.
#[derive(Serialize, Deserialize)]
pub(super) struct Kept {
    pub new: bool,
}

/// A server's answer to a request that it refuses.
#[derive(Serialize, Deserialize)]
pub(super) struct Refused {
    pub error: String,
}

fn parse(body: &[u8]) -> Result<Value> {
    serde_json::from_slice(body).map_err(|error| Error::input(format!("the body is not JSON: {error}")))
}

/// An error names the field that is wrong.
fn read<T: DeserializeOwned>(object: &Value) -> Result<T> {
    serde_path_to_error::deserialize(object).map_err(|error| Error::input(error.to_string()))
}

impl SoupFields {
    fn recipe(self) -> Result<Recipe> {
        let not_a_seed = |_| Error::input("`seed` must be a whole number in a string");
        Ok(Recipe {
            seed: self.seed.parse().map_err(not_a_seed)?,
            size: self.size.parse()?,
            density: self.density,
            symmetry: self
                .symmetry
                .map_or(Ok(SoupSymmetry::NONE), |name| name.parse())?,
        })
    }
}

impl Label {
    fn to_json_with(&self, fields: impl Serialize) -> Value {
        let soup = |is_symmetric: bool| {
            let recipe = (self.recipe).filter(|recipe| recipe.symmetry_name().is_some() == is_symmetric)?;
            Some(SoupFields {
                seed: recipe.seed.to_string(),
                size: recipe.size.to_string(),
                density: recipe.density,
                symmetry: recipe.symmetry_name(),
            })
        };
        let label = LabelFields {
            name: Some(self.name.clone()),
            discoverer: Some(self.discoverer.clone()),
            note: Some(self.note.clone()),
            soup: soup(false),
            symmetric_soup: soup(true),
        };
        joined(fields, label)
    }

    fn from_json(object: &Value) -> Result<Self> {
        let fields: LabelFields = read(object)?;
        let recipe = fields
            .soup
            .or(fields.symmetric_soup)
            .map(SoupFields::recipe)
            .transpose();
        Self {
            name: fields.name.unwrap_or_default(),
            discoverer: fields.discoverer.unwrap_or_default(),
            note: fields.note.unwrap_or_default(),
            recipe: recipe.map_err(|error| error.at("soup"))?,
        }
        .cleaned()
    }
}

impl Entry {
    pub fn to_json(&self) -> Value {
        self.label.to_json_with(EntryFields {
            id: self.id,
            rule: self.rule.to_string(),
            apgcode: self.object.apgcode.clone(),
            kind: self.object.kind.name().into(),
            period: self.object.period,
            dx: self.object.dx,
            dy: self.object.dy,
            population: self.object.population,
            date: self.date.clone(),
        })
    }

    /// As [`Self::to_json`], with the pattern as RLE and its sightings.
    pub fn to_full_json(&self, seen: Option<Sightings>) -> Result<Value> {
        Ok(joined(
            self.to_json(),
            DetailFields {
                rle: self.rle()?,
                seen,
            },
        ))
    }

    /// What a server says of an entry. It is safe to show, but has not been verified.
    pub(super) fn from_json(entry: &Value) -> Result<Self> {
        let fields: EntryFields = read(entry)?;
        check_claims(&fields.apgcode, &fields.date)?;
        Ok(Self {
            id: fields.id,
            rule: Rule::built_in(&fields.rule)?,
            object: Object {
                kind: fields.kind.parse()?,
                period: fields.period,
                dx: fields.dx,
                dy: fields.dy,
                apgcode: fields.apgcode,
                population: fields.population,
            },
            label: Label::from_json(entry)?,
            date: fields.date,
        })
    }
}

impl Added {
    pub fn to_json(&self) -> Value {
        self.to_json_with_notices(&[])
    }

    pub(super) fn to_json_with_notices(&self, notices: &[Notice]) -> Value {
        json!(AddedFields {
            new: self.is_new,
            entry: self.entry.to_json(),
            notices: notices.iter().map(Notice::to_string).collect()
        })
    }

    pub(super) fn from_json(object: &Value) -> Result<Self> {
        let fields: AddedFields = read(object)?;
        Ok(Self {
            entry: Entry::from_json(&fields.entry)?,
            is_new: fields.new,
        })
    }
}

impl Submission {
    pub(super) fn to_json(&self) -> Result<Value> {
        let header = Header {
            rule: Some(self.rule.clone()),
            ..Header::default()
        };
        Ok(self.label.to_json_with(SubmissionFields {
            rule: Some(self.rule.to_string()),
            pattern: rle_text(&header, &mut self.cells.clone())?,
        }))
    }

    /// Ignores any kind, period, apgcode or date in the body: the server works those out itself.
    /// Also returns what the pattern's reader had to say.
    pub fn from_json(body: &[u8]) -> Result<(Self, Vec<Notice>)> {
        let object = parse(body)?;
        let fields: SubmissionFields = read(&object)?;
        let rule = fields.rule.filter(|rule| !rule.is_empty());
        let rule = rule.map(|rule| Rule::built_in(&rule)).transpose()?;
        let label = Label::from_json(&object)?;
        let pasted = Pasted::read(&fields.pattern, rule, &Context::default().without_tables())?;
        let (label, notice) = label.or_from(&pasted.notes);
        let submission = pasted.submission(label);
        Ok((submission, pasted.notices.into_iter().chain(notice).collect()))
    }
}

impl Soups {
    fn fields(&self) -> SoupsFields {
        SoupsFields {
            rule: self.rule.clone(),
            source: self.source.clone(),
            soups: self
                .numbers
                .iter()
                .map(|range| [range.start, range.end])
                .collect(),
        }
    }

    fn from_json(object: &Value) -> Result<Self> {
        let SoupsFields { rule, source, soups } = read(object)?;
        Ok(Self {
            rule,
            source,
            numbers: soups.into_iter().map(|[start, stop]| start..stop).collect(),
        })
    }
}

impl Listed {
    pub fn to_json(&self) -> Value {
        joined(
            self.soups.fields(),
            ListedFields {
                id: self.id,
                anonymous: self.is_anonymous,
            },
        )
    }

    pub(super) fn from_json(object: &Value) -> Result<Self> {
        let fields: ListedFields = read(object)?;
        Ok(Self {
            id: fields.id,
            soups: Soups::from_json(object)?,
            is_anonymous: fields.anonymous,
        })
    }
}

impl Counts {
    /// In characters. Every pull lists every source, so a server keeps them short.
    const MAX_SOURCE: usize = 1000;

    pub fn to_json(&self) -> Value {
        joined(
            self.soups.fields(),
            CountsFields {
                objects: &self.objects,
            },
        )
    }

    pub(super) fn from_json(object: &Value) -> Result<Self> {
        let counts = Self {
            soups: Soups::from_json(object)?,
            objects: read::<CountsFields>(object)?.objects,
        };
        counts.check().map(|()| counts)
    }

    /// Reads a census that was sent to a server.
    pub fn from_body(body: &[u8]) -> Result<Self> {
        let mut counts = Self::from_json(&parse(body)?)?;
        let Soups { rule, source, .. } = &mut counts.soups;
        *rule = Rule::built_in(rule)?.to_string();
        match source.chars().count() > Self::MAX_SOURCE {
            true => Err(Error::input(format!(
                "its source is past the limit of {} characters",
                Self::MAX_SOURCE
            ))),
            false => Ok(counts),
        }
    }
}
