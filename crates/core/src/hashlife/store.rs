//! The memory that all nodes are in, and when it grows.

use std::sync::atomic::AtomicUsize;

use super::collect::{Keep, Marks};
use super::index::fill_index;
use super::memory::Pages;
use super::node::{UNIT_WORDS, leaf_units, unpack};
use super::table::{Reserved, Slots, Table};
use crate::error::{Error, ErrorKind, Result};
use crate::grid::tree::{Leaf, LeafShape, NodeId, NodeSink, Nodes};
use crate::memory::{bytes_text, mappable};

/// What a unit costs: 24 bytes, its share of the index, and its share of a collection's marks.
const UNIT_BYTES: u64 = 30;

const FIRST_UNITS: usize = 1 << 14;

/// Below this size the store grows fourfold, and from there by half.
const SMALL_UNITS: usize = 1 << 20;

/// Up to this size, a full store grows and nothing is collected.
const UNCOLLECTED_UNITS: usize = 3 << 20;

/// Up to this size, it grows to keep all the results that were used again. Dropping them costs little time.
const COMFORTABLE_UNITS: usize = 6 << 20;

/// A long run gets more memory, because the results that are dropped may be worth keeping: the store grows after this
/// many collections.
const COLLECTIONS_A_SIZE: u32 = 8;

pub struct Store {
    shape: LeafShape,
    /// There are more words than `capacity` needs, so that growing seldom has to copy them.
    words: Pages,
    index: Pages,
    /// All in units.
    capacity: usize,
    most: usize,
    used: AtomicUsize,
    reserved: Reserved,
    collections_at_this_size: u32,
    /// Each collection gives the nodes new numbers.
    pub collections: u64,
    /// How many may work on it at once.
    pub threads: usize,
}

impl Store {
    /// The smallest limit that there can be, in bytes.
    pub const LEAST_MEMORY: u64 = 1024 * UNIT_BYTES;

    pub fn new(shape: LeafShape, memory: u64) -> Result<Self> {
        let most = (memory.max(Self::LEAST_MEMORY) / UNIT_BYTES).min(u32::MAX.into()) as usize;
        let nothing = || Pages::new(0).ok_or_else(|| Self::refusal(most));
        let mut store = Self {
            shape,
            words: nothing()?,
            index: nothing()?,
            capacity: 0,
            most,
            used: AtomicUsize::new(0),
            reserved: 0..0,
            collections_at_this_size: 0,
            collections: 0,
            threads: rayon::current_num_threads(),
        };
        store.resize(FIRST_UNITS.min(most));
        if store.capacity == 0 {
            return Err(Self::refusal(most));
        }
        // The first units stay zero, and so read as both the empty branch and the empty leaf.
        *store.used.get_mut() = leaf_units(shape);
        Ok(store)
    }

    fn refusal(units: usize) -> Error {
        let bytes = bytes_text(units as u128 * u128::from(UNIT_BYTES));
        Error::new(
            ErrorKind::OutOfMemory,
            format!("the pattern's tree needs more than the {bytes} of memory there is for it"),
        )
    }

    pub fn out_of_memory(&self) -> Error {
        Self::refusal(self.most)
    }

