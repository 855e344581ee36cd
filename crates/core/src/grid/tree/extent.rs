//! Where a tree's live cells are.

use rustc_hash::FxHashMap;

use super::nodes::{EMPTY, NodeId, Nodes, Root, Square};
use crate::error::{Error, Result};
use crate::grid::geometry::{Point, Rect, Size};

/// The most squares with live cells that [`pieces`] lists.
pub const MOST_LISTED_SQUARES: u128 = 1 << 22;

/// The smallest rectangle around the live cells.
pub fn bounds(nodes: &impl Nodes, root: Root) -> Option<Rect> {
    if root.id == EMPTY {
        return None;
    }
    let half = 1_i128 << (root.level - 1);
    let reach = |side: Side| (half - margin(nodes, root, side)) as i64;
    Some(Rect {
        left: -reach(Side::Left),
        top: -reach(Side::Top),
        right: reach(Side::Right),
        bottom: reach(Side::Bottom),
    })
}

#[derive(Clone, Copy)]
enum Side {
    Left,
    Top,
    Right,
    Bottom,
}

/// The dead cells between a side of the root and the live cells. Only the nodes along that edge are looked at.
fn margin(nodes: &impl Nodes, root: Root, side: Side) -> i128 {
    let (near, far) = match side {
        Side::Left => ([0, 2], [1, 3]),
        Side::Top => ([0, 1], [2, 3]),
        Side::Right => ([1, 3], [0, 2]),
        Side::Bottom => ([2, 3], [0, 1]),
    };
    let shape = nodes.shape();
    let (mut edge, mut next) = (vec![root.id], Vec::new());
    let mut margin = 0;
    for level in (shape.level..root.level).rev() {
        let live = |quarters: [usize; 2]| {
            let children =
                (edge.iter()).flat_map(move |&id| quarters.map(|quarter| nodes.children(id)[quarter]));
            children.filter(|&id| id != EMPTY)
        };
        next.extend(live(near));
        if next.is_empty() {
            margin += 1 << level;
            next.extend(live(far));
        }
        next.sort_unstable();
        next.dedup();
        edge.clear();
        std::mem::swap(&mut edge, &mut next);
    }
    let mut columns = 0;
    let mut rows = 0;
    for leaf in edge.into_iter().map(|id| nodes.leaf(id)) {
        for y in 0..shape.side() {
            columns |= shape.live_row(&leaf, y);
            rows |= u64::from(shape.live_row(&leaf, y) != 0) << y;
        }
    }
    let unused = 64 - shape.side() as u32;
    margin
        + i128::from(match side {
            Side::Left => columns.trailing_zeros(),
            Side::Top => rows.trailing_zeros(),
            Side::Right => columns.leading_zeros() - unused,
            Side::Bottom => rows.leading_zeros() - unused,
        })
}

/// How many nodes of `level` have live cells and touch `within`. The level is not below the leaves'.
pub fn count_squares(nodes: &impl Nodes, root: Root, level: u32, within: Rect) -> u128 {
    fn count(
        nodes: &impl Nodes,
        square: Square,
        level: u32,
        within: Rect,
        known: &mut FxHashMap<NodeId, u128>,
    ) -> u128 {
        if square.id == EMPTY || !square.touches(within) {
            return 0;
        }
        if square.level <= level {
            return 1;
        }
        let is_whole = square.lies_within(within);
        if let Some(&count) = known.get(&square.id).filter(|_| is_whole) {
            return count;
        }
        let mut sum = 0;
        for quarter in square.quarters(nodes) {
            sum += count(nodes, quarter, level, within, known);
            // Following a long edge of `within` could take for ever, and callers refuse any count above the limit.
            if !is_whole && sum > MOST_LISTED_SQUARES {
                return sum;
            }
        }
        if is_whole {
            known.insert(square.id, sum);
        }
        sum
    }
    let mut known = FxHashMap::default();
    let quarters = root.square().quarters(nodes);
    quarters
        .into_iter()
        .map(|quarter| count(nodes, quarter, level, within, &mut known))
        .sum()
}

/// How many pieces of 128x256 have live cells, if the pieces start at the origin.
pub fn count_pieces(nodes: &impl Nodes, root: Root) -> u128 {
    fn count(nodes: &impl Nodes, id: NodeId, level: u32, known: &mut FxHashMap<NodeId, u128>) -> u128 {
        if id == EMPTY || level < 8 {
            return (id != EMPTY).into();
        }
        let children @ [nw, ne, sw, se] = nodes.children(id);
        if level == 8 {
            return u128::from([nw, sw] != [EMPTY; 2]) + u128::from([ne, se] != [EMPTY; 2]);
        }
        if let Some(&count) = known.get(&id) {
            return count;
        }
        let sum = children
            .map(|child| count(nodes, child, level - 1, known))
            .iter()
            .sum();
        known.insert(id, sum);
        sum
    }
    let mut known = FxHashMap::default();
    let quarters = nodes.children(root.id).into_iter();
    quarters
        .map(|id| count(nodes, id, root.level - 1, &mut known))
        .sum()
}

/// The pieces that have live cells and touch `within`, in reading order. Pieces start at the origin, and their sides
/// are powers of two, no smaller than a leaf's. Too many to list are refused at once.
pub fn pieces(nodes: &impl Nodes, root: Root, piece: Size, within: Rect) -> Result<Vec<Rect>> {
    let level = piece.width.min(piece.height).ilog2();
    if count_squares(nodes, root, level, within) > MOST_LISTED_SQUARES {
        let side = 1 << level;
        return Err(Error::input(format!(
            "there are too many cells to go through one by one: they lie in over {MOST_LISTED_SQUARES} squares of \
             {side}x{side}. Only .mc, .dihedra and HashLife, at range 1 on the plane, hold so many"
        )));
    }
    let start = |at: i128, side: u64| (at - at.rem_euclid(side.into())) as i64;
    let mut corners = Vec::new();
    let mut waiting = root.square().quarters(nodes).to_vec();
    while let Some(square) = waiting.pop() {
        if square.id == EMPTY || !square.touches(within) {
            continue;
        }
        if square.level <= level {
            corners.push((start(square.top, piece.height), start(square.left, piece.width)));
        } else {
            waiting.extend(square.quarters(nodes));
        }
    }
    corners.sort_unstable();
    corners.dedup();
    Ok(corners
        .into_iter()
        .map(|(y, x)| Rect::at(Point::new(x, y), piece))
        .collect())
}
