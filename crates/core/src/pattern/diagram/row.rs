//! One row of a grid: how its cells are set apart, and what each stands for.

use crate::error::Error;
use crate::pattern::message::quoted;
use crate::pattern::prose::undecorated;

const DEAD: [char; 8] = ['.', '-', '_', '·', '□', '░', '○', '⬜'];
const ALIVE: [char; 10] = ['O', '*', '#', 'o', 'X', 'x', '■', '█', '●', '⬛'];

#[derive(Clone, Copy)]
pub struct Cell {
    pub state: u32,
    /// What it is drawn with: its symbol, `0` for zero, `1` for any other number, or nothing for an empty field.
    pub mark: Option<char>,
}

impl Cell {
    fn of_number(state: u32) -> Self {
        let mark = Some(if state == 0 { '0' } else { '1' });
        Self { state, mark }
    }

    /// A symbol, a whole number in any spelling, or a boolean. A spreadsheet leaves a dead cell empty.
    #[inline]
    pub fn of(word: &str) -> Option<Self> {
        let mut symbols = word.chars();
        match (symbols.next(), symbols.next()) {
            (None, _) => Some(Self { state: 0, mark: None }),
            (mark @ Some(symbol), None) if DEAD.contains(&symbol) => Some(Self { state: 0, mark }),
            (mark @ Some(symbol), None) if ALIVE.contains(&symbol) => Some(Self { state: 1, mark }),
            (Some(digit), None) => digit.to_digit(10).map(Self::of_number),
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

    pub fn is_number(self) -> bool {
        matches!(self.mark, Some('0' | '1'))
    }
}

pub fn unquoted(word: &str) -> &str {
    word.trim().trim_matches(['"', '\'']).trim()
}

pub fn not_a_cell(word: &str) -> Error {
    let shown = if word == " " {
        "a space".into()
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
    pub fn of(line: &str) -> Self {
        let row = undecorated(line);
        match [';', '\t', ','].into_iter().find(|&sign| row.contains(sign)) {
            Some(delimiter) => Self::Delimited(delimiter),
            // `true` and `1e0` are each one cell.
            None if row.contains(' ') || row.contains(['e', 'E']) && Cell::of(row).is_some() => Self::Spaced,
            None => Self::Tight,
        }
    }

    /// Hands over the text of each field.
    #[inline]
    pub fn split<'a>(self, line: &'a str, take: impl FnMut(&'a str)) {
        let row = undecorated(line);
        match self {
            Self::Tight => row.split_inclusive(|_| true).for_each(take),
            Self::Spaced => row.split_whitespace().map(unquoted).for_each(take),
            // Tabs at the start are empty cells here, and not indentation.
            Self::Delimited('\t') => line.trim_end().split('\t').map(unquoted).for_each(take),
            Self::Delimited(delimiter) => row.split(delimiter).map(unquoted).for_each(take),
        }
    }
}

/// A line that is mostly cells. If it has a mistake, it has to be refused: as words it would be lost.
#[derive(Clone, Copy)]
pub struct Row {
    pub layout: Layout,
    pub width: usize,
    /// The mark of its first live cell.
    pub live: Option<char>,
    pub highest: u32,
    pub has_numbers: bool,
    pub has_mistake: bool,
    /// Whether it is like `####` or `#---`, which is a comment unless the grid is drawn with `#`.
    pub may_be_comment: bool,
}

impl Row {
    pub fn of(line: &str) -> Option<Self> {
        let text = undecorated(line);
        let row = Self::measured(text, Layout::of(text));
        if text.starts_with('#') {
            let is_drawn = text.chars().all(|c| "# \t,;".contains(c) || DEAD.contains(&c));
            // `#C`, `# 1 2` and `#R23/3` are comments, but `#.?` and a spreadsheet's `#N/A,1,0` are rows.
            let is_comment = |row: &Self| {
                text.len() < 3 || text.contains(' ') || row.layout == Layout::Tight && row.has_numbers
            };
            return match is_drawn {
                true => row.or_else(|| Self::measured(text, Layout::Tight)),
                false => row.filter(|row| !is_comment(row)),
            };
        }
        // Such as `OOO <- the top`.
        let with_remark = || {
            let start = Self::measured(text.split_once(' ')?.0, Layout::Tight)?;
            let is_row = !start.has_mistake && start.width > 2 && start.highest == 1;
            is_row.then_some(Self {
                has_mistake: true,
                ..start
            })
        };
        row.or_else(with_remark).filter(|_| !text.starts_with('!'))
    }

    fn measured(text: &str, layout: Layout) -> Option<Self> {
        let (mut width, mut right, mut wrong, mut highest) = (0, 0, 0, 0);
        let (mut live, mut has_numbers, mut has_mistake) = (None, false, false);
        layout.split(text, |word| {
            let cell = Cell::of(word);
            width += 1;
            // A fraction or a negative number is a mistake, but no sign of words.
            match cell.is_some() || word.parse::<f64>().is_ok() {
                true => right += usize::from(!word.is_empty()),
                false => wrong += 1,
            }
            has_mistake |= cell.is_none();
            has_numbers |= cell.is_some_and(Cell::is_number);
            if let Some(cell) = cell.filter(|cell| cell.state > 0) {
                has_mistake |= live.get_or_insert(cell.mark) != &cell.mark;
                highest = highest.max(cell.state);
            }
        });
        // Half is enough in `O?` and `1,NA`, but not in `2 gliders`, `x,y` or `Step,2`.
        let is_half =
            right == wrong && layout != Layout::Spaced && text.starts_with([',', '.', 'O', '*', '0', '1']);
        (width > 0 && (wrong == 0 || right > wrong || is_half)).then_some(Self {
            layout,
            width,
            live: live.flatten(),
            highest,
            has_numbers,
            has_mistake,
            may_be_comment: text.starts_with('#') && !text.contains('.') && !has_numbers,
        })
    }

    /// Whether both could be rows of one grid. A single cell shows no layout.
    pub fn is_like(self, other: Self) -> bool {
        self.has_numbers == other.has_numbers
            && (self.layout == other.layout || self.width.min(other.width) == 1)
    }
}

/// How many columns a line numbers, as `0,1,2`, or names after an empty field, as `,a,b,c`. pandas and R write those.
pub fn headed_columns(line: &str) -> Option<usize> {
    let mut fields = Vec::new();
    Some(Layout::of(line))
        .filter(|&layout| layout != Layout::Tight)?
        .split(line, |word| fields.push(word));
    let names = fields.strip_prefix(&[""]).unwrap_or(&fields);
    let is_counting = names.len() > 2 && names.iter().enumerate().all(|(at, name)| name.parse() == Ok(at));
    let is_named = names.len() < fields.len()
        && names.iter().all(|name| name.starts_with(char::is_alphabetic))
        && names.iter().any(|name| Cell::of(name).is_none());
    (is_counting || is_named).then_some(names.len())
}
