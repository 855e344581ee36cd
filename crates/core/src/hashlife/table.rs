//! The store as many threads use it at once: they find and add nodes, with no locks.

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use super::node::{Header, UNIT_WORDS, branch_hash, leaf_digest, leaf_hash, leaf_units, pack, unpack};
use crate::grid::tree::{EMPTY, Leaf, LeafShape, NodeId};

/// Where a hash is looked for in the index. A slot holds a node's number, and in the bits that no number needs,
/// a part of its hash. So a lookup seldom has to fetch a node that is not the one.
#[derive(Clone, Copy)]
pub struct Slots {
    count: usize,
    id_mask: u32,
}

impl Slots {
    /// At most three in four slots are ever used.
    pub fn for_units(units: usize) -> Self {
        Self {
            count: units / 3 * 4 + 4,
            id_mask: (units.next_power_of_two() - 1) as u32,
        }
    }

    pub fn count(self) -> usize {
        self.count
    }

    #[inline]
    pub fn first(self, hash: u64) -> usize {
        ((u128::from(hash) * self.count as u128) >> 64) as usize
    }

    #[inline]
    pub fn next(self, slot: usize) -> usize {
        if slot + 1 == self.count { 0 } else { slot + 1 }
    }

    #[inline]
    pub fn entry(self, hash: u64, id: NodeId) -> u32 {
        hash as u32 & !self.id_mask | id
    }

    /// The node in an entry, if its part of the hash agrees.
    #[inline]
    fn candidate(self, hash: u64, entry: u32) -> Option<NodeId> {
        ((entry ^ hash as u32) & !self.id_mask == 0).then_some(entry & self.id_mask)
    }
}

/// Adding a node gives `None` when the store is full.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub shape: LeafShape,
    pub words: &'a [AtomicU64],
    pub index: &'a [AtomicU32],
    pub slots: Slots,
    /// The units that have been handed out. It can run past the end.
    pub used: &'a AtomicUsize,
}

/// Free units that one thread has to itself.
pub type Reserved = Range<usize>;

/// From a node's grandchildren: the children of the five squares between its corners, in reading order.
#[inline(always)]
pub fn between([nw, ne, sw, se]: [[NodeId; 4]; 4]) -> [[NodeId; 4]; 5] {
    [
        [nw[1], ne[0], nw[3], ne[2]],
        [nw[2], nw[3], sw[0], sw[1]],
        [nw[3], ne[2], sw[1], se[0]],
        [ne[2], ne[3], se[0], se[1]],
        [sw[1], se[0], sw[3], se[2]],
    ]
}

