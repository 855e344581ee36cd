//! A zoomed-out picture's counts, from a tree. It goes no deeper than the node under each pixel.

use crate::engine::BlockCounts;
use crate::grid::Point;
use crate::grid::tree::{EMPTY, LeafShape, Nodes, Populations, Square};

pub fn add_square(
    nodes: &impl Nodes,
    square: Square,
    populations: &mut Populations,
    counts: &mut BlockCounts,
) {
    let shift = counts.shift();
    if square.id == EMPTY || !square.touches(counts.cells()) {
        return;
    }
    let shape = nodes.shape();
    let block = Point::new((square.left >> shift) as i64, (square.top >> shift) as i64);
    if square.level <= shift {
        let [first, second] = populations.of(nodes, square.id, square.level);
        counts.add_to_block(block, 0, first);
        counts.add_to_block(block, 1, second);
    } else if square.level > shape.level {
        for quarter in square.quarters(nodes) {
            add_square(nodes, quarter, populations, counts);
        }
    } else {
        let one_plane = LeafShape { planes: 1, ..shape };
        let block_row = (1 << (1 << shift)) - 1;
        for (hue, plane) in populations.planes(nodes, square.id).iter().enumerate() {
            for y in 0..shape.side() {
                let mut row = one_plane.row(plane, 0, y);
                while row != 0 {
                    let x = row.trailing_zeros() >> shift;
                    let cells = row & block_row << (x << shift);
                    let at = Point::new(block.x + i64::from(x), block.y + (y >> shift) as i64);
                    counts.add_to_block(at, hue, cells.count_ones().into());
                    row ^= cells;
                }
            }
        }
    }
}
