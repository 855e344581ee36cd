//! The shapes that the GPU can recognise. It starts with none, and the search teaches it those that it meets.
//!
//! A shape is spelled as a list of words, and found in a trie of them. A group of cells is its height and then its
//! rows; two that do not affect each other are their shapes and offset. So a match is exact.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use bytemuck::{Pod, Zeroable};
use dihedra_core::grid::{Cells, Point};

use crate::gpu::Gpu;

pub(super) const MOST_SHAPES: usize = 1 << 15;
const MOST_NODES: usize = 1 << 19;
pub(super) const BUCKETS: usize = 1 << 17;

/// The most that a shape's box may reach beyond its corner, so that a box and a pair's offset can be packed.
pub(super) const MOST_OVERHANG: u32 = 60;

/// `look_up.wgsl` sees no more of a group than this.
const LONGEST_SIDE: u64 = 30;

const ROOT: u32 = u32::MAX;
const PAIR: u32 = 1 << 31;

/// The `Shape` of `soup_batch/shapes.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct ShapeFacts {
    pub low: [f32; 2],
    pub high: [f32; 2],
    pub travel: [i32; 2],
    pub shift: [i32; 2],
    pub first_soup: u64,
    pub period: u32,
    pub objects: u32,
    pub population: u32,
    pub later: u32,
    pub is_simple: u32,
    pub padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Node {
    parent: u32,
    label: u32,
    next: u32,
    shape: u32,
}

/// It only grows, so a submission uploads just what is new. Shapes are numbered from 1.
pub struct ShapeTable {
    planes: usize,
    buckets: Vec<u32>,
    shapes: Vec<ShapeFacts>,
    nodes: Vec<Node>,
    /// How many shapes and nodes the GPU has.
    uploaded: (usize, usize),
}

/// A table that several threads can read. Clones share it.
#[derive(Clone)]
pub struct SharedShapes(Arc<RwLock<ShapeTable>>);

impl SharedShapes {
    pub(super) fn new(planes: u8) -> Self {
        Self(Arc::new(RwLock::new(ShapeTable::new(planes))))
    }

    pub fn read(&self) -> RwLockReadGuard<'_, ShapeTable> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, ShapeTable> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ShapeTable {
    /// The most groups of a soup that `soup_batch/state.wgsl` has room for.
    pub const MOST_GROUPS: usize = 256;

    const SHAPES_AT: usize = BUCKETS * size_of::<u32>();
    const NODES_AT: usize = Self::SHAPES_AT + MOST_SHAPES * size_of::<ShapeFacts>();
    pub(super) const BYTES: u64 = (Self::NODES_AT + MOST_NODES * size_of::<Node>()) as u64;

    fn new(planes: u8) -> Self {
        Self {
            planes: planes.into(),
            buckets: vec![0; BUCKETS],
            shapes: vec![ShapeFacts::default()],
            nodes: vec![Node::default()],
            uploaded: (1, 1),
        }
    }

    /// None if the GPU could not see all of these cells as one group.
    pub fn spell_group(&self, cells: &Cells) -> Option<Vec<u32>> {
        let bounds = cells.bounds()?;
        let size = bounds.size();
        if size.width.max(size.height) > LONGEST_SIDE {
            return None;
        }
        let mut labels = vec![0; 1 + size.height as usize * self.planes];
        labels[0] = size.height as u32;
        for run in cells.runs() {
            let row = &mut labels[1 + (run.y - bounds.top) as usize * self.planes..][..self.planes];
            for (plane, word) in row.iter_mut().enumerate() {
                *word |= (u32::from(run.state >> plane & 1) * ((1 << run.len) - 1)) << (run.x - bounds.left);
            }
        }
        Some(labels)
    }

    /// `offset` is from the first one's corner to the second's. Their boxes must be near.
    pub fn spell_pair(first: u32, second: u32, offset: Point) -> [u32; 2] {
        [
            PAIR | first,
            second << 16 | u32::from(offset.y as u8) << 8 | u32::from(offset.x as u8),
        ]
    }

