//! Tells the text formats apart by content, and finds a pattern in the words that it was pasted with.

use super::apgcode::is_apgcode;
use super::brackets;
use super::diagram::locate::{Diagram, locate};
use super::diagram::row::Marks;
use super::prose::{is_prose, undecorated};
use super::rle_marks;

#[derive(Clone, Copy)]
pub enum Kind {
    Macrocell,
    Life,
    MCell,
    Rle,
    Json,
    Apgcode,
    /// Rows in brackets that are not JSON.
    Lists,
    Rows(Diagram),
}

#[derive(Clone, Copy)]
pub struct Found {
    pub lines_before: usize,
    pub kind: Kind,
    /// False if it could well be words, such as `[1]` or `so!`.
    pub is_certain: bool,
}

pub fn is_blank_or_comment(line: &str) -> bool {
    matches!(undecorated(line).bytes().next(), None | Some(b'#' | b'!'))
}

/// The format that this line announces.
pub fn announced(line: &str) -> Option<Kind> {
    let line = undecorated(line);
    let starts = |mark: &str| {
        line.get(..mark.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(mark))
    };
    if starts("[M2]") {
        Some(Kind::Macrocell)
    } else if starts("#Life 1.0") {
        Some(Kind::Life)
    } else if starts("#MCell") {
        Some(Kind::MCell)
    } else if rle_marks::is_size_line(line) {
        Some(Kind::Rle)
    } else {
        None
    }
}

/// The first pattern that announces its format, or else the first that is certain, or else one that is possible.
pub fn find(lines: &[&str]) -> Option<Found> {
    let announcement = lines.iter().enumerate().find_map(|(at, line)| {
        Some(Found {
            lines_before: at,
            kind: announced(line)?,
            is_certain: true,
        })
    });
    announcement.or_else(|| find_unannounced(lines))
}

pub fn find_unannounced(lines: &[&str]) -> Option<Found> {
    let order = |found: &Found| (!found.is_certain, found.lines_before);
    let other = [bare_rle(lines), in_brackets(lines)]
        .into_iter()
        .flatten()
        .min_by_key(order);
    // Lines of `#` right above another format are its comments.
    let is_comments = |diagram: &Diagram| {
        other.is_some_and(|other| {
            let between = lines.get(diagram.start..other.lines_before).unwrap_or_default();
            !between.is_empty()
                && between.iter().all(|line| is_blank_or_comment(line))
                && (other.is_certain || diagram.shape.marks == Marks::HASH)
        })
    };
    // Words that introduce an array can end in what looks like a row, such as `Oxo`.
    let is_introduction = |diagram: &Diagram| {
        diagram.may_end_words
            && other.is_some_and(|other| other.is_certain && matches!(other.kind, Kind::Json | Kind::Lists))
    };
    let rows = locate(lines)
        .filter(|diagram| !is_comments(diagram) && !is_introduction(diagram))
        .map(|diagram| Found {
            lines_before: diagram.start,
            kind: Kind::Rows(diagram),
            is_certain: diagram.is_certain,
        });
    let drawn = other.into_iter().chain(rows).min_by_key(order);
    // Beside cells, an apgcode is only their name.
    let apgcode = || {
        Some(Found {
            lines_before: lines.iter().position(|line| is_apgcode(undecorated(line)))?,
            kind: Kind::Apgcode,
            is_certain: true,
        })
    };
    drawn.filter(|found| found.is_certain).or_else(apgcode).or(drawn)
}

/// RLE that has lost its size line.
fn bare_rle(lines: &[&str]) -> Option<Found> {
    let is_plain_rle = |c: char| matches!(c, '0'..='9' | 'b' | 'o' | '$' | '!');
    let is_rle = |c: char| is_plain_rle(c) || matches!(c, '.' | ' ' | 'A'..='X' | 'p'..='z');
    let mut has_words_above = false;
    let start = lines.iter().position(|line| {
        let bare = undecorated(line);
        // What a sentence leaves on its last line, such as `1970.` or `(p4)`.
        let is_remnant = bare.len() < 20
            && !bare.contains(['$', '!'])
            && !(bare.contains(char::is_alphabetic) && bare.chars().all(is_rle));
        let is_words = !is_blank_or_comment(line) && (is_prose(line) || has_words_above && is_remnant);
        has_words_above |= is_words;
        !is_words && !is_blank_or_comment(line)
    })?;
    let first = undecorated(lines[start]);
    let plain = first.chars().filter(|&c| is_plain_rle(c)).count();
    // With a mistake in it, it is still RLE, and its reader names the mistake.
    let is_mistyped = first.contains('$') && first.contains('o') && 5 * plain >= 4 * first.len();
    if !is_mistyped && !rle_marks::is_cells(lines[start..].iter().copied()) {
        return None;
    }
    let mut cells = lines[start..].iter().filter(|line| !is_blank_or_comment(line));
    let last = cells.find(|line| line.contains(['$', '!']) || is_prose(line));
    // Among words, `Bob` is a name.
    if has_words_above
        && first.starts_with(char::is_uppercase)
        && !last.is_some_and(|line| line.contains(['$', '!']))
        && !first.contains(|c: char| c.is_ascii_digit())
    {
        return None;
    }
    let has_rows = last.is_some_and(|line| line.split('!').next().is_some_and(|cells| cells.contains('$')));
    let is_one_row =
        plain == first.len() && first.ends_with("o!") && first.contains(|c: char| c.is_ascii_digit());
    Some(Found {
        lines_before: start,
        kind: Kind::Rle,
        is_certain: has_rows || is_one_row,
    })
}

/// JSON, or a matrix as a program prints it.
fn in_brackets(lines: &[&str]) -> Option<Found> {
    let mut found = (0..lines.len()).filter_map(|at| {
        let start = brackets::start_of(&lines[at..])?;
        Some(Found {
            lines_before: at,
            kind: if start.is_json { Kind::Json } else { Kind::Lists },
            is_certain: start.is_certain,
        })
    });
    found
        .clone()
        .find(|found| found.is_certain)
        .or_else(|| found.next())
}
