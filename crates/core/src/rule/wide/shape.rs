//! The neighbourhoods of Larger than Life.

use std::fmt;

use crate::error::{Error, Result};
use crate::rule::{Lattice, Symmetries};

/// The most runs in a neighbourhood. A generation's cost follows their number.
const MOST_RUNS: usize = 4096;

/// The cells of one row from `left` to `right`, both included, counted from the middle cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NeighbourRun {
    pub dy: i32,
    pub left: i32,
    pub right: i32,
    /// What each of them counts for.
    pub weight: i32,
}

impl NeighbourRun {
    pub fn total_weight(self) -> i64 {
        i64::from(self.right - self.left + 1) * i64::from(self.weight)
    }
}

/// Among triangles, it is that of a cell which points down. The others have it upside down.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    /// All that share a corner, and so on outwards. It reaches twice as far along a row as its written range.
    Triangles,
    Gaussian,
    /// A weight for each cell in reading order, and perhaps one for each state.
    Weighted {
        weights: Vec<i8>,
        by_state: Option<Vec<u8>>,
        lattice: Lattice,
    },
    /// Four cells to a digit, in reading order and without the middle one.
    Custom {
        digits: Vec<u8>,
        lattice: Lattice,
    },
}

const LETTERS: [(&str, Shape); 15] = [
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
    ("L", Shape::Triangles),
    ("G", Shape::Gaussian),
];

/// Takes off a last letter that names a lattice.
fn split_lattice(text: &str) -> (&str, Lattice) {
    let named = [('h', Lattice::Hexagons), ('l', Lattice::Triangles)].into_iter();
    let mut found = named.filter_map(|(letter, lattice)| Some((text.strip_suffix(letter)?, lattice)));
    found.next().unwrap_or((text, Lattice::Squares))
}

fn hexadecimal(text: &str) -> Option<Vec<u8>> {
    text.chars()
        .map(|digit| Some(digit.to_digit(16)? as u8))
        .collect()
}

impl Shape {
    /// Reads what follows the `N`, in lower case.
    pub fn parse(text: &str, range: u32) -> Result<Self> {
        if let Some((_, shape)) = LETTERS
            .iter()
            .find(|(letter, _)| letter.eq_ignore_ascii_case(text))
        {
            return Ok(shape.clone());
        }
        match text.as_bytes() {
            [b'w', ..] => Self::weighted(&text[1..], range),
            [b'@', ..] => Self::custom(&text[1..], range),
            _ => Err(Error::input(
                "the neighbourhood after N is one of M N C 2 B D + X * # H A 3 L G W and @",
            )),
        }
    }

    fn custom(text: &str, range: u32) -> Result<Self> {
        let needed = (range * (range + 1)) as usize;
        let (text, lattice) = split_lattice(text);
        let digits = hexadecimal(text)
            .filter(|digits| digits.len() == needed)
            .ok_or_else(|| Error::input(format!("at range {range}, N@ takes {needed} hexadecimal digits")))?;
        Ok(Self::Custom { digits, lattice })
    }

    /// A weight is one digit or two, and its highest bit is its sign.
    fn weighted(text: &str, range: u32) -> Result<Self> {
        let cells = (2 * range as usize + 1).pow(2);
        let (text, lattice) = split_lattice(text);
        let (weights, by_state) = text
            .split_once(',')
            .map_or((text, None), |(own, more)| (own, Some(more)));
        let digits = hexadecimal(weights).filter(|digits| [cells, 2 * cells].contains(&digits.len()));
        let digits = digits.ok_or_else(|| {
            Error::input(format!(
                "at range {range}, NW takes {cells} or {} hexadecimal digits",
                2 * cells
            ))
        })?;
        let weight = |digits: &[u8]| {
            let size = digits[1..]
                .iter()
                .fold(digits[0] & 7, |high, low| high << 4 | low) as i8;
            if digits[0] < 8 { size } else { -size }
        };
        let not_digits = || Error::input("the states' weights are one hexadecimal digit each");
        Ok(Self::Weighted {
            weights: digits.chunks(digits.len() / cells).map(weight).collect(),
            by_state: by_state
                .map(|text| hexadecimal(text).ok_or_else(not_digits))
                .transpose()?,
            lattice,
        })
    }

    /// Whether its cells have weights. The middle cell's then counts towards its own survival.
    pub fn is_weighted(&self) -> bool {
        matches!(self, Self::Gaussian | Self::Weighted { .. })
    }

