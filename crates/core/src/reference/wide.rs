//! A generation of Larger than Life. Counting cell by cell would take days at range 500, so it counts by runs.
//!
//! Each cell gets two sums among triangles: one for its neighbourhood upright, and one for it upside down.

use rayon::prelude::*;

use super::rules::aged;
use crate::grid::Point;
use crate::rule::{Lattice, WideRule};

/// Fewer than twice as many rows are stepped on the caller's thread.
pub const ROWS_A_THREAD: usize = 64;

/// Gives a cell's next state, from the sum of the stored states' values over its neighbourhood.
fn next_by(rule: &WideRule, [background, next_background]: [u8; 2]) -> impl Fn(u8, i64) -> u8 + Sync {
    let rule = &rule.definition;
    let both_states = rule.uniform_sum(0) + rule.uniform_sum(1);
    move |cell, stored| {
        let sum = if background == 0 {
            stored
        } else {
            both_states - stored
        };
        let cell = cell ^ background;
        aged(cell, rule.states, rule.lives_next(cell != 0, sum)) ^ next_background
    }
}

/// What a run's row is multiplied by, for the cells where x + y is even, and if it differs for the others.
fn ways_up(rule: &WideRule) -> &'static [i32] {
    match rule.definition.lattice() {
        Lattice::Triangles => &[1, -1],
        _ => &[1],
    }
}

/// The next generation of the cells inside a border that is as wide as the rule's range. The first of them is at an even place.
pub fn step_bounded(rule: &WideRule, backgrounds: [u8; 2], old: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let (range, next) = (rule.definition.range as usize, next_by(rule, backgrounds));
    // The sum of each row's values before each column.
    let sum_along = |row: &Vec<u8>| {
        let mut before = vec![0];
        row.iter()
            .for_each(|&state| before.push(before[before.len() - 1] + rule.definition.value(state) as i32));
        before
    };
    let before: Vec<Vec<i32>> = old.iter().map(sum_along).collect();
    let next_row = |y: usize| {
        let cells = &old[y][range..old[y].len() - range];
        let sums_by = |way_up: &i32| {
            let mut sums = vec![0; cells.len()];
            for run in &rule.definition.runs {
                let row = &before[y.wrapping_add_signed((way_up * run.dy) as isize)];
                let from = |dx: i32| &row[(range as i32 + dx) as usize..];
                for ((sum, start), end) in sums.iter_mut().zip(from(run.left)).zip(from(run.right + 1)) {
                    *sum += run.weight * (end - start);
                }
            }
            sums
        };
        let sums: Vec<Vec<i32>> = ways_up(rule).iter().map(sums_by).collect();
        let stepped = |(x, &cell): (usize, &u8)| next(cell, sums[(x + y - range) % sums.len()][x].into());
        cells.iter().enumerate().map(stepped).collect()
    };
    let rows = (range..old.len() - range).into_par_iter();
    rows.with_min_len(ROWS_A_THREAD).map(next_row).collect()
}

/// The next generation of some live cells on the plane, in reading order.
pub fn step_unbounded(
    rule: &WideRule,
    backgrounds: [u8; 2],
    live: impl Iterator<Item = (Point, u8)>,
) -> impl Iterator<Item = (Point, u8)> {
    let (definition, ways_up, next) = (&rule.definition, ways_up(rule), next_by(rule, backgrounds));
    // Each is a row, a column, which sum changes there and by how much, and the state of a live cell there.
    let mut changes: Vec<(i64, i64, u8, i32, u8)> = Vec::new();
    for (Point { x, y }, state) in live {
        changes.extend([(y, x, 0, 0, state), (y, x + 1, 0, 0, 0)]);
        let value = (definition.value(state) - definition.value(0)) as i32;
        for (sum, way_up) in (0..).zip(ways_up).filter(|_| value != 0) {
            for run in &definition.runs {
                let (y, added) = (y - i64::from(way_up * run.dy), value * run.weight);
                changes.extend([
                    (y, x - i64::from(run.right), sum, added, 0),
                    (y, x - i64::from(run.left) + 1, sum, -added, 0),
                ]);
            }
        }
    }
    changes.sort_unstable_by_key(|&(y, x, ..)| (y, x));
    let mut places = changes.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).peekable();
    let mut runs = Vec::new();
    let mut sums = [definition.uniform_sum(0); 2];
    while let Some(here) = places.next() {
        let (y, x, ..) = here[0];
        here.iter()
            .for_each(|change| sums[usize::from(change.2)] += i64::from(change.3));
        let cell = here.iter().map(|change| change.4).sum();
        let states = [0, ways_up.len() - 1].map(|sum| next(cell, sums[sum]));
        if let Some(following) = places.peek().filter(|_| states != [0, 0]) {
            runs.push((y, x..following[0].1, states));
        }
    }
    let cells = runs.into_iter().flat_map(|(y, columns, states)| {
        columns.map(move |x| (Point::new(x, y), states[((x ^ y) & 1) as usize]))
    });
    cells.filter(|&(_, state)| state != 0)
}
