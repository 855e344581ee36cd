//! Steps 64x64 cells of a two-state rule that only counts neighbours. A row is a word, and a vector is two to eight rows.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::grid::tree::{Leaf, LeafShape};
use crate::rule::Rule;

/// By the sum of the nine cells: all ones if a dead cell lives next, and all ones if a live one does the opposite.
type Masks = [[u64; 2]; 10];

pub struct CountStep {
    /// For even and odd generations. Life has its own, shorter gates.
    masks: Option<Box<[Masks; 2]>>,
    vectors: Level,
}

/// The 64 rows, and a vector that is read after the last.
const ROWS: usize = 72;

/// The period of the ships whose streams are parted.
pub const SHIP_PERIOD: usize = 4;

#[repr(align(64))]
struct Rows([u64; ROWS]);

impl CountStep {
    pub const SHAPE: LeafShape = LeafShape { level: 5, planes: 1 };

    pub fn runs(rule: &Rule) -> bool {
        rule.as_life()
            .is_some_and(|life| life.states == 2 && life.is_totalistic())
    }

    pub fn new(rule: &Rule) -> Option<Self> {
        let life = rule.as_life().filter(|_| Self::runs(rule))?;
        let masks = |parity: usize| {
            let [now, next] = [parity, 1 - parity].map(|parity| rule.backgrounds()[parity] == 1);
            std::array::from_fn(|sum| {
                let [dead, live] = [false, true].map(|is_alive| {
                    let around = ((1_u32 << sum) - 1) >> u32::from(is_alive);
                    let around = if now { !around } else { around };
                    life.lives_next(is_alive != now, around as u8) != next
                });
                [dead, dead != live].map(|bit| u64::from(bit).wrapping_neg())
            })
        };
        Some(Self {
            masks: (*rule != Rule::LIFE).then(|| Box::new([0, 1].map(masks))),
            vectors: Level::new(),
        })
    }

    pub fn step(&self, leaves: [&[AtomicU64]; 4], generations: usize, is_odd: bool) -> Leaf {
        match &self.masks {
            None => {
                dispatch!(self.vectors, simd => step::<_, true>(simd, leaves, generations, [&[[0; 2]; 10]; 2]))
            }
            Some(masks) => {
                let masks = [is_odd, !is_odd].map(|is_odd| &masks[usize::from(is_odd)]);
                dispatch!(self.vectors, simd => step::<_, false>(simd, leaves, generations, masks))
            }
        }
    }

    /// Whether odd generations are stepped differently from even ones.
    pub fn alternates(&self) -> bool {
        self.masks.as_ref().is_some_and(|masks| masks[0] != masks[1])
    }

    /// The rows of four leaves, now and a ship's period later. So many of the later ones' outer cells are wrong.
    pub fn over_a_period(&self, leaves: [&[AtomicU64]; 4]) -> [[u64; 64]; 2] {
        let mut rows = rows_of(leaves, u64::MAX);
        let before = std::array::from_fn(|y| rows.0[y]);
        for _ in 0..SHIP_PERIOD {
            let vectors = &mut rows.0;
            match &self.masks {
                None => dispatch!(self.vectors, simd => step_rows::<_, true>(simd, vectors, &[[0; 2]; 10])),
                Some(masks) => {
                    dispatch!(self.vectors, simd => step_rows::<_, false>(simd, vectors, &masks[0]))
                }
            }
        }
        [
            before,
            std::array::from_fn(|y| rows.0[y.saturating_sub(SHIP_PERIOD)]),
        ]
    }
}

/// Only the `columns` are kept.
#[inline(always)]
fn rows_of(leaves: [&[AtomicU64]; 4], columns: u64) -> Rows {
    let mut rows = Rows([0; ROWS]);
    for (half, rows) in rows.0[..64].as_chunks_mut::<32>().0.iter_mut().enumerate() {
        let [west, east] = [&leaves[2 * half][..16], &leaves[2 * half + 1][..16]];
        for (word, pair) in rows.as_chunks_mut().0.iter_mut().enumerate() {
            let [west, east] = [west[word].load(Relaxed), east[word].load(Relaxed)];
            *pair = [
                (west & 0xffff_ffff | east << 32) & columns,
                (west >> 32 | east >> 32 << 32) & columns,
            ];
        }
    }
    rows
}

