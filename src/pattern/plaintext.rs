//! Plaintext: `!` comments, then a row of `.` and `O` on each line.

use std::io::Write;

use super::fields::{Fields, write_notes};
use super::limits;
use super::message::at_line;
use super::model::{Header, Pattern, ReadOptions};
use super::prose::{is_prose, undecorated};
use super::source::{CellSource, dense_frame, for_each_row};
use super::text::Text;
use crate::error::{Error, Result};
use crate::grid::{Cells, Point, Run, Size};

pub const ALIVE: [char; 5] = ['O', '*', 'o', 'X', 'x'];

pub fn is_row(line: &str) -> bool {
    undecorated(line).starts_with(|c| c == '.' || ALIVE.contains(&c))
        && line
            .chars()
            .filter(|c| c.is_alphabetic() && !ALIVE.contains(c))
            .count()
            < 2
}

/// Hands over the live cells of a row that starts at `start`.
pub fn read_row(row: &str, start: Point, mut take: impl FnMut(Run)) -> Result<()> {
    for (column, c) in row.char_indices().filter(|&(_, c)| c != '.') {
        if !ALIVE.contains(&c) {
            return Err(Error::input(format!(
                "`{c}` is not a cell; a row holds `.` for dead and `O` or `*` for alive"
            )));
        }
        let at = Point::new(
            limits::coordinate(start.x + column as i64)?,
            limits::coordinate(start.y)?,
        );
        take(Run::cell(at, 1));
    }
    Ok(())
}

pub fn read(mut text: Text, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    let position = fields.position;
    let corner = position.unwrap_or_default();
    let mut cells = Cells::default();
    let mut size = Size::new(0, 0);
    let mut rows = 0;
    let mut indentation = None;
    let mut words_from = None;
    while let Some(line) = text.line()? {
        let row = undecorated(line.text);
        if row.is_empty() {
            // A blank line is a dead row.
            let ahead = text.ahead(1)?;
            let more = ahead.len() - ahead.trim_start_matches('\n').len();
            text.advance(more);
            rows += 1 + more as u64;
        } else if row.starts_with(['!', '#']) {
            fields.comment(line)?;
        } else if is_prose(row) {
            words_from.get_or_insert(line.number);
        } else if let Some(words) = words_from {
            if is_row(row) {
                return Err(at_line(words)(Error::input(
                    "there are words among the rows of cells",
                )));
            }
        } else {
            let indented = line.text.find(row);
            if *indentation.get_or_insert(indented) != indented {
                let cause = "this row is not indented like the first; write dead cells as `.`";
                return Err(line.locate()(Error::input(cause)));
            }
            let start = Point::new(corner.x, corner.y.saturating_add_unsigned(rows));
            read_row(row, start, |run| cells.push(run)).map_err(line.locate())?;
            limits::check_memory(cells.runs().len() as u64, options.memory).map_err(line.locate())?;
            rows += 1;
            size = Size::new(size.width.max(row.len() as u64), rows);
        }
    }
    fields.position = position;
    fields.extent = Some(size);
    let rule = fields.file_rule(options)?;
    Ok(fields.into_pattern(rule, cells))
}

pub fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    let frame = dense_frame(header, source)?;
    // A space keeps a comment from being read as a field, and is dropped on reading.
    let comment = |line: &str| match [" ", "name:", "author:", "rule", "cxrle"]
        .iter()
        .any(|mark| line.to_ascii_lowercase().starts_with(mark))
    {
        true => format!("! {line}"),
        false => format!("!{line}"),
    };
    write_notes(&header.notes, ["!Name:", "!Author:"], comment, out)?;
    writeln!(
        out,
        "!CXRLE Pos={},{} Gen={}",
        frame.left, frame.top, header.generation
    )?;
    for_each_row(source, frame, |row| {
        let line: Vec<u8> = row
            .iter()
            .map(|&state| if state == 0 { b'.' } else { b'O' })
            .chain([b'\n'])
            .collect();
        Ok(out.write_all(&line)?)
    })
}
