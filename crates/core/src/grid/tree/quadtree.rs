//! A tree that stands by itself and never changes, as files and the window's history keep one.

use rustc_hash::FxHashMap;

use super::extent::bounds;
use super::leaf::{Leaf, LeafShape};
use super::nodes::{EMPTY, NodeId, NodeSink, Nodes, Root};
use super::patches::read_patch;
use super::populations::Populations;
use crate::error::{Error, Result};
use crate::grid::geometry::Rect;
use crate::grid::patch::Patch;
use crate::memory::bytes_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Node {
    /// Where its words start.
    Leaf(usize),
    Branch([NodeId; 4]),
}

/// Every node comes after its children, and lies within the plane's coordinates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quadtree {
    shape: LeafShape,
    nodes: Vec<Node>,
    words: Vec<u64>,
    root: Root,
}

impl Quadtree {
    pub fn root(&self) -> Root {
        self.root
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.words[..])
    }

    pub fn patch(&self, area: Rect, planes: u8) -> Patch {
        read_patch(self, self.root, area, planes)
    }

    pub fn bounds(&self) -> Option<Rect> {
        bounds(self, self.root)
    }

    pub fn population(&self) -> u128 {
        Populations::new(0).total(self, self.root.id, self.root.level)
    }

    /// Its live cells make at least this many runs. Each change of state within a leaf's row is an end of one.
    pub fn least_runs(&self) -> u128 {
        let shape = self.shape;
        let changes_in_row = |leaf: &Leaf, y: usize| {
            let rows = (0..shape.planes).map(|plane| shape.row(leaf, plane, y));
            let changes = rows.fold(0, |changes, row| changes | (row ^ row >> 1));
            u128::from((changes & ((1 << (shape.side() - 1)) - 1)).count_ones())
        };
        let mut changes = vec![0_u128];
        for (id, node) in (0..).zip(&self.nodes).skip(1) {
            changes.push(match node {
                // A node that the root does not reach can be larger than the plane.
                Node::Branch(children) => {
                    (children.iter()).fold(0, |sum, &child| changes[child as usize].saturating_add(sum))
                }
                Node::Leaf(_) => (0..shape.side()).map(|y| changes_in_row(&self.leaf(id), y)).sum(),
            });
        }
        changes[self.root.id as usize] / 2
    }

    /// Which states its cells have.
    pub fn states(&self) -> [bool; 256] {
        let mut is_used = [false; 256];
        let side = self.shape.side();
        for leaf in self.words.chunks(self.shape.words()).map(leaf_of) {
            for y in 0..side {
                let live = self.shape.live_row(&leaf, y);
                for x in (0..side).filter(|x| live >> x & 1 == 1) {
                    is_used[usize::from(self.shape.state(&leaf, x, y))] = true;
                }
            }
        }
        is_used
    }

    pub fn highest_state(&self) -> u8 {
        match self.shape.planes {
            1 => u8::from(self.root.id != EMPTY),
            _ => self.states().iter().rposition(|&is_used| is_used).unwrap_or(0) as u8,
        }
    }

    /// The same cells, with each live state mapped to one that is no higher.
    pub fn with_states(&self, state: impl Fn(u8) -> u8) -> Result<Self> {
        let shape = self.shape;
        let mut builder = QuadtreeBuilder::new(shape, u64::MAX);
        let mut ids = vec![EMPTY];
        for (id, node) in (0..).zip(&self.nodes).skip(1) {
            let new = match node {
                Node::Branch(children) => builder.add_branch(children.map(|child| ids[child as usize]))?,
                Node::Leaf(_) => {
                    let old = self.leaf(id);
                    let mut leaf = Leaf::default();
                    for (x, y) in (0..shape.side()).flat_map(|y| (0..shape.side()).map(move |x| (x, y))) {
                        shape.add_state(&mut leaf, x, y, state(shape.state(&old, x, y)));
                    }
                    builder.add_leaf(&leaf)?
                }
            };
            ids.push(new);
        }
        builder.finish(Root {
            id: ids[self.root.id as usize],
            ..self.root
        })
    }
}

