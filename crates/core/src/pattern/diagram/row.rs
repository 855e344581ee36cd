//! One row of a diagram: how its cells are set apart, and what each stands for.

use crate::error::{Error, Result};
use crate::pattern::message::quoted;
use crate::pattern::prose::undecorated;

const DEAD: [char; 8] = ['.', '-', '_', '·', '□', '░', '○', '⬜'];
const ALIVE: [char; 10] = ['O', '*', '#', 'o', 'X', 'x', '■', '█', '●', '⬛'];

/// A set of the symbols that cells are drawn with. Numbers count as two: zero, and all the others.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Marks(u32);

impl Marks {
    pub const DOT: Self = Self(1);
    pub const DEAD_SYMBOLS: Self = Self((1 << DEAD.len()) - 1);
    pub const LETTER_O: Self = Self(1 << DEAD.len());
    pub const HASH: Self = Self(4 << DEAD.len());
    pub const LIVE_SYMBOLS: Self = Self(((1 << ALIVE.len()) - 1) << DEAD.len());
    pub const ZERO: Self = Self(1 << 30);
    pub const POSITIVE: Self = Self(1 << 31);
    pub const NUMBERS: Self = Self::ZERO.with(Self::POSITIVE);
    pub const LIVE: Self = Self::LIVE_SYMBOLS.with(Self::POSITIVE);

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub state: u32,
    pub mark: Marks,
}

impl Cell {
    fn of_number(state: u32) -> Self {
        let mark = if state == 0 { Marks::ZERO } else { Marks::POSITIVE };
        Self { state, mark }
    }

    #[inline]
    pub fn of_symbol(symbol: char) -> Option<Self> {
        let cell = |state, bit: usize| Self {
            state,
            mark: Marks(1 << bit),
        };
        match symbol {
            '.' => Some(cell(0, 0)),
            'O' => Some(cell(1, DEAD.len())),
            '0'..='9' => symbol.to_digit(10).map(Self::of_number),
            _ => {
                let at = DEAD.iter().chain(&ALIVE).position(|&known| known == symbol)?;
                Some(cell(u32::from(at >= DEAD.len()), at))
            }
        }
    }

    /// A symbol, a whole number in any spelling, or a boolean. A spreadsheet leaves a dead cell empty.
    pub fn of_word(word: &str) -> Option<Self> {
        let word = word.trim().trim_matches(['"', '\'']).trim();
        let mut symbols = word.chars();
        match (symbols.next(), symbols.next()) {
            (None, _) => Some(Self {
                state: 0,
                mark: Marks::default(),
            }),
            (Some(symbol), None) => Self::of_symbol(symbol),
            _ if word.eq_ignore_ascii_case("false") => Some(Self::of_number(0)),
            _ if word.eq_ignore_ascii_case("true") => Some(Self::of_number(1)),
            // `010` is three cells that have lost their spaces, and not ten.
            (Some('0'), Some('1'..='9')) => None,
            _ => match word.replace(',', ".").parse::<f64>() {
                Ok(number @ 0.0..1e9) if number.fract() == 0.0 => Some(Self::of_number(number as u32)),
                _ => None,
            },
        }
    }
}

pub fn not_a_cell(word: &str) -> Error {
    let shown = if word.trim().is_empty() {
        format!("`{word}`")
    } else {
        quoted(word)
    };
    Error::input(format!(
        "{shown} is not a cell; a row holds `.` for dead and `O`, `*` or `#` for alive, or whole numbers from 0"
    ))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// A character a cell.
    Tight,
    Spaced,
    Delimited(char),
}

impl Layout {
    fn of(row: &str) -> Self {
        match [';', '\t', ',']
            .into_iter()
            .find(|&delimiter| row.contains(delimiter))
        {
            Some(delimiter) => Self::Delimited(delimiter),
            None if row.contains([' ', 'e', 'E']) => Self::Spaced,
            None => Self::Tight,
        }
    }

    /// Hands over each cell's text, and the cell if it is one.
    #[inline]
    pub fn split<E>(
        self,
        line: &str,
        mut take: impl FnMut(&str, Option<Cell>) -> Result<(), E>,
    ) -> Result<(), E> {
        let row = undecorated(line);
        let mut take_word = |word: &str| take(word, Cell::of_word(word));
        match self {
            Self::Spaced => row.split_whitespace().try_for_each(take_word),
            // Tabs at the start are empty cells here, and not indentation.
            Self::Delimited('\t') => line.trim_end().split('\t').try_for_each(&mut take_word),
            Self::Delimited(delimiter) => row.split(delimiter).try_for_each(take_word),
            Self::Tight => row
                .char_indices()
                .try_for_each(|(at, symbol)| take(&row[at..at + symbol.len_utf8()], Cell::of_symbol(symbol))),
        }
    }
}

