//! The shapes that a rule's cells have, and the moves of a pattern that keep them.

use super::Orientation;
use crate::grid::{Point, Space};

/// Odd and even places are counted from the corner of a bounded grid, as in Golly, and otherwise from the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Lattice {
    #[default]
    Squares,
    /// Each row lies half a cell to the left of the one above.
    Hexagons,
    /// A cell points down where x + y is even, and up where it is odd.
    Triangles,
    /// Squares in blocks of 2x2, whose corners are at even places in even generations, and at odd ones in odd.
    Blocks,
}

impl Lattice {
    /// Whether a pattern that is moved by one cell runs differently.
    pub fn has_parity(self) -> bool {
        matches!(self, Self::Triangles | Self::Blocks)
    }

    /// The nearest shift to `by`, and no further right or down, that changes nothing in how a pattern runs.
    pub fn aligned(self, by: Point) -> Point {
        match self {
            Self::Squares | Self::Hexagons => by,
            Self::Triangles => Point::new(by.x - ((by.x ^ by.y) & 1), by.y),
            Self::Blocks => Point::new(by.x & !1, by.y & !1),
        }
    }

    /// The shift of at most one cell that takes a pattern from the plane to `space`, so that it runs as it did.
    pub fn shift_onto(self, space: Space) -> Point {
        let corner = space.area().corner();
        let aligned = self.aligned(corner);
        Point::new(corner.x - aligned.x, corner.y - aligned.y)
    }

    /// As [`Self::shift_onto`], from an even generation to this one.
    pub fn shift_at(self, space: Space, generation: u64) -> Point {
        let (shift, odd) = (
            self.shift_onto(space),
            i64::from(self == Self::Blocks && generation % 2 == 1),
        );
        Point::new(shift.x ^ odd, shift.y ^ odd)
    }

    pub(super) fn orientations(self) -> &'static [Orientation] {
        match self {
            Self::Squares | Self::Blocks => &Orientation::ALL,
            Self::Hexagons | Self::Triangles => &Orientation::HEXAGONAL,
        }
    }

    /// Where a cell goes when the plane is turned or flipped onto itself.
    pub fn turned(self, turn: Orientation, (x, y): (i32, i32)) -> (i32, i32) {
        match self {
            Self::Squares | Self::Hexagons => turn.apply((x, y)),
            // About the middle of a block, in half cells.
            Self::Blocks => {
                let (x, y) = turn.apply((2 * x - 1, 2 * y - 1));
                ((x + 1) / 2, (y + 1) / 2)
            }
            // The triangles' corners lie as hexagons do, and their middles at thirds between those.
            Self::Triangles => {
                let down = 3 * y + 1 + ((x ^ y) & 1);
                let (across, down) = turn.apply(((3 * x + 3 + down) / 2, down));
                ((2 * across - down - 3) / 3, down.div_euclid(3))
            }
        }
    }
}
