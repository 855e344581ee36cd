//! Reads the cells that are to be identified or catalogued.

use dihedra_core::Context;
use dihedra_core::analysis::{Limits, as_named, as_on_the_plane};
use dihedra_core::error::{Error, Hint, Result};
use dihedra_core::grid::{Cells, Space};
use dihedra_core::pattern::{Notes, Notice, Opened, ReadOptions};
use dihedra_core::rule::Rule;

use super::Source;
use crate::Progress;

/// A pattern that is to be run alone on the infinite plane.
pub struct Subject {
    /// The rule that it is named under. A History or Super pattern usually goes by the plain rule.
    pub rule: Rule,
    /// Its cells under that rule.
    pub cells: Cells,
    /// Its name, author and comments.
    pub notes: Notes,
    /// What its reader had to say.
    pub notices: Vec<Notice>,
    /// The space that its file names, which is not used.
    pub own_space: Option<Space>,
    /// Whether some of its own states were left out to name it.
    pub(crate) is_converted: bool,
}

impl Subject {
    pub(crate) fn new(own_rule: &Rule, cells: Cells, space: Option<Space>, generation: u64) -> Result<Self> {
        let cells = as_on_the_plane(own_rule, cells, space, generation)?;
        let (rule, cells) = as_named(own_rule, cells, Limits::DEFAULT);
        Ok(Self {
            is_converted: own_rule.conversion_to(&rule).is_some(),
            rule,
            cells,
            notes: Notes::default(),
            notices: Vec::new(),
            own_space: None,
        })
    }

    /// Its rule is the one given, or else its own, or else Life.
    pub fn read(source: &Source, rule: Option<&Rule>, context: &Context) -> Result<Self> {
        let options = ReadOptions {
            rule,
            memory: Limits::READING_MEMORY,
            ..ReadOptions::new(context)
        };
        let Opened::Pattern(pattern) = source.open(&options, &Progress::default())? else {
            let refusal = Error::input("it is a snapshot of a whole grid").with_hint(Hint::ConvertSnapshot);
            return Err(source.name_in(refusal));
        };
        let space = pattern.space_of_cells();
        let header = pattern.header;
        let rule = rule.cloned().or(header.rule).unwrap_or(Rule::LIFE);
        Ok(Self {
            notes: header.notes,
            notices: pattern.notices,
            own_space: header.space,
            ..Self::new(&rule, pattern.cells, space, header.generation)?
        })
    }
}
