//! Writes the shape in an apgcode. docs/names.md is the definition, and it never changes.

use super::small_pattern::SmallPattern;
use crate::grid::{Point, planes_for};
use crate::pattern::apgcode::{DIGITS, STRIP_ROWS};
use crate::rule::{Recolouring, Rule, Symmetries};

/// The most zeros that one `y` stands for.
const LONGEST_GAP: i32 = 39;

/// A live cell as (strip, x, row within the strip, state), which sorts in the order it is written.
type Placed = (i32, i32, u8, u8);

/// The canonical spelling among the phases added so far: the shortest, and of those the first in ASCII order.
pub(super) struct LeastShape<'a> {
    symmetries: Symmetries,
    recolourings: &'a [Recolouring],
    least: String,
    population: u64,
    placed: Vec<Placed>,
    text: String,
}

impl<'a> LeastShape<'a> {
    pub fn new(rule: &'a Rule) -> Self {
        Self {
            symmetries: rule.symmetries(),
            recolourings: rule.recolourings(),
            least: String::new(),
            population: 0,
            placed: Vec::new(),
            text: String::new(),
        }
    }

    pub fn add_phase(&mut self, phase: &SmallPattern) {
        let lattice = self.symmetries.lattice;
        for orientation in self.symmetries.orientations() {
            let turned = || {
                phase
                    .shape()
                    .iter()
                    .map(|cell| lattice.turned(orientation, (cell.x, cell.y)))
            };
            let (left, top) = turned().fold((i32::MAX, i32::MAX), |(left, top), (x, y)| {
                (left.min(x), top.min(y))
            });
            let corner = lattice.aligned(Point::new(left.into(), top.into()));
            let (left, top) = (corner.x as i32, corner.y as i32);
            self.placed.clear();
            self.placed
                .extend(turned().zip(phase.shape()).map(|((x, y), cell)| {
                    let (x, y) = (x - left, y - top);
                    (y / STRIP_ROWS, x, (y % STRIP_ROWS) as u8, cell.state)
                }));
            self.placed.sort_unstable_by_key(|&(strip, x, ..)| (strip, x));
            for recolouring in self.recolourings.iter().map(Some).chain([None]) {
                write_planes(
                    &self.placed,
                    |state| recolouring.map_or(state, |states| states[usize::from(state)]),
                    &mut self.text,
                );
                if self.least.is_empty() || (self.text.len(), &self.text) < (self.least.len(), &self.least) {
                    std::mem::swap(&mut self.least, &mut self.text);
                    self.population = phase.population();
                }
            }
        }
    }

    /// The text, and the population of the phase that it spells.
    pub fn finish(self) -> (String, u64) {
        (self.least, self.population)
    }
}

fn write_planes(cells: &[Placed], recolour: impl Fn(u8) -> u8, text: &mut String) {
    text.clear();
    let highest = cells
        .iter()
        .map(|&(.., state)| recolour(state))
        .max()
        .unwrap_or(0);
    for plane in 0..planes_for(u16::from(highest) + 1) {
        if plane > 0 {
            text.push('_');
        }
        let start = text.len();
        let mut next_strip = 0;
        let mut next_x = 0;
        for column in cells.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let bits: u8 = column
                .iter()
                .map(|&(.., row, state)| (recolour(state) >> plane & 1) << row)
                .sum();
            let (strip, x, ..) = column[0];
            if bits == 0 {
                continue;
            }
            while next_strip < strip {
                text.push('z');
                next_strip += 1;
                next_x = 0;
            }
            write_zeros(x - next_x, text);
            text.push(DIGITS[usize::from(bits)].into());
            next_x = x + 1;
        }
        if text.len() == start {
            text.push('0');
        }
    }
}

fn write_zeros(mut count: i32, text: &mut String) {
    while count >= 4 {
        let gap = count.min(LONGEST_GAP);
        text.extend(['y', DIGITS[gap as usize - 4].into()]);
        count -= gap;
    }
    text.push_str(["", "0", "w", "x"][count as usize]);
}
