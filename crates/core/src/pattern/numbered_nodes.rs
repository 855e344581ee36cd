//! A tree as macrocells and snapshots list it: nodes numbered from 1, children first, and 0 for an empty one.

use super::limits;
use crate::error::{Error, Result};
use crate::grid::Point;
use crate::grid::tree::{
    EMPTY, Leaf, LeafShape, NodeId, NodeSink, Nodes, Quadtree, QuadtreeBuilder, Root, copy_moved,
};

/// The leaves of a file's tree are 8x8.
pub fn file_shape(planes: u8) -> LeafShape {
    LeafShape {
        level: LeafShape::SMALLEST_LEVEL,
        planes,
    }
}

/// Takes a file's nodes in their order. One that is smaller than a leaf is kept in a leaf's top left corner.
pub struct NumberedNodes {
    builder: QuadtreeBuilder,
    /// Each one's level and its node, from number 1 on.
    listed: Vec<(u32, NodeId)>,
    highest_id: NodeId,
    memory: u64,
}

impl NumberedNodes {
    pub fn new(planes: u8, memory: u64) -> Self {
        Self {
            builder: QuadtreeBuilder::new(file_shape(planes), memory),
            listed: Vec::new(),
            highest_id: EMPTY,
            memory,
        }
    }

    pub fn shape(&self) -> LeafShape {
        self.builder.shape()
    }

    fn push(&mut self, level: u32, id: NodeId) -> Result<()> {
        self.listed.push((level, id));
        self.highest_id = self.highest_id.max(id);
        // One leaf can stand for a node of each level up to its own.
        let distinct = self.highest_id as usize * LeafShape::SMALLEST_LEVEL as usize;
        if self.listed.len() > distinct + limits::REPEATED_NODES {
            return Err(Error::input(format!(
                "more nodes repeat earlier ones than the limit of {}",
                limits::REPEATED_NODES
            )));
        }
        if (self.listed.capacity() * size_of::<(u32, NodeId)>()) as u64 > self.memory {
            let what = format!("its first {} nodes need", self.listed.len());
            return Err(limits::too_big(what, self.memory));
        }
        Ok(())
    }

    pub fn add_leaf(&mut self, level: u32, leaf: &Leaf) -> Result<()> {
        let id = self.builder.add_leaf(leaf)?;
        self.push(level, id)
    }

    /// `level` is at least 2.
    pub fn add_branch(&mut self, level: u32, numbers: [u32; 4]) -> Result<()> {
        if level > limits::MACROCELL_LEVEL {
            return Err(Error::input(format!(
                "level {level} is past the limit of {}",
                limits::MACROCELL_LEVEL
            )));
        }
        let mut children = [EMPTY; 4];
        for (child, number) in children
            .iter_mut()
            .zip(numbers)
            .filter(|&(_, number)| number != 0)
        {
            *child = match self.listed.get(number as usize - 1) {
                Some(&(own_level, id)) if own_level == level - 1 => id,
                Some(_) => {
                    return Err(Error::input(format!(
                        "node {number} is not of level {}",
                        level - 1
                    )));
                }
                None => {
                    return Err(Error::input(format!(
                        "node {number} is used before it is defined"
                    )));
                }
            };
        }
        if level > LeafShape::SMALLEST_LEVEL {
            let id = self.builder.add_branch(children)?;
            return self.push(level, id);
        }
        let half = 1 << (level - 1);
        let mut leaf = Leaf::default();
        for (quarter, child) in children.into_iter().enumerate() {
            let shift = quarter / 2 * half * 8 + quarter % 2 * half;
            leaf.iter_mut()
                .zip(self.builder.leaf(child))
                .for_each(|(word, part)| *word |= part << shift);
        }
        self.add_leaf(level, &leaf)
    }

    /// A list that was cut leaves nodes that the last one does not reach.
    pub fn has_one_root(&self) -> bool {
        (self.listed.split_last()).is_none_or(|((root, _), rest)| rest.iter().all(|(level, _)| level < root))
    }

    /// The tree whose root is the last node, moved down by `rows`.
    pub fn finish(mut self, rows: i64) -> Result<Quadtree> {
        let (level, id) = self.listed.pop().unwrap_or((Root::LOWEST_LEVEL, EMPTY));
        let mut by = Point::new(0, rows);
        let mut root = Root { id, level };
        if level <= LeafShape::SMALLEST_LEVEL {
            root.id = self.builder.add_branch([EMPTY, EMPTY, EMPTY, id])?;
            root.level = LeafShape::SMALLEST_LEVEL + 1;
            by = Point::new(by.x - (1 << (level - 1)), by.y - (1 << (level - 1)));
        }
        while root.level < Root::LOWEST_LEVEL {
            root = root.grown(&mut self.builder)?;
        }
        let mut moved = QuadtreeBuilder::new(self.shape(), self.memory);
        let root = copy_moved(&self.builder.into_nodes(), root, by, &mut moved)?;
        moved.finish(root)
    }
}
