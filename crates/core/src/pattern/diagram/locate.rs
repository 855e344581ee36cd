//! Finds a diagram among words, and tells its first row from a last line of words that looks like one.

use super::heading::{self, Heading};
use super::row::{Layout, Marks, Shape};
use crate::pattern::prose::undecorated;

/// The most lines of words that look like rows, right above a diagram.
const LOOKALIKES: usize = 8;

#[derive(Clone, Copy)]
pub struct Diagram {
    /// The index of its first line.
    pub start: usize,
    /// A typical row, with the marks of them all.
    pub shape: Shape,
    /// False if it could well be words: a number, or a lone `*`.
    pub is_certain: bool,
    /// Whether it is a single row, right below words.
    pub may_end_words: bool,
    /// A line above it that was taken for words, but has live cells like its own.
    pub doubtful: Option<usize>,
}

#[derive(Clone, Copy)]
struct Row {
    index: usize,
    shape: Shape,
}

fn is_words(line: &str) -> bool {
    !matches!(undecorated(line).bytes().next(), None | Some(b'#' | b'!'))
}

/// The first diagram that is certain, or else the last that is possible.
pub fn locate(lines: &[&str]) -> Option<Diagram> {
    let mut possible: Option<Diagram> = None;
    let mut rows = Vec::new();
    let mut has_words_above = false;
    // The words at the end close the last block of rows.
    for (index, line) in lines.iter().chain(&["end"]).enumerate() {
        if let Some(shape) = Shape::of(line) {
            rows.push(Row { index, shape });
        } else if is_words(line) {
            if let Some(mut diagram) = diagram_of(&rows, lines, has_words_above) {
                let passed = possible.filter(|passed| {
                    passed
                        .shape
                        .marks
                        .has_any(diagram.shape.marks.among(Marks::LIVE_SYMBOLS))
                });
                diagram.doubtful = diagram.doubtful.or(passed.map(|passed| passed.start));
                if diagram.is_certain {
                    return Some(diagram);
                }
                possible = Some(diagram);
            }
            rows.clear();
            has_words_above = true;
        }
    }
    possible
}

fn diagram_of(rows: &[Row], lines: &[&str], has_words_above: bool) -> Option<Diagram> {
    let rows = without_comments(rows, lines);
    let typical = typical(&rows)?;
    let mut rows = &rows[..];
    let mut doubtful = None;
    for _ in 0..LOOKALIKES {
        let (first, rest) = (rows[0], &rows[1..]);
        if rest.is_empty()
            || !(has_words_above || may_be_title(first, rest, typical))
            || Heading::of(lines[first.index], typical) == Some(Heading::BesideLabels)
            || belongs(first, undecorated(lines[first.index]), rest, typical)
        {
            break;
        }
        let is_aligned = first.shape.indentation == typical.indentation;
        if first.shape.marks.has_any(typical.marks.among(Marks::LIVE))
            || is_aligned && first.shape.marks.has_any(Marks::LIVE_SYMBOLS)
        {
            doubtful = Some(first.index);
        }
        rows = rest;
    }
    let shape = Shape {
        marks: marks_of(rows),
        ..typical
    };
    let live_rows = rows.iter().filter(|row| row.shape.is_live()).count();
    let is_drawn = shape.marks.has_any(Marks::LIVE_SYMBOLS)
        && shape.marks.has_any(Marks::DOT.with(Marks::LETTER_O))
        && shape.width > 2;
    let is_certain = live_rows > 1 || is_drawn || live_rows == 1 && rows.len() > 2;
    let mut start = rows[0].index;
    let has_other_digits = lines[start].contains(['2', '3', '4', '5', '6', '7', '8', '9']);
    // Among words, `...` is no row of dead cells, and `1970` no row of states.
    if has_words_above && !is_certain && (live_rows == 0 || shape.layout == Layout::Tight && has_other_digits)
    {
        return None;
    }
    // Nor is a bare `#` a live cell.
    let is_bare = rows.len() == 1 || rows.iter().all(|row| row.shape.width == 1);
    if has_words_above && shape.marks == Marks::HASH && is_bare {
        return None;
    }
    let may_end_words = rows.len() == 1 && start > 0 && is_words(lines[start - 1]);
    // A row with a mistake in it has to be refused, or the pattern would load without it and the rows above it.
    // A line that could also end the words above it is only mentioned.
    let is_mistyped = |line: &str| {
        is_words(line) && Shape::of(line).is_none() && shape.is_mistyped_as(line)
            || shape.is_mistyped_as_comment(line)
    };
    if start > 0 && heading::names_columns_beside_labels(lines[start - 1], shape) {
        start -= 1;
    } else if let Some((&above, earlier)) = lines[..start].split_last()
        && is_mistyped(above)
    {
        let is_row = |row: Shape| row.layout == shape.layout && row.width == shape.width;
        let rows_above = earlier
            .iter()
            .rev()
            .take_while(|line| Shape::of(line).is_some_and(is_row) || is_mistyped(line))
            .count();
        let may_be_words = earlier.last().is_some_and(|line| is_words(line)) && !above.starts_with('.');
        match rows_above == 0 && may_be_words {
            true => doubtful = Some(start - 1),
            false => start -= 1 + rows_above,
        }
    }
    Some(Diagram {
        start,
        shape,
        is_certain,
        may_end_words,
        doubtful,
    })
}

