//! Rules as data, so that one kernel runs a different one on each board.
//!
//! A kind of rule sorts the arrangements of a cell's neighbours into classes. A rule of that kind is two bits for each
//! class: whether a dead cell is born, and whether a live one survives. The kernel has a mask for each bit, and a tree
//! of gates that picks one for each cell.

use std::sync::LazyLock;

use dihedra_core::rule::{HenselShape, Neighbourhoods, Rule};

use super::gates::{Gates, Signal};
use super::is_looked_up;

/// From the cheapest to the most general.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuleKind {
    /// Only the number of live neighbours matters.
    Counts,
    /// Only the two neighbours in the cell's own row do.
    Row,
    Isotropic,
    Any,
}

/// The class of each arrangement under an isotropic rule: one for each of Hensel's letters, and one each for 0 and 8.
static SHAPES: LazyLock<[u8; 256]> = LazyLock::new(|| {
    let mut classes = [0; 256];
    classes[255] = 1;
    for (class, shape) in (2..).zip((1..8).flat_map(HenselShape::with_count)) {
        shape
            .arrangements()
            .for_each(|around| classes[usize::from(around)] = class);
    }
    classes
});

/// How a kernel names each neighbour, by its bit in an arrangement.
const NEIGHBOURS: [&str; 8] = [
    "above[0]", "above[1]", "above[2]", "level[0]", "level[2]", "below[0]", "below[1]", "below[2]",
];

impl RuleKind {
    fn class_of(self, around: u8) -> usize {
        match self {
            Self::Counts => around.count_ones() as usize,
            Self::Row => usize::from(around >> 3 & 3),
            Self::Isotropic => SHAPES[usize::from(around)].into(),
            Self::Any => around.into(),
        }
    }

    /// The bits of one rule.
    pub fn bits(self) -> usize {
        2 * match self {
            Self::Counts => 9,
            Self::Row => 4,
            Self::Isotropic => 51,
            Self::Any => 256,
        }
    }

    /// The words of one rule: its number of states, and then its bits.
    pub fn words(self) -> usize {
        1 + self.bits().div_ceil(32)
    }

    /// The cheapest kind that the rule is of, if it can be data at all. Its words are appended to `words`.
    pub fn encode(rule: &Rule, words: &mut Vec<u32>) -> Option<Self> {
        let counts = match (rule.as_life(), rule.as_group()) {
            (_, Some(_)) if is_looked_up(rule) => return None,
            (_, Some(rule)) => [rule.birth, rule.survival],
            (Some(rule), _) if !rule.is_relative => {
                match [rule.birth, rule.survival].map(Neighbourhoods::as_counts) {
                    [Some(birth), Some(survival)] => [birth, survival],
                    _ => {
                        let encoded = |kind: Self| Some((kind, kind.bits_of([rule.birth, rule.survival])?));
                        let (kind, bits) = [Self::Row, Self::Isotropic, Self::Any]
                            .into_iter()
                            .find_map(encoded)?;
                        words.push(rule.states.into());
                        words.extend(&bits[..kind.words() - 1]);
                        return Some(kind);
                    }
                }
            }
            _ => return None,
        };
        let bit = |bit: u32| u32::from(counts[bit as usize % 2].contains(bit / 2)) << bit;
        words.extend([rule.states().into(), (0..18).map(bit).sum::<u32>()]);
        Some(Self::Counts)
    }

    /// The bits of births and survivals, unless they tell two arrangements of one class apart.
    fn bits_of(self, sets: [Neighbourhoods; 2]) -> Option<[u32; 16]> {
        let [mut ones, mut zeros] = [[0; 16]; 2];
        for (around, is_alive) in (0..=u8::MAX).flat_map(|around| [(around, 0), (around, 1)]) {
            let bit = 2 * self.class_of(around) + is_alive;
            let found = if sets[is_alive].contains(around) {
                &mut ones
            } else {
                &mut zeros
            };
            found[bit / 32] |= 1 << (bit % 32);
        }
        ones.iter()
            .zip(zeros)
            .all(|(ones, zeros)| ones & zeros == 0)
            .then_some(ones)
    }

    /// The body of a function that says whether cells live next, and about how many instructions it takes.
    pub(super) fn circuit(self) -> (String, usize) {
        let mut gates = Gates::new();
        let masks = gates.inputs("own_rule", self.bits() as u32);
        // The bits of a case, lowest first, and the mask for each case that can occur.
        let (mut bits, leaves): (_, Vec<Option<Signal>>) = match self {
            // The total counts the cell itself.
            Self::Counts => {
                let leaf = |case: usize| {
                    let neighbours = (case / 2).checked_sub(case % 2)?;
                    masks.get(2 * neighbours + case % 2).copied()
                };
                (gates.inputs("total", 4), (0..32).map(leaf).collect())
            }
            _ => {
                let leaf = |case: usize| Some(masks[2 * self.class_of((case / 2) as u8) + case % 2]);
                (
                    NEIGHBOURS.map(|name| gates.input(name)).to_vec(),
                    (0..512).map(leaf).collect(),
                )
            }
        };
        bits.insert(0, gates.input("alive"));
        let root = bits.into_iter().fold(leaves, |choices, bit| {
            let choose = |pair: &[Option<Signal>]| match *pair {
                [Some(otherwise), Some(chosen)] => Some(gates.select(bit, chosen, otherwise)),
                _ => pair[0].or(pair[1]),
            };
            choices.chunks(2).map(choose).collect()
        });
        let (wgsl, size) = gates.wgsl(&[root[0].expect("some case occurs")], "u32");
        // A choice is spelled as three gates, and is one or two instructions.
        (wgsl, size / 2)
    }
}
