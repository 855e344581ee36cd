//! Reads the text that a stranger gives as a pattern.

use std::io::Cursor;

use dihedra_core::Context;
use dihedra_core::analysis::{Limits, as_named, as_on_the_plane};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Cells, Space};
use dihedra_core::pattern::{self, Notes, Notice, Opened, ReadOptions};
use dihedra_core::rule::Rule;

use super::label::Label;
use super::submission::Submission;

/// The most memory that a pasted pattern's cells may take, in bytes.
const MEMORY: u64 = 4 << 20;

/// How far it is run to see whether its boundary cells do anything.
const BOUNDARY_LIMITS: Limits = Limits {
    work: 2_000_000,
    ..Limits::DEFAULT
};

pub struct Pasted {
    pub rule: Rule,
    cells: Cells,
    pub notes: Notes,
    /// What the text has that is not used, such as a second pattern or a torus.
    pub notices: Vec<Notice>,
}

impl Pasted {
    /// Reads an apgcode, or a pattern in any text format. `rule` overrides the text's; the default is Life.
    pub fn read(text: &str, rule: Option<Rule>, context: &Context) -> Result<Self> {
        let options = ReadOptions {
            rule: rule.as_ref(),
            memory: MEMORY,
            ..ReadOptions::new(context)
        };
        let Opened::Pattern(pattern) = pattern::read(Cursor::new(text.to_owned()), "the pattern", &options)?
        else {
            return Err(Error::input("the pattern is a snapshot; give it as RLE"));
        };
        let space = pattern.space_of_cells();
        let rule = rule.or(pattern.header.rule).unwrap_or(Rule::LIFE);
        let edges = (pattern.header.space)
            .filter(|&space| space != Space::Infinite)
            .map(|space| format!("the pattern is for a {space}, but objects are run on the infinite plane"));
        let (rule, cells) = as_named(&rule, pattern.cells, BOUNDARY_LIMITS);
        Ok(Self {
            cells: as_on_the_plane(&rule, cells, space, pattern.header.generation)?,
            rule,
            notes: pattern.header.notes,
            notices: pattern
                .notices
                .into_iter()
                .chain(edges.map(Notice::new))
                .collect(),
        })
    }

    pub fn submission(&self, label: Label) -> Submission {
        Submission {
            rule: self.rule.clone(),
            cells: self.cells.clone(),
            label,
        }
    }
}
