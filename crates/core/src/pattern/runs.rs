//! The counts and letters that RLE and MCell spell cells with: `3o2b$`, `2.A$pB`.

use std::ops::RangeInclusive;

use super::golly_rule::FileRule;
use super::limits;
use super::run_list::RunList;
use crate::error::{Error, Result};
use crate::grid::{COORDINATE_LIMIT, Cells, Point, Run, Size};

/// Dead cells and row ends can span the whole plane.
const LONGEST_GAP: u64 = 2 * COORDINATE_LIMIT as u64;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Rle,
    /// Two-state RLE that was turned into capitals.
    CapitalRle,
    MCell,
}

impl Dialect {
    /// The letters that each add 24 to the state that follows them.
    fn prefixes(self) -> RangeInclusive<u8> {
        if self == Self::MCell {
            b'a'..=b'j'
        } else {
            b'p'..=b'y'
        }
    }
}

/// What a byte means, in a form that needs no branch to act on.
#[derive(Clone, Copy)]
struct Symbol {
    /// False for row ends, prefixes and mistakes, which [`RunReader::step`] handles.
    is_plain: bool,
    /// The count so far is multiplied by this, and `digit` is added.
    scale: u8,
    digit: u8,
    is_cells: bool,
    state: u8,
}

impl Symbol {
    const SPACE: Self = Self {
        is_plain: true,
        scale: 1,
        digit: 0,
        is_cells: false,
        state: 0,
    };
    const OTHER: Self = Self {
        is_plain: false,
        ..Self::SPACE
    };

    fn cells(state: u8) -> Self {
        Self {
            scale: 0,
            is_cells: true,
            state,
            ..Self::SPACE
        }
    }
}

/// How many bytes the fast path takes at a time, and the largest count that it carries.
const STRETCH: usize = 128;
const SHORT_COUNT: u64 = 1 << 20;

pub struct RunReader {
    symbols: [Symbol; 256],
    dialect: Dialect,
    rule: FileRule,
    corner: Point,
    /// The size that the file states. Unusual letters are live cells only inside it, so that words after
    /// the pattern are not read as cells.
    stated: Option<Size>,
    at: Point,
    /// The count being read, or 0.
    count: u64,
    prefix: Option<u8>,
    runs: RunList,
    /// The live states so far, in the order that they first came.
    states: Vec<u8>,
    has_state: [bool; 256],
}

impl RunReader {
    pub fn new(dialect: Dialect, rule: FileRule, corner: Point, stated: Option<Size>, memory: u64) -> Self {
        let symbols = std::array::from_fn(|byte| match (byte as u8, dialect) {
            (digit @ b'0'..=b'9', _) => Symbol {
                scale: 10,
                digit: digit - b'0',
                ..Symbol::SPACE
            },
            (b' ' | b'\t' | 0x0c | 0, _) => Symbol::SPACE,
            (b'.', _) | (b'b', Dialect::Rle) | (b'B', Dialect::CapitalRle) => Symbol::cells(0),
            (b'o', Dialect::Rle) | (b'O', Dialect::CapitalRle) => Symbol::cells(1),
            (letter @ b'A'..=b'X', _) => rule
                .state(letter_state(letter))
                .map_or(Symbol::OTHER, Symbol::cells),
            _ => Symbol::OTHER,
        });

        Self {
            symbols,
            dialect,
            rule,
            corner,
            stated,
            at: corner,
            count: 0,
            prefix: None,
            runs: RunList::new(memory),
            states: Vec::new(),
            has_state: [false; 256],
        }
    }

    pub fn states(&self) -> &[u8] {
        &self.states
    }

    #[inline]
    fn push(&mut self, run: Run) -> Result<()> {
        if !self.has_state[usize::from(run.state)] {
            self.has_state[usize::from(run.state)] = true;
            self.states.push(run.state);
        }
        self.runs.push(run)
    }

    /// How many rows have been started.
    pub fn rows(&self) -> u64 {
        self.at.y.abs_diff(self.corner.y).saturating_add(1)
    }

    /// Reads `text`, which may start and stop anywhere. Says whether it held the closing `!`.
    pub fn feed(&mut self, text: &str) -> Result<bool> {
        let mut index = 0;
        let mut closed = false;
        while index < text.len() && !closed {
            index += self.take_plain(&text.as_bytes()[index..])?;
            if let Some(c) = text[index..].chars().next() {
                closed = self.step(c)?;
                index += c.len_utf8();
            }
        }
        Ok(closed)
    }

