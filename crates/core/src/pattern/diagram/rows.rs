//! Reads a diagram that has a row on each line.

use super::heading::Heading;
use super::row::{Cell, Layout, Marks, Shape, indentation, not_a_cell};
use super::states::States;
use crate::error::{Error, Result};
use crate::pattern::fields::Fields;
use crate::pattern::message::at_line;
use crate::pattern::model::{Pattern, ReadOptions};
use crate::pattern::notice::Notice;
use crate::pattern::prose::{is_prose, undecorated};
use crate::pattern::text::{Line, Text};
use crate::pattern::{limits, unused};

struct Reader {
    /// What the rows look like.
    shape: Shape,
    states: States,
    indentation: Option<usize>,
    /// Whether each row starts with its number, as pandas writes it.
    has_row_numbers: bool,
    is_double_spaced: bool,
    is_after_blank: bool,
}

/// Whether a row has only live cells and spaces, and not as `layout` spaces them.
fn is_drawn_with_spaces(row: &str, layout: Layout) -> bool {
    let is_misspaced = match layout {
        Layout::Tight => row.contains(' '),
        _ => row.split(' ').any(|word| word.chars().count() != 1),
    };
    is_misspaced
        && row
            .chars()
            .all(|c| c == ' ' || Cell::of_symbol(c).is_some_and(|cell| cell.state == 1))
}

impl Reader {
    fn is_table(&self) -> bool {
        self.shape.marks.has_any(Marks::NUMBERS) && !self.shape.marks.has_any(Marks::DOT)
    }

    fn is_comment(&self, line: &str) -> bool {
        let row = undecorated(line);
        let is_drawn =
            |shape: Shape| self.shape.marks.has_any(Marks::HASH) || shape.marks.has_any(Marks::DOT);
        row.starts_with('!')
            || row.starts_with('#')
                && !Shape::of(line).map_or_else(|| self.shape.is_mistyped_as_comment(line), is_drawn)
    }

    /// Whether the rows have ended before this line. In doubt they have not, and the line is refused as a row.
    fn is_words(&self, line: &str) -> bool {
        // Most lines are rows, and are only looked at once.
        if self.shape.layout == Layout::Tight && undecorated(line).bytes().all(|byte| b".O*".contains(&byte))
        {
            return false;
        }
        match Shape::of(line) {
            None if self.shape.is_mistyped_as_comment(line) => false,
            Some(shape) => {
                let is_foreign = shape.is_live() && !shape.marks.has_any(self.shape.marks.among(Marks::LIVE));
                is_foreign
                    && self.shape.marks.has_any(Marks::LIVE_SYMBOLS)
                    && shape.marks.has_any(Marks::NUMBERS)
            }
            None => {
                let has_ours = |cell: Cell| cell.mark.has_any(self.shape.marks);
                let is_out_of_line = self.indentation.is_some_and(|rows| rows != indentation(line))
                    && !line.chars().filter_map(Cell::of_symbol).any(has_ours);
                !self.shape.is_mistyped_as(line) && (self.is_after_blank || is_prose(line) || is_out_of_line)
            }
        }
    }

    fn check_spacing(&mut self, line: &str) -> Result<()> {
        let layout = self.shape.layout;
        // Numbers are often lined up on the right.
        let is_free = matches!(layout, Layout::Delimited(_)) || layout == Layout::Spaced && self.is_table();
        if is_free {
            return Ok(());
        }
        if *self.indentation.get_or_insert(indentation(line)) != indentation(line) {
            return Err(Error::input(
                "this row is not indented like the first; write dead cells as `.`",
            ));
        }
        if self.shape.marks.is_within(Marks::LIVE_SYMBOLS) && is_drawn_with_spaces(undecorated(line), layout)
        {
            return Err(Error::input(
                "a space cannot stand for a dead cell; write it as `.`",
            ));
        }
        Ok(())
    }

    fn read_row(&mut self, line: Line) -> Result<()> {
        self.check_spacing(line.text)?;
        let mut is_row_number = self.has_row_numbers;
        self.shape.layout.split(line.text, |word, cell: Option<Cell>| {
            if std::mem::take(&mut is_row_number) {
                return Ok(());
            }
            self.states
                .add(cell.ok_or_else(|| not_a_cell(word))?, line.number)
        })?;
        self.is_after_blank = false;
        self.states.end_row()
    }

