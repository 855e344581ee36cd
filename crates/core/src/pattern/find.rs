//! Finds the line where a pattern starts, and its format. docs/formats.md states the rules.

use super::apgcode::is_apgcode;
use super::diagram::lists;
use super::diagram::row::{Layout, Row, headed_columns};
use super::life::block_corner;
use super::prose::{is_blank_or_comment, undecorated};
use super::rle_marks::{is_size_line, looks_like_rle};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Macrocell,
    Life,
    MCell,
    Rle,
    Json,
    Apgcode,
    /// Rows in brackets.
    Lists,
    Rows,
}

/// How sure it is that a line starts a pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// A line of `#` is a comment if the file has any other pattern.
    Hashes,
    /// It could be words, as `[1]`, `o!` and `101` could.
    Weak,
    /// Beside cells, an apgcode is only their name.
    Name,
    /// Enough to read it, or to refuse its mistakes.
    Likely,
    /// Enough to mention it as a second pattern too.
    Certain,
}

/// The format that this line announces.
pub fn announced(line: &str) -> Option<Kind> {
    let line = undecorated(line);
    let starts = |mark: &str| {
        line.get(..mark.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(mark))
    };
    let marks = [
        ("[M2]", Kind::Macrocell),
        ("#Life 1.0", Kind::Life),
        ("#MCell", Kind::MCell),
    ];
    let marked = marks.into_iter().find(|(mark, _)| starts(mark));
    marked
        .map(|(_, kind)| kind)
        .or(is_size_line(line).then_some(Kind::Rle))
}

/// The index of the pattern's first line: the first that announces its format, or else the first with the best evidence.
pub fn find(lines: &[&str]) -> Option<(usize, Kind)> {
    if let Some(found) = (0..lines.len()).find_map(|at| Some((at, announced(lines[at])?))) {
        return Some(found);
    }
    let mut best: Option<(usize, Kind, Evidence)> = None;
    for start @ (.., evidence) in starts(lines) {
        best = best.filter(|best| best.2 >= evidence).or(Some(start));
        if evidence >= Evidence::Likely {
            break;
        }
    }
    best.map(|(at, kind, _)| match kind {
        Kind::Rows => (top_of_grid(lines, at), kind),
        Kind::Lists if lists::is_json(&lines[at..]) => (at, Kind::Json),
        _ => (at, kind),
    })
}

/// The first line of a pattern that cannot be words.
pub fn find_certain(lines: &[&str]) -> Option<usize> {
    let announced = lines.iter().position(|line| announced(line).is_some());
    let is_certain = |(.., evidence): &(_, _, _)| matches!(evidence, Evidence::Certain | Evidence::Name);
    announced.or_else(|| starts(lines).find(is_certain).map(|(at, ..)| at))
}

/// Each line that may start a pattern, without announcing it.
fn starts(lines: &[&str]) -> impl Iterator<Item = (usize, Kind, Evidence)> {
    let is_words =
        |line: &&str| !is_blank_or_comment(line) && Row::of(line).is_none() && !looks_like_rle(line);
    let has_words = lines.iter().any(is_words);
    (0..lines.len())
        .filter_map(move |at| start_at(lines, at, has_words).map(|(kind, evidence)| (at, kind, evidence)))
}

fn start_at(lines: &[&str], at: usize, has_words: bool) -> Option<(Kind, Evidence)> {
    let line = Some(undecorated(lines[at])).filter(|line| !line.is_empty())?;
    let is_filled = |line: &&&str| !undecorated(line).is_empty();
    let next = lines[at + 1..]
        .iter()
        .find(is_filled)
        .copied()
        .unwrap_or_default();
    let sure_if = |is_sure| {
        if is_sure {
            Evidence::Certain
        } else {
            Evidence::Weak
        }
    };
    if is_apgcode(line) {
        return Some((Kind::Apgcode, Evidence::Name));
    }
    if let Some(inside) = line.strip_prefix('{').map(str::trim_start) {
        // The Life Lexicon writes its links as `{glider}`.
        let is_object = inside.is_empty()
            || inside.starts_with(['"', '\'', '}'])
            || inside.split([' ', '}']).next()?.contains(':');
        return is_object.then_some((Kind::Json, Evidence::Certain));
    }
    if let Some(has_rows) = lists::has_rows(line, next) {
        return Some((Kind::Lists, sure_if(has_rows)));
    }
    if block_corner(line).is_some() {
        // Life 1.05 that has lost its first line.
        let mut below = lines[at + 1..]
            .iter()
            .take(8)
            .filter(|line| !is_blank_or_comment(line) || Row::of(line).is_some());
        return Row::of(below.next()?)
            .filter(|row| !row.has_mistake)
            .map(|_| (Kind::Life, Evidence::Likely));
    }
    let row = Row::of(line);
    if looks_like_rle(line) && row.is_none_or(|row| row.has_mistake) {
        let (cells, has_end) = line
            .split_once('!')
            .map_or((line, false), |(cells, _)| (cells, true));
        let is_plain = cells.chars().all(|c| matches!(c, '0'..='9' | 'b' | 'o' | ' '));
        let is_one_word = !line.contains(' ');
        let goes_on = !has_end
            && looks_like_rle(next)
            && (is_plain || is_one_word && (next.contains(['$', '!']) || line.len() > 40));
        let is_sure =
            cells.contains('$') || goes_on || is_plain && has_end && cells.contains(char::is_numeric);
        // In a file with no words, even `o!` is cells.
        if !is_sure && !has_words && is_plain && has_end && cells.contains('o') {
            return Some((Kind::Rle, Evidence::Likely));
        }
        if is_sure || has_end || is_plain || row.is_none() && !has_words {
            return Some((Kind::Rle, sure_if(is_sure)));
        }
    }
    let row = row?;
    let above = lines[..at].iter().rfind(is_filled).copied().unwrap_or_default();
    let is_like = |other: Row| row.is_like(other) && !other.has_mistake && !other.may_be_comment;
    let has_neighbour = [above, next].into_iter().filter_map(Row::of).any(is_like);
    // A single symbol, a year or a size may be the end of some words.
    let is_short_number =
        line.starts_with(char::is_numeric) && (row.layout == Layout::Tight || row.width < 3);
    let is_alone = !has_neighbour && (row.width == 1 || is_short_number);
    let evidence = match (row.live, row.has_mistake) {
        _ if row.may_be_comment => Evidence::Hashes,
        (None, false) => Evidence::Weak,
        _ if is_alone => Evidence::Weak,
        (_, false) if row.width > 1 && (has_neighbour || line.contains('.')) => Evidence::Certain,
        _ => Evidence::Likely,
    };
    let stands_among_words = row.width > 1 && !row.has_mistake && (row.highest == 1 || has_neighbour);
    (evidence > Evidence::Weak || !has_words || stands_among_words).then_some((Kind::Rows, evidence))
}

/// The first line of the grid that has this row. The rows above it were too dead or too short to show a grid.
fn top_of_grid(lines: &[&str], at: usize) -> usize {
    let (mut top, found) = (at, Row::of(lines[at]));
    for (above, line) in lines[..at].iter().enumerate().rev() {
        let starts_with_digit = undecorated(line).starts_with(char::is_numeric);
        match Row::of(line).zip(found) {
            _ if is_apgcode(undecorated(line)) => break,
            _ if headed_columns(line).is_some() => return above,
            Some((row, found)) if row.may_be_comment && found.live.is_some_and(|live| live != '#') => {}
            Some((row, found)) if !starts_with_digit || row.is_like(found) => top = above,
            None if is_blank_or_comment(line) => {}
            _ => break,
        }
    }
    top
}
