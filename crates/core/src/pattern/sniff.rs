//! Reads text of any format: takes the comments and words above the pattern, and hands the rest to its reader.

use super::background::Reading;
use super::diagram::locate::Diagram;
use super::diagram::row::{Marks, Shape, not_a_cell};
use super::diagram::{lists, rows};
use super::fields::Fields;
use super::find::{Found, Kind, announced, find, is_blank_or_comment};
use super::message::{at_line, quoted};
use super::model::{Pattern, ReadOptions};
use super::notice::{Notice, not_utf_8, table_notice};
use super::text::Text;
use super::{apgcode_line, inline_table, json, life, limits, macrocell, mcell, rle, unused};
use crate::encoding::SAVE_AS_UTF_8;
use crate::error::{Error, Result};
use crate::grid::Cells;

pub fn read(mut text: Text, options: &ReadOptions) -> Result<Pattern> {
    if is_binary(text.ahead(4096)?) {
        return Err(Error::input(format!(
            "{}; if it is text, {SAVE_AS_UTF_8}",
            unknown_format()
        )));
    }
    let has_replaced = text.has_replaced();
    let mut pattern = read_any_format(text, options).map_err(|error| {
        match error.to_string().contains(char::REPLACEMENT_CHARACTER) && has_replaced.get() {
            true => Error::input(format!("{error}; {SAVE_AS_UTF_8}")),
            false => error,
        }
    })?;
    let own_rule = pattern.header.rule.clone().filter(|_| options.rule.is_none());
    let replaced = has_replaced.get().then(not_utf_8);
    pattern
        .notices
        .extend(replaced.or_else(|| table_notice(&own_rule?)));
    Ok(pattern)
}

fn read_any_format(mut text: Text, options: &ReadOptions) -> Result<Pattern> {
    let reading = Reading::by_first_line(text.ahead(256)?.lines().next().unwrap_or_default());
    let mut fields = Fields::new(options.context);
    let Some(found) = find_after_comments(&mut text, &mut fields)? else {
        if fields.table.is_some() && fields.rule.is_none() {
            return Err(only_a_table());
        }
        // Our own plaintext has no rows when it has no cells.
        if fields.position.is_none() {
            return Err(Error::input("it is empty, or holds only comments"));
        }
        let rule = fields.file_rule(options)?;
        return Ok(fields.into_pattern(rule, Cells::default()));
    };
    take_comments(found.lines_before, &mut text, &mut fields)?;
    if matches!(found.kind, Kind::Macrocell | Kind::Life | Kind::MCell | Kind::Rle) {
        fields.usual_reading = reading;
    }
    match found.kind {
        Kind::Macrocell => macrocell::read(text, fields, options),
        Kind::Life => life::read(text, fields, options),
        Kind::MCell => mcell::read(text, fields, options),
        Kind::Rle => rle::read(text, fields, options),
        Kind::Json => json::read(text, fields, options),
        Kind::Apgcode => apgcode_line::read(text, fields, options),
        Kind::Lists => lists::read(text, fields, options),
        Kind::Rows(diagram) => rows::read(text, fields, options, diagram.shape),
    }
}

/// Whether the start of a file is that of a pattern in a text format.
pub fn holds_pattern(mut text: Text) -> bool {
    text.ahead(limits::PROSE).is_ok_and(|start| {
        let lines = unused::lines_to_search(start);
        !is_binary(start)
            && !lines.iter().any(|line| starts_script(line))
            && find(&lines).is_some_and(|found| found.is_certain)
    })
}

/// How many of the first lines to take as comments before the search, so that they do not count towards
/// `limits::PROSE`. `lines` fill that limit.
fn long_comments(lines: &[&str]) -> usize {
    // The last line may be cut, and then what it is cannot be told.
    let whole = &lines[..lines.len().saturating_sub(1)];
    let is_comment = |line: &&&str| {
        is_blank_or_comment(line)
            && announced(line).is_none()
            && life::block_corner(line).is_none()
            && Shape::of(line).is_none_or(|shape| shape.marks == Marks::HASH)
    };
    let comments = &whole[..whole.iter().take_while(is_comment).count()];
    // A row of `#` at their end may be the first of a diagram.
    let count = comments
        .iter()
        .rposition(|line| Shape::of(line).is_none())
        .map_or(0, |last| last + 1);
    let bytes: usize = comments[..count].iter().map(|line| line.len() + 1).sum();
    if bytes > limits::PROSE / 8 { count } else { 0 }
}