fn marks_of(rows: &[Row]) -> Marks {
    rows.iter()
        .fold(Marks::default(), |marks, row| marks.with(row.shape.marks))
}

/// The middle row of those that show the most, so that neither end decides.
fn typical(rows: &[Row]) -> Option<Shape> {
    let shown = |row: &Row| (row.shape.is_live(), row.shape.width > 1);
    let most = rows.iter().map(shown).max()?;
    let telling: Vec<_> = rows.iter().filter(|row| shown(row) == most).collect();
    Some(telling[telling.len() / 2].shape)
}

/// The width of the rows, if there are several and all have it.
fn common_width(rows: &[Row]) -> Option<usize> {
    let width = rows.get(1)?.shape.width;
    rows.iter().all(|row| row.shape.width == width).then_some(width)
}

/// Whether `row` may be words, though there are none above it: a number above symbols, or a line that is set
/// apart and is not drawn as the rows are.
fn may_be_title(row: Row, rest: &[Row], typical: Shape) -> bool {
    let shape = row.shape;
    let is_drawn = shape.marks.has_any(Marks::LIVE_SYMBOLS)
        && shape.indentation == typical.indentation
        && !typical.marks.has_any(Marks::NUMBERS);
    shape.marks.has_any(Marks::NUMBERS) && typical.marks.has_any(Marks::LIVE_SYMBOLS)
        || rest[0].index > row.index + 1 && !is_drawn
}

/// Whether `row` is the first of the diagram that goes on with `rest`.
fn belongs(row: Row, text: &str, rest: &[Row], typical: Shape) -> bool {
    let (shape, marks) = (row.shape, marks_of(rest));
    let is_aligned = shape.indentation == typical.indentation;
    let is_set_apart = rest[0].index > row.index + 1;
    let is_as_wide = common_width(rest).is_none_or(|width| width == shape.width);
    if !shape.fits(typical.layout) {
        return false;
    }
    // No sentence ends in `.0.` or `..O`.
    if is_aligned && text.starts_with('.') && shape.marks != Marks::DOT {
        return true;
    }
    if shape.marks.has_any(Marks::NUMBERS) {
        // Programs write whole rows of numbers, and a sentence ends in a stop.
        let has_stop = shape.marks.has_any(Marks::DOT) && marks.has_any(Marks::ZERO);
        let may_be_short = marks.has_any(Marks::DOT) || typical.layout == Layout::Delimited('\t');
        // A year above `.1.` has a zero where the rows have dots, or stands out of line.
        let is_year = typical.layout == Layout::Tight
            && !is_as_wide
            && (!is_aligned || shape.marks.has_any(Marks::ZERO));
        let is_like_words = has_stop || is_year || !is_aligned && shape.marks.has_any(Marks::LIVE_SYMBOLS);
        return !marks.has_any(Marks::LIVE_SYMBOLS) && !is_like_words && (is_as_wide || may_be_short);
    }
    if !shape.is_live() {
        let dead = marks.among(Marks::DEAD_SYMBOLS.with(Marks::ZERO));
        return is_aligned && (shape.marks.is_within(dead) || shape.marks == Marks::DOT && dead.count() == 0);
    }
    // A first row may have lost its indentation in pasting, and is then refused.
    let is_out_of_line = !is_aligned
        && marks.has_any(Marks::DEAD_SYMBOLS)
        && (is_set_apart || !shape.marks.is_within(marks) || !is_as_wide && !shape.marks.has_any(Marks::DOT));
    shape.marks.has_any(marks.among(Marks::LIVE)) && !is_out_of_line
        || !marks.has_any(Marks::NUMBERS)
            && is_aligned
            && !is_set_apart
            && (is_as_wide || !marks.has_any(Marks::LIVE))
}

/// Leaves out the lines of `#` that only frame or space comments.
fn without_comments(rows: &[Row], lines: &[&str]) -> Vec<Row> {
    let text = |row: &Row| undecorated(lines[row.index]);
    let may_be_comment = |row: &Row| text(row).starts_with('#') && !row.shape.marks.has_any(Marks::DOT);
    let sure: Vec<Row> = rows.iter().filter(|row| !may_be_comment(row)).copied().collect();
    let marks = marks_of(&sure);
    // An empty grid has rows of one width, and its comments have another.
    let is_empty_grid = common_width(&sure).is_some_and(|width| {
        !marks.has_any(Marks::LIVE)
            && rows.iter().filter(|row| row.shape.width == width).count() == sure.len()
    });
    if marks.has_any(Marks::LIVE) && !marks.has_any(Marks::HASH) || is_empty_grid {
        return sure;
    }
    let is_comment = |index: Option<usize>| {
        let line = index.and_then(|index| lines.get(index));
        line.is_some_and(|line| undecorated(line).starts_with('#') && Shape::of(line).is_none())
    };
    let mut frame = None;
    let mut rest = rows;
    while let [row, others @ ..] = rest
        && may_be_comment(row)
    {
        let is_odd = || common_width(others).is_some_and(|width| width != row.shape.width);
        if is_comment(Some(row.index + 1)) {
            frame = Some(text(row));
        } else if !is_comment(row.index.checked_sub(1)) || frame != Some(text(row)) && !is_odd() {
            break;
        }
        rest = others;
    }
    rest.to_vec()
}
