//! The neighbourhoods of Larger than Life.

use std::fmt;

use crate::error::{Error, Result};
use crate::rule::Symmetries;

/// The most runs in a neighbourhood. A generation's cost follows their number.
const MOST_RUNS: usize = 4096;

/// The cells of one row from `left` to `right`, both included, counted from the middle cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NeighbourRun {
    pub dy: i32,
    pub left: i32,
    pub right: i32,
}

pub(super) fn cells_in(runs: &[NeighbourRun]) -> u32 {
    runs.iter().map(|run| run.right.abs_diff(run.left) + 1).sum()
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Shape {
    Moore,
    VonNeumann,
    Circle,
    Euclidean,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Hexagon,
    Asterisk,
    Tripod,
    /// Four cells to a digit, in reading order and without the middle one.
    Custom {
        digits: Vec<u8>,
        is_hexagonal: bool,
    },
}

const LETTERS: [(&str, Shape); 13] = [
    ("M", Shape::Moore),
    ("N", Shape::VonNeumann),
    ("C", Shape::Circle),
    ("2", Shape::Euclidean),
    ("B", Shape::Checkerboard),
    ("D", Shape::AlignedCheckerboard),
    ("+", Shape::Cross),
    ("X", Shape::Saltire),
    ("*", Shape::Star),
    ("#", Shape::Hash),
    ("H", Shape::Hexagon),
    ("A", Shape::Asterisk),
    ("3", Shape::Tripod),
];

impl Shape {
    /// Reads what follows the `N`, in lower case.
    pub fn parse(text: &str, range: u32) -> Result<Self> {
        if let Some((_, shape)) = LETTERS
            .iter()
            .find(|(letter, _)| letter.eq_ignore_ascii_case(text))
        {
            return Ok(shape.clone());
        }
        Err(Error::input(match text.as_bytes() {
            [b'l'] | [b'@', .., b'l'] => "it is a rule of the triangular grid",
            [b'w', ..] => "it has a weighted neighbourhood",
            [b'g'] => "it has a Gaussian neighbourhood",
            [b'@', ..] => return Self::custom(&text[1..], range),
            _ => "the neighbourhood after N is one of M N C 2 B D + X * # H A 3 and @",
        }))
    }

    fn custom(text: &str, range: u32) -> Result<Self> {
        let needed = (range * (range + 1)) as usize;
        let bare = text.strip_suffix('h').unwrap_or(text);
        let digits: Option<Vec<u8>> = bare
            .chars()
            .map(|digit| Some(digit.to_digit(16)? as u8))
            .collect();
        let digits = digits
            .filter(|digits| digits.len() == needed)
            .ok_or_else(|| Error::input(format!("at range {range}, N@ takes {needed} hexadecimal digits")))?;
        Ok(Self::Custom {
            digits,
            is_hexagonal: bare != text,
        })
    }

    /// The middle cell is always in.
    pub fn contains(&self, range: u32, (x, y): (i32, i32)) -> bool {
        let range = range as i32;
        let is_diagonal = x.abs() == y.abs();
        let is_in = || match self {
            Self::Moore => true,
            Self::VonNeumann => x.abs() + y.abs() <= range,
            Self::Circle => x * x + y * y <= range * range + range,
            Self::Euclidean => x * x + y * y <= range * range,
            Self::Checkerboard => (x + y) % 2 != 0,
            Self::AlignedCheckerboard => (x + y) % 2 == 0,
            Self::Cross => x == 0 || y == 0,
            Self::Saltire => is_diagonal,
            Self::Star => x == 0 || y == 0 || is_diagonal,
            Self::Hash => x.abs() == 1 || y.abs() == 1,
            Self::Hexagon => (x - y).abs() <= range,
            Self::Asterisk => x == 0 || y == 0 || x == y,
            Self::Tripod => x == 0 && y < 0 || y == 0 && x < 0 || x == y && x > 0,
            Self::Custom { digits, .. } => {
                let index = ((y + range) * (2 * range + 1) + x + range - i32::from((y, x) > (0, 0))) as usize;
                digits[index / 4] >> (3 - index % 4) & 1 == 1
            }
        };
        (x, y) == (0, 0) || x.abs().max(y.abs()) <= range && is_in()
    }

    pub fn runs(&self, range: u32) -> Result<Vec<NeighbourRun>> {
        let mut runs: Vec<NeighbourRun> = Vec::new();
        for (x, dy) in square(range).filter(|&at| self.contains(range, at)) {
            match runs.last_mut().filter(|run| (run.dy, run.right + 1) == (dy, x)) {
                Some(run) => run.right = x,
                None => runs.push(NeighbourRun {
                    dy,
                    left: x,
                    right: x,
                }),
            }
        }
        match runs.len() {
            ..=MOST_RUNS => Ok(runs),
            count => Err(Error::input(format!(
                "its neighbourhood's rows have {count} separate runs of cells, and the limit is {MOST_RUNS}"
            ))),
        }
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(
            self,
            Self::Hexagon
                | Self::Asterisk
                | Self::Tripod
                | Self::Custom {
                    is_hexagonal: true,
                    ..
                }
        )
    }

    pub fn symmetries(&self, range: u32) -> Symmetries {
        // A named shape has the same symmetries at every range.
        let range = if matches!(self, Self::Custom { .. }) {
            range
        } else {
            2
        };
        Symmetries::passing(self.is_hexagonal(), |turn| {
            square(range).all(|at| !self.contains(range, at) || self.contains(range, turn.apply(at)))
        })
    }
}

/// The cells within `range` of the origin, in reading order.
fn square(range: u32) -> impl Iterator<Item = (i32, i32)> {
    let side = move || -(range as i32)..=range as i32;
    side().flat_map(move |y| side().map(move |x| (x, y)))
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Custom { digits, is_hexagonal } = self {
            f.write_str("@")?;
            digits.iter().try_for_each(|digit| write!(f, "{digit:x}"))?;
            return f.write_str(if *is_hexagonal { "H" } else { "" });
        }
        let mut named = LETTERS.iter().filter(|(_, shape)| shape == self);
        named.try_for_each(|(letter, _)| f.write_str(letter))
    }
}
