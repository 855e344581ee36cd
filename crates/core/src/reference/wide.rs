//! A generation of Larger than Life. Counting cell by cell would take days at range 500, so it counts by runs.

use rayon::prelude::*;

use super::rules::aged;
use crate::grid::Point;
use crate::rule::WideRule;

/// Fewer than twice as many rows are stepped on the caller's thread.
pub const ROWS_A_THREAD: usize = 64;

/// `ones` is how many cells of the neighbourhood, the middle one included, are stored as 1.
fn next(rule: &WideRule, [background, next_background]: [u8; 2], cell: u8, ones: u32) -> u8 {
    let rule = &rule.definition;
    let ones = ones - u32::from(cell == 1);
    let live = if background == 0 {
        ones
    } else {
        rule.neighbours - ones
    };
    let cell = cell ^ background;
    let lives = if cell == 0 {
        rule.is_born(live)
    } else {
        rule.survives(live)
    };
    aged(cell, rule.states, lives) ^ next_background
}

/// The next generation of the cells inside a border that is as wide as the rule's range.
pub fn step_bounded(rule: &WideRule, backgrounds: [u8; 2], old: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let range = rule.definition.range as usize;
    // How many ones each row has before each column.
    let count_along = |row: &Vec<u8>| {
        let mut before = vec![0];
        row.iter()
            .for_each(|&state| before.push(before[before.len() - 1] + u32::from(state == 1)));
        before
    };
    let before: Vec<Vec<u32>> = old.iter().map(count_along).collect();
    let next_row = |y: usize| {
        let cells = &old[y][range..old[y].len() - range];
        let mut ones = vec![0; cells.len()];
        for run in &rule.definition.runs {
            let from =
                |dx: i32| &before[y.wrapping_add_signed(run.dy as isize)][(range as i32 + dx) as usize..];
            for ((ones, start), end) in ones.iter_mut().zip(from(run.left)).zip(from(run.right + 1)) {
                *ones += end - start;
            }
        }
        cells
            .iter()
            .zip(ones)
            .map(|(&cell, ones)| next(rule, backgrounds, cell, ones))
            .collect()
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
    // Each is a row, a column, by how much the count of ones changes there, and the state of a live cell there.
    let mut changes: Vec<(i64, i64, i32, u8)> = Vec::new();
    for (Point { x, y }, state) in live {
        changes.extend([(y, x, 0, state), (y, x + 1, 0, 0)]);
        for run in rule.definition.runs.iter().filter(|_| state == 1) {
            let y = y - i64::from(run.dy);
            changes.extend([
                (y, x - i64::from(run.right), 1, 0),
                (y, x - i64::from(run.left) + 1, -1, 0),
            ]);
        }
    }
    changes.sort_unstable_by_key(|&(y, x, ..)| (y, x));
    let mut places = changes.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).peekable();
    let mut runs = Vec::new();
    let mut ones = 0;
    while let Some(here) = places.next() {
        let (y, x, ..) = here[0];
        ones += here.iter().map(|change| change.2).sum::<i32>();
        let state = next(
            rule,
            backgrounds,
            here.iter().map(|change| change.3).sum(),
            ones as u32,
        );
        if let Some(following) = places.peek().filter(|_| state != 0) {
            runs.push((y, x..following[0].1, state));
        }
    }
    runs.into_iter()
        .flat_map(|(y, columns, state)| columns.map(move |x| (Point::new(x, y), state)))
}
