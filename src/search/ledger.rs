//! The counts of a running search, and which soups they cover.
//!
//! The host does nothing for an ordinary soup, so it keeps no list of those that are done. They are the ones that have
//! begun, without those that are on the GPU or waiting at the host.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;

use super::census::Census;
use super::fate::Fate;
use super::ranges::Ranges;

pub struct Ledger {
    /// Its `soups` are only those from before this run.
    pub census: Census,
    begun: Ranges,
    /// For each place on the GPU, one more than the number of its soup, or 0.
    pub occupants: Vec<u64>,
    /// The same for the last soup there that the host has counted. The GPU learns of that later.
    answered: Vec<u64>,
    /// The soups that have begun, and now wait at the host or in the queue.
    pub away: FxHashSet<u64>,
    /// How many soups this run has counted.
    pub done: u64,
}

impl Ledger {
    pub fn begin(&mut self, soups: Range<u64>) {
        self.away.remove(&soups.start);
        self.begun.insert(soups);
    }

    /// `slot` is its place on the GPU, if it still has one.
    pub fn add(&mut self, fate: &Fate, slot: Option<u32>) {
        self.census.add_fate(fate);
        self.away.remove(&fate.index);
        self.done += 1;
        if let Some(slot) = slot {
            self.answered.resize(self.occupants.len(), 0);
            self.answered[slot as usize] = fate.index + 1;
        }
    }

    /// Counts settled soups whose objects are added separately.
    pub fn add_ordinary(&mut self, soups: u64, generations: u64) {
        let Census {
            records,
            generations: total,
            ..
        } = &mut self.census;
        records.soups = records.soups.saturating_add(soups);
        *total = total.saturating_add(generations);
        self.done += soups;
    }
}

/// A running search's census, which any thread can ask for.
#[derive(Clone)]
pub struct LiveCensus(Arc<Mutex<Ledger>>);

impl From<Census> for LiveCensus {
    fn from(census: Census) -> Self {
        Self(Arc::new(Mutex::new(Ledger {
            census,
            begun: Ranges::default(),
            occupants: Vec::new(),
            answered: Vec::new(),
            away: FxHashSet::default(),
            done: 0,
        })))
    }
}

impl LiveCensus {
    pub(super) fn lock(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The census of the soups that are done now.
    pub fn now(&self) -> Census {
        let ledger = self.lock();
        let is_running =
            |&(slot, &shown): &(usize, &u64)| shown != 0 && ledger.answered.get(slot) != Some(&shown);
        let running = ledger.occupants.iter().enumerate().filter(is_running);
        let unfinished = running
            .map(|(_, shown)| shown - 1)
            .chain(ledger.away.iter().copied());
        let unfinished: Ranges = unfinished.map(|index| index..index + 1).collect();
        let mut census = ledger.census.clone();
        for begun in ledger.begun.iter() {
            unfinished
                .missing_from(begun)
                .iter()
                .for_each(|done| census.soups.insert(done));
        }
        census
    }
}
