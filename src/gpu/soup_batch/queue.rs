//! The soups that wait for a place on the GPU. They are kept as runs of consecutive numbers, so the host does nothing for
//! each one. Every soup that is queued gets the next ticket, and the GPU says how many tickets it has taken.

use std::collections::VecDeque;
use std::ops::Range;

use crate::gpu::layouts::soups::MOST_RUNS;

pub struct Queue {
    length: u64,
    /// Each run's soups and their caution. The first soup has the ticket `taken`.
    runs: VecDeque<(Range<u64>, u32)>,
    taken: u32,
    pub queued: u32,
}

impl Queue {
    pub fn new(length: u64) -> Self {
        Self {
            length,
            runs: VecDeque::new(),
            taken: 0,
            queued: 0,
        }
    }

    /// The most soups that the next run can have.
    pub fn room(&self) -> u64 {
        match self.runs.len() < MOST_RUNS {
            true => self.length - u64::from(self.queued.wrapping_sub(self.taken)),
            false => 0,
        }
    }

    pub fn push(&mut self, soups: Range<u64>, caution: u32) {
        self.queued = self.queued.wrapping_add((soups.end - soups.start) as u32);
        self.runs.push_back((soups, caution));
    }

    /// As `soup_batch/start.wgsl` reads them.
    pub fn words(&self) -> Vec<[u32; 4]> {
        let mut ticket = self.taken;
        let words = |(soups, caution): &(Range<u64>, u32)| {
            let first = ticket;
            ticket = ticket.wrapping_add((soups.end - soups.start) as u32);
            [first, *caution, soups.start as u32, (soups.start >> 32) as u32]
        };
        self.runs.iter().map(words).collect()
    }

    /// Removes and returns the soups up to the ticket `taken`.
    pub fn take_until(&mut self, taken: u32) -> Vec<Range<u64>> {
        let mut count = u64::from(taken.wrapping_sub(std::mem::replace(&mut self.taken, taken)));
        let mut begun = Vec::new();
        while let Some((soups, _)) = self.runs.front_mut().filter(|_| count > 0) {
            let end = soups.end.min(soups.start + count);
            count -= end - soups.start;
            begun.push(std::mem::replace(&mut soups.start, end)..end);
            self.runs.pop_front_if(|(soups, _)| soups.is_empty());
        }
        begun
    }
}
