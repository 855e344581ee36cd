//! Reads a submitted pattern, and verifies it by running it.

use std::io::Cursor;

use super::label::Label;
use crate::analysis::{
    Identity, Kind, Limits, Object, at_even_generation, common_name, decode, identify, is_apgcode,
};
use crate::error::{Error, Result};
use crate::grid::Cells;
use crate::pattern::{self, Opened, ReadOptions};
use crate::rule::Rule;

/// How far the user's own patterns are run. The server has lower limits.
pub const LOCAL_LIMITS: Limits = Limits {
    generations: 1_000_000,
    ..Limits::DEFAULT
};

/// The bytes that the cells of a pasted pattern may take.
const PASTED_MEMORY: u64 = 4 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    pub rule: Rule,
    pub cells: Cells,
    pub label: Label,
}

/// An object in its canonical phase and orientation, with a clean label.
#[derive(Clone, Debug)]
pub struct Verified {
    pub(super) rule: Rule,
    pub(super) object: Object,
    pub(super) label: Label,
}

impl Submission {
    /// Reads an apgcode, or a pattern in any text format. `rule` overrides the text's; the default is Life.
    /// The text's name and author fill the label's blanks.
    pub fn from_text(text: &str, rule: Option<Rule>, mut label: Label) -> Result<Self> {
        if is_apgcode(text.trim()) {
            let rule = rule.unwrap_or(Rule::LIFE);
            return Ok(Self {
                rule,
                cells: decode(rule, text.trim())?,
                label,
            });
        }
        let options = ReadOptions {
            rule,
            ignore_edges: true,
            memory: PASTED_MEMORY,
            ..ReadOptions::default()
        };
        let Opened::Pattern(pattern) = pattern::read(Cursor::new(text.to_owned()), "the pattern", &options)?
        else {
            return Err(Error::input("the pattern is a snapshot; give it as RLE"));
        };
        let notes = pattern.header.notes;
        for (own, named) in [
            (&mut label.name, notes.name),
            (&mut label.discoverer, notes.author),
        ] {
            if let Some(named) = named.filter(|_| own.is_empty()) {
                *own = named;
            }
        }
        let rule = rule.or(pattern.header.rule).unwrap_or(Rule::LIFE);
        Ok(Self {
            rule,
            cells: at_even_generation(rule, pattern.cells, pattern.header.generation)?,
            label,
        })
    }

    /// Runs the cells on the infinite plane, and accepts them if they are periodic from the start.
    pub fn verify(&self, limits: Limits) -> Result<Verified> {
        let rule = self.rule;
        if rule.carried_table().is_some() {
            return Err(Error::input(format!(
                "a catalogue keeps only a rule's name, which does not say what the table {rule} is"
            )));
        }
        let mut label = self.label.cleaned()?;
        let mut object = periodic(identify(rule, &self.cells, limits)?)?;
        if object.kind == Kind::Spaceship {
            // The canonical orientation may move in another direction than the submitted one.
            let limits = Limits {
                work: u64::MAX,
                ..limits
            };
            object = periodic(identify(rule, &decode(rule, &object.apgcode)?, limits)?)?;
        }
        if label.name.is_empty() {
            label.name = common_name(rule, &object.apgcode).unwrap_or_default().into();
        }
        Ok(Verified { rule, object, label })
    }
}

fn periodic(identity: Identity) -> Result<Object> {
    let verb = match identity {
        Identity::Periodic { object, transient: 0 } => return Ok(object),
        Identity::NotPeriodic { .. } => "is ",
        _ => "",
    };
    Err(Error::input(format!(
        "the pattern is not a still life, an oscillator or a spaceship: it {verb}{identity}"
    )))
}
