//! How nodes are named, read and added.

use super::leaf::{Leaf, LeafShape};
use crate::error::Result;
use crate::grid::geometry::Rect;

/// Equal squares of one level have the same number, and no number but [`EMPTY`] is used at two levels.
pub type NodeId = u32;

/// The square with no live cell, at every level.
pub const EMPTY: NodeId = 0;

pub trait Nodes {
    fn shape(&self) -> LeafShape;

    /// NW, NE, SW, SE. Those of [`EMPTY`] are empty.
    fn children(&self, branch: NodeId) -> [NodeId; 4];

    fn leaf(&self, leaf: NodeId) -> Leaf;
}

/// Each method gives the number that an equal node has, or else a new one.
pub trait NodeSink: Nodes {
    fn add_leaf(&mut self, leaf: &Leaf) -> Result<NodeId>;

    fn add_branch(&mut self, children: [NodeId; 4]) -> Result<NodeId>;

    /// Fails if the nodes leave no room for so many bytes of the caller's own.
    fn check_room(&self, _bytes: u64) -> Result<()> {
        Ok(())
    }
}

/// A branch whose centre is the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub id: NodeId,
    pub level: u32,
}

/// A node at a place. Its corner can lie beyond the plane's coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Square {
    pub id: NodeId,
    pub level: u32,
    pub left: i128,
    pub top: i128,
}

impl Root {
    /// The level of the root that is exactly the whole plane.
    pub const PLANE_LEVEL: u32 = 63;

    /// The lowest level of a root. It is a branch whatever the leaves' shape.
    pub const LOWEST_LEVEL: u32 = LeafShape::LARGEST_LEVEL + 1;

    pub const EMPTY: Self = Self {
        id: EMPTY,
        level: Self::LOWEST_LEVEL,
    };

    pub fn square(self) -> Square {
        let corner = -1 << (self.level - 1);
        Square {
            id: self.id,
            level: self.level,
            left: corner,
            top: corner,
        }
    }

    /// The same cells in a root of twice the side.
    pub fn grown(self, nodes: &mut impl NodeSink) -> Result<Self> {
        let mut quarters = [EMPTY; 4];
        for (quarter, child) in nodes.children(self.id).into_iter().enumerate() {
            let mut children = [EMPTY; 4];
            children[3 - quarter] = child;
            quarters[quarter] = nodes.add_branch(children)?;
        }
        Ok(Self {
            id: nodes.add_branch(quarters)?,
            level: self.level + 1,
        })
    }

    /// The same cells in the lowest root that holds them.
    pub fn shrunk(self, nodes: &mut impl NodeSink) -> Result<Self> {
        self.shrunk_to(Self::LOWEST_LEVEL, nodes)
    }

    /// As [`Self::shrunk`], down to another level above the leaves'.
    pub fn shrunk_to(mut self, lowest: u32, nodes: &mut impl NodeSink) -> Result<Self> {
        while self.level > lowest {
            let mut middle = [EMPTY; 4];
            for (quarter, child) in nodes.children(self.id).into_iter().enumerate() {
                let mut children = nodes.children(child);
                middle[quarter] = std::mem::replace(&mut children[3 - quarter], EMPTY);
                if children != [EMPTY; 4] {
                    return Ok(self);
                }
            }
            self.id = nodes.add_branch(middle)?;
            self.level -= 1;
        }
        Ok(self)
    }
}

impl Square {
    pub fn side(self) -> i128 {
        1 << self.level
    }

    pub fn quarters(self, nodes: &impl Nodes) -> [Self; 4] {
        let half = self.side() / 2;
        let children = nodes.children(self.id);
        std::array::from_fn(|quarter| Self {
            id: children[quarter],
            level: self.level - 1,
            left: self.left + half * (quarter % 2) as i128,
            top: self.top + half * (quarter / 2) as i128,
        })
    }

    pub fn touches(self, area: Rect) -> bool {
        let overlaps =
            |start: i128, from: i64, to: i64| start < to.into() && start + self.side() > from.into();
        overlaps(self.left, area.left, area.right) && overlaps(self.top, area.top, area.bottom)
    }

    pub fn lies_within(self, area: Rect) -> bool {
        let is_inside =
            |start: i128, from: i64, to: i64| start >= from.into() && start + self.side() <= to.into();
        is_inside(self.left, area.left, area.right) && is_inside(self.top, area.top, area.bottom)
    }

    pub fn covers(self, area: Rect) -> bool {
        let holds =
            |start: i128, from: i64, to: i64| start <= from.into() && start + self.side() >= to.into();
        holds(self.left, area.left, area.right) && holds(self.top, area.top, area.bottom)
    }
}
