//! Parts a soup into groups that have no effect on each other for some generations.
//!
//! The *envelope* is the cells that live in those generations, and the dead ones that then have so many live neighbours
//! that two groups could matter to them. A *group* is the live cells in one connected part of it.
//! `soup_batch/survey.wgsl` finds the same envelope.

use super::clusters::clusters;
use crate::analysis::small_pattern::SmallPattern;
use crate::grid::{Cells, Point};
use crate::rule::{Counts, LifeRule, Rule};

pub const GROUPING_GENERATIONS: u64 = 8;

/// A dead cell with so many live neighbours is in the envelope. With fewer it sees only one group, or stays dead both
/// beside all its neighbours and beside some of them.
pub fn crowd_of(rule: &Rule) -> u32 {
    rule.fewest_neighbours_for_birth().clamp(2, 3)
}

fn envelope(rule: &Rule, cells: &Cells) -> Option<Cells> {
    // One step of this rule adds the crowded cells to the live ones.
    let crowding = Rule::Life(LifeRule::totalistic(
        (crowd_of(rule)..=8).collect::<Counts>(),
        (0..=8).collect(),
    ));
    let mut pattern = SmallPattern::new(rule, cells).ok()?;
    let mut places = Vec::new();
    for generation in 0..GROUPING_GENERATIONS {
        if generation > 0 {
            pattern.step();
        }
        let mut crowded =
            SmallPattern::new(&crowding, &pattern.live().map(|(at, _)| (at, 1)).collect()).ok()?;
        crowded.step();
        places.extend(crowded.live().map(|(at, _)| (at.y, at.x)));
    }
    // Each generation is in order already, and this sort makes use of that.
    places.sort();
    places.dedup();
    Some(places.into_iter().map(|(y, x)| (Point::new(x, y), 1)).collect())
}

/// None unless the rule is on the eight neighbours.
pub fn groups(rule: &Rule, cells: &Cells) -> Option<Vec<Cells>> {
    rule.is_on_eight_neighbours().then_some(())?;
    let parts = clusters(&envelope(rule, cells)?, 1);
    let mut starts: Vec<_> = (parts.iter().enumerate())
        .flat_map(|(number, part)| part.runs().iter().map(move |run| ((run.y, run.x), number)))
        .collect();
    starts.sort_unstable();
    let mut groups = vec![Cells::default(); parts.len()];
    for &run in cells.runs() {
        let holding = starts.partition_point(|&(start, _)| start <= (run.y, run.x)) - 1;
        groups[starts[holding].1].push(run);
    }
    Some(groups)
}
