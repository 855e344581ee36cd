//! Reads text of any format: takes the comments and words above the pattern, and hands the rest to its reader.

use super::background::Reading;
use super::diagram::row::Row;
use super::diagram::{lists, rows};
use super::fields::Fields;
use super::find::{Kind, announced, find, find_certain};
use super::model::{Pattern, ReadOptions};
use super::notice::{not_utf_8, table_notice};
use super::prose::is_blank_or_comment;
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
    let own_rule = pattern.header.rule.as_ref().filter(|_| options.rule.is_none());
    let replaced = has_replaced.get().then(not_utf_8);
    pattern
        .notices
        .extend(replaced.or_else(|| table_notice(own_rule?)));
    Ok(pattern)
}

fn read_any_format(mut text: Text, options: &ReadOptions) -> Result<Pattern> {
    let reading = Reading::by_first_line(text.ahead(256)?.lines().next().unwrap_or_default());
    let mut fields = Fields::new(options.context);
    let Some(kind) = take_words_above(&mut text, &mut fields)? else {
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
    if matches!(kind, Kind::Macrocell | Kind::Life | Kind::MCell | Kind::Rle) {
        fields.usual_reading = reading;
    }
    match kind {
        Kind::Macrocell => macrocell::read(text, fields, options),
        Kind::Life => life::read(text, fields, options),
        Kind::MCell => mcell::read(text, fields, options),
        Kind::Rle => rle::read(text, fields, options),
        Kind::Json => json::read(text, fields, options),
        Kind::Apgcode => apgcode_line::read(text, fields, options),
        Kind::Lists => lists::read(text, fields, options),
        Kind::Rows => rows::read(text, fields, options),
    }
}

/// Whether the start of a file is that of a pattern in a text format.
pub fn holds_pattern(mut text: Text) -> bool {
    text.ahead(limits::PROSE).is_ok_and(|start| {
        let lines = unused::lines_to_search(start);
        !is_binary(start) && !lines.iter().any(|line| starts_script(line)) && find_certain(&lines).is_some()
    })
}

/// Whether a line is blank or a comment, and cannot be a part of the pattern.
fn is_only_comment(line: &str) -> bool {
    is_blank_or_comment(line)
        && announced(line).is_none()
        && life::block_corner(line).is_none()
        && Row::of(line).is_none()
}

/// Reads up to the pattern, and returns its format, or `None` if the file has only comments.
fn take_words_above(text: &mut Text, fields: &mut Fields) -> Result<Option<Kind>> {
    loop {
        // The comments at the top do not count towards `limits::PROSE`.
        while text.ahead(4096)?.lines().next().is_some_and(is_only_comment) {
            take_comments(1, text, fields)?;
        }
        let first_line = text.line_number();
        let ahead = text.ahead(limits::PROSE)?;
        let lines = unused::lines_to_search(ahead);
        let found = find(&lines);
        let above = &lines[..found.map_or(lines.len(), |(at, _)| at)];
        if above.iter().any(|line| starts_script(line)) {
            return Err(script());
        }
        let is_above_table =
            found.is_none() && ahead.lines().nth(lines.len()).is_some_and(unused::starts_table);
        let is_all_comments = above.iter().all(|line| is_blank_or_comment(line));
        let is_at_end = ahead.is_empty();
        unused::check_above(above, first_line, fields);
        take_comments(above.len(), text, fields)?;
        match found {
            Some((_, kind)) => return Ok(Some(kind)),
            None if is_at_end => return Ok(None),
            None if is_above_table && fields.table.is_some() => return Err(only_a_table()),
            None if is_above_table => {
                fields.table = Some(inline_table::read_tables(text, "")?.ok_or_else(only_a_table)?)
            }
            None if is_all_comments => {}
            None => return Err(unknown_format()),
        }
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
    line.contains("= golly()") && !is_blank_or_comment(line)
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
