//! Turns a rule table's decision diagram into the code and the data of `step/families/table.wgsl`.

use std::collections::BTreeSet;

use dihedra_core::grid::planes_for;
use dihedra_core::rule::{Diagram, Lookup};

use super::gates::{Gates, Signal};

/// A larger circuit takes long to compile, and is no faster than looking the cells up.
const MOST_GATES: usize = 1200;

/// Levels are merged into one lookup while its table has at most this many entries, so that it stays in a cache.
const MOST_MERGED_ENTRIES: usize = 1 << 18;

pub fn reads_corners(lookup: &Lookup) -> bool {
    lookup.inputs().iter().any(|place| [0, 2, 6, 8].contains(place))
}

/// The body of `next_state` and its number of gates, if those are few enough.
///
/// Each node gets a signal that is 1 for the cells whose walk down the diagram passes through it.
pub fn circuit(lookup: &Lookup) -> Option<(String, usize)> {
    let Lookup::Diagram(diagram) = lookup else {
        return None;
    };
    let planes = planes_for(diagram.states as u16);
    let mut gates = Gates::new();
    let mut reached = vec![Signal::ONE];
    for (index, (level, place)) in diagram.levels.iter().zip(&diagram.inputs).enumerate() {
        let bits = gates.inputs(&format!("nine[{place}]"), planes.into());
        // In the last level, the targets are the planes of the next state.
        let is_last = index + 1 == diagram.levels.len();
        let targets = match diagram.levels.get(index + 1) {
            Some(next) => next.len() / diagram.states,
            None => planes.into(),
        };
        let mut next = vec![Signal::ZERO; targets];
        for (node, &is_reached) in level.chunks(diagram.states).zip(&reached) {
            let leads_to = |target: u32, entry: u32| {
                if is_last {
                    entry >> target & 1 == 1
                } else {
                    entry == target
                }
            };
            let own: BTreeSet<u32> = if is_last {
                (0..planes.into()).collect()
            } else {
                node.iter().copied().collect()
            };
            for target in own {
                let answers: Vec<bool> = node.iter().map(|&entry| leads_to(target, entry)).collect();
                let leads = gates.look_up(&bits, &answers);
                let arrives = gates.and(is_reached, leads);
                next[target as usize] = gates.or(next[target as usize], arrives);
            }
            if gates.made() > 4 * MOST_GATES {
                return None;
            }
        }
        reached = next;
    }
    Some(gates.wgsl(&reached, "Word")).filter(|&(_, size)| size <= MOST_GATES)
}

/// The diagram as a few large lookups, for `step/families/table_diagram.wgsl`.
pub struct Lookups {
    /// Each entry says where the next lookup's node starts. The last lookup's are next states, several in each word.
    pub words: Vec<u32>,
    pub states_a_word: usize,
    pub count: usize,
    /// The expression for a cell's next state.
    pub wgsl: String,
}

/// The number whose digits are the states at these places. As many digits as fit a byte are joined for four cells at once,
/// and as many as fit half a word for two.
fn offset_in_node(places: &[u8], states: usize) -> String {
    let joined = |places: &[u8], most: usize, digit: &dyn Fn(&[u8]) -> String| {
        let mut digits = places.chunks(most.ilog(states) as usize);
        let first = digits.next().map(digit).unwrap_or_default();
        let radix = |places: &[u8]| states.pow(places.len() as u32);
        digits.fold(first, |earlier, later| {
            format!("({earlier}) * {}u + {}", radix(later), digit(later))
        })
    };
    let state = |places: &[u8]| format!("bytes[{}]", places[0]);
    let byte = |places: &[u8]| format!("halves_with({}, BYTE)", joined(places, states, &state));
    let half = |places: &[u8]| format!("half_with({}, BYTE)", joined(places, 1 << 8, &byte));
    joined(places, 1 << 16, &half)
}

pub fn lookups(diagram: &Diagram) -> Lookups {
    let states = diagram.states;
    let mut merged: Vec<(Vec<u32>, Vec<u8>)> = Vec::new();
    for (level, &place) in diagram.levels.iter().zip(&diagram.inputs) {
        match merged
            .last_mut()
            .filter(|(entries, _)| entries.len() * states <= MOST_MERGED_ENTRIES)
        {
            Some((entries, places)) => {
                let children = |&node: &u32| &level[node as usize * states..][..states];
                *entries = entries.iter().flat_map(children).copied().collect();
                places.push(place);
            }
            None => merged.push((level.clone(), vec![place])),
        }
    }
    let states_a_word = if states <= 16 { 8 } else { 4 };
    let (mut words, mut wgsl) = (Vec::new(), "0u".to_owned());
    for (index, (entries, places)) in merged.iter().enumerate() {
        let entry = format!("{wgsl} + {}", offset_in_node(places, states));
        if let Some((_, next_places)) = merged.get(index + 1) {
            let next_a_word = if index + 2 == merged.len() {
                states_a_word
            } else {
                1
            };
            let start = (words.len() + entries.len()) * next_a_word;
            let node_length = states.pow(next_places.len() as u32);
            words.extend((entries.iter()).map(|&node| (start + node as usize * node_length) as u32));
            wgsl = format!("table_word({entry})");
        } else {
            let packed = |next: &[u32]| {
                next.iter()
                    .rfold(0, |word, state| word << (32 / states_a_word) | state)
            };
            words.extend(entries.chunks(states_a_word).map(packed));
            wgsl = format!("next_state_at({entry})");
        }
    }
    Lookups {
        words,
        states_a_word,
        count: merged.len(),
        wgsl,
    }
}
