use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The cells from this one to `to`, each touching the one before.
    pub fn line_to(self, to: Self) -> impl Iterator<Item = Self> {
        let (across, down) = (to.x - self.x, to.y - self.y);
        let steps = across.abs().max(down.abs());
        let along =
            move |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps.max(1));
        (0..=steps).map(move |step| Self::new(self.x + along(across, step), self.y + along(down, step)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: u64,
    pub height: u64,
}

impl Size {
    /// The longest side of a bounded grid. No memory holds a square anywhere near it.
    pub const MAX_SIDE: u64 = 1 << 40;

    pub const fn new(width: u64, height: u64) -> Self {
        Self { width, height }
    }

    pub fn cells(self) -> u128 {
        u128::from(self.width) * u128::from(self.height)
    }

    /// Refuses a size that no grid can have.
    pub fn checked(self) -> Result<Self> {
        match (self.width.min(self.height), self.width.max(self.height)) {
            (0, _) => Err(Error::input(
                "a size of 0 holds no cells; each side must be at least 1",
            )),
            (_, ..=Self::MAX_SIDE) => Ok(self),
            _ => Err(Error::input(format!("a side can be at most {}", Self::MAX_SIDE))),
        }
    }

    /// This size around the origin, where Golly puts a bounded grid.
    pub fn centred(self) -> Rect {
        Rect::at(
            Point::new(-((self.width / 2) as i64), -((self.height / 2) as i64)),
            self,
        )
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// `WxH`, or `N` for a square.
impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |part: &str| match part.trim().parse::<u128>() {
            Ok(side) => Ok(u64::try_from(side).unwrap_or(u64::MAX)),
            Err(_) => Err(Error::input(
                "a size is WxH or one number, like 1920x1080 or 4096",
            )),
        };
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        Self::new(side(width)?, side(height)?).checked()
    }
}

/// The cells with `left <= x < right` and `top <= y < bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    pub fn at(corner: Point, size: Size) -> Self {
        Self {
            left: corner.x,
            top: corner.y,
            right: corner.x.saturating_add_unsigned(size.width),
            bottom: corner.y.saturating_add_unsigned(size.height),
        }
    }

    pub fn cell(at: Point) -> Self {
        Self::at(at, Size::new(1, 1))
    }

    pub fn corner(self) -> Point {
        Point::new(self.left, self.top)
    }

    pub fn size(self) -> Size {
        Size::new(self.right.abs_diff(self.left), self.bottom.abs_diff(self.top))
    }

    pub fn contains(self, at: Point) -> bool {
        (self.left..self.right).contains(&at.x) && (self.top..self.bottom).contains(&at.y)
    }

    pub fn covers(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// With `margin` more cells on every side.
    pub fn grown(self, margin: i64) -> Self {
        Self {
            left: self.left - margin,
            top: self.top - margin,
            right: self.right + margin,
            bottom: self.bottom + margin,
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (shared.left < shared.right && shared.top < shared.bottom).then_some(shared)
    }

    /// Every cell, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| Point::new(x, y)))
    }

    /// The whole pieces that it touches, row by row, where one piece has its corner at `anchor`.
    pub fn pieces_from(self, anchor: Point, piece: Size) -> impl Iterator<Item = Self> {
        let snapped = Self {
            left: self.left - (self.left - anchor.x).rem_euclid(piece.width as i64),
            top: self.top - (self.top - anchor.y).rem_euclid(piece.height as i64),
            ..self
        };
        snapped
            .pieces(piece)
            .map(move |part| Self::at(part.corner(), piece))
    }

    /// This rectangle cut into pieces of at most `piece`, row by row.
    pub fn pieces(self, piece: Size) -> impl Iterator<Item = Self> {
        (self.top..self.bottom)
            .step_by(piece.height as usize)
            .flat_map(move |y| {
                (self.left..self.right)
                    .step_by(piece.width as usize)
                    .filter_map(move |x| Self::at(Point::new(x, y), piece).intersection(self))
            })
    }
}
