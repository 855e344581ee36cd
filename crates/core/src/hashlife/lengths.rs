//! How long the next jump is.
//!
//! Longer jumps do less work in all. But only the end of a jump is a generation that can be shown or saved, so they
//! are kept short enough to end now and then, unless that would waste much.

use std::time::Duration;

/// What has gone into one jump so far.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub time: Duration,
    /// The branches computed.
    pub work: u64,
    /// Those that were too large for the jump. A longer jump would visit them less often.
    pub upper_work: u64,
}

impl Effort {
    fn is_wasteful(self) -> bool {
        self.upper_work * 8 > self.work
    }
}

pub struct Lengths {
    /// The longest jump, as a power of two.
    most: u32,
    /// About how long a jump may take.
    pub patience: Duration,
}

impl Lengths {
    const FIRST: u32 = 5;

    pub fn new(patience: Duration) -> Self {
        Self {
            most: Self::FIRST,
            patience,
        }
    }

    /// The exponent of the next jump. The shortest jumps come first, while the pattern is smallest.
    pub fn next(&self, generations_left: u64) -> u32 {
        generations_left.trailing_zeros().min(self.most)
    }

    pub fn note_finished(&mut self, exponent: u32, effort: Effort) {
        if exponent == self.most && (effort.time < self.patience / 2 || effort.is_wasteful()) {
            self.most += 1;
        }
    }

    /// Whether an unfinished jump should be given up. A shorter one can use the work that was done.
    pub fn is_too_long(&self, exponent: u32, effort: Effort) -> bool {
        exponent > Self::FIRST && effort.time > 2 * self.patience && !effort.is_wasteful()
    }

    pub fn shorten(&mut self, exponent: u32) {
        self.most = exponent.saturating_sub(1);
    }

    /// Goes back to short jumps, because the cells have been replaced.
    pub fn restart(&mut self) {
        self.most = Self::FIRST;
    }
}
