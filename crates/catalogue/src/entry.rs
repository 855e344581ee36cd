//! One object in a catalogue.

use dihedra_core::analysis::Object;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Cells;
use dihedra_core::pattern::apgcode::decode;
use dihedra_core::pattern::{Header, Notes, rle_text};
use dihedra_core::rule::Rule;

use super::label::Label;
use super::submission::Submission;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Its number in the catalogue that it came from. No number is used twice.
    pub id: i64,
    pub rule: Rule,
    /// In the phase and orientation that its apgcode spells.
    pub object: Object,
    pub label: Label,
    /// UTC, like `2026-12-25T09:30:00.000Z`, so that earlier dates sort first.
    pub date: String,
}

/// The outcome of adding an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Added {
    pub entry: Entry,
    /// False if the object was known. `entry` is then the stored one, with its first discoverer.
    pub is_new: bool,
}

impl Entry {
    pub fn cells(&self) -> Result<Cells> {
        decode(&self.rule, &self.object.apgcode)
    }

    /// Its given name, or else its apgcode.
    pub fn title(&self) -> &str {
        if self.label.name.is_empty() {
            &self.object.apgcode
        } else {
            &self.label.name
        }
    }

    pub fn day(&self) -> &str {
        self.date.split('T').next().unwrap_or_default()
    }

    /// The entry in the form that another catalogue takes.
    pub fn submission(&self) -> Result<Submission> {
        Ok(Submission {
            rule: self.rule.clone(),
            cells: self.cells()?,
            label: self.label.clone(),
        })
    }

    /// The rule, name, author and comments for the entry's pattern file.
    pub fn header(&self) -> Header {
        let given = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        let comments = [
            Some(format!("{}: {}", self.object, self.object.apgcode)),
            given(&self.label.note),
        ];
        let notes = Notes {
            name: given(&self.label.name),
            author: given(&self.label.discoverer),
            comments: comments.into_iter().flatten().collect(),
        };
        Header {
            rule: Some(self.rule.clone()),
            notes,
            ..Header::default()
        }
    }

    pub fn rle(&self) -> Result<String> {
        rle_text(&self.header(), &mut self.cells()?)
    }
}

/// Checks that an apgcode and a date from another catalogue are well formed.
pub(super) fn check_claims(apgcode: &str, date: &str) -> Result<()> {
    const SHAPE: &[u8] = b"0000-00-00T00:00:00.000Z";
    let fits = |(byte, &model): (u8, &u8)| {
        if model == b'0' {
            byte.is_ascii_digit()
        } else {
            byte == model
        }
    };
    if date.len() != SHAPE.len() || !date.bytes().zip(SHAPE).all(fits) {
        return Err(Error::input("its date is not like 2026-12-25T09:30:00.000Z"));
    }
    match apgcode
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    {
        true => Ok(()),
        false => Err(Error::input("its apgcode has characters that none has")),
    }
}
