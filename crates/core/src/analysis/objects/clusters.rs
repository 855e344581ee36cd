//! Groups cells by how near they lie.

use crate::grid::{Cells, Run};

/// A union-find structure: the numbers from 0 up, in sets that can be joined.
#[derive(Clone)]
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

/// Neighbouring runs of one row.
struct Span<'a> {
    y: i64,
    left: i64,
    right: i64,
    runs: &'a [Run],
}

/// The cells in groups, such that two cells at most `reach` apart in both x and y are in the same one.
pub fn clusters(cells: &Cells, reach: i64) -> Vec<Cells> {
    // A row's runs that are within `reach` of each other are one span. Any cell near the span is near one of its runs.
    let spans: Vec<Span> = (cells.runs().chunk_by(|a, b| a.y == b.y && b.x < a.end() + reach))
        .map(|runs| Span {
            y: runs[0].y,
            left: runs[0].x,
            right: runs[runs.len() - 1].end(),
            runs,
        })
        .collect();
    let is_left_of = |a: &Span, b: &Span| a.right + reach <= b.left;
    let mut sets = Sets::new(spans.len());
    // For each of the rows above, the first span that can still be near.
    let mut firsts = vec![0; reach as usize];
    for (index, span) in spans.iter().enumerate() {
        for (y, first) in (span.y - reach..).zip(&mut firsts) {
            while spans[*first].y < y || (spans[*first].y == y && is_left_of(&spans[*first], span)) {
                *first += 1;
            }
            let near =
                (*first..index).take_while(|&other| spans[other].y == y && !is_left_of(span, &spans[other]));
            near.for_each(|other| sets.join(other, index));
        }
    }
    let (numbers, count) = sets.numbered();
    let mut groups = vec![Cells::default(); count];
    for (span, number) in spans.iter().zip(numbers) {
        span.runs.iter().for_each(|&run| groups[number].push(run));
    }
    groups
}
