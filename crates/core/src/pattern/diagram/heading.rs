//! The first line of a table of numbers, where programs put the columns' names or the table's size.

use super::row::{Cell, Layout, Marks, Shape, indentation};
use crate::pattern::prose::undecorated;

#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    /// The columns' names or numbers, over rows that each start with their own number.
    BesideLabels,
    /// `0,1,2`, which could also be cells.
    ColumnNumbers,
    /// The width and the height, in either order.
    Size,
}

fn is_counting(words: &[&str]) -> bool {
    words.len() > 2
        && words
            .iter()
            .enumerate()
            .all(|(at, word)| word.trim().parse() == Ok(at))
}

/// Whether a line is `,a,b,c`, as pandas and R write it above rows like `shape`.
pub fn names_columns_beside_labels(line: &str, shape: Shape) -> bool {
    let Layout::Delimited(delimiter) = shape.layout else {
        return false;
    };
    let fields: Vec<_> = line
        .split(delimiter)
        .map(|field| field.trim().trim_matches('"'))
        .collect();
    let is_name = |field: &&str| field.starts_with(char::is_alphabetic);
    fields.len() == shape.width
        && fields[0].is_empty()
        && fields[1..].iter().all(is_name)
        && fields.iter().any(|field| Cell::of_word(field).is_none())
}

impl Heading {
    /// What `line` is, if it is the first of a diagram with rows like `shape` and may be none of them.
    pub fn of(line: &str, shape: Shape) -> Option<Self> {
        let row = undecorated(line);
        let words: Vec<&str> = match shape.layout {
            Layout::Delimited(delimiter) => row.split(delimiter).collect(),
            Layout::Spaced | Layout::Tight => row.split_whitespace().collect(),
        };
        let is_delimited = matches!(shape.layout, Layout::Delimited(_));
        // A printed data frame leaves the place above its labels blank.
        let is_printed = shape.layout == Layout::Spaced
            && indentation(line) > shape.indentation
            && words.len() + 1 == shape.width
            && is_counting(&words);
        let is_labelled = is_delimited && words[0].is_empty() && is_counting(&words[1..]);
        let side = |word: &&str| word.trim().parse::<usize>().ok().filter(|&side| side >= 2);
        let is_size = shape.marks.has_any(Marks::NUMBERS)
            && shape.width > 2
            && words.len() == 2
            && words.iter().all(|word| side(word).is_some())
            && words.iter().any(|word| side(word) == Some(shape.width));
        if is_printed || is_labelled || names_columns_beside_labels(line, shape) {
            Some(Self::BesideLabels)
        } else if is_delimited && is_counting(&words) {
            Some(Self::ColumnNumbers)
        } else {
            is_size.then_some(Self::Size)
        }
    }
}
