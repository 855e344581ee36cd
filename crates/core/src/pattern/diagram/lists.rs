//! Reads a diagram whose rows are in brackets, as NumPy and Python print them. A row may span lines.

use super::row::{Cell, indentation, not_a_cell};
use super::states::States;
use crate::error::{Error, Result};
use crate::pattern::fields::Fields;
use crate::pattern::message::at_line;
use crate::pattern::model::{Pattern, ReadOptions};
use crate::pattern::prose::undecorated;
use crate::pattern::text::Text;
use crate::pattern::{brackets, limits, unused};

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
                        self.states.end_row()?;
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
            .add(Cell::of_word(word).ok_or_else(|| not_a_cell(word))?, line)?;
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
    let before = indentation(first) + brackets::opening(undecorated(first)).unwrap_or(0);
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
            rest = Some(format!(
                "{}{}",
                left.trim_start_matches(','),
                if line.ended { "\n" } else { "" }
            ));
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