#[inline(always)]
fn step<S: Simd, const IS_LIFE: bool>(
    simd: S,
    leaves: [&[AtomicU64]; 4],
    generations: usize,
    masks: [&Masks; 2],
) -> Leaf {
    // Only the cells that can reach the middle matter.
    let reach = (u64::MAX >> (32 - 2 * generations)) << (16 - generations);
    let rows = &mut rows_of(leaves, reach).0;
    // Each generation is written a row higher, so the middle's light cone always starts at the same row.
    let cone_top = 16 - generations;
    let cone = &rows[cone_top..][..32 + 2 * generations];
    let Some(first) = cone.iter().position(|&row| row != 0) else {
        return Leaf::default();
    };
    let mut top = cone_top + first;
    let mut bottom = cone_top + cone.iter().rposition(|&row| row != 0).unwrap_or(first) + 1;
    for generation in 0..generations {
        top = top.saturating_sub(2).max(cone_top);
        bottom = bottom.min(cone_top + 30 + 2 * (generations - generation));
        let length = S::u64s::LEN;
        let vectors = &mut rows[top / length * length..bottom.next_multiple_of(length) + length];
        step_rows::<S, IS_LIFE>(simd, vectors, masks[generation % 2]);
    }
    let middle = &rows[cone_top..][..32];
    std::array::from_fn(|word| middle[2 * word] >> 16 & 0xffff_ffff | middle[2 * word + 1] >> 16 << 32)
}

/// The low and the high bit of the sum of three.
#[inline(always)]
fn add<S: Simd>(a: S::u64s, b: S::u64s, c: S::u64s) -> [S::u64s; 2] {
    let odd = a ^ b;
    [odd ^ c, a & b | odd & c]
}

/// Replaces each row with the next generation of the row below it. The last vector is only read.
#[inline(always)]
fn step_rows<S: Simd, const IS_LIFE: bool>(simd: S, vectors: &mut [u64], masks: &Masks) {
    let mut vectors = vectors.chunks_exact_mut(S::u64s::LEN);
    let Some(mut earlier) = vectors.next() else { return };
    let mut cells = S::u64s::from_slice(simd, earlier);
    let mut sums = add::<S>(cells << 1, cells, cells >> 1);
    for vector in vectors {
        let later_cells = S::u64s::from_slice(simd, vector);
        let later = add::<S>(later_cells << 1, later_cells, later_cells >> 1);
        let alive = cells.slide::<1>(later_cells);
        let [ones, carry] = add::<S>(
            sums[0],
            sums[0].slide::<1>(later[0]),
            sums[0].slide::<2>(later[0]),
        );
        let [high, higher] = add::<S>(
            sums[1],
            sums[1].slide::<1>(later[1]),
            sums[1].slide::<2>(later[1]),
        );
        let twos = carry ^ high;
        let fours = higher ^ (carry & high);
        let next = if IS_LIFE {
            // The sum is 3, or it is 4 and the cell is alive.
            (twos ^ fours) & (ones ^ fours) & (ones | alive)
        } else {
            let mut choices = [alive; 5];
            for (choice, [even, odd]) in choices.iter_mut().zip(masks.as_chunks().0) {
                *choice = select::<S>(ones, alive & even[1] ^ even[0], alive & odd[1] ^ odd[0]);
            }
            let [zero, two, four, six, eight] = choices;
            let below_eight = select::<S>(fours, select::<S>(twos, zero, two), select::<S>(twos, four, six));
            select::<S>(higher & carry & high, below_eight, eight)
        };
        next.store_slice(earlier);
        earlier = vector;
        cells = later_cells;
        sums = later;
    }
}

#[inline(always)]
fn select<S: Simd>(bits: S::u64s, clear: S::u64s, set: S::u64s) -> S::u64s {
    clear ^ bits & (clear ^ set)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_narrowest_vectors_step_as_the_widest_do() {
        let word = |index: u64| AtomicU64::new((index + 1).pow(5).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let words: Vec<_> = (0..64).map(word).collect();
        let leaves = std::array::from_fn(|leaf| &words[16 * leaf..][..16]);
        for text in ["B3/S23", "B36/S125"] {
            let rule = text.parse().unwrap();
            let [widest, mut narrowest] = [(); 2].map(|()| CountStep::new(&rule).unwrap());
            narrowest.vectors = Level::baseline();
            for generations in [1, 4, 16] {
                let expected = widest.step(leaves, generations, false);
                assert_ne!(expected, Leaf::default());
                assert_eq!(narrowest.step(leaves, generations, false), expected);
            }
        }
    }
}
