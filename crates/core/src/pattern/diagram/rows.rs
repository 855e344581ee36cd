//! Reads a grid that has a row on each line.

use super::row::{Cell, Layout, Row, headed_columns, not_a_cell};
use super::states::States;
use crate::error::{Error, Result};
use crate::pattern::fields::Fields;
use crate::pattern::message::at_line;
use crate::pattern::model::{Pattern, ReadOptions};
use crate::pattern::notice::Notice;
use crate::pattern::prose::{indentation, is_blank_or_comment, undecorated};
use crate::pattern::text::{Line, Text};
use crate::pattern::{limits, unused};

struct Reader {
    layout: Layout,
    is_drawn_with_hashes: bool,
    /// Whether each row starts with a label, which is no cell.
    has_labels: bool,
    states: States,
    cells: Vec<Cell>,
    /// The first row's indentation, and how many cells it writes out.
    first_row: Option<(usize, usize)>,
    /// The empty lines since the last row.
    gap: u64,
    is_double_spaced: bool,
}

impl Reader {
    /// Takes the style from the rows at the start of `lines`.
    fn new<'a>(lines: impl Iterator<Item = &'a str>, states: States) -> Self {
        let rows = lines.map(|line| (Row::of(line), is_blank_or_comment(line)));
        let rows = rows.take_while(|(row, is_comment)| row.is_some() || *is_comment);
        let rows: Vec<Row> = rows.filter_map(|(row, _)| row).collect();
        let sure = || rows.iter().filter(|row| !row.may_be_comment);
        Self {
            layout: (sure().chain(&rows).find(|row| row.width > 1)).map_or(Layout::Spaced, |row| row.layout),
            is_drawn_with_hashes: sure().find_map(|row| row.live).is_none_or(|live| live == '#'),
            has_labels: false,
            states,
            cells: Vec::new(),
            first_row: None,
            gap: 0,
            is_double_spaced: false,
        }
    }

    /// Fills `cells`, and returns the first field that is no cell.
    fn split<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let (mut is_label, mut stray) = (self.has_labels, None);
        self.cells.clear();
        self.layout.split(line, |word| match Cell::of(word) {
            _ if std::mem::take(&mut is_label) => {}
            Some(cell) => self.cells.push(cell),
            None => stray = stray.or(Some(word)),
        });
        stray
    }

    /// Adds the cells that [`Self::split`] found in this line.
    fn add_row(&mut self, line: Line) -> Result<()> {
        let written = self.cells.iter().filter(|cell| cell.mark.is_some()).count();
        if written == 0 {
            self.gap += 1;
            return Ok(());
        }
        let gap = std::mem::take(&mut self.gap);
        // A grid that writes its zeros spells every cell out, so a blank line or a short row has no meaning in it.
        let has_zeros = self.states.has_zeros() || self.cells.iter().any(|cell| cell.mark == Some('0'));
        self.is_double_spaced |= has_zeros && gap > 0 && self.states.height() == 1;
        match (
            has_zeros,
            gap > 0 && self.first_row.is_some() && !self.is_double_spaced,
        ) {
            (true, true) => {
                return Err(Error::input(
                    "there is a blank line above this row; remove it, or write a dead row as zeros",
                ));
            }
            (true, false) => {}
            (false, _) => self.states.skip_rows(gap),
        }
        self.cells
            .iter()
            .try_for_each(|&cell| self.states.add(cell, line.number))?;
        self.states.end_row();
        let (first_indentation, width) = *self.first_row.get_or_insert((indentation(line.text), written));
        // Numbers are often lined up on the right.
        let is_drawn = self.layout == Layout::Tight || self.layout == Layout::Spaced && !has_zeros;
        if is_drawn && indentation(line.text) != first_indentation {
            return Err(Error::input(
                "this row is not indented like the first; write dead cells as `.`",
            ));
        }
        match has_zeros && written != width {
            true => Err(Error::input(format!(
                "this row has {written} cells, and the first has {width}; write every cell, and put `!` before a title or a size"
            ))),
            false => Ok(()),
        }
    }
}

/// Passes over a first line that names or numbers the columns. Returns whether the rows below it have labels.
fn take_heading(text: &mut Text, fields: &mut Fields, options: &ReadOptions) -> Result<bool> {
    let number = text.line_number();
    let mut lines = text.ahead(limits::PROSE)?.lines();
    let Some((first, columns)) = lines.next().and_then(|line| Some((line, headed_columns(line)?))) else {
        return Ok(false);
    };
    let has_labels = lines
        .find_map(Row::of)
        .is_some_and(|row| row.width == columns + 1);
    if !has_labels && Row::of(first).is_some() {
        // Under a rule with more states, `0,1,2` may well be cells.
        if fields.rule.is_some() || options.rule.is_some_and(|rule| rule.states() > 2) {
            let remark = format!("line {number} was read as cells, though it may be the columns' numbers");
            fields.notices.push(Notice::new(remark));
            return Ok(false);
        }
        let remark = format!("line {number} was taken for the columns' numbers, and not for cells");
        fields.notices.push(Notice::new(remark));
    }
    text.line().map(|_| has_labels)
}

pub fn read(mut text: Text, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    let has_labels = take_heading(&mut text, &mut fields, options)?;
    let first_line = text.line_number();
    let states = States::new(fields.position, options.memory);
    let mut reader = Reader {
        has_labels,
        ..Reader::new(
            unused::lines_to_search(text.ahead(limits::PROSE)?).into_iter(),
            states,
        )
    };
    let mut hash_comment = None;
    let mut words = String::new();
    while let Some(line) = text.line()? {
        let (number, row) = (line.number, undecorated(line.text));
        let is_row = |row: Row| reader.is_drawn_with_hashes || !row.may_be_comment;
        if row.is_empty() {
            let ahead = text.ahead(1)?;
            let more = ahead.len() - ahead.trim_start_matches('\n').len();
            text.advance(more);
            reader.gap += 1 + more as u64;
        } else if row.starts_with("!Name:") && fields.notes.name.is_some() {
            fields.notices.push(unused::second_pattern(number));
            text.skip_to_end()?;
        } else if is_blank_or_comment(row) && !Row::of(row).is_some_and(is_row) {
            hash_comment = hash_comment.or(row.starts_with('#').then_some(number));
            fields.comment(line)?;
        } else if let Some(stray) = reader.split(line.text) {
            if Row::of(row).is_some() {
                return Err(line.locate()(not_a_cell(stray)));
            }
            words = line.with_its_end(line.text);
            // Words that lead to another grid are set apart, or end as `Next:` and `Generation 2` do.
            let is_heading = reader.gap > 0 || row.ends_with(|c: char| c == ':' || c.is_numeric());
            if !is_heading
                && text
                    .ahead(4096)?
                    .lines()
                    .next()
                    .and_then(Row::of)
                    .is_some_and(|row| row.live.is_some())
            {
                return Err(at_line(number)(Error::input(
                    "there are words among the rows of cells",
                )));
            }
            break;
        } else {
            reader.add_row(line).map_err(line.locate())?;
            if let Some(comment) = hash_comment.filter(|_| reader.states.live == Some('#')) {
                return Err(at_line(comment)(Error::input(
                    "among rows that are drawn with `#`, this could be a comment or a row; start a comment with `!`",
                )));
            }
        }
    }
    if reader.layout == Layout::Spaced && reader.states.has_no_dead_symbol() {
        return Err(at_line(first_line)(Error::input(
            "a space cannot stand for a dead cell; write it as `.`",
        )));
    }
    unused::pass_rest(&words, &mut text, &mut fields)?;
    reader.states.into_pattern(fields, options)
}