    /// The fast path: reads short counts and one-letter cells, and returns how many bytes it took. It does
    /// not branch on the kind of byte, which in a soup cannot be predicted.
    fn take_plain(&mut self, bytes: &[u8]) -> Result<usize> {
        let room = COORDINATE_LIMIT - (STRETCH as u64 * SHORT_COUNT) as i64;
        let starts_plain = bytes
            .first()
            .is_some_and(|&byte| self.symbols[usize::from(byte)].is_plain);
        if !starts_plain || self.prefix.is_some() || self.at.x.max(self.at.y) > room {
            return Ok(0);
        }
        let mut found = [(0_u32, 0_u32, 0_u8); STRETCH];
        let mut taken = 0;
        let mut live = 0;
        let mut offset = 0;
        let mut count = self.count;
        for &byte in bytes.iter().take(STRETCH) {
            let symbol = self.symbols[usize::from(byte)];
            if !symbol.is_plain || count > SHORT_COUNT {
                break;
            }
            let len = count.max(1) as u32;
            found[live % STRETCH] = (offset, len, symbol.state);
            live += usize::from(symbol.state != 0);
            offset += len * u32::from(symbol.is_cells);
            count = count * u64::from(symbol.scale) + u64::from(symbol.digit);
            taken += 1;
        }
        for &(offset, len, state) in &found[..live] {
            self.push(Run {
                x: self.at.x + i64::from(offset),
                y: self.at.y,
                len,
                state,
            })?;
        }
        self.at.x += i64::from(offset);
        self.count = count;
        Ok(taken)
    }

    /// Takes any one character, and says whether it was the closing `!`.
    fn step(&mut self, c: char) -> Result<bool> {
        let byte = u8::try_from(c).map_err(|_| not_a_cell(c))?;
        if self.finish_prefixed(Some(byte))? {
            return Ok(false);
        }
        match (self.symbols[usize::from(byte)], byte) {
            (
                Symbol {
                    is_cells: true,
                    state,
                    ..
                },
                _,
            ) => self.put(state)?,
            (
                Symbol {
                    is_plain: true,
                    scale,
                    digit,
                    ..
                },
                _,
            ) => {
                self.count = self
                    .count
                    .saturating_mul(scale.into())
                    .saturating_add(digit.into());
                if self.count > LONGEST_GAP {
                    return Err(too_long());
                }
            }
            (_, b'!') => return Ok(true),
            (_, b'$') => {
                self.at = Point::new(
                    self.corner.x,
                    self.at.y.saturating_add_unsigned(self.take_count()),
                )
            }
            (_, b'A'..=b'X') => self.put(self.rule.state(letter_state(byte))?)?,
            _ if self.dialect.prefixes().contains(&byte) => self.prefix = Some(byte),
            (_, b'a'..=b'z') => self.put_other_letter(byte)?,
            _ => return Err(not_a_cell(c)),
        }
        Ok(false)
    }

    /// A count of 0 stands for 1, as in Golly.
    fn take_count(&mut self) -> u64 {
        std::mem::take(&mut self.count).max(1)
    }

    fn put(&mut self, state: u8) -> Result<()> {
        let count = self.take_count();
        let Point { x, y } = self.at;
        self.at.x = x.saturating_add_unsigned(count);
        if state != 0 {
            let len = u32::try_from(count).map_err(|_| too_long())?;
            if self.at.x > COORDINATE_LIMIT || y >= COORDINATE_LIMIT {
                return Err(limits::too_far());
            }
            self.push(Run { x, y, len, state })?;
        }
        Ok(())
    }

    /// If the last letter was a prefix, combines it with `next`. Returns whether `next` was consumed.
    fn finish_prefixed(&mut self, next: Option<u8>) -> Result<bool> {
        match (next, self.prefix) {
            (_, None) => return Ok(false),
            (Some(b' ' | b'\t'), _) => {}
            (Some(letter @ b'A'..=b'X'), Some(prefix)) => {
                self.prefix = None;
                let block = u32::from(prefix - self.dialect.prefixes().start()) + 1;
                self.put(self.rule.state(24 * block + letter_state(letter))?)?;
            }
            (_, Some(prefix)) => {
                self.prefix = None;
                self.put_other_letter(prefix)?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Old two-state files use spare letters to pick out some of their live cells.
    fn put_other_letter(&mut self, letter: u8) -> Result<()> {
        let is_inside = self
            .stated
            .is_some_and(|size| self.at.x.abs_diff(self.corner.x) < size.width && self.rows() <= size.height);
        let two_states = self.rule.rule.as_ref().is_none_or(|rule| rule.states() == 2);
        if self.dialect == Dialect::Rle && two_states && (is_inside || letter >= b'x') {
            return self.put(1);
        }
        Err(not_a_cell(letter.into()))
    }

    /// `closed` says whether the `!` was seen; without it, a last count means that the file was cut.
    pub fn finish(mut self, closed: bool) -> Result<Cells> {
        self.finish_prefixed(None)?;
        match self.count {
            count @ 1.. if !closed => Err(Error::input(format!(
                "the file is cut short after the count {count}"
            ))),
            _ => Ok(self.runs.into_cells()),
        }
    }
}

fn letter_state(letter: u8) -> u32 {
    u32::from(letter - b'A') + 1
}

#[cold]
fn too_long() -> Error {
    Error::input(format!(
        "the run is longer than the limit of {} live or {LONGEST_GAP} dead cells",
        u32::MAX
    ))
}

fn not_a_cell(c: char) -> Error {
    Error::input(format!("`{c}` is not a count, a cell or a row end"))
}
