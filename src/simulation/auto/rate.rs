//! How fast an engine has lately been.

use std::time::Duration;

/// What happened this many seconds of stepping ago counts about a third.
const MEMORY: f64 = 0.1;

#[derive(Clone, Copy, Default)]
pub struct Rate {
    generations: f64,
    seconds: f64,
    /// The seconds since the generation last changed. A long jump shows nothing until it ends.
    waited: f64,
    notes: u32,
}

impl Rate {
    pub fn note(&mut self, generations: u64, time: Duration) {
        self.notes = self.notes.saturating_add(1);
        self.waited += time.as_secs_f64();
        if generations > 0 {
            let kept = (-self.waited / MEMORY).exp();
            self.generations = self.generations * kept + generations as f64;
            self.seconds = self.seconds * kept + std::mem::take(&mut self.waited);
        }
    }

    /// An engine's first steps include compiling, and say little of its speed.
    pub fn is_known(&self) -> bool {
        self.notes >= 4
    }

    /// Generations a second. It falls while the next are overdue.
    pub fn per_second(&self) -> f64 {
        self.generations / self.seconds.max(self.waited / 2.0).max(1e-9)
    }
}
