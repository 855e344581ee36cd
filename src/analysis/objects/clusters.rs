//! Groups cells by how near they lie.

use crate::grid::{Cells, Run};

/// A union-find structure: the numbers from 0 up, in sets that can be joined.
pub struct Sets(Vec<usize>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn least_with(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.least_with(a), self.least_with(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// Each item's set, numbered in the order that they first appear, and how many there are.
    pub fn numbered(mut self) -> (Vec<usize>, usize) {
        let mut count = 0;
        // An item points at an earlier one, which has been given its number by now.
        for item in 0..self.0.len() {
            let earlier = self.0[item];
            self.0[item] = if earlier == item { count } else { self.0[earlier] };
            count += usize::from(earlier == item);
        }
        (self.0, count)
    }
}

/// The cells in groups, such that two cells at most `reach` apart in both x and y are in the same one.
pub fn clusters(cells: &Cells, reach: i64) -> Vec<Cells> {
    let runs = cells.runs();
    let is_left_of = |a: &Run, b: &Run| a.end() + reach <= b.x;
    let mut sets = Sets::new(runs.len());
    // For this row and each of those above, the first run that can still be near.
    let mut firsts = vec![0; reach as usize + 1];
    for (index, run) in runs.iter().enumerate() {
        for (y, first) in (run.y - reach..).zip(&mut firsts) {
            while runs[*first].y < y || (runs[*first].y == y && is_left_of(&runs[*first], run)) {
                *first += 1;
            }
            let near =
                (*first..index).take_while(|&other| runs[other].y == y && !is_left_of(run, &runs[other]));
            near.for_each(|other| sets.join(other, index));
        }
    }
    let (numbers, count) = sets.numbered();
    let mut groups = vec![Cells::default(); count];
    runs.iter()
        .zip(numbers)
        .for_each(|(&run, number)| groups[number].push(run));
    groups
}