    /// Passes over blank lines, after the first of them. Says whether the diagram goes on.
    fn pass_blank_lines(&mut self, text: &mut Text, number: u64) -> Result<bool> {
        let ahead = text.ahead(1)?;
        let more = ahead.len() - ahead.trim_start_matches('\n').len();
        text.advance(more);
        self.is_after_blank = true;
        // A table spells its dead rows out, so a blank line is none, except between tabs.
        if !self.is_table()
            || self.shape.layout == Layout::Delimited('\t') && !self.shape.marks.has_any(Marks::ZERO)
        {
            self.states.skip_rows(1 + more as u64);
            return Ok(true);
        }
        self.is_double_spaced |= self.states.height() == 1;
        if self.is_double_spaced {
            return Ok(true);
        }
        let is_row = |line: &&str| Shape::of(line).is_some_and(|shape| shape.layout == self.shape.layout);
        let ahead = text.ahead(limits::PROSE)?;
        let next = ahead.lines().skip_while(|line| undecorated(line).is_empty());
        let rows = next.take_while(is_row).count() as u64;
        if rows > 0 && rows < self.states.height() && ahead.len() < limits::PROSE {
            let cause = "there is a blank line among the rows; remove it, or write a dead row as zeros";
            return Err(at_line(number)(Error::input(cause)));
        }
        Ok(false)
    }
}

pub fn read(mut text: Text, mut fields: Fields, options: &ReadOptions, shape: Shape) -> Result<Pattern> {
    let mut reader = Reader {
        shape,
        states: States::new(fields.position, options.memory),
        indentation: None,
        has_row_numbers: false,
        is_double_spaced: false,
        is_after_blank: false,
    };
    let first_line = text.line_number();
    let first = text.ahead(limits::PROSE)?.lines().next().unwrap_or_default();
    let is_empty = |row: Shape| row.marks == Marks::default();
    let has_only_live_cells = shape.marks.is_within(Marks::LIVE);
    if first_line > 1 && has_only_live_cells && Shape::of(first).is_some_and(is_empty) {
        fields.notices.push(Notice::new(format!(
            "line {first_line} was read as a row of dead cells, though it may only set the grid apart"
        )));
    }
    if let Some(heading) = Heading::of(first, shape) {
        // Under a rule with more states, `0,1,2` may well be cells.
        let has_two_states = fields.rule.is_none() && options.rule.is_none_or(|rule| rule.states() == 2);
        let (is_row, remark) = match heading {
            Heading::BesideLabels => (false, None),
            Heading::ColumnNumbers if has_two_states => {
                (false, Some("taken for the columns' numbers, and not for cells"))
            }
            Heading::ColumnNumbers => (true, Some("read as cells, though it may be the columns' numbers")),
            Heading::Size => (false, Some("taken for the grid's size, and not for cells")),
        };
        let line = text.line_number();
        fields
            .notices
            .extend(remark.map(|remark| Notice::new(format!("line {line} was {remark}"))));
        reader.has_row_numbers = heading == Heading::BesideLabels;
        if !is_row {
            text.line()?;
        }
    }
    let mut words = String::new();
    while let Some(line) = text.line()? {
        let number = line.number;
        let row = undecorated(line.text);
        if row.is_empty() {
            if !reader.pass_blank_lines(&mut text, number)? {
                break;
            }
        } else if row.starts_with("!Name:") && fields.notes.name.is_some() {
            fields.notices.push(unused::second_pattern(number));
            text.skip_to_end()?;
        } else if reader.is_comment(line.text) {
            fields.comment(line)?;
        } else if reader.states.height() == 0 || !reader.is_words(line.text) {
            reader.read_row(line).map_err(line.locate())?;
        } else {
            words = format!("{}{}", line.text, if line.ended { "\n" } else { "" });
            // Words that lead to another diagram are set apart, or end as a sentence or a heading does.
            let is_set_apart =
                reader.is_after_blank || row.ends_with(|c: char| ".:".contains(c) || c.is_numeric());
            let next = text.ahead(4096)?.lines().next().and_then(Shape::of);
            if !is_set_apart && next.is_some_and(|next| next.marks.has_any(shape.marks)) {
                return Err(at_line(number)(Error::input(
                    "there are words among the rows of cells",
                )));
            }
            break;
        }
    }
    unused::pass_rest(&words, &mut text, &mut fields)?;
    reader.states.into_pattern(fields, options)
}
