//! Where each ring's page lies in the view.

use dihedra_core::grid::{Point, Rect, Size};
use dihedra_core::rule::Lattice;

use super::ring::Ring;
use crate::workbench::view::{Extent, ExtentKind, Stage};

/// A page and, when it is tiled, the copies on all its sides.
pub fn frame(page: Rect, is_tiled: bool) -> Rect {
    let across = i64::from(is_tiled) * (page.right - page.left);
    let down = i64::from(is_tiled) * (page.bottom - page.top);
    Rect {
        left: page.left - across,
        top: page.top - down,
        right: page.right + across,
        bottom: page.bottom + down,
    }
}

pub fn extent(rings: &[Ring], is_tiled: bool) -> Extent {
    let area = rings
        .iter()
        .map(|ring| frame(ring.page, is_tiled))
        .reduce(Rect::union)
        .unwrap_or_default();
    Extent {
        lattice: Lattice::Squares,
        area,
        anchor: Point::default(),
        kind: ExtentKind::Rings,
    }
}

fn arrange(rings: &mut [Ring], columns: usize, is_tiled: bool) {
    let copies = if is_tiled { 3 } else { 1 };
    let widest = rings.iter().map(|ring| ring.size).max().unwrap_or(1) as i64 * copies;
    let mut top = 0;
    for row in rings.chunks_mut(columns) {
        let tallest = row.iter().map(Ring::rows).max().unwrap_or(1) as i64 * copies;
        for (column, ring) in (0..).zip(row) {
            let left = column * (widest + widest / 40 + 1);
            let size = Size::new(ring.size, ring.rows());
            let corner = Point::new(
                left + copies / 2 * size.width as i64,
                top + copies / 2 * size.height as i64,
            );
            ring.page = Rect::at(corner, size);
        }
        // The gap leaves room for the next row's labels.
        top += tallest + widest / 8 + 1;
    }
}

/// Arranges the rings, which have this many `sizes`, in the rows that show them largest on the stage.
pub fn lay_out(rings: &mut [Ring], sizes: usize, is_tiled: bool, stage: Stage) {
    let count = rings.len();
    let of_one_size = count / sizes;
    // A row never ends between two rings of one size, unless it holds nothing else.
    let keeps_sizes_whole = |columns: &usize| {
        count == of_one_size || columns.is_multiple_of(of_one_size) || of_one_size.is_multiple_of(*columns)
    };
    let mut zoom_with = |columns: usize| {
        arrange(rings, columns, is_tiled);
        extent(rings, is_tiled).fitted_camera(stage).zoom()
    };
    // Among equal zooms, prefer a row for each size, then the fewest rows, then rows of even length.
    let mixes_sizes = |columns| (2..count).contains(&of_one_size) && columns != of_one_size;
    let best = (1..=count).filter(keeps_sizes_whole).min_by_key(|&columns| {
        (
            zoom_with(columns),
            mixes_sizes(columns),
            count.div_ceil(columns),
            columns,
        )
    });
    arrange(rings, best.unwrap_or(1), is_tiled);
}
