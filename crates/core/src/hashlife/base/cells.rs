//! Steps 16x16 cells of any rule on the eight neighbours, a cell at a time.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::grid::tree::{Leaf, LeafShape};
use crate::rule::Rule;
use crate::scalar_step::{Walk, walk_with};

/// Whether the middle cell lives next, by a bit for each of the nine cells in reading order.
type Arrangements = [bool; 512];

pub struct CellStep {
    pub shape: LeafShape,
    rule: Rule,
    /// For even and odd generations.
    lives: [Arrangements; 2],
}

/// The states, and for each row a bit for each cell that is not 0 and for each that counts as a live neighbour.
#[derive(Default)]
struct Block {
    states: [[u8; 16]; 16],
    occupied: [u32; 16],
    live: [u32; 16],
}

/// Asks about every arrangement once, since a table is quicker to look up than a rule.
struct EveryArrangement;

impl Walk for EveryArrangement {
    type Output = Arrangements;

    fn by(
        self,
        _is_live: impl Fn(u8) -> bool,
        lives: impl Fn(bool, u8) -> bool,
        _next: impl Fn([u8; 9], bool) -> u8,
    ) -> Arrangements {
        std::array::from_fn(|nine| lives(nine >> 4 & 1 == 1, (nine & 0xf | nine >> 5 << 4) as u8))
    }
}

/// Each bit as the lowest of a byte.
fn spread(bits: u8) -> u64 {
    const LOW: u64 = u64::from_le_bytes([1; 8]);
    ((u64::from(bits).wrapping_mul(LOW) & 0x8040_2010_0804_0201) + 0x7f * LOW) >> 7 & LOW
}

/// The lowest bit of each byte.
fn gathered(bytes: u64) -> u64 {
    (bytes & u64::from_le_bytes([1; 8])).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

impl CellStep {
    pub fn new(rule: &Rule) -> Option<Self> {
        let [even, odd] = rule.backgrounds();
        Some(Self {
            shape: LeafShape {
                level: LeafShape::SMALLEST_LEVEL,
                planes: rule.planes(),
            },
            rule: rule.clone(),
            lives: [
                walk_with(rule, [even, odd], EveryArrangement)?,
                walk_with(rule, [odd, even], EveryArrangement)?,
            ],
        })
    }

    pub fn step(&self, leaves: [&[AtomicU64]; 4], generations: usize, is_odd: bool) -> Leaf {
        let stepped = Stepped {
            leaves,
            generations,
            lives: [is_odd, !is_odd].map(|is_odd| &self.lives[usize::from(is_odd)]),
        };
        // The tables already allow for the backgrounds.
        walk_with(&self.rule, [0, 0], stepped).expect("`new` refuses the other rules")
    }
}

struct Stepped<'a> {
    leaves: [&'a [AtomicU64]; 4],
    generations: usize,
    lives: [&'a Arrangements; 2],
}

impl Walk for Stepped<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn by(
        self,
        is_live: impl Fn(u8) -> bool,
        _lives: impl Fn(bool, u8) -> bool,
        next: impl Fn([u8; 9], bool) -> u8,
    ) -> Leaf {
        let mut now = Block::default();
        for (quarter, leaf) in self.leaves.into_iter().enumerate() {
            let mut rows = [0; 8];
            for (plane, word) in leaf.iter().enumerate() {
                let bits = word.load(Relaxed).to_le_bytes();
                (0..8).for_each(|y| rows[y] |= spread(bits[y]) << plane);
            }
            for (states, row) in now.states[quarter / 2 * 8..].iter_mut().zip(rows) {
                states[quarter % 2 * 8..][..8].copy_from_slice(&row.to_le_bytes());
            }
        }
        for generation in 0..self.generations {
            for (y, states) in now.states.iter().enumerate() {
                now.occupied[y] = mask(states.map(|state| u8::from(state != 0)));
                now.live[y] = mask(states.map(|state| u8::from(is_live(state))));
            }
            let lives = self.lives[generation % 2];
            // Only the cells that can still reach the middle are stepped.
            let margin = 5 + generation - self.generations;
            let mut later = [[0; 16]; 16];
            for y in margin..16 - margin {
                let near = now.occupied[y - 1] | now.occupied[y] | now.occupied[y + 1];
                let mut left = (near << 1 | near | near >> 1) & 0xffff >> (2 * margin) << margin;
                let [above, level, below] = [y - 1, y, y + 1].map(|y| &now.states[y]);
                while left != 0 {
                    let x = (left.trailing_zeros() as usize - 1).min(13);
                    left &= left - 1;
                    let bits = |y: usize| (now.live[y] >> x & 7) as usize;
                    #[rustfmt::skip]
                    let nine = [
                        above[x], above[x + 1], above[x + 2],
                        level[x], level[x + 1], level[x + 2],
                        below[x], below[x + 1], below[x + 2],
                    ];
                    later[y][x + 1] = next(nine, lives[bits(y - 1) | bits(y) << 3 | bits(y + 1) << 6]);
                }
            }
            now.states = later;
        }
        let mut leaf = Leaf::default();
        for (y, states) in now.states[4..12].iter().enumerate() {
            let row = (u128::from_le_bytes(*states) >> 32) as u64;
            for (plane, word) in leaf[..self.leaves[0].len()].iter_mut().enumerate() {
                *word |= gathered(row >> plane) << (8 * y);
            }
        }
        leaf
    }
}

#[inline(always)]
fn mask(flags: [u8; 16]) -> u32 {
    let flags = u128::from_le_bytes(flags);
    (gathered(flags as u64) | gathered((flags >> 64) as u64) << 8) as u32
}
