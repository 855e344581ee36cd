//! Matches a cell against a table's transitions, 32 at a time. This runs the tables whose diagram would be too large.
//!
//! The transitions are cut into *blocks* of 32. For each input and each state, a block has a mask with a bit for every
//! transition that allows that state there. The lowest bit that is in the masks of all a cell's inputs is its first
//! match.

use super::transitions::{Transition, Transitions};

const BLOCK_TRANSITIONS: usize = 32;

/// A transition's images under a symmetry are listed together, and there are at most this many, unless the table takes
/// its neighbours in every order.
const MOST_IMAGES: usize = 16;

pub struct Masks {
    pub states: usize,
    /// The place of each input. The first is the cell itself.
    pub inputs: &'static [u8],
    /// Whether the neighbours' states are sorted before they are matched.
    pub sorts_neighbours: bool,
    /// The most blocks that one cell is matched against.
    pub longest_chain: usize,
    /// The blocks, one after another. A block has the masks of each input, then its [links](Self::links), then its
    /// transitions' [next states](Self::next_states).
    ///
    /// The first block matches nothing and links to itself, so a link of 0 ends a chain. The second matches nothing
    /// either, and its links start the chains.
    pub words: Vec<u32>,
}

/// The transitions that go into [`Masks`], and the blocks that each state of a cell has to try.
pub struct Blocks<'a> {
    table: &'a Transitions,
    list: Vec<&'a Transition>,
    /// The states in each of the table's sets, in rising order.
    members: Vec<Vec<u8>>,
    chains: Vec<Vec<u32>>,
}

impl<'a> Blocks<'a> {
    pub fn of(table: &'a Transitions) -> Self {
        let members: Vec<Vec<u8>> = (0..table.sets.len())
            .map(|set| table.members(set as u16))
            .collect();
        // If the neighbours' order makes no difference, they are sorted, and most orders need not be listed.
        let matches_sorted = |transition: &Transition| {
            let mut neighbours = transition.sets[1..table.inputs.len()].iter();
            let least_from = |low: u8, &set: &u16| {
                let states = &members[usize::from(set)];
                states.get(states.partition_point(|&state| state < low)).copied()
            };
            neighbours.try_fold(0, least_from).is_some()
        };
        let mut list: Vec<&Transition> = Vec::new();
        for transition in &table.list {
            let mut latest = list.iter().rev().take(MOST_IMAGES);
            if (!table.takes_every_order() || matches_sorted(transition))
                && !latest.any(|earlier| earlier.sets == transition.sets)
            {
                list.push(transition);
            }
        }
        // Transitions for different states of the cell never match together, so each state's can share its blocks.
        let is_for_one_state = |transition: &Transition| members[usize::from(transition.sets[0])].len() == 1;
        for run in list.chunk_by_mut(|a, b| is_for_one_state(a) && is_for_one_state(b)) {
            run.sort_by_key(|transition| transition.sets[0]);
        }
        let mut chains = vec![Vec::new(); table.states];
        for (number, block) in (0..).zip(list.chunks(BLOCK_TRANSITIONS)) {
            for alike in block.chunk_by(|a, b| a.sets[0] == b.sets[0]) {
                for &state in &members[usize::from(alike[0].sets[0])] {
                    let chain = &mut chains[usize::from(state)];
                    if chain.last() != Some(&number) {
                        chain.push(number);
                    }
                }
            }
        }
        Self {
            table,
            list,
            members,
            chains,
        }
    }

    pub fn longest_chain(&self) -> usize {
        self.chains.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The length of [`Masks::words`].
    pub fn words(&self) -> usize {
        let block_words = (self.table.inputs.len() + 1) * self.table.states + BLOCK_TRANSITIONS;
        (2 + self.list.len().div_ceil(BLOCK_TRANSITIONS)) * block_words
    }

    pub fn into_masks(self) -> Masks {
        let mut masks = Masks {
            states: self.table.states,
            inputs: self.table.inputs,
            sorts_neighbours: self.table.takes_every_order(),
            longest_chain: self.longest_chain(),
            words: vec![0; self.words()],
        };
        let (links, next_states, block_words) = (masks.links(), masks.next_states(), masks.first_block());
        let start_of = |block: usize| (2 + block) * block_words;
        for (index, transition) in self.list.iter().enumerate() {
            let (start, bit) = (start_of(index / BLOCK_TRANSITIONS), index % BLOCK_TRANSITIONS);
            masks.words[start + next_states + bit] = transition.next.into();
            for (input, &set) in transition.sets[..masks.inputs.len()].iter().enumerate() {
                for &state in &self.members[usize::from(set)] {
                    masks.words[start + input * masks.states + usize::from(state)] |= 1 << bit;
                }
            }
        }
        for (state, chain) in self.chains.iter().enumerate() {
            let mut from = masks.first_block();
            for &block in chain {
                let start = start_of(block as usize);
                masks.words[from + links + state] = start as u32;
                from = start;
            }
        }
        masks
    }
}

impl Masks {
    /// Where a block has, for each state of the cell itself, the start of the next block to try.
    pub fn links(&self) -> usize {
        self.inputs.len() * self.states
    }

    /// Where a block has the next state of each of its transitions.
    pub fn next_states(&self) -> usize {
        self.links() + self.states
    }

    /// The start of the block whose links start the chains.
    pub fn first_block(&self) -> usize {
        self.next_states() + BLOCK_TRANSITIONS
    }

    /// The next state of the middle one of nine cells.
    pub fn next_state(&self, cells: [u8; 9]) -> u8 {
        let mut states = [0; 9];
        let states = &mut states[..self.inputs.len()];
        for (state, &place) in states.iter_mut().zip(self.inputs) {
            *state = usize::from(cells[usize::from(place)]);
        }
        if self.sorts_neighbours {
            states[1..].sort_unstable();
        }
        let link = self.links() + states[0];
        let mut start = self.words[self.first_block() + link] as usize;
        while start != 0 {
            let block = &self.words[start..];
            let masks = states.iter().enumerate();
            let matching = masks.fold(u32::MAX, |all, (input, state)| {
                all & block[input * self.states + state]
            });
            if matching != 0 {
                return block[self.next_states() + matching.trailing_zeros() as usize] as u8;
            }
            start = block[link] as usize;
        }
        states[0] as u8
    }
}
