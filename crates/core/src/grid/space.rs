//! Where cells can be.

use std::fmt;

use super::{Edges, Join, Pair, Point, Rect, Size};

/// Cells live within this distance of the origin, so that sums and differences of coordinates fit 64 bits.
pub const COORDINATE_LIMIT: i64 = 1 << 62;

/// A ring is a torus one row high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Torus(Size),
    /// Cells outside are always 0.
    Dead(Size),
    Infinite,
    /// A tube if it `wraps`, and otherwise a strip: two `edges` that are `across` cells apart, and endless.
    Band {
        edges: Pair,
        across: u64,
        wraps: bool,
    },
    Joined(Size, Join),
}

impl Space {
    /// A shift that makes no difference at this size is dropped. So is a Klein bottle's on an edge of odd length,
    /// as in Golly.
    pub fn new(edges: Edges, size: Size) -> Self {
        match edges {
            Edges::Torus => Self::Torus(size),
            Edges::Dead => Self::Dead(size),
            Edges::Infinite => Self::Infinite,
            Edges::Tube(pair) | Edges::Strip(pair) => Self::Band {
                edges: pair,
                across: pair.distance(size),
                wraps: edges.wraps(),
            },
            Edges::Joined(Join::Shifted(pair, shift)) => match shift % pair.length(size).max(1) as i64 {
                0 => Self::Torus(size),
                shift => Self::Joined(size, Join::Shifted(pair, shift)),
            },
            Edges::Joined(Join::Klein { twisted, is_shifted }) => {
                let is_shifted = is_shifted && twisted.length(size).is_multiple_of(2);
                Self::Joined(size, Join::Klein { twisted, is_shifted })
            }
            Edges::Joined(join) => Self::Joined(size, join),
        }
    }

    pub fn edges(self) -> Edges {
        match self {
            Self::Torus(_) => Edges::Torus,
            Self::Dead(_) => Edges::Dead,
            Self::Infinite => Edges::Infinite,
            Self::Band {
                edges, wraps: true, ..
            } => Edges::Tube(edges),
            Self::Band { edges, .. } => Edges::Strip(edges),
            Self::Joined(_, join) => Edges::Joined(join),
        }
    }

    /// Only a space that is bounded in both directions has a size.
    pub fn size(self) -> Option<Size> {
        let [width, height] = self.sides();
        Some(Size::new(width?, height?))
    }

    /// The width and the height, where they are finite.
    pub fn sides(self) -> [Option<u64>; 2] {
        match self {
            Self::Torus(size) | Self::Dead(size) | Self::Joined(size, _) => {
                [Some(size.width), Some(size.height)]
            }
            Self::Infinite => [None, None],
            Self::Band {
                edges: Pair::TopAndBottom,
                across,
                ..
            } => [None, Some(across)],
            Self::Band {
                edges: Pair::Sides,
                across,
                ..
            } => [Some(across), None],
        }
    }

    /// The space's own width and height, and those of `endless` where it has none.
    pub fn size_or(self, endless: Size) -> Size {
        let [width, height] = self.sides();
        Size::new(width.unwrap_or(endless.width), height.unwrap_or(endless.height))
    }

    /// `area`, stretched or cut to the edges that the space has.
    pub fn between_edges(self, area: Rect) -> Rect {
        let [across, down] = self
            .sides()
            .map(|side| if side.is_some() { self.area() } else { area });
        Rect {
            left: across.left,
            right: across.right,
            ..down
        }
    }

    /// What lies beyond an edge: the cell that is seen at `place`, however far outside the grid that is. `None`
    /// means that there is no cell, and that state 0 is seen.
    pub fn cell_at(self, place: Point) -> Option<Point> {
        let area = self.area();
        if area.contains(place) {
            return Some(place);
        }
        let [width, height] = self.sides();
        let wrapped = |at: i64, start: i64, side: Option<u64>| {
            side.map_or(at, |side| start + (at - start).rem_euclid(side as i64))
        };
        match self {
            Self::Torus(_) | Self::Band { wraps: true, .. } => {
                let seen = Point::new(
                    wrapped(place.x, area.left, width),
                    wrapped(place.y, area.top, height),
                );
                area.contains(seen).then_some(seen)
            }
            Self::Joined(size, join) => {
                let seen = join.cell_at(Point::new(place.x - area.left, place.y - area.top), size);
                Some(Point::new(area.left + seen.x, area.top + seen.y))
            }
            Self::Dead(_) | Self::Infinite | Self::Band { .. } => None,
        }
    }

    /// Every place that a cell can be put.
    pub fn area(self) -> Rect {
        self.size_or(Size::new(
            2 * COORDINATE_LIMIT as u64,
            2 * COORDINATE_LIMIT as u64,
        ))
        .centred()
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |pair: Pair| match pair {
            Pair::TopAndBottom => "top and bottom",
            Pair::Sides => "sides",
        };
        match *self {
            Self::Torus(size) => write!(f, "{size} torus"),
            Self::Dead(size) => write!(f, "{size} grid with dead edges"),
            Self::Infinite => f.write_str("infinite plane"),
            Self::Band { edges, across, wraps } => {
                let side = if edges == Pair::Sides { "width" } else { "height" };
                write!(f, "{} of {side} {across}", if wraps { "tube" } else { "strip" })
            }
            Self::Joined(size, Join::Shifted(pair, shift)) => {
                write!(f, "{size} torus with its {} shifted by {shift}", name(pair))
            }
            Self::Joined(size, Join::Klein { twisted, is_shifted }) => {
                let shifted = if is_shifted { " and shifted" } else { "" };
                write!(
                    f,
                    "{size} Klein bottle with its {} twisted{shifted}",
                    name(twisted)
                )
            }
            Self::Joined(size, Join::CrossSurface) => write!(f, "{size} cross-surface"),
            Self::Joined(size, Join::Sphere) => write!(f, "{size} sphere"),
        }
    }
}