    pub fn state_weights(&self) -> Option<&[u8]> {
        let Self::Weighted { by_state, .. } = self else {
            return None;
        };
        by_state.as_deref()
    }

    /// What the cell at an offset counts for. Unless there are weights, the middle cell is always in.
    pub fn weight(&self, range: u32, (x, y): (i32, i32)) -> i32 {
        let range = range as i32;
        let is_diagonal = x.abs() == y.abs();
        if x.abs().max(y.abs()) > range {
            return 0;
        }
        let place = (y + range) * (2 * range + 1) + x + range;
        let is_in = match self {
            Self::Gaussian => return (range + 1 - x.abs()) * (range + 1 - y.abs()),
            Self::Weighted { weights, .. } => return weights[place as usize].into(),
            _ if (x, y) == (0, 0) => true,
            Self::Triangles => y.abs() <= range / 2 && x.abs() + y.max(-1 - y) <= range,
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
                let index = (place - i32::from((y, x) > (0, 0))) as usize;
                digits[index / 4] >> (3 - index % 4) & 1 == 1
            }
        };
        is_in.into()
    }

    pub fn runs(&self, range: u32) -> Result<Vec<NeighbourRun>> {
        let mut runs: Vec<NeighbourRun> = Vec::new();
        for (x, dy) in square(range) {
            let weight = self.weight(range, (x, dy));
            match runs
                .last_mut()
                .filter(|run| (run.dy, run.right + 1, run.weight) == (dy, x, weight))
            {
                Some(run) => run.right = x,
                None if weight == 0 => {}
                None => runs.push(NeighbourRun {
                    dy,
                    left: x,
                    right: x,
                    weight,
                }),
            }
        }
        match runs.len() {
            count if count <= MOST_RUNS || self.is_weighted() => Ok(runs),
            count => Err(Error::input(format!(
                "its neighbourhood's rows have {count} separate runs of cells, and the limit is {MOST_RUNS}"
            ))),
        }
    }

    pub fn lattice(&self) -> Lattice {
        if let Self::Custom { lattice, .. } | Self::Weighted { lattice, .. } = self {
            *lattice
        } else if *self == Self::Triangles {
            Lattice::Triangles
        } else if matches!(self, Self::Hexagon | Self::Asterisk | Self::Tripod) {
            Lattice::Hexagons
        } else {
            Lattice::Squares
        }
    }

    pub fn symmetries(&self, range: u32) -> Symmetries {
        // A named shape has the same symmetries at every range.
        let is_named = LETTERS.iter().any(|(_, shape)| shape == self);
        let (range, lattice) = (if is_named { 2 } else { range }, self.lattice());
        let seen = |from: (i32, i32), (x, y): (i32, i32)| {
            let is_upside_down = lattice == Lattice::Triangles && (from.0 ^ from.1) & 1 == 1;
            self.weight(
                range,
                (x - from.0, if is_upside_down { from.1 - y } else { y - from.1 }),
            )
        };
        Symmetries::passing(lattice, |turn| {
            let is_kept =
                |from, at| seen(from, at) == seen(lattice.turned(turn, from), lattice.turned(turn, at));
            square(range + 1).all(|at| {
                [(0, 0), (1, 0)]
                    .iter()
                    .all(|&from| seen(from, at) == 0 || is_kept(from, at))
            })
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
        let digits = |digits: &[u8]| -> String { digits.iter().map(|digit| format!("{digit:x}")).collect() };
        if let Self::Custom { digits: own, .. } = self {
            write!(f, "@{}", digits(own))?;
        } else if let Self::Weighted {
            weights, by_state, ..
        } = self
        {
            let is_short = weights.iter().all(|weight| weight.abs() < 8);
            let (width, sign) = if is_short { (1, 8) } else { (2, 0x80) };
            f.write_str("W")?;
            for weight in weights {
                write!(
                    f,
                    "{:0width$x}",
                    weight.unsigned_abs() | if *weight < 0 { sign } else { 0 }
                )?;
            }
            by_state
                .iter()
                .try_for_each(|own| write!(f, ",{}", digits(own)))?;
        } else {
            let mut named = LETTERS.iter().filter(|(_, shape)| shape == self);
            return named.try_for_each(|(letter, _)| f.write_str(letter));
        }
        f.write_str(match self.lattice() {
            Lattice::Hexagons => "H",
            Lattice::Triangles => "L",
            Lattice::Squares | Lattice::Blocks => "",
        })
    }
}
