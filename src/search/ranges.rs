//! Sets of soup numbers: the ones that a census holds, and the ones that a shard is given.

use std::collections::BTreeMap;
use std::ops::Range;
use std::str::FromStr;

use dihedra_core::error::{Error, Result};

/// A map from each range's start to its end. Touching ranges are merged, so equal sets are equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ranges(BTreeMap<u64, u64>);

impl Ranges {
    /// Its ranges, in order.
    pub fn iter(&self) -> impl Iterator<Item = Range<u64>> + '_ {
        self.0.iter().map(|(&start, &end)| start..end)
    }

    /// How many numbers it has.
    pub fn count(&self) -> u64 {
        self.iter().map(|range| range.end - range.start).sum()
    }

    /// Adds these numbers.
    pub fn insert(&mut self, Range { mut start, mut end }: Range<u64>) {
        if start >= end {
            return;
        }
        while let Some((&near, &near_end)) = self.0.range(..=end).next_back().filter(|near| *near.1 >= start)
        {
            self.0.remove(&near);
            (start, end) = (start.min(near), end.max(near_end));
        }
        self.0.insert(start, end);
    }

    /// Removes and returns the first numbers, up to `most` consecutive ones.
    pub(super) fn take_first(&mut self, most: u64) -> Option<Range<u64>> {
        let (start, end) = self.0.pop_first()?;
        let taken = start..end.min(start + most);
        self.insert(taken.end..end);
        Some(taken)
    }

    /// The numbers of `whole` that are not in this set.
    pub fn missing_from(&self, whole: Range<u64>) -> Self {
        let first = self
            .0
            .range(..=whole.start)
            .next_back()
            .map_or(0, |(&start, _)| start);
        let near = || self.0.range(first..whole.end.max(first));
        let starts = [0].into_iter().chain(near().map(|(_, &end)| end));
        let gaps = starts.zip(near().map(|(&start, _)| start).chain([u64::MAX]));
        gaps.map(|(start, end)| start.max(whole.start)..end.min(whole.end))
            .collect()
    }
}

impl FromIterator<Range<u64>> for Ranges {
    fn from_iter<T: IntoIterator<Item = Range<u64>>>(ranges: T) -> Self {
        let mut set = Self::default();
        ranges.into_iter().for_each(|range| set.insert(range));
        set
    }
}

/// One of several equal stretches of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    before: u64,
    count: u64,
}

impl Shard {
    /// All of a search.
    pub const WHOLE: Self = Self { before: 0, count: 1 };

    /// Its part of so many soups.
    pub fn of(self, soups: u64) -> Range<u64> {
        let cut = |shards: u64| (u128::from(soups) * u128::from(shards) / u128::from(self.count)) as u64;
        cut(self.before)..cut(self.before + 1)
    }
}

/// `I/N`. `0/N` is `N/N`, so that counting from 0 covers a search just as counting from 1 does.
impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text
            .split_once('/')
            .map(|(number, count)| (number.parse::<u64>(), count.parse::<u64>()))
        {
            Some((Ok(number), Ok(count @ 1..))) if number <= count => Ok(Self {
                before: number.checked_sub(1).unwrap_or(count - 1),
                count,
            }),
            _ => Err(Error::input("a shard is I/N with I from 1 to N, like 3/8")),
        }
    }
}
