//! The shape in an apgcode, written and read. docs/names.md is the definition, and it never changes.

use super::small_pattern::SmallPattern;
use crate::error::{Error, Result};
use crate::grid::{Cells, Point, planes_for};
use crate::rule::{Rule, Symmetries};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_ROWS: i32 = 5;
/// The most zeros that one `y` stands for.
const LONGEST_GAP: i32 = 39;
/// The longest name that is read, in bytes.
const LONGEST_NAME: usize = 1 << 22;

/// A live cell as (strip, x, row within the strip, state), which sorts in the order it is written.
type Placed = (i32, i32, u8, u8);

/// The least text of the phases added so far: the shortest, then the first in ASCII order.
pub(super) struct LeastShape {
    symmetries: Symmetries,
    least: String,
    population: u64,
    placed: Vec<Placed>,
    text: String,
}

impl LeastShape {
    pub fn new(rule: Rule) -> Self {
        Self {
            symmetries: rule.symmetries(),
            least: String::new(),
            population: 0,
            placed: Vec::new(),
            text: String::new(),
        }
    }

    pub fn add_phase(&mut self, phase: &SmallPattern) {
        for orientation in self.symmetries.orientations() {
            let turned = || {
                phase
                    .shape()
                    .iter()
                    .map(|cell| orientation.apply((cell.x, cell.y)))
            };
            let (left, top) = turned().fold((i32::MAX, i32::MAX), |(left, top), (x, y)| {
                (left.min(x), top.min(y))
            });
            self.placed.clear();
            self.placed
                .extend(turned().zip(phase.shape()).map(|((x, y), cell)| {
                    let (x, y) = (x - left, y - top);
                    (y / STRIP_ROWS, x, (y % STRIP_ROWS) as u8, cell.state)
                }));
            self.placed.sort_unstable_by_key(|&(strip, x, ..)| (strip, x));
            for recolouring in 0..self.symmetries.recolourings {
                write_planes(
                    &self.placed,
                    |state| self.symmetries.recolour(state, recolouring),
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

fn after_prefix(name: &str) -> Option<&str> {
    let (prefix, shape) = name.split_once('_')?;
    let number = prefix.strip_prefix('x')?.strip_prefix(['s', 'p', 'q'])?;
    (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())).then_some(shape)
}

/// Whether this is meant as an apgcode, and not as a file's name or contents.
pub fn is_apgcode(text: &str) -> bool {
    after_prefix(text).is_some_and(|shape| {
        shape
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

/// The cells that a name spells, from (0, 0). Whether they do what its prefix says is not checked.
pub fn decode(rule: Rule, name: &str) -> Result<Cells> {
    let wrong = |why: &str| {
        let start: String = name.chars().take(40).collect();
        Error::input(format!(
            "`{}` is not an apgcode of {rule}: {why}",
            start.escape_debug()
        ))
    };
    if name.len() > LONGEST_NAME {
        return Err(wrong(&format!(
            "it is longer than the limit of {LONGEST_NAME} characters"
        )));
    }
    let planes = after_prefix(name)
        .ok_or_else(|| wrong("it must start with xs, xp or xq, a number and `_`, like xq4_153"))?;
    let no_such_state = || wrong("it has a state that the rule lacks");

    let mut bits = Vec::new();
    for (plane, text) in planes.split('_').enumerate() {
        let weight = 1_u8.checked_shl(plane as u32).ok_or_else(no_such_state)?;
        read_plane(text, |x, y| bits.push((y, x, weight)))
            .ok_or_else(|| wrong("its shape takes only 0-9 and a-z, and one of them after each y"))?;
    }
    bits.sort_unstable();
    let cell = |bits: &[(i64, i64, u8)]| {
        (
            Point::new(bits[0].1, bits[0].0),
            bits.iter().map(|bit| bit.2).sum(),
        )
    };
    let cells: Cells = bits.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(cell).collect();
    match u16::from(cells.highest_state()) {
        0 => Err(wrong("it has no live cell")),
        highest if highest >= rule.states() => Err(no_such_state()),
        _ => Ok(cells),
    }
}

fn read_plane(text: &str, mut set: impl FnMut(i64, i64)) -> Option<()> {
    let mut digits = text
        .bytes()
        .map(|byte| DIGITS.iter().position(|&digit| digit == byte));
    let (mut x, mut top) = (0, 0);
    while let Some(digit) = digits.next() {
        let value = digit?;
        match DIGITS[value] {
            b'w' => x += 2,
            b'x' => x += 3,
            b'y' => x += 4 + digits.next()?? as i64,
            b'z' => (x, top) = (0, top + i64::from(STRIP_ROWS)),
            _ => {
                (0..STRIP_ROWS.into())
                    .filter(|row: &i64| value >> row & 1 == 1)
                    .for_each(|row| set(x, top + row));
                x += 1;
            }
        }
    }
    Some(())
}
