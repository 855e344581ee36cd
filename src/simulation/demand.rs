//! What some cells will ask of an engine, worked out before any is loaded.

use dihedra_core::engine::{PIECE, anchor};
use dihedra_core::grid::tree::{Quadtree, count_pieces};
use dihedra_core::grid::{Cells, Patch, Space};

/// Up to this many pieces are soon written one by one.
const FEW_PIECES: u128 = 4096;

#[derive(Clone, Copy)]
pub struct Demand {
    /// Those with live cells.
    pub pieces: u128,
    pub population: u128,
}

impl Demand {
    pub fn of_cells(cells: &Cells, space: Space) -> Self {
        Self {
            pieces: cells.count_pieces(anchor(space), PIECE),
            population: cells.population().into(),
        }
    }

    pub fn of_array(array: &Patch, space: Space) -> Self {
        Self {
            pieces: array.patches(space.area(), PIECE, array.planes()).count() as u128,
            population: array.population().into(),
        }
    }

    pub fn of_tree(tree: &Quadtree) -> Self {
        Self {
            pieces: count_pieces(tree, tree.root()),
            population: tree.population(),
        }
    }

    /// Whether these cells are far quicker to go through run by run than piece by piece.
    pub fn suits_runs(self, cells: &Cells) -> bool {
        self.pieces > FEW_PIECES && (cells.runs().len() as u128) < 64 * self.pieces
    }
}
