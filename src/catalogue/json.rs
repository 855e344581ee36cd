//! Entries and submissions as the API and `--json` spell them.

use serde_json::{Value, json};

use super::entry::{check_claims, rle};
use super::{Added, Entry, Label, Recipe, Submission};
use crate::analysis::Object;
use crate::error::{Error, Result};
use crate::pattern::Header;

pub const API_PATH: &str = "/api/v1/entries";
/// The most entries in one answer.
pub const API_PAGE: u64 = 500;

fn required<'a, T>(object: &'a Value, key: &str, kind: &str, read: fn(&'a Value) -> Option<T>) -> Result<T> {
    read(&object[key]).ok_or_else(|| Error::input(format!("`{key}` must be {kind}")))
}

fn text<'a>(object: &'a Value, key: &str) -> Result<&'a str> {
    required(object, key, "a string", Value::as_str)
}

fn optional_text<'a>(object: &'a Value, key: &str) -> Result<&'a str> {
    if object[key].is_null() {
        Ok("")
    } else {
        text(object, key)
    }
}

impl Label {
    fn add_to(&self, mut object: Value) -> Value {
        // Seeds are strings, because many JSON readers round numbers above 2^53.
        let soup = |Recipe { seed, size, density }| json!({ "seed": seed.to_string(), "size": size.to_string(), "density": density });
        object["name"] = json!(self.name);
        object["discoverer"] = json!(self.discoverer);
        object["note"] = json!(self.note);
        object["soup"] = json!(self.recipe.map(soup));
        object
    }

    fn from_json(object: &Value) -> Result<Self> {
        let recipe = |soup: &Value| {
            Ok(Recipe {
                seed: required(soup, "seed", "a whole number in a string", |seed| {
                    seed.as_str()?.parse().ok()
                })?,
                size: text(soup, "size")?.parse()?,
                density: required(soup, "density", "a number", Value::as_f64)?,
            })
        };
        let recipe: Result<_> = Some(&object["soup"])
            .filter(|soup| !soup.is_null())
            .map(recipe)
            .transpose();
        Self {
            name: optional_text(object, "name")?.into(),
            discoverer: optional_text(object, "discoverer")?.into(),
            note: optional_text(object, "note")?.into(),
            recipe: recipe.map_err(|error| error.at("soup"))?,
        }
        .cleaned()
    }
}

impl Entry {
    pub fn to_json(&self) -> Value {
        let Object {
            kind,
            period,
            dx,
            dy,
            apgcode,
            population,
        } = &self.object;
        self.label.add_to(json!({
            "id": self.id,
            "rule": self.rule.to_string(),
            "apgcode": apgcode,
            "kind": kind.name(),
            "period": period,
            "dx": dx,
            "dy": dy,
            "population": population,
            "date": self.date,
        }))
    }

    /// As [`Self::to_json`], with the pattern spelt out.
    pub fn to_full_json(&self) -> Result<Value> {
        let mut object = self.to_json();
        object["rle"] = self.rle()?.into();
        Ok(object)
    }

    /// What a server says of an entry. It is clean to show, but has not been run here.
    pub(super) fn from_json(entry: &Value) -> Result<Self> {
        let count = |key| required(entry, key, "a count", Value::as_u64);
        let number = |key| required(entry, key, "a whole number", Value::as_i64);
        let (apgcode, date) = (text(entry, "apgcode")?, text(entry, "date")?);
        check_claims(apgcode, date)?;
        let object = Object {
            kind: text(entry, "kind")?.parse()?,
            period: count("period")?,
            dx: number("dx")?,
            dy: number("dy")?,
            apgcode: apgcode.into(),
            population: count("population")?,
        };
        let (rule, label) = (text(entry, "rule")?.parse()?, Label::from_json(entry)?);
        Ok(Self {
            id: number("id")?,
            rule,
            object,
            label,
            date: date.into(),
        })
    }
}

impl Added {
    pub fn to_json(&self) -> Value {
        json!({ "new": self.is_new, "entry": self.entry.to_json() })
    }

    pub(super) fn from_json(object: &Value) -> Result<Self> {
        let is_new = required(object, "new", "true or false", Value::as_bool)?;
        Ok(Self {
            entry: Entry::from_json(&object["entry"])?,
            is_new,
        })
    }
}

impl Submission {
    pub(super) fn to_json(&self) -> Result<Value> {
        let pattern = rle(
            &Header {
                rule: Some(self.rule),
                ..Header::default()
            },
            self.cells.clone(),
        )?;
        Ok(self
            .label
            .add_to(json!({ "rule": self.rule.to_string(), "pattern": pattern })))
    }

    /// Any claim of a kind, a period, an apgcode or a date is passed over.
    pub fn from_json(body: &[u8]) -> Result<Self> {
        let object: Value = serde_json::from_slice(body)
            .map_err(|error| Error::input(format!("the body is not JSON: {error}")))?;
        let rule = Some(optional_text(&object, "rule")?).filter(|rule| !rule.is_empty());
        Self::from_text(
            text(&object, "pattern")?,
            rule.map(str::parse).transpose()?,
            Label::from_json(&object)?,
        )
    }
}
