//! Reads the text that a stranger gives as a pattern.

use std::io::Cursor;

use super::label::Label;
use super::submission::Submission;
use crate::analysis::{at_even_generation, decode, is_apgcode};
use crate::error::{Error, Result};
use crate::grid::Cells;
use crate::pattern::{self, Notes, Notice, Opened, ReadOptions};
use crate::rule::Rule;

/// The bytes that its cells may take.
const MEMORY: u64 = 4 << 20;

pub struct Pasted {
    pub rule: Rule,
    cells: Cells,
    notes: Notes,
    /// Such as that a second pattern was not read.
    pub notices: Vec<Notice>,
}

impl Pasted {
    /// Reads an apgcode, or a pattern in any text format. `rule` overrides the text's; the default is Life.
    pub fn read(text: &str, rule: Option<Rule>) -> Result<Self> {
        if is_apgcode(text.trim()) {
            let rule = rule.unwrap_or(Rule::LIFE);
            return Ok(Self {
                rule,
                cells: decode(rule, text.trim())?,
                notes: Notes::default(),
                notices: Vec::new(),
            });
        }
        let options = ReadOptions {
            rule,
            ignore_edges: true,
            memory: MEMORY,
            ..ReadOptions::default()
        };
        let Opened::Pattern(pattern) = pattern::read(Cursor::new(text.to_owned()), "the pattern", &options)?
        else {
            return Err(Error::input("the pattern is a snapshot; give it as RLE"));
        };
        let rule = rule.or(pattern.header.rule).unwrap_or(Rule::LIFE);
        Ok(Self {
            rule,
            cells: at_even_generation(rule, pattern.cells, pattern.header.generation)?,
            notes: pattern.header.notes,
            notices: pattern.notices,
        })
    }

    /// The label, with the text's name and author in its blanks.
    pub fn filled(&self, mut label: Label) -> Label {
        let Notes { name, author, .. } = &self.notes;
        for (own, named) in [(&mut label.name, name), (&mut label.discoverer, author)] {
            if let Some(named) = named.as_ref().filter(|_| own.is_empty()) {
                own.clone_from(named);
            }
        }
        label
    }

    pub fn submission(&self, label: Label) -> Submission {
        Submission {
            rule: self.rule,
            cells: self.cells.clone(),
            label,
        }
    }
}

#[cfg(feature = "internals")]
impl Submission {
    pub fn from_text(text: &str, rule: Option<Rule>, label: Label) -> Result<Self> {
        Pasted::read(text, rule).map(|pasted| pasted.submission(pasted.filled(label)))
    }
}