    pub fn has_room_for(&self, shapes: usize, labels: usize) -> bool {
        self.shapes.len() + shapes <= MOST_SHAPES && self.nodes.len() + labels <= MOST_NODES
    }

    /// It is left out if the table is full.
    pub fn add_pair(&mut self, labels: [u32; 2]) {
        if self.has_room_for(0, labels.len()) {
            self.add_labels(&labels);
        }
    }

    fn bucket(parent: u32, label: u32) -> usize {
        let hash = (parent.wrapping_mul(0x9e37_79b1).wrapping_add(label)).wrapping_mul(0x85eb_ca6b);
        (hash >> (u32::BITS - BUCKETS.ilog2())) as usize
    }

    fn child(&self, parent: u32, label: u32) -> Option<u32> {
        let first = self.buckets[Self::bucket(parent, label)];
        std::iter::successors(Some(first), |&index| Some(self.nodes[index as usize].next))
            .take_while(|&index| index != 0)
            .find(|&index| {
                let node = self.nodes[index as usize];
                (node.parent, node.label) == (parent, label)
            })
    }

    /// The shape with these labels, or 0 for a pair.
    pub fn find(&self, labels: &[u32]) -> Option<u32> {
        let node = labels
            .iter()
            .try_fold(ROOT, |node, &label| self.child(node, label))?;
        Some(self.nodes[node as usize].shape)
    }

    pub fn is_simple(&self, shape: u32) -> bool {
        self.shapes[shape as usize].is_simple != 0
    }

    /// The number that the next new shape will get.
    pub fn next_number(&self) -> u32 {
        self.shapes.len() as u32
    }

    /// Adds new shapes, in order: all of them, or none if any does not fit.
    pub fn add_all(&mut self, shapes: &[(Vec<u32>, ShapeFacts)]) -> bool {
        let labels: usize = shapes.iter().map(|(labels, _)| labels.len()).sum();
        let fits = self.has_room_for(shapes.len(), labels)
            && (shapes
                .iter()
                .flat_map(|(_, facts)| [facts.low, facts.high])
                .flatten())
            .all(|side| side.abs() <= MOST_OVERHANG as f32);
        for (labels, facts) in shapes.iter().filter(|_| fits) {
            let last = self.add_labels(labels);
            self.nodes[last as usize].shape = self.next_number();
            self.shapes.push(*facts);
        }
        fits
    }

    /// Returns the last one's node.
    fn add_labels(&mut self, labels: &[u32]) -> u32 {
        labels.iter().fold(ROOT, |parent, &label| {
            self.child(parent, label)
                .unwrap_or_else(|| self.add_node(parent, label))
        })
    }

    fn add_node(&mut self, parent: u32, label: u32) -> u32 {
        let index = self.nodes.len() as u32;
        let next = std::mem::replace(&mut self.buckets[Self::bucket(parent, label)], index);
        self.nodes.push(Node {
            parent,
            label,
            next,
            shape: 0,
        });
        index
    }

    pub(super) fn upload_changes(&mut self, gpu: &Gpu, buffer: &wgpu::Buffer) {
        let (shapes, nodes) = std::mem::replace(&mut self.uploaded, (self.shapes.len(), self.nodes.len()));
        if nodes < self.nodes.len() {
            let write = |offset: usize, bytes| gpu.write_buffer(buffer, offset as u64, bytes);
            write(0, bytemuck::cast_slice(&self.buckets));
            write(
                Self::SHAPES_AT + shapes * size_of::<ShapeFacts>(),
                bytemuck::cast_slice(&self.shapes[shapes..]),
            );
            write(
                Self::NODES_AT + nodes * size_of::<Node>(),
                bytemuck::cast_slice(&self.nodes[nodes..]),
            );
        }
    }
}
