//! The soups that a census singles out: the longest-lived, the largest in the end, and those that grow for ever.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::fate::Fate;

/// How many of each kind are shown.
pub const SHOWN: usize = 10;

/// The longest-lived are among the last to be found settled, but not in the same order, so more of those are kept.
pub const CANDIDATES: usize = 4 * SHOWN;

/// A soup that settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// Its number.
    pub index: u64,
    /// When it was found settled.
    pub generation: u64,
    /// Its live cells then.
    pub population: u64,
    /// Exactly when it settled. It is worked out for the longest-lived, when a search ends.
    pub lifespan: Option<u64>,
}

/// The soups that grow in one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Growing {
    /// How many do.
    pub count: u64,
    /// The number of the first.
    pub first: u64,
}

/// The soups that a census singles out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Records {
    /// How many soups they were chosen from. A census of an earlier release has soups that took no part.
    pub soups: u64,
    /// The last to be found settled, the latest first, and of equals the earliest soup.
    pub longest: Vec<Record>,
    /// The same by final population.
    pub largest: Vec<Record>,
    /// By the period, and the cells gained in it.
    pub growing: BTreeMap<(u64, u64), Growing>,
}

fn insert(list: &mut Vec<Record>, kept: usize, record: Record, score: fn(&Record) -> u64) {
    let rank = |record: &Record| (Reverse(score(record)), record.index);
    let place = list.partition_point(|better| rank(better) < rank(&record));
    if place < kept {
        list.insert(place, record);
        list.truncate(kept);
    }
}

impl Records {
    pub(super) fn add(&mut self, fate: &Fate) {
        self.soups = self.soups.saturating_add(1);
        if let Some(growth) = fate.growth {
            self.add_growing(
                (growth.period, growth.cells),
                Growing {
                    count: 1,
                    first: fate.index,
                },
            );
        }
        if fate.settled {
            let &Fate {
                index,
                generation,
                population,
                ..
            } = fate;
            let record = Record {
                index,
                generation,
                population,
                lifespan: None,
            };
            self.offer(&[record], &[record]);
        }
    }

    /// The least generation, and the least population, with which a soup can still get into the lists.
    pub(super) fn least_notable(&self) -> (u64, u64) {
        let longest = self.longest.get(CANDIDATES - 1).map_or(0, |last| last.generation);
        (
            longest,
            self.largest.get(SHOWN - 1).map_or(0, |last| last.population),
        )
    }

    /// Takes in those of other soups.
    pub(super) fn merge(&mut self, other: &Self) {
        self.soups = self.soups.saturating_add(other.soups);
        self.offer(&other.longest, &other.largest);
        other
            .growing
            .iter()
            .for_each(|(&kind, &growing)| self.add_growing(kind, growing));
    }

    fn add_growing(&mut self, kind: (u64, u64), more: Growing) {
        let growing = self.growing.entry(kind).or_insert(Growing { count: 0, ..more });
        *growing = Growing {
            count: growing.count.saturating_add(more.count),
            first: growing.first.min(more.first),
        };
    }

    fn offer(&mut self, longest: &[Record], largest: &[Record]) {
        longest
            .iter()
            .for_each(|&record| insert(&mut self.longest, CANDIDATES, record, |record| record.generation));
        largest
            .iter()
            .for_each(|&record| insert(&mut self.largest, SHOWN, record, |record| record.population));
    }
}
