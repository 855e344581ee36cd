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
    /// Since the first step, up to the last change of generation.
    all_generations: f64,
    all_seconds: f64,
}

impl Rate {
    pub fn note(&mut self, generations: u64, time: Duration) {
        self.notes = self.notes.saturating_add(1);
        self.waited += time.as_secs_f64();
        if generations > 0 {
            self.all_generations += generations as f64;
            self.all_seconds += self.waited;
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

    /// The rate to expect over the next `generations` from an engine that learns, as HashLife does. If it has been
    /// getting faster, its generation is taken to go on rising as the same power of the time.
    pub fn foreseen(&self, generations: f64) -> f64 {
        let power = self.per_second() * self.all_seconds / self.all_generations;
        if power > 1.0 && generations > 0.0 {
            let growth = (generations / self.all_generations).ln_1p();
            generations / (self.all_seconds * (growth / power).exp_m1())
        } else {
            self.per_second()
        }
    }
}
