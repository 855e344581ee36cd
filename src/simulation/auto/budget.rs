//! When the other engine is worth a trial, and for how long. All times are in seconds, and no clock is read here.

/// Trials that promise nothing take this share of the whole run, as far as its length can be foreseen.
const SHARE_OF_RUN: f64 = 0.03;

/// A trial that could shorten the run may take this share of what it could gain.
const SHARE_OF_GAIN: f64 = 0.5;

/// However long the run looks, trials take at most this share of the time so far, because it may end sooner.
const MOST_SHARE_SO_FAR: f64 = 0.25;

/// They get this much more if the other engine could end the run `SOON`. A longer run can afford to wait.
const HEAD_START: f64 = 0.35;
const SOON: f64 = 5.0;

/// The next trial waits until the run is this many times as old, so each can be longer than the last.
const SPACING: f64 = 1.3;

/// A shorter trial would measure nothing.
const SHORTEST_TRIAL: f64 = 0.03;

/// About how long a GPU takes to open, and to compile a rule's kernels.
const OPENING: f64 = 0.3;

/// The other side takes over once it is this many times as fast.
pub const WORTH_MOVING: f64 = 1.5;

/// What is known of the rest of a run.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// What it would take on the engine that has the cells.
    pub present: f64,
    /// What it might take on the other, if that can be foreseen.
    pub other: Option<f64>,
    /// What it takes to give the other engine the cells.
    pub moving: f64,
}

#[derive(Clone, Copy, Default)]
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

    pub fn is_due(&self) -> bool {
        self.stepped >= self.next_trial
    }

    /// The time that a trial can have now, with its moving.
    pub fn allowance(&self, outlook: Outlook) -> Option<f64> {
        let promising = outlook
            .other
            .filter(|other| WORTH_MOVING * other < outlook.present);
        let gain = promising.map_or(0.0, |other| outlook.present - other);
        let routine = (SHARE_OF_RUN * (self.stepped + outlook.present)).min(outlook.present / 4.0);
        let head_start = promising
            .filter(|&other| other <= SOON)
            .map_or(0.0, |_| HEAD_START);
        let most = MOST_SHARE_SO_FAR * self.stepped + head_start;
        let allowance = routine.max(SHARE_OF_GAIN * gain).min(most) - self.spent;
        (allowance >= outlook.moving + SHORTEST_TRIAL).then_some(allowance)
    }

    /// Whether a GPU that starts to open now would then get a trial.
    pub fn is_worth_opening(&self, outlook: Outlook) -> bool {
        let mut later = *self;
        later.note_stepping(OPENING);
        let present = outlook.present - OPENING;
        later.allowance(Outlook { present, ..outlook }).is_some()
    }
}