/// Finds nothing if there are only comments, which are then taken.
fn find_after_comments(text: &mut Text, fields: &mut Fields) -> Result<Option<Found>> {
    loop {
        let first_line = text.line_number();
        let ahead = text.ahead(limits::PROSE)?;
        if ahead.is_empty() {
            return Ok(None);
        }
        let lines = unused::lines_to_search(ahead);
        if ahead.len() >= limits::PROSE
            && let count @ 1.. = long_comments(&lines)
        {
            take_comments(count, text, fields)?;
            continue;
        }
        let found = find(&lines).map(|found| as_blocks(found, &lines));
        let above = &lines[..found.map_or(lines.len(), |found| found.lines_before)];
        if above.iter().any(|line| starts_script(line)) {
            return Err(script());
        }
        let is_above_table = || ahead.lines().nth(lines.len()).is_some_and(unused::starts_table);
        match found.map(|found| found.kind) {
            None if fields.table.is_none() && is_above_table() => {
                take_comments(lines.len(), text, fields)?;
                fields.table = Some(inline_table::read_tables(text, "")?.ok_or_else(only_a_table)?);
                continue;
            }
            None if !lines.is_empty() && lines.iter().all(|line| is_blank_or_comment(line)) => {
                take_comments(lines.len(), text, fields)?;
                continue;
            }
            None => return Err(no_pattern(&lines, first_line)),
            Some(Kind::Rows(Diagram {
                doubtful: Some(at), ..
            })) => fields.notices.push(Notice::new(format!(
                "line {}, {}, is unlike the rows below it, and was not read as cells",
                first_line + at as u64,
                quoted(lines[at])
            ))),
            Some(kind)
                if matches!(kind, Kind::Json | Kind::Lists) || announced(lines[above.len()]).is_some() =>
            {
                unused::check_above(above, first_line, fields)
            }
            Some(_) => {}
        }
        return Ok(found);
    }
}

/// Rows under a `#P x y` are Life 1.05 that has lost its first line.
fn as_blocks(found: Found, lines: &[&str]) -> Found {
    let above = (0..found.lines_before)
        .rev()
        .take_while(|&at| is_blank_or_comment(lines[at]));
    match above.filter(|&at| life::block_corner(lines[at]).is_some()).last() {
        Some(lines_before) if matches!(found.kind, Kind::Rows(_)) => Found {
            lines_before,
            kind: Kind::Life,
            ..found
        },
        _ => found,
    }
}

/// Names the cause if the text is nearly a diagram, or a rule table.
fn no_pattern(lines: &[&str], first_line: u64) -> Error {
    if lines.is_empty() {
        return only_a_table();
    }
    let is_drawn = |line: &&str| {
        let line = line.trim();
        line.len() > 1 && line.matches('.').count() * 2 >= line.len() && !line.contains(' ')
    };
    let stray = |line: &str| line.trim().chars().find(|&c| Shape::of(&c.to_string()).is_none());
    let drawn = lines
        .windows(2)
        .zip(first_line..)
        .find_map(|(pair, number)| Some((stray(pair[0]).filter(|_| pair.iter().all(is_drawn))?, number)));
    match drawn {
        Some((symbol, line)) => at_line(line)(not_a_cell(&symbol.to_string())),
        None => unknown_format(),
    }
}

/// The readers are so lenient that they would find cells in any bytes, so control characters are counted first.
/// Zeros at the end and a terminal's colour codes are left out of the count.
fn is_binary(start: &str) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !b"\n\t\x0c\x1b".contains(byte);
    start
        .trim_end_matches('\0')
        .bytes()
        .take(4096)
        .filter(is_control)
        .count()
        > 2
}

/// A Golly script contains pieces of RLE, and loading the first would give the wrong pattern.
fn starts_script(line: &str) -> bool {
    line.contains("= golly()")
        || ["import golly", "from golly ", "from glife"]
            .iter()
            .any(|start| line.starts_with(start))
}

fn only_a_table() -> Error {
    Error::input("it is a rule table, and holds no pattern")
}

fn script() -> Error {
    Error::input(
        "it is a Golly script, which is not supported; run it in Golly, and save the pattern that it builds",
    )
}

fn unknown_format() -> Error {
    Error::input(
        "it is in no known format; Dihedra reads RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, \
         apgcodes, JSON, grids of symbols or numbers, NumPy arrays, PNG and its own snapshots, as they are, gzipped or zipped",
    )
}

fn take_comments(lines: usize, text: &mut Text, fields: &mut Fields) -> Result<()> {
    for _ in 0..lines {
        text.line()?.map_or(Ok(()), |line| fields.comment(line))?;
    }
    Ok(())
}
