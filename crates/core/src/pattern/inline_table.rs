//! A rule table inside a pattern's file: after the cells of RLE, where LifeViewer has it, above the pattern, or on
//! `#T` lines.

use std::io::{Cursor, Write};

use super::find::announced;
use super::message::at_line;
use super::notice::Notice;
use super::text::Text;
use crate::Context;
use crate::error::Result;
use crate::rule::{Rule, RuleTable};

/// The lines of one table, and the number of the first.
pub struct InlineTable {
    text: String,
    first_line: u64,
}

impl InlineTable {
    /// A new table, if this line starts one.
    pub fn starting_with(line: &str, first_line: u64) -> Option<Self> {
        RuleTable::name_in(line).map(|_| Self {
            text: format!("{line}\n"),
            first_line,
        })
    }

    pub fn add_line(&mut self, line: &str) -> Result<()> {
        self.text.extend([line, "\n"]);
        match self.text.len() > RuleTable::LONGEST {
            true => Err(at_line(self.first_line)(RuleTable::too_long())),
            false => Ok(()),
        }
    }

    pub fn is_named(&self, name: &str) -> bool {
        RuleTable::name_in(&self.text).is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    /// Whether it has transitions. Some only give colours to a rule that is known already.
    pub fn has_transitions(&self) -> bool {
        RuleTable::has_transitions(&self.text)
    }

    pub fn unused_notice(&self) -> Notice {
        Notice::new(format!(
            "the rule table from line {} was not used",
            self.first_line
        ))
    }

    pub fn rule(&self, context: &Context) -> Result<Rule> {
        Rule::from_table(&self.text, self.first_line as i64, context)
    }
}

/// Reads tables, from the start of one up to the next pattern or the end. Returns the one with this name, or else the
/// first.
pub fn read_tables(text: &mut Text, name: &str) -> Result<Option<InlineTable>> {
    let mut kept: Option<InlineTable> = None;
    let mut is_in_kept = false;
    // The words above a table's transitions may quote a pattern.
    let mut is_past_words = false;
    while !(is_past_words && is_at_pattern(text)?)
        && let Some(line) = text.line()?
    {
        is_past_words |= line.text.starts_with('@') && RuleTable::has_transitions(line.text);
        // A forum post may close its block of code.
        let is_end = ["```", "[/code]"]
            .iter()
            .any(|end| line.text.trim_start().starts_with(end));
        if let Some(table) = InlineTable::starting_with(line.text, line.number) {
            is_past_words = false;
            is_in_kept = kept
                .as_ref()
                .is_none_or(|kept| !kept.is_named(name) && table.is_named(name));
            kept = if is_in_kept { Some(table) } else { kept };
        } else if is_end {
            is_in_kept = false;
        } else if let Some(table) = kept.as_mut().filter(|_| is_in_kept) {
            table.add_line(line.text)?;
        }
    }
    Ok(kept)
}

/// Whether the next line announces a pattern.
pub fn is_at_pattern(text: &mut Text) -> Result<bool> {
    Ok(text.ahead(256)?.lines().next().and_then(announced).is_some())
}

/// Whether a table is read back whole from after the cells. There it cannot replace a rule such as `Life`, and some
/// lines would end it early.
pub fn can_follow_cells(table: &RuleTable) -> bool {
    let read = || read_tables(&mut Text::new(Cursor::new(table.text().to_owned())), table.name());
    Rule::may_name_a_table(table.name())
        && read().is_ok_and(|read| read.is_some_and(|read| read.text.trim_end() == table.text().trim_end()))
}

pub fn write_as_comments(table: &RuleTable, out: &mut dyn Write) -> Result<()> {
    table
        .text()
        .lines()
        .try_for_each(|line| Ok(writeln!(out, "#T {line}")?))
}
