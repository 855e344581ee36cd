//! Reads a grid whose rows are in brackets, as NumPy and Python print them. A row may span lines.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::row::{Cell, not_a_cell, unquoted};
use super::states::States;
use crate::error::{Error, Result};
use crate::pattern::fields::Fields;
use crate::pattern::message::at_line;
use crate::pattern::model::{Pattern, ReadOptions};
use crate::pattern::prose::{indentation, undecorated};
use crate::pattern::text::Text;
use crate::pattern::{limits, unused};

/// Where a list opens in a line: at its start, or as `[[`, or after `array(` or `grid =`.
fn opening(line: &str) -> Option<usize> {
    let opens =
        |&at: &usize| at == 0 || line[at..].starts_with("[[") || line[..at].trim_end().ends_with(['(', '=']);
    line.match_indices('[').map(|(at, _)| at).find(opens)
}

/// Whether the list that opens in `line` has several rows. `None` if the brackets are those of words, as in
/// `[1] Gardner`, `[[1970 in science]]` and LifeViewer's `[[ X 10 ]]`.
pub fn has_rows(line: &str, next: &str) -> Option<bool> {
    let at = opening(line).filter(|_| !line.starts_with(['#', '!']))?;
    let (list, next) = (&line[at..], undecorated(next));
    let is_nested = list[1..].trim_start().starts_with('[');
    let inside = list.trim_start_matches(['[', ' ']);
    let (row, after) = match inside {
        "" => (next.trim_start_matches(['[', ' ']).split(']').next()?, ""),
        _ => inside.split_once(']').unwrap_or((inside, "")),
    };
    let words = || {
        row.split([' ', '\t', ',', ';'])
            .map(unquoted)
            .filter(|word| !word.is_empty())
    };
    // A wrong number counts, so that the reader can name it.
    let is_cell = |word: &&str| {
        Cell::of(word).is_some() || word.parse::<f64>().is_ok() || ["null", "None", "..."].contains(word)
    };
    let has_next_row = after.trim_matches(',').is_empty() && next.starts_with('[') && words().count() > 1;
    let has_rows = is_nested || row.contains(';') || has_next_row;
    let is_alone = at == 0 && !after.contains(char::is_alphabetic);
    let is_script = list.starts_with("[[ ") && inside.starts_with(['X', 'x', '"']);
    let is_cells =
        words().next().as_ref().is_none_or(is_cell) && 2 * words().filter(is_cell).count() >= words().count();
    (is_cells && !is_script && (has_rows || is_alone)).then_some(has_rows)
}

/// Whether the lines start with a list of lists that is valid JSON, as far as they go. Its reader takes longer lines.
pub fn is_json(lines: &[&str]) -> bool {
    let text = lines.join("\n");
    let parsed = IgnoredAny::deserialize(&mut serde_json_lenient::Deserializer::from_str(&text));
    let is_nested = text
        .trim_start()
        .strip_prefix('[')
        .is_some_and(|inside| inside.trim_start().starts_with('['));
    is_nested && parsed.err().is_none_or(|error| error.is_eof())
}

struct Reader {
    states: States,
    depth: usize,
    /// How many brackets are around a cell, once one has been seen.
    cell_depth: Option<usize>,
}

impl Reader {
    /// Reads a line, and returns what is left of it if the grid ends there.
    fn feed<'a>(&mut self, mut rest: &'a str, line: u64) -> Result<Option<&'a str>> {
        loop {
            rest = rest.trim_start_matches([' ', '\t', ',']);
            let length = match rest.bytes().next() {
                None => return Ok(None),
                Some(b'[') => {
                    self.depth += 1;
                    1
                }
                Some(b']') if self.depth == 0 => return Err(Error::input("this `]` closes no `[`")),
                Some(_) if self.depth == 0 => return Ok(Some(rest)),
                Some(mark @ (b']' | b';')) => {
                    if self.states.is_in_row() {
                        self.states.end_row();
                    }
                    self.depth -= usize::from(mark == b']');
                    if self.cell_depth == Some(self.depth + 2) {
                        return Ok(Some(&rest[1..]));
                    }
                    1
                }
                Some(_) => self.take_cell(rest, line)?,
            };
            rest = &rest[length..];
        }
    }

    /// Returns the length of the cell's text.
    fn take_cell(&mut self, text: &str, line: u64) -> Result<usize> {
        let length = match text.strip_prefix("' '").or(text.strip_prefix("\" \"")) {
            Some(_) => 3,
            None => text.find([' ', '\t', ',', ';', '[', ']']).unwrap_or(text.len()),
        };
        let word = &text[..length];
        if word == "..." {
            return Err(Error::input(
                "NumPy left cells out of this print, and wrote `...`; save the array with `numpy.savetxt`",
            ));
        }
        if *self.cell_depth.get_or_insert(self.depth) != self.depth {
            return Err(Error::input(
                "a matrix is a list of rows, and a row is a list of states",
            ));
        }
        self.states
            .add(Cell::of(unquoted(word)).ok_or_else(|| not_a_cell(word))?, line)?;
        Ok(length)
    }
}

pub fn read(mut text: Text, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    let mut reader = Reader {
        states: States::new(fields.position, options.memory),
        depth: 0,
        cell_depth: None,
    };
    let first = text.ahead(limits::PROSE)?.lines().next().unwrap_or_default();
    let before = indentation(first) + opening(undecorated(first)).unwrap_or(0);
    text.advance(before);
    let mut last_line = text.line_number();
    let mut rest = None;
    while let Some(line) = text.line()? {
        last_line = line.number;
        let content = undecorated(line.text);
        // Rows that have no brackets around them all end at a blank line.
        let left = match content {
            "" if reader.depth == 0 => Some(""),
            _ => reader.feed(content, line.number).map_err(line.locate())?,
        };
        if let Some(left) = left {
            rest = Some(line.with_its_end(left.trim_start_matches(',')));
            break;
        }
    }
    if rest.is_none() && reader.depth > 0 {
        return Err(at_line(last_line)(Error::input(
            "the file is cut short: a `[` is not closed",
        )));
    }
    unused::pass_rest(&rest.unwrap_or_default(), &mut text, &mut fields)?;
    reader.states.into_pattern(fields, options)
}
