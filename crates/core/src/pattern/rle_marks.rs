//! What RLE is known by: its size line, or else the look of its cells.

use super::prose::{is_prose, undecorated};
use crate::grid::Size;

/// `x = 3, y = 3, rule = B3/S23`.
pub struct SizeLine<'a> {
    pub size: Size,
    pub rule: Option<&'a str>,
    /// Cells on the same line, where pasting has lost the line ends.
    pub cells: &'a str,
}

/// The text after `key =`.
fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (start, rest) = text
        .trim_start_matches([' ', '\t', ',', ';'])
        .split_at_checked(key.len())?;
    Some(
        rest.trim_start()
            .strip_prefix('=')
            .filter(|_| start.eq_ignore_ascii_case(key))?
            .trim_start(),
    )
}

pub fn size_line(line: &str) -> Option<SizeLine<'_>> {
    fn side<'a>(text: &'a str, key: &str) -> Option<(u64, &'a str)> {
        let value = after_key(text, key)?;
        let rest = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
        (rest.len() < value.len()).then(|| (value[..value.len() - rest.len()].parse().unwrap_or(0), rest))
    }
    let (width, rest) = side(line, "x")?;
    let (height, mut rest) = side(rest, "y")?;
    let mut rule = None;
    loop {
        rest = rest.trim_start_matches([' ', '\t', ',', ';']);
        let key = &rest[..rest
            .find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(rest.len())];
        let Some(value) = after_key(rest, key) else { break };
        // A MAP rule may end in `==`, and Larger than Life may end in `N#`.
        let is_key_end =
            |&(at, _): &(usize, &str)| !value[..at].ends_with('=') && !value[at + 1..].starts_with('=');
        let is_comment =
            |&(at, _): &(usize, &str)| !value[..at].ends_with(",N") && !value[..at].ends_with(",n");
        let end = match value.match_indices('=').find(is_key_end).map(|(at, _)| at) {
            Some(at) => value[..at].trim_end().trim_end_matches(char::is_alphabetic).len(),
            None if value.contains(['$', '!']) => value.find([' ', '\t']).unwrap_or(value.len()),
            None => value
                .match_indices('#')
                .find(is_comment)
                .map_or(value.len(), |(at, _)| at),
        };
        if key.trim_end_matches(['s', 'S']).eq_ignore_ascii_case("rule") {
            rule = Some(value[..end].trim_matches([' ', '\t', ',', ';', '"']));
        }
        rest = &value[end..];
    }
    Some(SizeLine {
        size: Size::new(width, height),
        rule,
        cells: rest,
    })
}

pub fn is_size_line(line: &str) -> bool {
    size_line(line).is_some_and(|line| !is_prose(line.cells.split(['#', '!']).next().unwrap_or_default()))
}

/// Whether these lines start with RLE cells that have lost their size line.
pub fn is_cells<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let cells = lines
        .map(undecorated)
        .take_while(|line| !is_prose(line) || line.contains('!'));
    let bytes = cells
        .filter(|line| !line.starts_with(['#', '!']))
        .flat_map(str::bytes);
    let mut has_cell = false;
    let mut has_rle_mark = false;
    let mut previous = b' ';
    for byte in bytes {
        match byte {
            b'!' => return has_cell,
            b'$' | b'b' => has_rle_mark = true,
            b'o' if previous.is_ascii_digit() => {
                has_cell = true;
                has_rle_mark = true;
            }
            b'o' | b'A'..=b'X' => has_cell = true,
            b'0'..=b'9' | b'p'..=b'z' | b'.' | b' ' | b'\t' => {}
            _ => return false,
        }
        previous = byte;
    }
    has_cell && has_rle_mark
}
