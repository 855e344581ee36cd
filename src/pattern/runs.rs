//! The counts and letters that RLE and MCell spell cells with: `3o2b$`, `2.A$pB`.

use std::ops::RangeInclusive;

use super::golly_rule::FileRule;
use super::limits;
use crate::error::{Error, Result};
use crate::grid::{COORDINATE_LIMIT, Cells, Point, Run, Size};

/// Dead cells and row ends can span the whole plane.
const LONGEST_GAP: u64 = 2 * COORDINATE_LIMIT as u64;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Rle,
    /// Two-state RLE that was turned into capitals.
    ShoutedRle,
    MCell,
}

impl Dialect {
    /// The letters that each add 24 to the state that follows them.
    fn prefixes(self) -> RangeInclusive<u8> {
        if self == Self::MCell { b'a'..=b'j' } else { b'p'..=b'y' }
    }
}

/// What a byte means, looked up once so that the common ones cost no tests.
#[derive(Clone, Copy)]
enum Symbol {
    Digit,
    Cells(u8),
    Space,
    Other,
}

pub struct RunReader {
    symbols: [Symbol; 256],
    dialect: Dialect,
    rule: FileRule,
    corner: Point,
    /// Letters other than `b` and `o` are live cells only in here, or stray words would be too.
    stated: Option<Size>,
    memory: u64,
    at: Point,
    count: Option<u64>,
    prefix: Option<u8>,
    cells: Cells,
}

impl RunReader {
    pub fn new(dialect: Dialect, rule: FileRule, corner: Point, stated: Option<Size>, memory: u64) -> Self {
        let symbols = std::array::from_fn(|byte| match (byte as u8, dialect) {
            (b'0'..=b'9', _) => Symbol::Digit,
            (b' ' | b'\t' | 0x0c | 0, _) => Symbol::Space,
            (b'.', _) | (b'b', Dialect::Rle) | (b'B', Dialect::ShoutedRle) => Symbol::Cells(0),
            (b'o', Dialect::Rle) | (b'O', Dialect::ShoutedRle) => Symbol::Cells(1),
            (letter @ b'A'..=b'X', _) => {
                rule.state(letter_state(letter)).map_or(Symbol::Other, Symbol::Cells)
            }
            _ => Symbol::Other,
        });
        let (count, prefix, cells) = (None, None, Cells::default());
        Self { symbols, dialect, rule, corner, stated, memory, at: corner, count, prefix, cells }
    }

    /// How many rows have been started.
    pub fn rows(&self) -> u64 {
        self.at.y.abs_diff(self.corner.y).saturating_add(1)
    }

    /// Reads `text`, which may start and stop anywhere. Says whether it held the closing `!`.
    pub fn feed(&mut self, text: &str) -> Result<bool> {
        let mut closed = false;
        for (index, byte) in text.bytes().enumerate() {
            if self.prefix.is_some() && self.finish_prefixed(Some(byte))? {
                continue;
            }
            match self.symbols[usize::from(byte)] {
                Symbol::Digit => {
                    let count =
                        self.count.unwrap_or(0).saturating_mul(10).saturating_add(u64::from(byte - b'0'));
                    if count > LONGEST_GAP {
                        return Err(too_long());
                    }
                    self.count = Some(count);
                }
                Symbol::Cells(state) => self.put(state)?,
                Symbol::Space => {}
                Symbol::Other if byte == b'!' => {
                    closed = true;
                    break;
                }
                Symbol::Other => self.rare(text[index..].chars().next().unwrap_or_default())?,
            }
        }
        limits::check_memory(self.cells.runs().len() as u64, self.memory)?;
        Ok(closed)
    }

    /// A count of 0 stands for 1, as in Golly.
    #[inline]
    fn take_count(&mut self) -> u64 {
        self.count.take().unwrap_or(1).max(1)
    }

    #[inline(always)]
    fn put(&mut self, state: u8) -> Result<()> {
        let (count, Point { x, y }) = (self.take_count(), self.at);
        self.at.x = x.saturating_add_unsigned(count);
        if state != 0 {
            let len = u32::try_from(count).map_err(|_| too_long())?;
            if self.at.x > COORDINATE_LIMIT || y >= COORDINATE_LIMIT {
                return Err(limits::too_far());
            }
            self.cells.push(Run { x, y, len, state });
        }
        Ok(())
    }

    fn rare(&mut self, c: char) -> Result<()> {
        match u8::try_from(c) {
            Ok(b'$') => {
                self.at = Point::new(self.corner.x, self.at.y.saturating_add_unsigned(self.take_count()))
            }
            Ok(letter @ b'A'..=b'X') => self.put(self.rule.state(letter_state(letter))?)?,
            Ok(letter) if self.dialect.prefixes().contains(&letter) => self.prefix = Some(letter),
            Ok(letter @ b'a'..=b'z') => self.put_other_letter(letter)?,
            _ => return Err(not_a_cell(c)),
        }
        Ok(())
    }

    /// Settles a waiting prefix now that `next` is known, and says whether that used `next` up.
    fn finish_prefixed(&mut self, next: Option<u8>) -> Result<bool> {
        match (next, self.prefix) {
            (Some(b' ' | b'\t'), _) | (_, None) => {}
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
        let two_states = self.rule.rule.is_none_or(|rule| rule.states() == 2);
        if self.dialect == Dialect::Rle && two_states && (is_inside || letter >= b'x') {
            return self.put(1);
        }
        Err(not_a_cell(letter.into()))
    }

    /// `closed` says whether the `!` was seen; without it, a last count means that the file was cut.
    pub fn finish(mut self, closed: bool) -> Result<Cells> {
        self.finish_prefixed(None)?;
        match self.count {
            Some(count) if !closed => {
                Err(Error::input(format!("the file is cut short after the count {count}")))
            }
            _ => Ok(self.cells),
        }
    }
}

fn letter_state(letter: u8) -> u32 {
    u32::from(letter - b'A') + 1
}

#[cold]
fn too_long() -> Error {
    Error::input(format!("the run is longer than the limit of {} live or {LONGEST_GAP} dead cells", u32::MAX))
}

fn not_a_cell(c: char) -> Error {
    Error::input(format!("`{c}` is not a count, a cell or a row end"))
}
