//! Tells a soup that has become one growing blob. `soup_batch/flood.wgsl` tells the same on the GPU.

use super::clusters::clusters;
use super::split::range_of;
use crate::grid::Cells;
use crate::rule::Rule;

/// In a soup that has not settled, a group is counted as an object only if no other cell is within this distance, and
/// it has at most [`MOST_ISOLATED_CELLS`]. Both are in multiples of the rule's range.
pub const ISOLATION: i64 = 6;
pub const MOST_ISOLATED_CELLS: u64 = 128;

/// An explosion's body has at least so many cells for each one outside it.
pub const BODY_TO_REST: u64 = 7;

/// At least one in so many cells is live, in the square around an explosion's body.
pub const SPARSEST_BODY: u64 = 16;

/// Whether nearly all the cells are one dense group, its *body*, which is too large to be counted as an object.
pub fn is_explosion(rule: &Rule, cells: &Cells) -> bool {
    let (range, population) = (range_of(rule), cells.population());
    clusters(cells, ISOLATION * range).iter().any(|group| {
        let (body, size) = (group.population(), group.bounds().unwrap_or_default().size());
        body > MOST_ISOLATED_CELLS * range as u64
            && BODY_TO_REST * (population - body) <= body
            && size.width.max(size.height).saturating_pow(2) <= SPARSEST_BODY * body
    })
}
