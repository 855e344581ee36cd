//! The counts behind the population plot. Those of runs that were undone are kept, since redo brings them back.

use std::collections::{BTreeMap, VecDeque};

use super::status::{Sample, Stretch};

pub const PLOTTED_SAMPLES: usize = 400;
const KEPT_SAMPLES: usize = 10 * PLOTTED_SAMPLES;

#[derive(Default)]
pub struct Plot {
    /// Keyed by the stretch's number and the generation.
    counts: BTreeMap<(u64, u64), Vec<u128>>,
    /// The keys of `counts`, the oldest first.
    order: VecDeque<(u64, u64)>,
    history: Vec<Stretch>,
}

impl Plot {
    pub fn add(&mut self, sample: &Sample) {
        self.history.clone_from(&sample.history);
        let key = (sample.history[0].number, sample.history[0].last);
        // A new grid reports a population of 0 until it is first counted. An empty grid stays empty, so a 0 before a
        // live count is such a report.
        let first = (key.0, sample.history[0].first);
        let is_empty = |counts: &Vec<u128>| counts.iter().all(|&count| count == 0);
        if !is_empty(&sample.counts) && self.counts.get(&first).is_some_and(is_empty) {
            self.counts.remove(&first);
        }
        if self.counts.insert(key, sample.counts.clone()).is_none() {
            self.order.push_back(key);
        }
        for old in self.order.drain(..self.order.len().saturating_sub(KEPT_SAMPLES)) {
            self.counts.remove(&old);
        }
    }

    /// The last generations that led to the present cells, each with its counts, the earliest first.
    pub fn points(&self) -> Vec<(u64, &[u128])> {
        let stretches = self
            .history
            .iter()
            .filter(|stretch| stretch.first <= stretch.last);
        let latest_first = stretches.flat_map(|&Stretch { number, first, last }| {
            self.counts.range((number, first)..=(number, last)).rev()
        });
        let mut points: Vec<(u64, &[u128])> = Vec::new();
        for (&(_, generation), counts) in latest_first {
            match points.last() {
                // Counts from an earlier rule may be of other states, so they are left out.
                Some((_, later)) if later.len() != counts.len() || points.len() == PLOTTED_SAMPLES => break,
                // An edit gives its generation a second count.
                Some(&(later, _)) if later == generation => {}
                _ => points.push((generation, counts)),
            }
        }
        points.reverse();
        points
    }
}