fn leaf_of(words: &[u64]) -> Leaf {
    let mut leaf = Leaf::default();
    leaf[..words.len()].copy_from_slice(words);
    leaf
}

impl Nodes for Quadtree {
    fn shape(&self) -> LeafShape {
        self.shape
    }

    fn children(&self, branch: NodeId) -> [NodeId; 4] {
        match self.nodes[branch as usize] {
            Node::Branch(children) => children,
            Node::Leaf(_) => unreachable!("a leaf has no children"),
        }
    }

    fn leaf(&self, leaf: NodeId) -> Leaf {
        match self.nodes[leaf as usize] {
            Node::Leaf(start) => leaf_of(&self.words[start..][..self.shape.words()]),
            Node::Branch(_) => Leaf::default(),
        }
    }
}

pub struct QuadtreeBuilder {
    tree: Quadtree,
    leaves: FxHashMap<Box<[u64]>, NodeId>,
    branches: FxHashMap<[NodeId; 4], NodeId>,
    memory: u64,
}

impl QuadtreeBuilder {
    /// While it is built, a tree takes about this many times its own memory.
    pub const OVERHEAD: u64 = 4;

    /// It refuses to grow past `memory` bytes.
    pub fn new(shape: LeafShape, memory: u64) -> Self {
        Self {
            tree: Quadtree {
                shape,
                nodes: vec![Node::Branch([EMPTY; 4])],
                words: Vec::new(),
                root: Root::EMPTY,
            },
            leaves: [(vec![0; shape.words()].into(), EMPTY)].into_iter().collect(),
            branches: [([EMPTY; 4], EMPTY)].into_iter().collect(),
            memory,
        }
    }

    /// Fails if a cell lies beyond the plane's coordinates.
    pub fn finish(mut self, root: Root) -> Result<Quadtree> {
        let root = root.shrunk(&mut self)?;
        if root.level > Root::PLANE_LEVEL {
            return Err(Error::input(format!(
                "a coordinate is past the limit of {} from the origin",
                1_u64 << (Root::PLANE_LEVEL - 1)
            )));
        }
        Ok(Quadtree { root, ..self.tree })
    }

    /// The nodes so far, without what it takes to add more.
    pub fn into_nodes(self) -> impl Nodes {
        self.tree
    }

    fn push(&mut self, node: Node) -> Result<NodeId> {
        self.check_room(0)?;
        let id = NodeId::try_from(self.tree.nodes.len()).map_err(|_| self.refusal())?;
        self.tree.nodes.push(node);
        Ok(id)
    }

    fn refusal(&self) -> Error {
        Error::input(format!(
            "the pattern is too big: the first {} nodes of its tree need more than the {} of memory there is",
            self.tree.nodes.len(),
            bytes_text(self.memory.into())
        ))
    }
}

impl Nodes for QuadtreeBuilder {
    fn shape(&self) -> LeafShape {
        self.tree.shape
    }

    fn children(&self, branch: NodeId) -> [NodeId; 4] {
        self.tree.children(branch)
    }

    fn leaf(&self, leaf: NodeId) -> Leaf {
        self.tree.leaf(leaf)
    }
}

impl NodeSink for QuadtreeBuilder {
    fn check_room(&self, bytes: u64) -> Result<()> {
        match self.tree.bytes() as u64 * Self::OVERHEAD + bytes > self.memory {
            true => Err(self.refusal()),
            false => Ok(()),
        }
    }

    fn add_leaf(&mut self, leaf: &Leaf) -> Result<NodeId> {
        let words = &leaf[..self.tree.shape.words()];
        if let Some(&known) = self.leaves.get(words) {
            return Ok(known);
        }
        let id = self.push(Node::Leaf(self.tree.words.len()))?;
        self.tree.words.extend(words);
        self.leaves.insert(words.into(), id);
        Ok(id)
    }

    fn add_branch(&mut self, children: [NodeId; 4]) -> Result<NodeId> {
        if let Some(&known) = self.branches.get(&children) {
            return Ok(known);
        }
        let id = self.push(Node::Branch(children))?;
        self.branches.insert(children, id);
        Ok(id)
    }
}
