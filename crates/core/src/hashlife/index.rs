//! Makes a store's index again, after it has grown or its nodes have moved. A jump's threads would all wait for that, so
//! they share it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::node::{Header, branch_hash, leaf_hash, leaf_units};
use super::table::Table;
use crate::grid::tree::NodeId;

/// A thread takes about so many units at a time. Fewer would not pay for starting one.
const SHARE: usize = 1 << 16;

/// The slots of this many nodes are fetched together, so that their cache misses overlap.
const BATCH: usize = 64;

/// Enters the nodes of the first `used` units in an empty index.
pub fn fill_index(table: Table, used: usize, threads: usize) {
    // Only a walk from the first unit can tell where a node starts, so the threads take turns at that.
    let next_unit = Mutex::new(0);
    let work = || {
        let mut nodes = Vec::new();
        loop {
            let mut unit = next_unit.lock().unwrap_or_else(PoisonError::into_inner);
            if *unit >= used {
                return;
            }
            *unit = list_nodes(table, *unit..used.min(*unit + SHARE), &mut nodes);
            drop(unit);
            nodes.chunks(BATCH).for_each(|batch| enter(table, batch));
            nodes.clear();
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(used / SHARE / 4) {
            // A thread that the system refuses is only one helper fewer.
            std::thread::Builder::new().spawn_scoped(scope, work).ok();
        }
        work();
    });
}

/// Lists those that start among the `units`, and returns the unit after the last.
fn list_nodes(table: Table, units: std::ops::Range<usize>, nodes: &mut Vec<NodeId>) -> usize {
    let (mut unit, leaf_units) = (units.start, leaf_units(table.shape));
    while unit < units.end {
        let header = Header(table.header(unit as NodeId).load(Relaxed));
        nodes.extend((header.0 != 0).then_some(unit as NodeId));
        unit += if header.has(Header::LEAF) { leaf_units } else { 1 };
    }
    unit
}

fn enter(table: Table, batch: &[NodeId]) {
    let Table { index, slots, .. } = table;
    let mut hashes = [0; BATCH];
    for (hash, &id) in hashes.iter_mut().zip(batch) {
        let header = Header(table.header(id).load(Relaxed));
        *hash = match header.has(Header::LEAF) {
            true => leaf_hash(header.0 as u32),
            false => branch_hash(table.key(id)),
        };
        std::hint::black_box(index[slots.first(*hash)].load(Relaxed));
    }
    for (hash, &id) in hashes.into_iter().zip(batch) {
        let mut slot = slots.first(hash);
        let entry = slots.entry(hash, id);
        while index[slot].load(Relaxed) != 0
            || index[slot].compare_exchange(0, entry, Relaxed, Relaxed).is_err()
        {
            slot = slots.next(slot);
        }
    }
}
