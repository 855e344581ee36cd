//! A rule as a decision diagram: a tree in which equal branches are shared.

use rustc_hash::FxHashMap;

use super::places::{MIDDLE, turned_place};
use crate::rule::symmetry::Orientation;

/// The most entries that are looked at to test one symmetry. A diagram that needs more is taken not to have it.
const MOST_SYMMETRY_WORK: usize = 1 << 27;

/// Equal rules with the same order of inputs have equal diagrams.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagram {
    pub states: usize,
    /// The place that each level looks at. Neighbours that make no difference have no level.
    pub inputs: Vec<u8>,
    /// A level is its nodes one after another, and the first has only the root. A node has an entry for each state:
    /// the number of a node in the next level, or in the last level the cell's next state.
    pub levels: Vec<Vec<u32>>,
}

/// The nodes of one level, each kept once.
#[derive(Default)]
pub struct LevelBuilder {
    pub entries: Vec<u32>,
    numbers: FxHashMap<Vec<u32>, u32>,
}

impl LevelBuilder {
    pub fn add(&mut self, node: &[u32]) -> u32 {
        if let Some(&known) = self.numbers.get(node) {
            return known;
        }
        let number = self.numbers.len() as u32;
        self.numbers.insert(node.to_vec(), number);
        self.entries.extend(node);
        number
    }
}

impl Diagram {
    pub(super) fn new(states: usize, inputs: Vec<u8>, levels: Vec<Vec<u32>>) -> Self {
        let mut diagram = Self {
            states,
            inputs,
            levels,
        };
        diagram.merge_equal_nodes();
        for level in (0..diagram.levels.len()).rev() {
            diagram.drop_if_unused(level);
        }
        diagram.merge_equal_nodes();
        diagram
    }

    /// The next state of the middle one of nine cells.
    #[inline]
    pub fn next_state(&self, cells: [u8; 9]) -> u8 {
        let step = |node: u32, (level, &place): (&Vec<u32>, &u8)| {
            level[node as usize * self.states + usize::from(cells[usize::from(place)])]
        };
        self.levels.iter().zip(&self.inputs).fold(0, step) as u8
    }

    /// Also drops the nodes that the root does not reach, and numbers the rest in the order that it does.
    fn merge_equal_nodes(&mut self) {
        let mut built: Vec<LevelBuilder> = self.levels.iter().map(|_| LevelBuilder::default()).collect();
        let mut numbers: Vec<_> = self
            .levels
            .iter()
            .map(|level| vec![None; level.len() / self.states])
            .collect();
        self.copy_node(0, 0, &mut built, &mut numbers);
        self.levels = built.into_iter().map(|level| level.entries).collect();
    }

    fn copy_node(
        &self,
        level: usize,
        node: u32,
        built: &mut [LevelBuilder],
        numbers: &mut [Vec<Option<u32>>],
    ) -> u32 {
        let Some(entries) = self.levels.get(level) else {
            return node;
        };
        if let Some(number) = numbers[level][node as usize] {
            return number;
        }
        let children = &entries[node as usize * self.states..][..self.states];
        let copies: Vec<u32> = children
            .iter()
            .map(|&child| self.copy_node(level + 1, child, built, numbers))
            .collect();
        *numbers[level][node as usize].insert(built[level].add(&copies))
    }

    fn drop_if_unused(&mut self, level: usize) {
        let is_unused = |node: &[u32]| node.iter().all(|&child| child == node[0]);
        if self.inputs[level] == MIDDLE || !self.levels[level].chunks(self.states).all(is_unused) {
            return;
        }
        self.inputs.remove(level);
        let dropped = self.levels.remove(level);
        if let Some(above) = level.checked_sub(1) {
            self.levels[above]
                .iter_mut()
                .for_each(|child| *child = dropped[*child as usize * self.states]);
        }
    }

    /// Exchanges a level's input with the next one's. The rule stays the same.
    fn swap_inputs(&mut self, level: usize) {
        let states = self.states;
        let mut lower = LevelBuilder::default();
        let mut upper = Vec::new();
        let mut node = vec![0; states];
        for children in self.levels[level].chunks(states) {
            for state in 0..states {
                for (entry, &child) in node.iter_mut().zip(children) {
                    *entry = self.levels[level + 1][child as usize * states + state];
                }
                upper.push(lower.add(&node));
            }
        }
        self.levels[level] = upper;
        self.levels[level + 1] = lower.entries;
        self.inputs.swap(level, level + 1);
    }

    /// Turns the inputs, sorts the levels back into their order, and compares.
    pub(super) fn is_unchanged_by(&self, turn: Orientation) -> bool {
        let rank = |place: u8| self.inputs.iter().position(|&input| input == place);
        let turned_input = |&place: &u8| turned_place(turn, place).filter(|&turned| rank(turned).is_some());
        let Some(inputs) = self.inputs.iter().map(turned_input).collect() else {
            return false;
        };
        let mut turned = Self {
            inputs,
            ..self.clone()
        };
        let mut work = 0;
        while let Some(level) = turned
            .inputs
            .windows(2)
            .position(|pair| rank(pair[0]) > rank(pair[1]))
        {
            work += turned.levels[level].len() * self.states;
            if work > MOST_SYMMETRY_WORK {
                return false;
            }
            turned.swap_inputs(level);
        }
        turned.merge_equal_nodes();
        turned == *self
    }
}
