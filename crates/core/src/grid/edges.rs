//! How a grid's edges are joined, and the names that flags and JSON give each way.

use std::fmt;
use std::str::FromStr;

use super::{Point, Size};
use crate::error::{Error, Result};

/// A pair of opposite edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pair {
    TopAndBottom,
    Sides,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    Torus,
    Dead,
    Infinite,
    /// These two edges are joined, and the grid is endless in the other direction.
    Tube(Pair),
    /// These two edges are dead, and the grid is endless in the other direction.
    Strip(Pair),
    Joined(Join),
}

/// The ways to join all four edges, besides a plain torus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Join {
    /// A torus on which a pattern that leaves by the bottom or the right comes back this many cells further left
    /// or up.
    Shifted(Pair, i64),
    /// One pair is joined with a twist, and if `is_shifted` also moved by one cell.
    Klein { twisted: Pair, is_shifted: bool },
    /// Both pairs are twisted.
    CrossSurface,
    /// The top is joined to the left, and the bottom to the right.
    Sphere,
}

impl Pair {
    /// How long each of the two edges is.
    pub fn length(self, size: Size) -> u64 {
        match self {
            Self::TopAndBottom => size.width,
            Self::Sides => size.height,
        }
    }

    /// How far apart they are.
    pub fn distance(self, size: Size) -> u64 {
        match self {
            Self::TopAndBottom => size.height,
            Self::Sides => size.width,
        }
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::TopAndBottom => "",
            Self::Sides => "-sides",
        }
    }
}

impl Edges {
    pub fn is_bounded(self) -> bool {
        match self {
            Self::Torus | Self::Dead | Self::Joined(_) => true,
            Self::Infinite | Self::Tube(_) | Self::Strip(_) => false,
        }
    }

    /// Whether any edge is joined to another.
    pub fn wraps(self) -> bool {
        match self {
            Self::Torus | Self::Tube(_) | Self::Joined(_) => true,
            Self::Dead | Self::Infinite | Self::Strip(_) => false,
        }
    }
}

impl Join {
    /// The cell that is seen at a place outside the grid. Both are counted from the grid's corner.
    pub(super) fn cell_at(self, Point { x, y }: Point, size: Size) -> Point {
        let (width, height) = (size.width as i64, size.height as i64);
        let crossings = y.div_euclid(height);
        let twisted = |at: i64, crossings: i64, last: i64| if crossings % 2 == 0 { at } else { last - at };
        let transposed = |join: Self| {
            let seen = join.cell_at(Point::new(y, x), Size::new(size.height, size.width));
            (seen.y, seen.x)
        };
        let (x, y) = match self {
            Self::Shifted(Pair::TopAndBottom, shift) => (x + crossings * shift, y),
            Self::Shifted(Pair::Sides, shift) => transposed(Self::Shifted(Pair::TopAndBottom, shift)),
            Self::Klein {
                twisted: Pair::TopAndBottom,
                is_shifted,
            } => (twisted(x, crossings, width - 1 - i64::from(is_shifted)), y),
            Self::Klein {
                twisted: Pair::Sides,
                is_shifted,
            } => transposed(Self::Klein {
                twisted: Pair::TopAndBottom,
                is_shifted,
            }),
            Self::CrossSurface => (
                twisted(x, crossings, width - 1),
                twisted(y, x.div_euclid(width), height - 1),
            ),
            // The cell beyond a corner is the corner itself. Nothing reaches further than one cell.
            Self::Sphere => match (x.clamp(0, width - 1), y.clamp(0, height - 1)) {
                (inner_x, inner_y) if inner_x != x && inner_y != y => (inner_x, inner_y),
                (inner_x, inner_y) => (inner_y, inner_x),
            },
        };
        Point::new(x.rem_euclid(width), y.rem_euclid(height))
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Torus => f.write_str("torus"),
            Self::Dead => f.write_str("dead"),
            Self::Infinite => f.write_str("infinite"),
            Self::Tube(pair) => write!(f, "tube{}", pair.suffix()),
            Self::Strip(pair) => write!(f, "strip{}", pair.suffix()),
            Self::Joined(Join::Shifted(pair, shift)) => write!(f, "torus{}{shift:+}", pair.suffix()),
            Self::Joined(Join::Klein { twisted, is_shifted }) => {
                write!(
                    f,
                    "klein{}{}",
                    twisted.suffix(),
                    if is_shifted { "+1" } else { "" }
                )
            }
            Self::Joined(Join::CrossSurface) => f.write_str("cross-surface"),
            Self::Joined(Join::Sphere) => f.write_str("sphere"),
        }
    }
}

impl FromStr for Edges {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_ascii_lowercase();
        let plain = lower.replacen("-sides", "", 1);
        let pair = if plain == lower {
            Pair::TopAndBottom
        } else {
            Pair::Sides
        };
        let shift = plain
            .strip_prefix("torus")
            .filter(|rest| rest.starts_with(['+', '-']));
        Ok(
            match (&*lower, &*plain, shift.and_then(|shift| shift.parse().ok())) {
                ("torus", ..) => Self::Torus,
                ("dead", ..) => Self::Dead,
                ("infinite", ..) => Self::Infinite,
                ("cross-surface", ..) => Self::Joined(Join::CrossSurface),
                ("sphere", ..) => Self::Joined(Join::Sphere),
                (_, "tube", _) => Self::Tube(pair),
                (_, "strip", _) => Self::Strip(pair),
                (_, "klein" | "klein+1", _) => Self::Joined(Join::Klein {
                    twisted: pair,
                    is_shifted: plain != "klein",
                }),
                (.., Some(shift)) => Self::Joined(Join::Shifted(pair, shift)),
                _ => {
                    return Err(Error::input(format!(
                        "the edges `{text:.40}` are not supported; they are torus, dead, infinite, tube, strip, torus+N, \
                     klein, klein+1, cross-surface or sphere"
                    )));
                }
            },
        )
    }
}
