use std::fmt;

use super::{Point, Rect, Size};

/// Cells live within this distance of the origin, so that sums and differences of coordinates fit 64 bits.
pub const COORDINATE_LIMIT: i64 = 1 << 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edges {
    Torus,
    Dead,
    Infinite,
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Torus => "torus",
            Self::Dead => "dead",
            Self::Infinite => "infinite",
        })
    }
}

/// Where cells can be. A ring is a torus one row high.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Torus(Size),
    /// Cells outside are always 0.
    Dead(Size),
    Infinite,
}

impl Space {
    pub fn new(edges: Edges, size: Size) -> Self {
        match edges {
            Edges::Torus => Self::Torus(size),
            Edges::Dead => Self::Dead(size),
            Edges::Infinite => Self::Infinite,
        }
    }

    pub fn edges(self) -> Edges {
        match self {
            Self::Torus(_) => Edges::Torus,
            Self::Dead(_) => Edges::Dead,
            Self::Infinite => Edges::Infinite,
        }
    }

    pub fn size(self) -> Option<Size> {
        match self {
            Self::Torus(size) | Self::Dead(size) => Some(size),
            Self::Infinite => None,
        }
    }

    /// What lies beyond an edge: the cell that is seen at `place`, however far outside the grid that is. `None`
    /// means that there is no cell, and that state 0 is seen.
    pub fn cell_at(self, place: Point) -> Option<Point> {
        let area = self.area();
        match self {
            _ if area.contains(place) => Some(place),
            Self::Torus(size) => Some(Point::new(
                area.left + (place.x - area.left).rem_euclid(size.width as i64),
                area.top + (place.y - area.top).rem_euclid(size.height as i64),
            )),
            Self::Dead(_) | Self::Infinite => None,
        }
    }

    /// Every place that a cell can be put.
    pub fn area(self) -> Rect {
        let (low, high) = (-COORDINATE_LIMIT, COORDINATE_LIMIT);
        self.size().map_or(
            Rect {
                left: low,
                top: low,
                right: high,
                bottom: high,
            },
            Size::centred,
        )
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Torus(size) => write!(f, "{size} torus"),
            Self::Dead(size) => write!(f, "{size} grid with dead edges"),
            Self::Infinite => f.write_str("infinite plane"),
        }
    }
}
