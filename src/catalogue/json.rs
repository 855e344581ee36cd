//! Entries and submissions as the API and `--json` spell them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::censuses::Sightings;
use super::entry::{Added, Entry, check_claims, rle};
use super::label::{Label, Recipe};
use super::pasted::Pasted;
use super::submission::Submission;
use crate::analysis::Object;
use crate::error::{Error, Result};
use crate::grid::SoupSymmetry;
use crate::pattern::{Header, Notice};

pub const API_PATH: &str = "/api/v1/entries";
/// The most entries in one answer.
pub const API_PAGE: u64 = 500;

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
    /// Apart from `soup`, where a reader that knows no symmetry would take it for another soup.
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
struct Labelled<T> {
    #[serde(flatten)]
    fields: T,
    #[serde(flatten)]
    label: LabelFields,
}

#[derive(Deserialize)]
struct AddedFields {
    new: bool,
    entry: Value,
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
        json!(Labelled { fields, label })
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
        let mut object = self.to_json();
        object["rle"] = self.rle()?.into();
        object["seen"] = json!(seen);
        Ok(object)
    }

    /// What a server says of an entry. It is safe to show, but has not been verified.
    pub(super) fn from_json(entry: &Value) -> Result<Self> {
        let fields: EntryFields = read(entry)?;
        check_claims(&fields.apgcode, &fields.date)?;
        Ok(Self {
            id: fields.id,
            rule: fields.rule.parse()?,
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
        json!({ "new": self.is_new, "entry": self.entry.to_json() })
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
            rule: Some(self.rule),
            ..Header::default()
        };
        Ok(self.label.to_json_with(SubmissionFields {
            rule: Some(self.rule.to_string()),
            pattern: rle(&header, self.cells.clone())?,
        }))
    }

    /// Ignores any kind, period, apgcode or date in the body: the server works those out itself.
    /// Also returns what the pattern's reader had to say.
    pub fn from_json(body: &[u8]) -> Result<(Self, Vec<Notice>)> {
        let object: Value = serde_json::from_slice(body)
            .map_err(|error| Error::input(format!("the body is not JSON: {error}")))?;
        let fields: SubmissionFields = read(&object)?;
        let rule = fields.rule.filter(|rule| !rule.is_empty());
        let rule = rule.map(|rule| rule.parse()).transpose()?;
        let label = Label::from_json(&object)?;
        let pasted = Pasted::read(&fields.pattern, rule)?;
        Ok((pasted.submission(pasted.filled(label)), pasted.notices))
    }
}
