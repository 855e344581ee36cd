//! Tells the start of JSON or of a printed matrix from the brackets in words and in LifeViewer's scripts.

use super::diagram::row::Cell;
use super::prose::undecorated;

pub struct Start {
    pub is_json: bool,
    /// False if it could well be words, such as `[1]`.
    pub is_certain: bool,
}

/// Where a matrix could open in a line: at its start, after `array(` or `grid =`, or after a label.
pub fn opening(line: &str) -> Option<usize> {
    line.match_indices('[')
        .map(|(at, _)| at)
        .find(|&at| is_code(&line[..at]) || line[at..].starts_with("[["))
}

fn is_code(before: &str) -> bool {
    before.is_empty() || before.trim_end().ends_with(['(', '='])
}

/// What opens in the first of `lines`.
pub fn start_of(lines: &[&str]) -> Option<Start> {
    let line = undecorated(lines[0]);
    if let Some(inside) = line.strip_prefix('{').map(str::trim_start) {
        let key_end = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let is_object = inside.is_empty()
            || inside.starts_with(['"', '\'', '}'])
            || key_end.trim_start().starts_with(':');
        return is_object.then_some(Start {
            is_json: true,
            is_certain: true,
        });
    }
    if line.starts_with(['#', '!']) {
        return None;
    }
    let (before, list) = line.split_at(opening(line)?);
    // The first row may be on a later line.
    let start = [list]
        .into_iter()
        .chain(lines[1..].iter().take(3).map(|line| undecorated(line)));
    let start: Vec<_> = start
        .map(|line| &line[..line.floor_char_boundary(4096)])
        .collect();
    let start = start.join("\n");
    let (row, after) = start.split_once(']').unwrap_or((&start, ""));
    let is_flat = !list[1..].trim_start().is_empty() && !list[1..].trim_start().starts_with('[');
    let is_one_row = is_flat && !row.contains(';');
    if !starts_with_cell(row) || is_one_row && !before.is_empty() {
        return None;
    }
    // After a label, it may be a wiki's link.
    if !is_code(before) && (words(row).count() < 2 || words(row).any(|word| Cell::of_word(word).is_none())) {
        return None;
    }
    let has_next_row = after.trim_start_matches([' ', ',', '\n']).starts_with('[');
    let lacks_commas = !row.contains(',') && (words(row).count() > 1 || after.trim_start().starts_with('['));
    // Such as Python's `True`, or NumPy's `1.`
    let is_foreign_cell = |word: &str| {
        Cell::of_word(word).is_some() && serde_json::from_str::<serde::de::IgnoredAny>(word).is_err()
    };
    let is_printed = lacks_commas
        || row.contains(['\'', ';'])
        || words(row).any(is_foreign_cell)
        || is_flat && has_next_row;
    let is_json = before.is_empty() && lines[0].trim_start().starts_with('[') && !is_printed;
    if !is_one_row {
        return Some(Start {
            is_json,
            is_certain: true,
        });
    }
    // One row that has words after it is a reference, as in `[1] Gardner`.
    let is_alone = after
        .lines()
        .next()
        .is_none_or(|rest| !rest.contains(char::is_alphabetic));
    let is_certain = is_alone && row.contains([',', ' ']) && has_next_row;
    (is_alone || row.contains(',')).then_some(Start { is_json, is_certain })
}

fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split(|c: char| c.is_whitespace() || "[,;".contains(c))
        .filter(|word| !word.is_empty())
}

/// A wrong number counts, so that the reader can name it. `[[ X 10 ]]` is a script, and `[x]` a ticked box.
fn starts_with_cell(row: &str) -> bool {
    words(row).next().is_none_or(|first| {
        let is_letter = first.len() == 1 && first.starts_with(char::is_alphabetic);
        let is_number = first.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
        let is_string = first.starts_with('"') && !row.starts_with("[[ ");
        let is_missing = ["null", "None", "NaN", "nan", "Infinity"].contains(&first);
        !is_letter && (Cell::of_word(first).is_some() || is_missing || is_number || is_string)
    })
}