impl<'a> Table<'a> {
    #[inline]
    fn unit(self, id: NodeId) -> &'a [AtomicU64; UNIT_WORDS] {
        &self.words.as_chunks().0[id as usize]
    }

    #[inline]
    pub fn header(self, id: NodeId) -> &'a AtomicU64 {
        &self.unit(id)[0]
    }

    #[inline]
    pub fn key(self, id: NodeId) -> [u64; 2] {
        let [_, north, south] = self.unit(id);
        [north.load(Relaxed), south.load(Relaxed)]
    }

    #[inline]
    pub fn children(self, id: NodeId) -> [NodeId; 4] {
        unpack(self.key(id))
    }

    #[inline]
    pub fn leaf_words(self, id: NodeId) -> &'a [AtomicU64] {
        &self.words[id as usize * UNIT_WORDS + 1..][..self.shape.words()]
    }

    /// Makes sure that `reserved` has this many units.
    #[inline]
    fn reserve(self, reserved: &mut Reserved, units: usize) -> Option<()> {
        if reserved.len() < units {
            self.release(std::mem::take(reserved));
            let capacity = self.words.len() / UNIT_WORDS;
            let length = (capacity / 256).clamp(16, 1024);
            let start = self.used.fetch_add(length, AcqRel);
            *reserved = start.min(capacity)..(start + length).min(capacity);
        }
        (reserved.len() >= units).then_some(())
    }

    /// Gives units back if they were the last to be reserved, so that short jumps do not fill the store with gaps.
    /// Otherwise marks them as free, because they may hold what an earlier node left.
    #[cold]
    pub fn release(self, reserved: Reserved) {
        if reserved.is_empty()
            || (self
                .used
                .compare_exchange(reserved.end, reserved.start, AcqRel, Relaxed))
            .is_ok()
        {
            return;
        }
        reserved.for_each(|unit| self.header(unit as NodeId).store(0, Relaxed));
    }

    /// The node that `is_equal` accepts, or else a new one that `fill` writes.
    #[inline(always)]
    fn find_or_add(
        self,
        hash: u64,
        reserved: &mut Reserved,
        units: usize,
        is_equal: impl Fn(NodeId) -> bool,
        fill: impl Fn(NodeId),
    ) -> Option<NodeId> {
        let mut slot = self.slots.first(hash);
        loop {
            let mut entry = self.index[slot].load(Acquire);
            if entry == 0 {
                self.reserve(reserved, units)?;
                let id = reserved.start as NodeId;
                fill(id);
                match self.index[slot].compare_exchange(0, self.slots.entry(hash, id), AcqRel, Acquire) {
                    Ok(_) => {
                        reserved.start += units;
                        return Some(id);
                    }
                    // Another thread took the slot, perhaps for the same node.
                    Err(taken) => entry = taken,
                }
            }
            if let Some(id) = self.slots.candidate(hash, entry).filter(|&id| is_equal(id)) {
                return Some(id);
            }
            slot = self.slots.next(slot);
        }
    }

    #[inline]
    pub fn branch(self, children: [NodeId; 4], reserved: &mut Reserved) -> Option<NodeId> {
        let key = pack(children);
        self.hashed_branch(key, branch_hash(key), reserved)
    }

    #[inline(always)]
    fn hashed_branch(self, key: [u64; 2], hash: u64, reserved: &mut Reserved) -> Option<NodeId> {
        if key == [0; 2] {
            return Some(EMPTY);
        }
        let is_equal = |id| self.key(id) == key && Header(self.header(id).load(Relaxed)).has(Header::BRANCH);
        let fill = |id| {
            let [header, north, south] = self.unit(id);
            header.store(Header::BRANCH, Relaxed);
            north.store(key[0], Relaxed);
            south.store(key[1], Relaxed);
        };
        self.find_or_add(hash, reserved, 1, is_equal, fill)
    }

    /// As [`Self::branch`] for each. Nearly all the time goes on cache misses, so the lookups go in step: all their
    /// slots are fetched at once, and then all their nodes.
    #[inline(always)]
    pub fn branches<const N: usize>(
        self,
        each: [[NodeId; 4]; N],
        reserved: &mut Reserved,
    ) -> Option<[NodeId; N]> {
        let mut hashes = [0; N];
        let mut slots = [0; N];
        for index in 0..N {
            hashes[index] = branch_hash(pack(each[index]));
            slots[index] = self.slots.first(hashes[index]);
        }
        std::hint::black_box(
            slots
                .iter()
                .fold(0, |any, &slot| any | self.index[slot].load(Relaxed)),
        );
        let mut ids = [EMPTY; N];
        for index in 0..N {
            ids[index] = self.likely_node(hashes[index], slots[index]);
        }
        let mut wrong = 0_u32;
        for index in 0..N {
            let id = ids[index];
            let is_leaf = Header(self.header(id).load(Relaxed)).has(Header::LEAF);
            let [[north, south], wanted] = [self.key(id), pack(each[index])];
            wrong |= u32::from((north ^ wanted[0] | south ^ wanted[1] | u64::from(is_leaf)) != 0) << index;
        }
        while wrong != 0 {
            let index = wrong.trailing_zeros() as usize;
            wrong &= wrong - 1;
            ids[index] = self.hashed_branch(pack(each[index]), hashes[index], reserved)?;
        }
        Some(ids)
    }

    /// The first node from `slot` on whose part of the hash agrees, or else the empty one.
    #[inline(always)]
    fn likely_node(self, hash: u64, mut slot: usize) -> NodeId {
        loop {
            let entry = self.index[slot].load(Acquire);
            if entry == 0 || self.slots.candidate(hash, entry).is_some() {
                return entry & self.slots.id_mask;
            }
            slot = self.slots.next(slot);
        }
    }

    #[inline]
    pub fn leaf(self, leaf: &Leaf, reserved: &mut Reserved) -> Option<NodeId> {
        if leaf.iter().fold(0, |any, word| any | word) == 0 {
            return Some(EMPTY);
        }
        let words = &leaf[..self.shape.words()];
        let digest = leaf_digest(words);
        let header = Header::LEAF | u64::from(digest);
        let is_equal = |id| {
            let difference = |sum, (kept, word): (&AtomicU64, &u64)| sum | kept.load(Relaxed) ^ word;
            self.header(id).load(Relaxed) == header
                && self.leaf_words(id).iter().zip(words).fold(0, difference) == 0
        };
        let fill = |id| {
            self.header(id).store(header, Relaxed);
            for (kept, &word) in self.leaf_words(id).iter().zip(words) {
                kept.store(word, Relaxed);
            }
        };
        self.find_or_add(
            leaf_hash(digest),
            reserved,
            leaf_units(self.shape),
            is_equal,
            fill,
        )
    }
}
