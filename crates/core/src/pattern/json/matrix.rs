//! Makes cells of the events of one list of rows.

use super::events::{Event, Scalar};
use crate::error::{Error, Result};
use crate::grid::{Point, Run, Size};
use crate::pattern::diagram::row::Cell;
use crate::pattern::message::quoted;
use crate::pattern::run_list::RunList;

pub struct Matrix {
    pub runs: RunList,
    /// Where the next cell goes.
    next: Point,
    width: i64,
    /// Whether it is a list of states, not of rows. That is one row, as a ring is.
    is_flat: bool,
    /// The highest state and its line, checked last because the rule may follow the cells.
    pub highest: (u32, u64),
}

impl Matrix {
    pub fn new(memory: u64) -> Self {
        Self {
            runs: RunList::new(memory),
            next: Point::default(),
            width: 0,
            is_flat: false,
            highest: (0, 0),
        }
    }

    /// `depth` is 0 for the matrix itself.
    #[inline]
    pub fn take(&mut self, event: Event, depth: usize, line: u64) -> Result<()> {
        match (depth, event) {
            (2, Event::Value(value)) => self.add_cell(value, line)?,
            (1, Event::Value(value)) if self.next.y == 0 => {
                self.is_flat = true;
                self.add_cell(value, line)?;
            }
            (0, Event::ListStart | Event::ListEnd) => {}
            (1, Event::ListStart) if !self.is_flat => {}
            (1, Event::ListEnd) => self.end_row(),
            _ => {
                return Err(Error::input(
                    "a matrix is a list of rows, and a row is a list of states",
                ));
            }
        }
        Ok(())
    }

    #[inline]
    fn add_cell(&mut self, value: Scalar, line: u64) -> Result<()> {
        let state = match value {
            Scalar::Count(count @ ..=255) => count as u32,
            other => parse_state(&other.text())?,
        };
        if state > self.highest.0 {
            self.highest = (state, line);
        }
        self.runs.push(Run::cell(self.next, state as u8))?;
        self.next.x += 1;
        Ok(())
    }

    pub fn end_row(&mut self) {
        self.width = self.width.max(self.next.x);
        self.next = Point::new(0, self.next.y + 1);
    }

    pub fn size(&self) -> Size {
        Size::new(self.width.max(self.next.x) as u64, self.next.y.max(1) as u64)
    }
}

/// A whole number in any spelling, a boolean, or a printed grid's symbol.
pub fn parse_state(word: &str) -> Result<u32> {
    match (word.parse::<f64>(), Cell::of(word.trim())) {
        (Ok(number @ 0.0..1e9), _) if number.fract() == 0.0 => Ok(number as u32),
        (_, Some(cell)) if !word.is_empty() => Ok(cell.state),
        _ => Err(Error::input(format!(
            "{} is not a state, which is a whole number from 0",
            quoted(word)
        ))),
    }
}
