//! Steps 16x16 cells of any rule on the eight neighbours, a cell at a time.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::grid::tree::{Leaf, LeafShape};
use crate::reference::next_with_marks;
use crate::rule::{LifeRule, Lookup, MarkedRule, Rule};

/// Whether the middle cell lives next, by a bit for each of the nine cells in reading order.
type Arrangements = [bool; 512];

enum Family {
    /// Two states, or Generations.
    Life {
        states: u16,
    },
    Group {
        products: Box<[[u8; 16]; 16]>,
    },
    Marked(MarkedRule),
    Table(&'static Lookup),
}

pub struct CellStep {
    pub shape: LeafShape,
    family: Family,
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

fn arrangements(life: LifeRule, [now, next]: [u8; 2]) -> Arrangements {
    std::array::from_fn(|nine| {
        let nine = if now == 1 { !nine } else { nine };
        life.lives_next(nine >> 4 & 1 == 1, (nine & 0xf | nine >> 5 << 4) as u8) != (next == 1)
    })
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
    pub fn new(rule: Rule) -> Option<Self> {
        let (family, life) = match rule {
            Rule::Life(life) => (Family::Life { states: life.states }, Some(life)),
            Rule::Group(rule) => {
                let mut products = Box::new([[0; 16]; 16]);
                for (row, table_row) in products.iter_mut().zip(rule.group.cayley_table()) {
                    row[..table_row.len()].copy_from_slice(&table_row);
                }
                (
                    Family::Group { products },
                    Some(LifeRule::totalistic(rule.birth, rule.survival)),
                )
            }
            Rule::Marked(rule) => (Family::Marked(rule), Some(rule.life)),
            Rule::Table(table) => (Family::Table(&table.get().lookup), None),
            Rule::Wide(_) | Rule::Ring(_) => return None,
        };
        let [even, odd] = rule.backgrounds();
        Some(Self {
            shape: LeafShape {
                level: LeafShape::SMALLEST_LEVEL,
                planes: rule.planes(),
            },
            family,
            lives: [[even, odd], [odd, even]]
                .map(|both| life.map_or([false; 512], |life| arrangements(life, both))),
        })
    }

    pub fn step(&self, leaves: [&[AtomicU64]; 4], generations: usize, is_odd: bool) -> Leaf {
        let stepped = Stepped {
            leaves,
            generations,
            lives: [is_odd, !is_odd].map(|is_odd| &self.lives[usize::from(is_odd)]),
        };
        match &self.family {
            &Family::Life { states } => stepped.by(
                |state| state == 1,
                |nine, lives| match nine[4] {
                    0 | 1 if lives => 1,
                    state if state == 0 || u16::from(state) + 1 == states => 0,
                    state => state + 1,
                },
            ),
            Family::Group { products } => stepped.by(
                |state| state != 0,
                |[nw, n, ne, w, cell, e, sw, s, se], lives| {
                    let times = |a: u8, b: u8| products[usize::from(a & 15)][usize::from(b & 15)];
                    let around = times(
                        times(times(nw, n), times(ne, w)),
                        times(times(e, sw), times(s, se)),
                    );
                    u8::from(lives) * if cell == 0 { 1 } else { times(cell, around) }
                },
            ),
            Family::Marked(rule) => stepped.by(
                |state| state % 2 == 1,
                |[nw, n, ne, w, cell, e, sw, s, se], lives| match cell {
                    0 | 2 | 4 if !lives => cell,
                    _ => next_with_marks(rule, cell, [nw, n, ne, w, e, sw, s, se]),
                },
            ),
            Family::Table(Lookup::Diagram(diagram)) => {
                stepped.by(|_| false, |nine, _| diagram.next_state(nine))
            }
            Family::Table(Lookup::Masks(masks)) => stepped.by(|_| false, |nine, _| masks.next_state(nine)),
        }
    }
}

struct Stepped<'a> {
    leaves: [&'a [AtomicU64]; 4],
    generations: usize,
    lives: [&'a Arrangements; 2],
}

impl Stepped<'_> {
    /// `next` gets the nine states, and whether the live ones among them make the middle one live.
    #[inline(always)]
    fn by(self, is_live: impl Fn(u8) -> bool, next: impl Fn([u8; 9], bool) -> u8) -> Leaf {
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
