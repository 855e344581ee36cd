//! Counts a tree's cells of each state, and remembers the counts of its larger branches.

use rustc_hash::FxHashMap;

use super::nodes::{EMPTY, NodeId, Nodes};

#[derive(Default)]
pub struct StateCounts {
    /// For each branch, the states that occur in it, as places in a list of counts, and their cells.
    known: FxHashMap<NodeId, Box<[(usize, u128)]>>,
}

impl StateCounts {
    /// Adds a node's cells to `counts`, which has a place for each state from 1 up.
    pub fn add(&mut self, nodes: &impl Nodes, id: NodeId, level: u32, counts: &mut [u128]) {
        let shape = nodes.shape();
        if id == EMPTY {
            return;
        }
        if level == shape.level {
            let leaf = nodes.leaf(id);
            for y in 0..shape.side() {
                let mut live = shape.live_row(&leaf, y);
                while live != 0 {
                    counts[usize::from(shape.state(&leaf, live.trailing_zeros() as usize, y)) - 1] += 1;
                    live &= live - 1;
                }
            }
        } else if level == shape.level + 1 {
            // Most branches are of this level, and remembering them would take more memory than the tree.
            self.add_children(nodes, id, level, counts);
        } else {
            if !self.known.contains_key(&id) {
                let mut own = vec![0; counts.len()];
                self.add_children(nodes, id, level, &mut own);
                let occurring = own.into_iter().enumerate().filter(|&(_, cells)| cells > 0);
                self.known.insert(id, occurring.collect());
            }
            for &(place, cells) in &self.known[&id] {
                counts[place] += cells;
            }
        }
    }

    fn add_children(&mut self, nodes: &impl Nodes, id: NodeId, level: u32, counts: &mut [u128]) {
        for child in nodes.children(id) {
            self.add(nodes, child, level - 1, counts);
        }
    }
}
