use super::Point;

/// `len` cells of one state, from (`x`, `y`) to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub x: i64,
    pub y: i64,
    pub len: u32,
    pub state: u8,
}

impl Run {
    pub fn cell(at: Point, state: u8) -> Self {
        Self {
            x: at.x,
            y: at.y,
            len: 1,
            state,
        }
    }

    /// The first x after the run.
    pub fn end(self) -> i64 {
        self.x + i64::from(self.len)
    }

    /// Grows this run by `next` if that continues it, and says whether it did.
    pub fn absorb(&mut self, next: Self) -> bool {
        let continues = (self.y, self.end(), self.state) == (next.y, next.x, next.state);
        match self.len.checked_add(next.len) {
            Some(len) if continues => self.len = len,
            _ => return false,
        }
        true
    }
}