/// How a line looks, if all of it is cells.
#[derive(Clone, Copy)]
pub struct Shape {
    pub layout: Layout,
    pub marks: Marks,
    pub width: usize,
    pub indentation: usize,
}

pub fn indentation(line: &str) -> usize {
    line.find(undecorated(line)).unwrap_or(0)
}

impl Shape {
    pub fn of(line: &str) -> Option<Self> {
        let row = undecorated(line);
        let mut shape = Self {
            layout: Layout::of(row),
            marks: Marks::default(),
            width: 0,
            indentation: indentation(line),
        };
        let measure = |_: &str, cell: Option<Cell>| -> Result<(), ()> {
            shape.marks = shape.marks.with(cell.ok_or(())?.mark);
            shape.width += 1;
            Ok(())
        };
        if Layout::of(row).split(line, measure).is_err() {
            // `# ##` is no comment. As a row it is refused, where as a comment it would be lost.
            return row.bytes().all(|byte| b"# ".contains(&byte)).then_some(Self {
                layout: Layout::Tight,
                marks: Marks::HASH,
                width: row.len(),
                ..shape
            });
        }
        // `#O` and `# 1` are comments.
        let is_comment =
            row.starts_with('#') && !shape.marks.is_within(Marks::HASH.with(Marks::DEAD_SYMBOLS));
        (shape.width > 0 && !is_comment).then_some(shape)
    }

    pub fn is_live(self) -> bool {
        self.marks.has_any(Marks::LIVE)
    }

    /// One cell alone shows no layout.
    pub fn fits(self, layout: Layout) -> bool {
        self.layout == layout || self.width == 1
    }

    /// Whether this is a cell, and drawn as those of a row like this one are.
    fn has_mark_of(self, cell: Option<Cell>) -> bool {
        cell.is_some_and(|cell| cell.mark.is_within(self.marks.with(Marks::DOT)))
    }

    /// Whether a line that starts with `#` is a row like this one with a mistake in it, and no comment.
    pub fn is_mistyped_as_comment(self, line: &str) -> bool {
        let row = undecorated(line);
        if !row.starts_with('#') || Self::of(line).is_some() {
            return false;
        }
        if let Layout::Delimited(delimiter) = self.layout {
            // A spreadsheet's errors, such as `#N/A`.
            let first = row.split(delimiter).next().unwrap_or_default();
            return !first.contains(' ') && self.is_mistyped_as(line);
        }
        let is_stray = |&c: &char| !self.has_mark_of(Cell::of_symbol(c));
        let has_one_stray = self.width > 2
            && row.chars().count() == self.width
            && !row.contains(' ')
            && row.chars().filter(is_stray).count() == 1;
        self.marks.has_any(Marks::HASH)
            && (has_one_stray || row.starts_with("#.") || row.starts_with("##") && self.is_mistyped_as(line))
    }

    /// Whether a line that is not all cells is a row like this one with a mistake in it, and not words.
    pub fn is_mistyped_as(self, line: &str) -> bool {
        if self.layout != Layout::Tight {
            let (mut words, mut cells) = (0, 0);
            let _ = self.layout.split::<()>(line, |word, cell| {
                words += 1;
                cells += usize::from(
                    self.has_mark_of(cell) && !word.is_empty() || word.trim().parse::<f64>().is_ok(),
                );
                Ok(())
            });
            return words >= self.width && 2 * cells > words;
        }
        let mut words = undecorated(line).split_whitespace();
        let first = words.next().unwrap_or_default();
        let last = words.next_back();
        let strays: Vec<char> = first
            .chars()
            .filter(|&c| !self.has_mark_of(Cell::of_symbol(c)))
            .collect();
        let length = first.chars().count();
        // `OK.` is a word, and `*** Glider ***` a title.
        let is_word =
            !first.starts_with('.') && 4 * strays.len() >= length && strays.iter().any(|c| c.is_alphabetic());
        let has_live = first
            .chars()
            .filter_map(Cell::of_symbol)
            .any(|cell| cell.state > 0);
        let is_number = last.is_some() && self.marks.has_any(Marks::NUMBERS) && length != self.width;
        indentation(line) == self.indentation
            && length > 1
            && 3 * strays.len() <= length
            && (has_live || last.is_none())
            && last != Some(first)
            && !(is_word || is_number)
    }
}
