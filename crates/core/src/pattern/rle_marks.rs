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

/// The text after `key =`. A rule may also follow a colon or a space.
fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (start, rest) = text
        .trim_start_matches([' ', '\t', ',', ';'])
        .split_at_checked(key.len())?;
    let value = match key.eq_ignore_ascii_case("rule") {
        true => Some(rest.trim_start_matches([' ', '\t', '=', ':'])).filter(|value| value.len() < rest.len()),
        false => rest.trim_start().strip_prefix('=').map(str::trim_start),
    };
    value.filter(|_| start.eq_ignore_ascii_case(key))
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

/// Whether more than three quarters of a line, up to any `!`, are RLE's counts and letters. It may have a mistake,
/// which the reader then names.
pub fn looks_like_rle(line: &str) -> bool {
    let line = undecorated(line);
    let cells = line.split_inclusive('!').next().unwrap_or_default();
    let (mut right, mut all) = (0, 0);
    for (at, c) in cells.char_indices().filter(|&(_, c)| c != ' ') {
        let is_prefix = matches!(c, 'p'..='y') && cells[at + 1..].starts_with(char::is_uppercase);
        right += usize::from(is_prefix || matches!(c, '0'..='9' | 'b' | 'o' | '.' | 'A'..='X' | '$' | '!'));
        all += 1;
    }
    let has_cell = cells.contains(|c| matches!(c, 'b' | 'o' | 'A'..='X'));
    // A short word in capitals is not enough.
    let is_capitals =
        cells.chars().all(|c| matches!(c, 'A'..='Z' | ' ' | '.')) && (all < 40 || cells.contains(' '));
    4 * right > 3 * all && has_cell && !is_capitals && !line.starts_with('#')
}
