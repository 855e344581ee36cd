//! Turns a list of transitions into a diagram.
//!
//! A node stands for the transitions that still match once some inputs are known. Only what is left of them
//! matters (their *tails*), so many ways through the inputs lead to the same node.

use rustc_hash::FxHashMap;

use super::diagram::LevelBuilder;
use super::transitions::{StateSet, Transition};
use super::{Diagram, Transitions};

/// At full effort, the most tails that are tested, and the most words that are kept. Either takes a few seconds to reach.
const MOST_TESTS: usize = 1 << 29;
pub const MOST_WORDS: usize = 1 << 25;

/// A transition is in two lists, and may have a tail in the map of the level that is being made.
const WORDS_A_TRANSITION: usize = 20;
const WORDS_A_TAIL: usize = 5;

/// What a transition asks of one input and of all later ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Tail {
    set: u16,
    /// A tail of the next level.
    rest: u32,
    next_state: u8,
    always_matches: bool,
}

#[derive(Default)]
struct Level {
    tails: Vec<Tail>,
    /// For each state, the lowest state that is in just the same sets of this level.
    first_alike: Vec<usize>,
    /// For each tail, the last list that it was put in.
    last_listed: Vec<usize>,
    nodes: FxHashMap<Vec<u32>, u32>,
    built: LevelBuilder,
}

struct Builder {
    sets: Vec<StateSet>,
    /// One for each input, and then one whose tails are just the next states.
    levels: Vec<Level>,
    lists: usize,
    tests_left: usize,
    words_left: usize,
}

/// Gives up past the share `effort` of the limits, or past `budget` words of memory.
pub fn diagram_of(table: &Transitions, effort: f64, budget: usize) -> Option<Diagram> {
    let (mut builder, whole) = Builder::new(table, effort, budget)?;
    let whole = builder.shortened(0, whole);
    builder.node(0, whole)?;
    let levels = builder.levels.into_iter().take(table.inputs.len());
    let levels = levels.map(|level| level.built.entries).collect();
    Some(Diagram::new(table.states, table.inputs.to_vec(), levels))
}

impl Builder {
    /// Also returns each transition as a tail of the first level.
    fn new(table: &Transitions, effort: f64, budget: usize) -> Option<(Self, Vec<u32>)> {
        let mut words_left = budget.checked_sub(table.list.len() * WORDS_A_TRANSITION)?;
        // A cell that nothing else matches keeps its state.
        let mut sets = table.sets.clone();
        let any_state = sets.len() as u16;
        sets.push([true; 256]);
        let unchanged = (0..table.states).map(|state| Transition {
            sets: std::array::from_fn(|input| if input == 0 { state as u16 } else { any_state }),
            next: state as u8,
        });
        let list: Vec<Transition> = table.list.iter().copied().chain(unchanged).collect();
        let is_full: Vec<bool> = sets
            .iter()
            .map(|set| !set[..table.states].contains(&false))
            .collect();
        let end = |state| Tail {
            set: any_state,
            rest: 0,
            next_state: state,
            always_matches: true,
        };
        let mut levels = vec![Level::new((0..=u8::MAX).map(end).collect(), &sets, table.states)];
        let mut numbers: Vec<u32> = list.iter().map(|transition| transition.next.into()).collect();
        for input in (0..table.inputs.len()).rev() {
            let mut known = FxHashMap::default();
            let mut tails = Vec::new();
            for (transition, number) in list.iter().zip(&mut numbers) {
                let set = transition.sets[input];
                let tail = Tail {
                    set,
                    rest: *number,
                    next_state: transition.next,
                    always_matches: is_full[usize::from(set)]
                        && levels[0].tails[*number as usize].always_matches,
                };
                *number = *known.entry(tail).or_insert_with(|| {
                    tails.push(tail);
                    tails.len() as u32 - 1
                });
            }
            words_left = words_left.checked_sub(tails.len() * WORDS_A_TAIL)?;
            levels.insert(0, Level::new(tails, &sets, table.states));
        }
        let share = |most: usize| (most as f64 * effort) as usize;
        let builder = Self {
            sets,
            levels,
            lists: 0,
            tests_left: share(MOST_TESTS),
            words_left: words_left.min(share(MOST_WORDS)),
        };
        Some((builder, numbers))
    }

    /// A list of tails that gives the same next states as `list`, in a normal form, so that equal nodes are found.
    fn shortened(&mut self, level: usize, mut list: Vec<u32>) -> Vec<u32> {
        self.lists += 1;
        let Level {
            tails, last_listed, ..
        } = &mut self.levels[level];
        let next_state = |tail: u32| tails[tail as usize].next_state;
        if let Some(end) = list.iter().position(|&tail| tails[tail as usize].always_matches) {
            // Nothing after it is reached, and those just before it with the same result add nothing.
            let last = list[end];
            list.truncate(end);
            while list
                .pop_if(|tail| next_state(*tail) == next_state(last))
                .is_some()
            {}
            list.push(last);
        }
        list.retain(|&tail| std::mem::replace(&mut last_listed[tail as usize], self.lists) != self.lists);
        list.chunk_by_mut(|&a, &b| next_state(a) == next_state(b))
            .for_each(<[u32]>::sort_unstable);
        list
    }

    fn node(&mut self, level: usize, list: Vec<u32>) -> Option<u32> {
        if level == self.levels.len() - 1 {
            return Some(list[0]);
        }
        if let Some(&node) = self.levels[level].nodes.get(&list) {
            return Some(node);
        }
        let states = self.levels[level].first_alike.len();
        self.words_left = self.words_left.checked_sub(list.len() + 2 * states + 12)?;
        let mut children = Vec::with_capacity(states);
        for state in 0..states {
            let Level {
                tails, first_alike, ..
            } = &self.levels[level];
            if first_alike[state] < state {
                children.push(children[first_alike[state]]);
                continue;
            }
            self.tests_left = self.tests_left.checked_sub(list.len() + 16)?;
            let tails = list.iter().map(|&tail| tails[tail as usize]);
            let matching = tails.filter(|tail| self.sets[usize::from(tail.set)][state]);
            let rest = matching.map(|tail| tail.rest).collect();
            let rest = self.shortened(level + 1, rest);
            self.tests_left = self.tests_left.saturating_sub(4 * rest.len());
            children.push(self.node(level + 1, rest)?);
        }
        let Level { nodes, built, .. } = &mut self.levels[level];
        Some(*nodes.entry(list).or_insert(built.add(&children)))
    }
}

impl Level {
    fn new(tails: Vec<Tail>, sets: &[StateSet], states: usize) -> Self {
        let mut used: Vec<usize> = tails.iter().map(|tail| tail.set.into()).collect();
        used.sort_unstable();
        used.dedup();
        let mut firsts = FxHashMap::default();
        let first_alike = |state: usize| {
            let memberships: Vec<bool> = used.iter().map(|&set| sets[set][state]).collect();
            *firsts.entry(memberships).or_insert(state)
        };
        Self {
            first_alike: (0..states).map(first_alike).collect(),
            last_listed: vec![0; tails.len()],
            tails,
            ..Self::default()
        }
    }
}
