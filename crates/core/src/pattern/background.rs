//! What a file's cells mean under a rule with B0: true states, or as in Golly, differences from the background.

use super::golly_rule::FileRule;
use super::model::Header;
use super::notice::Notice;
use crate::error::Hint;
use crate::grid::Space;

/// Comments that say what Golly's spelling of a rule cannot. Files hold them, so they never change.
pub const IS_RELATIVE: &str = "[Dihedra: the cells are relative to the background]";
pub const HAS_TRUE_STATES: &str = "[Dihedra: the cells are true states]";

/// What the cells of a bounded grid are. With endless edges they can only be relative.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Reading {
    /// True states, as in an array or in a file that says so.
    #[default]
    TrueStates,
    /// Relative, because the file says so.
    Relative,
    /// Relative, because the file is in one of Golly's formats and does not say.
    AsInGolly,
    /// True states. The file does not say which, but starts as Dihedra's files do, and earlier releases wrote true
    /// states.
    PresumedTrueStates,
}

impl Reading {
    /// For a file in one of Golly's formats. A comment in it may still say otherwise.
    pub fn by_first_line(line: &str) -> Self {
        let is_as_we_write = line.starts_with("#CXRLE") && line.contains("Gen=")
            || ["[M2] (dihedra)", "#Life 1.06"].contains(&line.trim_end());
        if is_as_we_write {
            Self::PresumedTrueStates
        } else {
            Self::AsInGolly
        }
    }

    /// Makes the file's own rule say how its cells are read. Returns a notice if Golly reads them otherwise, and
    /// the file may be Golly's.
    pub fn apply(self, file: &mut FileRule) -> Option<Notice> {
        let rule = file
            .rule
            .as_ref()
            .filter(|&rule| file.is_own && rule.relative() != *rule)?;
        match (self, file.space.and_then(Space::size)) {
            (Self::Relative, _) | (Self::AsInGolly, Some(_)) => file.rule = Some(rule.relative()),
            // The plane is named, so that the cells stay relative if they are given other edges.
            (Self::AsInGolly | Self::PresumedTrueStates, None) => {
                _ = file.space.get_or_insert(Space::Infinite)
            }
            (Self::PresumedTrueStates, Some(_)) => {
                let text = format!(
                    "the cells of {rule} are read as true states, where Golly reads them against a background that changes"
                );
                return Some(Notice::new(text).with_hint(Hint::ReadAsRelative));
            }
            (Self::TrueStates, _) => {}
        }
        None
    }
}

/// The comment that says what a file's cells are, where they could be either.
pub fn comment(header: &Header) -> Option<&'static str> {
    let rule = header.rule_or_life();
    let could_be_relative = rule.relative() != *rule && header.space.and_then(Space::size).is_some();
    (rule.is_relative().then_some(IS_RELATIVE)).or(could_be_relative.then_some(HAS_TRUE_STATES))
}