    pub fn table(&mut self) -> Table<'_> {
        let slots = Slots::for_units(self.capacity);
        Table {
            shape: self.shape,
            words: &self.words.as_mut()[..self.capacity * UNIT_WORDS],
            index: &self.index.as_mut()[..slots.count()],
            slots,
            used: &self.used,
        }
    }

    fn used_units(&mut self) -> usize {
        (*self.used.get_mut()).min(self.capacity)
    }

    /// Fails if an area of this many cells could not fit, were none of its leaves equal.
    pub fn check_room_for_cells(&self, cells: u128) -> Result<()> {
        let leaves = cells >> (2 * self.shape.level);
        match leaves * leaf_units(self.shape) as u128 > self.most as u128 {
            true => Err(self.out_of_memory()),
            false => Ok(()),
        }
    }

    fn release_reserved(&mut self) {
        let reserved = std::mem::take(&mut self.reserved);
        self.table().release(reserved);
    }

    fn marks(&mut self, wanted: &[NodeId], keep: Keep) -> Marks {
        let used = self.used_units();
        Marks::new(&self.words.words()[..used * UNIT_WORDS], self.shape, wanted, keep)
    }

    fn compact(&mut self, marks: &Marks, wanted: &mut [NodeId], capacity: usize) {
        let before = self.used_units();
        *self.used.get_mut() = marks.compact(self.words.as_mut(), wanted);
        log::debug!(
            "kept {} of {before} units, with room for {capacity}",
            self.used.get_mut()
        );
        self.collections += 1;
        self.resize(capacity);
    }

    /// For a store that is full. Keeps the `wanted` nodes, with their results, and writes their new numbers there.
    /// Says whether they leave enough room to go on.
    pub fn make_room(&mut self, wanted: &mut [NodeId]) -> bool {
        self.release_reserved();
        if self.capacity < UNCOLLECTED_UNITS && self.grow() {
            return true;
        }
        self.collections_at_this_size += 1;
        let mut marks = self.marks(wanted, Keep::Reused);
        let is_crowded = marks.units() > self.capacity / 3 * 2;
        let grows = is_crowded && self.capacity < COMFORTABLE_UNITS
            || self.collections_at_this_size > COLLECTIONS_A_SIZE;
        let mut capacity = if grows {
            self.next_capacity()
        } else {
            self.capacity
        };
        if marks.units() > capacity / 4 * 3 {
            marks = self.marks(wanted, Keep::WithResults);
        }
        if marks.units() > capacity / 2 {
            capacity = self.next_capacity();
        }
        self.compact(&marks, wanted, capacity);
        self.used_units() <= self.capacity / 16 * 15
    }

    /// Drops every node but those that make up `root`.
    pub fn keep_only(&mut self, root: &mut NodeId) {
        self.release_reserved();
        let marks = self.marks(&[*root], Keep::Bare);
        self.compact(&marks, std::slice::from_mut(root), self.capacity);
    }

    fn next_capacity(&self) -> usize {
        let next = match self.capacity {
            small @ ..SMALL_UNITS => 4 * small,
            large => (large + large / 2).max(2 * SMALL_UNITS),
        };
        next.min(self.most)
    }

    /// Says whether there was any memory left to grow into.
    pub fn grow(&mut self) -> bool {
        let before = self.capacity;
        if before < self.most {
            self.release_reserved();
            self.resize(self.next_capacity());
        }
        self.capacity > before
    }

    /// Also makes the index again. If the system has no memory to give, the present size becomes the limit.
    fn resize(&mut self, capacity: usize) {
        let used = self.used_units();
        *self.used.get_mut() = used;
        if capacity > self.capacity && self.allocate(capacity, used).is_some() {
            self.capacity = capacity;
            self.collections_at_this_size = 0;
        } else {
            if capacity > self.capacity {
                self.most = self.capacity;
            }
            self.index.as_mut::<u32>().fill(0);
        }
        let threads = self.threads;
        fill_index(self.table(), used, threads);
    }

    fn allocate(&mut self, capacity: usize, used: usize) -> Option<()> {
        let bytes = |units: usize| units * UNIT_WORDS * size_of::<u64>();
        let index = Pages::new(Slots::for_units(capacity).count() * size_of::<u32>())?;
        if capacity * UNIT_WORDS > self.words.words().len() {
            // While they are copied, the old words and the new both count. So the old are never over half the limit.
            let ahead = Some(32 * capacity).filter(|&ahead| ahead <= self.most / 2);
            // Untouched pages count against the address space, and the rest of the program needs some of that.
            let spare = match Pages::ARE_LAZY {
                true => mappable().map_or(usize::MAX, |left| (left / 4) as usize),
                false => 0,
            };
            let ahead = bytes(ahead.unwrap_or(self.most))
                .min(spare - spare % bytes(1))
                .max(bytes(capacity));
            let mut words = Pages::new(ahead).or_else(|| Pages::new(bytes(capacity)))?;
            let kept = ..used * UNIT_WORDS;
            words.as_mut()[kept].copy_from_slice(&self.words.words()[kept]);
            self.words = words;
        }
        self.index = index;
        Some(())
    }

    fn add(&mut self, add: impl FnOnce(Table, &mut Reserved) -> Option<NodeId>) -> Result<NodeId> {
        let mut reserved = std::mem::take(&mut self.reserved);
        let id = add(self.table(), &mut reserved);
        self.reserved = reserved;
        id.ok_or_else(|| self.out_of_memory())
    }
}

impl Nodes for Store {
    fn shape(&self) -> LeafShape {
        self.shape
    }

    fn children(&self, branch: NodeId) -> [NodeId; 4] {
        let [_, north, south] = self.words.words().as_chunks::<UNIT_WORDS>().0[branch as usize];
        unpack([north, south])
    }

    fn leaf(&self, id: NodeId) -> Leaf {
        let mut leaf = Leaf::default();
        let words = self.shape.words();
        leaf[..words].copy_from_slice(&self.words.words()[id as usize * UNIT_WORDS + 1..][..words]);
        leaf
    }
}

/// These fail as soon as the store is full, because only their caller knows which nodes to keep.
impl NodeSink for Store {
    fn add_leaf(&mut self, leaf: &Leaf) -> Result<NodeId> {
        self.add(|table, reserved| table.leaf(leaf, reserved))
    }

    fn add_branch(&mut self, children: [NodeId; 4]) -> Result<NodeId> {
        self.add(|table, reserved| table.branch(children, reserved))
    }
}
