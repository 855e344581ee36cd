//! Reads and writes rectangles of a tree's cells.

use rayon::prelude::*;

use super::nodes::{EMPTY, NodeId, NodeSink, Nodes, Root, Square};
use crate::error::Result;
use crate::grid::geometry::{Point, Rect, Size};
use crate::grid::patch::Patch;

/// A leaf's place. Leaves lie within the plane's coordinates.
fn area_of(leaf: Square) -> Rect {
    let side = leaf.side() as u64;
    Rect::at(
        Point::new(leaf.left as i64, leaf.top as i64),
        Size::new(side, side),
    )
}

pub fn read_patch(nodes: &impl Nodes, root: Root, area: Rect, planes: u8) -> Patch {
    let mut patch = Patch::new(area, planes);
    read_square(nodes, root.square(), &mut patch);
    patch
}

/// A patch for each area, read on all cores.
pub fn read_patches(nodes: &(impl Nodes + Sync), root: Root, areas: &[Rect], planes: u8) -> Vec<Patch> {
    const AREAS_A_TASK: usize = 32;
    let read = |&area: &Rect| read_patch(nodes, root, area, planes);
    areas.par_iter().with_min_len(AREAS_A_TASK).map(read).collect()
}

fn read_square(nodes: &impl Nodes, square: Square, patch: &mut Patch) {
    let shape = nodes.shape();
    if square.id == EMPTY || !square.touches(patch.area()) {
        return;
    }
    if square.level > shape.level {
        for quarter in square
            .quarters(nodes)
            .into_iter()
            .filter(|quarter| quarter.id != EMPTY)
        {
            read_square(nodes, quarter, patch);
        }
        return;
    }
    let leaf = nodes.leaf(square.id);
    let area = area_of(square);
    let (top, bottom) = (
        area.top.max(patch.area().top),
        area.bottom.min(patch.area().bottom),
    );
    for plane in 0..shape.planes.min(patch.planes()) {
        let rows = (top..bottom).map(|y| shape.row(&leaf, plane, (y - area.top) as usize));
        patch.add_rows(plane, Point::new(area.left, top), rows);
    }
}

/// The tree with the patch's cells in place of its own. Parts beyond the plane's coordinates are ignored.
pub fn write_patch(nodes: &mut impl NodeSink, mut root: Root, patch: &Patch) -> Result<Root> {
    while root.level < Root::PLANE_LEVEL && !root.square().covers(patch.area()) {
        root = root.grown(nodes)?;
    }
    Ok(Root {
        id: write_square(nodes, root.square(), patch)?,
        ..root
    })
}

fn write_square(nodes: &mut impl NodeSink, square: Square, patch: &Patch) -> Result<NodeId> {
    let shape = nodes.shape();
    if !square.touches(patch.area()) {
        return Ok(square.id);
    }
    if square.level > shape.level {
        let mut children = [EMPTY; 4];
        for (child, quarter) in children.iter_mut().zip(square.quarters(nodes)) {
            *child = write_square(nodes, quarter, patch)?;
        }
        return nodes.add_branch(children);
    }
    let mut leaf = nodes.leaf(square.id);
    let area = area_of(square);
    let shared = area.intersection(patch.area()).unwrap_or_default();
    let replaced = (1 << (shared.right - area.left)) - (1 << (shared.left - area.left));
    for plane in 0..shape.planes {
        for y in shared.top..shared.bottom {
            let row = (y - area.top) as usize;
            let cells =
                shape.row(&leaf, plane, row) & !replaced | patch.bits_from(plane, area.left, y) as u64;
            shape.set_row(&mut leaf, plane, row, cells);
        }
    }
    nodes.add_leaf(&leaf)
}
