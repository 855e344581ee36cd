//! Counts a tree's live cells, and remembers each branch's count.

use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::nodes::{EMPTY, NodeId, Nodes};

/// A node has two counts: the states that have a bit in `first_states`, and the other live ones. The whole plane has 2^126 cells,
/// so both are exact.
pub struct Populations {
    first_states: u64,
    known: FxHashMap<NodeId, [u128; 2]>,
}

impl Populations {
    pub fn new(first_states: u64) -> Self {
        Self {
            first_states,
            known: FxHashMap::default(),
        }
    }

    /// Forgets the counts. Call this when the nodes have been renumbered.
    pub fn forget(&mut self) {
        self.known.clear();
    }

    /// How many branches' counts it holds.
    pub fn remembered(&self) -> usize {
        self.known.len()
    }

    pub fn total(&mut self, nodes: &impl Nodes, id: NodeId, level: u32) -> u128 {
        self.of(nodes, id, level).iter().sum()
    }

    pub fn of(&mut self, nodes: &impl Nodes, id: NodeId, level: u32) -> [u128; 2] {
        let shape = nodes.shape();
        if id == EMPTY {
            return [0; 2];
        }
        if level == shape.level {
            let count = |plane: Leaf| u128::from(plane.iter().map(|word| word.count_ones()).sum::<u32>());
            return self.planes(nodes, id).map(count);
        }
        // Most branches are of the lowest level, and those are as quick to count as to look up.
        let is_kept = level > shape.level + 1;
        if is_kept && let Some(&known) = self.known.get(&id) {
            return known;
        }
        let mut sums = [0; 2];
        for child in nodes.children(id) {
            let [first, second] = self.of(nodes, child, level - 1);
            sums = [sums[0] + first, sums[1] + second];
        }
        if is_kept {
            self.known.insert(id, sums);
        }
        sums
    }

    /// A leaf's cells, split into those of the first count and those of the second.
    pub fn planes(&self, nodes: &impl Nodes, leaf: NodeId) -> [Leaf; 2] {
        let leaf = nodes.leaf(leaf);
        let [live, first] = [
            nodes.shape().live(&leaf),
            nodes.shape().with_states(&leaf, self.first_states),
        ];
        [first, std::array::from_fn(|word| live[word] & !first[word])]
    }
}
