//! Tells the text formats apart by content, and finds a pattern in the words that it was pasted with.

use super::fields::Fields;
use super::model::{Pattern, ReadOptions};
use super::prose::{is_prose, undecorated};
use super::text::Text;
use super::{json, life, limits, macrocell, mcell, plaintext, rle};
use crate::error::{Error, Result};

type Reader = fn(Text, Fields, &ReadOptions) -> Result<Pattern>;

pub fn read(mut text: Text, options: &ReadOptions) -> Result<Pattern> {
    if is_binary(text.ahead(4096)?) {
        return Err(unknown_format());
    }
    let mut fields = Fields::default();
    // Comments are read first, so that long ones do not count towards `limits::PROSE`.
    loop {
        let ahead = text.ahead(4096)?;
        let first = ahead.lines().next().unwrap_or_default();
        if ahead.is_empty() || announced(first).is_some() || !is_blank_or_comment(first) {
            break;
        }
        take_comment(&mut text, &mut fields)?;
    }
    let ahead = text.ahead(limits::PROSE)?;
    let ahead = &ahead[..ahead.floor_char_boundary(limits::PROSE)];
    let (lines_before, reader) = match find(ahead, &fields) {
        Some(found) => found,
        None if ahead.is_empty() && fields.position.is_some() => (0, plaintext::read as Reader),
        None if ahead.is_empty() => return Err(Error::input("it is empty, or holds only comments")),
        None if ahead.lines().any(starts_script) => return Err(script()),
        None => return Err(unknown_format()),
    };
    if ahead.lines().take(lines_before).any(starts_script) {
        return Err(script());
    }
    for _ in 0..lines_before {
        take_comment(&mut text, &mut fields)?;
    }
    reader(text, fields, options)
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

fn script() -> Error {
    Error::input(
        "it is a Golly script, which is not supported; run it in Golly, and save the pattern that it builds",
    )
}

fn unknown_format() -> Error {
    Error::input(
        "it is in no known format; Dihedra reads RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, \
         JSON matrices, PNG and its own snapshots, gzipped or not",
    )
}

fn take_comment(text: &mut Text, fields: &mut Fields) -> Result<()> {
    let Some(line) = text.line()? else { return Ok(()) };
    fields.comment(line)
}

fn is_blank_or_comment(line: &str) -> bool {
    matches!(undecorated(line).bytes().next(), None | Some(b'#' | b'!'))
}

/// The reader for the format that this line announces.
fn announced(line: &str) -> Option<Reader> {
    let line = undecorated(line);
    let starts = |mark: &str| {
        line.get(..mark.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(mark))
    };
    if starts("[M2]") {
        Some(macrocell::read)
    } else if starts("#Life 1.0") {
        Some(life::read)
    } else if starts("#MCell") {
        Some(mcell::read)
    } else if rle::is_size_line(line) {
        Some(rle::read)
    } else {
        None
    }
}

/// How many lines come before the pattern, and its reader.
fn find(ahead: &str, fields: &Fields) -> Option<(usize, Reader)> {
    if let Some(found) = ahead
        .lines()
        .enumerate()
        .find_map(|(at, line)| Some((at, announced(line)?)))
    {
        return Some(found);
    }
    let is_words = |line: &str| is_blank_or_comment(line) || is_prose(line) && !json::starts(line);
    let start = ahead.lines().position(|line| !is_words(line))?;
    let mut lines = ahead.lines().skip(start);
    let first = lines.clone().next()?;
    let reader: Reader = if json::starts(first) {
        json::read
    } else if rle::is_cells(lines.clone()) {
        rle::read
    } else if !plaintext::is_row(first) {
        return None;
    } else if fields.block_corner.is_some() {
        life::read
    } else if start == 0 || lines.any(|line| plaintext::is_row(line) && line.contains(plaintext::ALIVE)) {
        plaintext::read
    } else {
        // A line of `...` among other words is not a row of dead cells.
        return None;
    };
    Some((start, reader))
}
