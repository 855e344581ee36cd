//! Collects garbage: marks the nodes that are worth keeping, and slides them together in place.

use super::node::{Header, UNIT_WORDS, leaf_units, pack, unpack};
use crate::grid::tree::{EMPTY, LeafShape, NodeId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// The wanted nodes, those whose result was of use since the last collection, and the results of all of them.
    Reused,
    /// The wanted nodes and their own results.
    WithResults,
    /// The wanted nodes alone.
    Bare,
}

/// A bit for each unit that stays.
pub struct Marks {
    bits: Vec<u64>,
    leaf_units: usize,
    used: usize,
}

impl Marks {
    pub fn new(words: &[u64], shape: LeafShape, wanted: &[NodeId], keep: Keep) -> Self {
        let units = words.as_chunks::<UNIT_WORDS>().0;
        let mut marks = Self {
            bits: vec![0; units.len().div_ceil(64)],
            leaf_units: leaf_units(shape),
            used: units.len(),
        };
        (0..marks.leaf_units).for_each(|unit| marks.set(unit));
        let mut waiting = Vec::new();
        let mut mark_with_result = |marks: &mut Self, id: NodeId| {
            waiting.push(id);
            let result = Header(units[id as usize][0])
                .any_result()
                .filter(|_| keep != Keep::Bare);
            waiting.extend(result.map(|(result, _)| result));
            marks.mark_all(units, &mut waiting, keep);
        };
        for &id in wanted {
            mark_with_result(&mut marks, id);
        }
        let mut unit = 0;
        while keep == Keep::Reused && unit < units.len() {
            let header = Header(units[unit][0]);
            if header.has(Header::REUSED) && !marks.has(unit) {
                mark_with_result(&mut marks, unit as NodeId);
            }
            unit += marks.length(header);
        }
        marks
    }

    fn length(&self, header: Header) -> usize {
        if header.has(Header::LEAF) {
            self.leaf_units
        } else {
            1
        }
    }

    fn has(&self, unit: usize) -> bool {
        self.bits[unit / 64] >> (unit % 64) & 1 == 1
    }

    fn set(&mut self, unit: usize) {
        self.bits[unit / 64] |= 1 << (unit % 64);
    }

    fn mark_all(&mut self, units: &[[u64; UNIT_WORDS]], waiting: &mut Vec<NodeId>, keep: Keep) {
        while let Some(id) = waiting.pop() {
            let unit = id as usize;
            if self.has(unit) {
                continue;
            }
            let [header, north, south] = units[unit];
            let header = Header(header);
            (unit..unit + self.length(header)).for_each(|unit| self.set(unit));
            if header.has(Header::BRANCH) {
                let result = header.any_result().filter(|_| keep == Keep::Reused);
                waiting.push(result.map_or(EMPTY, |(result, _)| result));
                waiting.extend(unpack([north, south]));
            }
        }
    }

    /// How many units stay.
    pub fn units(&self) -> usize {
        self.bits.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    /// Moves the marked nodes to the front, and gives `wanted` their new numbers. Returns the units in use.
    pub fn compact(&self, words: &mut [u64], wanted: &mut [NodeId]) -> usize {
        // A node's new number is the count of marked units before it.
        let mut count = 0;
        let before: Vec<u32> = (self.bits.iter())
            .map(|bits| {
                count += bits.count_ones();
                count - bits.count_ones()
            })
            .collect();
        let renumbered = |id: NodeId| {
            let word = id as usize / 64;
            before[word] + (self.bits[word] & ((1 << (id % 64)) - 1)).count_ones()
        };
        wanted.iter_mut().for_each(|id| *id = renumbered(*id));
        let units = words.as_chunks_mut::<UNIT_WORDS>().0;
        let mut from = self.leaf_units;
        let mut to = from;
        while from < self.used {
            let marked = self.bits[from / 64] >> (from % 64);
            if marked & 1 == 0 {
                from += (marked.trailing_zeros() as usize).min(64 - from % 64);
                continue;
            }
            let [header, north, south] = units[from];
            let header = Header(header);
            if header.has(Header::LEAF) {
                units.copy_within(from..from + self.leaf_units, to);
            } else {
                let [north, south] = pack(unpack([north, south]).map(renumbered));
                let header = match header.any_result() {
                    Some((result, key)) if self.has(result as usize) => {
                        Header::with_result(renumbered(result), key).0
                    }
                    _ => Header::BRANCH,
                };
                units[to] = [header, north, south];
            }
            from += self.length(header);
            to += self.length(header);
        }
        to
    }
}
