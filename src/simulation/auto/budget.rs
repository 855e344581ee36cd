//! How much time trials may take. All times are in seconds of stepping.

/// Trials take this share of the whole run, as far as its length can be foreseen.
const SHARE_OF_RUN: f64 = 0.03;

/// However long the run looks, they take at most this share of the time so far, because it may end sooner.
const MOST_SHARE_SO_FAR: f64 = 0.25;

/// The next trial waits until the run is this many times as old, so each can be longer than the last.
const SPACING: f64 = 1.3;

/// A shorter trial would measure nothing.
const SHORTEST_TRIAL: f64 = 0.03;

#[derive(Default)]
pub struct Budget {
    stepped: f64,
    spent: f64,
    next_trial: f64,
}

impl Budget {
    pub fn note_stepping(&mut self, seconds: f64) {
        self.stepped += seconds;
    }

    pub fn note_trial(&mut self, seconds: f64) {
        self.spent += seconds;
    }

    /// For when a trial has ended, or was not worth making.
    pub fn wait(&mut self) {
        self.next_trial = SPACING * self.stepped;
    }

    /// The time that a trial can have now, if one is due. `left` is what the run would still take, and `setup` what
    /// the trial would take before its first step.
    pub fn allowance(&self, left: f64, setup: f64) -> Option<f64> {
        let earned = (SHARE_OF_RUN * (self.stepped + left)).min(MOST_SHARE_SO_FAR * self.stepped);
        let allowance = earned - self.spent;
        let is_due = self.stepped >= self.next_trial && left > 4.0 * allowance;
        (is_due && allowance >= setup + SHORTEST_TRIAL).then_some(allowance)
    }
}
