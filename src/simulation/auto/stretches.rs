//! Which engine made which generations, and where each last ran out of memory.

use std::time::Duration;

use crate::simulation::engines::{EngineName, Stretch};

/// An engine that has run out of memory is left alone until the run is older by one part in this many. Two engines
/// that are both full would otherwise pass the cells back and forth for a few generations each.
const RESTING_SHARE: u64 = 8;

#[derive(Default)]
pub struct Stretches {
    list: Vec<Stretch>,
    shortages: Vec<(EngineName, u64)>,
}

/// The GPU counts generations as it submits them, and takes back those that it had no memory for.
fn cut_at(list: &mut Vec<Stretch>, generation: u64) {
    list.retain(|stretch| stretch.from <= generation);
    list.iter_mut()
        .for_each(|stretch| stretch.to = stretch.to.min(generation));
}

impl Stretches {
    /// `to` is below `from` if generations were taken back.
    pub fn note(&mut self, engine: EngineName, from: u64, to: u64, time: Duration) {
        let from = from.min(to);
        cut_at(&mut self.list, from);
        match self.list.last_mut() {
            Some(last) if last.engine == engine => (last.to, last.time) = (to, last.time + time),
            _ => self.list.push(Stretch {
                engine,
                from,
                to,
                time,
            }),
        }
    }

    /// For a run that is at `generation`.
    pub fn up_to(&self, generation: u64) -> Vec<Stretch> {
        let mut list = self.list.clone();
        cut_at(&mut list, generation);
        list
    }

    pub fn note_out_of_memory(&mut self, engine: EngineName, generation: u64) {
        self.shortages.retain(|&(other, _)| other != engine);
        self.shortages.push((engine, generation));
    }

    /// For when the cells have been changed by hand, and may fit again.
    pub fn forget_shortages(&mut self) {
        self.shortages.clear();
    }

    /// Whether the engine other than `present` ran out of memory too recently to be worth another try.
    pub fn is_other_full(&self, present: EngineName, generation: u64) -> bool {
        let age = generation.saturating_sub(self.list.first().map_or(0, |first| first.from));
        let is_recent = |since: u64| generation.saturating_sub(since) <= age / RESTING_SHARE;
        (self.shortages.iter()).any(|&(engine, since)| engine != present && is_recent(since))
    }
}
