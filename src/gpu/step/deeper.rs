//! Strips of depth 12 would never find that a pattern of period 8 or 16 has settled. So each time that a run has doubled
//! in length, it gets a short stretch of depth 16.

/// A shorter run is not worth compiling another kernel.
const FIRST_STRETCH: u64 = 4000;

/// It takes the reports of several submissions, and so of several rounds, to show that nothing changes.
const SUBMISSIONS: u32 = 6;
const GENERATIONS: u64 = 1000;

#[derive(Default)]
pub struct DeeperStretches {
    stepped: u64,
    /// The generations that had been stepped when the last stretch began, and the submissions since.
    began: u64,
    submissions: u32,
}

impl DeeperStretches {
    pub fn is_on(&self) -> bool {
        self.began > 0 && (self.submissions < SUBMISSIONS || self.stepped - self.began < GENERATIONS)
    }

    pub fn note_submission(&mut self, generations: u64) {
        self.stepped = self.stepped.saturating_add(generations);
        self.submissions = self.submissions.saturating_add(1);
        if !self.is_on() && self.stepped >= self.began.saturating_mul(2).max(FIRST_STRETCH) {
            (self.began, self.submissions) = (self.stepped, 0);
        }
    }
}
