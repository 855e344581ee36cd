//! Life 1.05 (blocks of `.` and `*`, each after a `#P x y`) and Life 1.06 (an `x y` for each live cell).

use std::io::Write;

use super::diagram::row::{Cell, Row, not_a_cell};
use super::fields::{Fields, parse_point, write_hash_notes};
use super::message::at_line;
use super::model::{Header, Pattern, ReadOptions};
use super::prose::{is_prose, undecorated};
use super::run_list::RunList;
use super::source::CellSource;
use super::text::Text;
use super::{golly_rule, limits, unused};
use crate::error::{Error, Result};
use crate::grid::{Cells, Point, Run};

/// The corner that a `#P x y` line gives its block, however it is spaced. Words may follow the numbers.
pub fn block_corner(line: &str) -> Option<Result<Point>> {
    let rest = undecorated(line).strip_prefix('#')?.strip_prefix(['P', 'p'])?;
    if rest.is_empty() {
        return Some(Ok(Point::default()));
    }
    let (numbers, words) = rest.split_at(
        rest.find(|c: char| c.is_alphabetic() || c == '#')
            .unwrap_or(rest.len()),
    );
    let numbers = numbers
        .replace('-', " -")
        .replace('+', " +")
        .replace(['(', ')'], " ");
    let corner = parse_point(&numbers);
    // `#P 30 gun` is a comment.
    (corner.is_ok() || words.is_empty() && numbers.contains(|c: char| c.is_ascii_digit())).then_some(corner)
}

fn is_point(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+')
}

/// Whether the blocks have no live symbol but `#`. Otherwise a line of only those is a comment.
fn is_drawn_with_hashes(ahead: &str) -> bool {
    let rows = unused::lines_to_search(ahead).into_iter().filter_map(Row::of);
    rows.filter_map(|row| row.live).all(|live| live == '#')
}

/// Adds the live cells of a row that starts at `start`.
fn read_row(row: &str, start: Point, runs: &mut RunList) -> Result<()> {
    for (column, symbol) in (0..).zip(row.split_inclusive(|_| true)) {
        let cell = Cell::of(symbol).filter(|cell| !cell.is_number());
        if cell.ok_or_else(|| not_a_cell(symbol))?.state != 0 {
            let at = Point::new(
                limits::coordinate(start.x + column)?,
                limits::coordinate(start.y)?,
            );
            runs.push(Run::cell(at, 1))?;
        }
    }
    Ok(())
}

/// Reads both versions, since files often claim the wrong one.
pub fn read(mut text: Text, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    let is_drawn_with_hashes = is_drawn_with_hashes(text.ahead(limits::PROSE)?);
    let mut runs = RunList::new(options.memory);
    let mut row_start = Point::default();
    let mut positioned = false;
    let mut is_in_block = false;
    let mut words_from = None;
    while let Some(line) = text.filled_line()? {
        if !runs.is_empty() && unused::starts_another(line, &mut fields) {
            break;
        }
        let content = undecorated(line.text);
        if let Some(corner) = block_corner(content) {
            row_start = corner.map_err(line.locate())?;
            (positioned, is_in_block) = (true, true);
            continue;
        }
        let is_row = |row: Row| !row.may_be_comment || is_drawn_with_hashes && is_in_block;
        let is_hash_row = || Row::of(content).is_some_and(is_row);
        match (content.bytes().next(), words_from) {
            (None, _) => {}
            (Some(b'#'), _) if content.to_ascii_lowercase().starts_with("#life 1.0") => {}
            (Some(b'#' | b'!'), _) if !is_hash_row() => fields.comment(line)?,
            _ if content.starts_with(char::is_alphabetic) && is_prose(content) => {
                words_from.get_or_insert(line.number);
            }
            (_, Some(words)) => return Err(at_line(words)(Error::input("there are words among the cells"))),
            _ if is_point(content) => {
                parse_point(content)
                    .and_then(|at| runs.push(Run::cell(at, 1)))
                    .map_err(line.locate())?;
                positioned = true;
            }
            _ if !is_in_block && Row::of(content).is_some_and(|row| row.live == Some('#')) => {
                let cause = "rows that are drawn with `#` need a line such as `#P 0 0` above them, to tell them from comments";
                return Err(line.locate()(Error::input(cause)));
            }
            _ => {
                read_row(content, row_start, &mut runs).map_err(line.locate())?;
                row_start.y = row_start.y.saturating_add(1);
            }
        }
    }
    text.skip_to_end()?;
    fields.position = positioned.then_some(Point::default());
    let rule = fields.file_rule(options)?;
    Ok(fields.into_pattern(rule, Cells::from_unordered(runs.into_runs())))
}

pub fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    write_hash_notes(header, "#D", true, out)?;
    if header.generation != 0 {
        writeln!(out, "#CXRLE Gen={}", header.generation)?;
    }
    // After the notes, because Golly takes a `#N` to mean Conway's rule. Left out where it can be, because
    // the strictest readers allow nothing but coordinates.
    let rule = golly_rule::text(header);
    if rule != golly_rule::text(&Header::default()) {
        writeln!(out, "#R {rule}")?;
    }
    source.for_each_run(&mut |run| Ok((run.x..run.end()).try_for_each(|x| writeln!(out, "{x} {}", run.y))?))
}
