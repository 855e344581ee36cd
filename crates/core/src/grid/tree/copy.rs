//! Copies a tree to another store of nodes, whose leaves may have another shape, and moves its cells on the way.

use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::nodes::{EMPTY, NodeId, NodeSink, Nodes, Root};
use crate::error::Result;
use crate::grid::geometry::Point;

/// What it takes to remember a window, in a map that may be half empty.
const WINDOW_BYTES: u64 = 40;

/// Moves the cells by less than 32 either way. The work and the memory follow the number of nodes, and not of cells.
/// Planes that `to` lacks are dropped.
pub fn copy_moved(from: &impl Nodes, root: Root, by: Point, to: &mut impl NodeSink) -> Result<Root> {
    let level = root.level - 1;
    let mut copier = Copier {
        from,
        to,
        offset: [-by.x, -by.y].map(i128::from),
        done: FxHashMap::default(),
    };
    // The old quarters lie at 0 and 1 of these places, and the moved cells can reach one place further either way.
    let old = from.children(root.id);
    let at = |x: i64, y: i64| match (x, y) {
        (0..2, 0..2) => old[(2 * y + x) as usize],
        _ => EMPTY,
    };
    let mut quarters = [EMPTY; 4];
    for (quarter, id) in (0..).zip(&mut quarters) {
        let mut children = [EMPTY; 4];
        for (child, id) in (0..).zip(&mut children) {
            let x = quarter % 2 * 2 + child % 2 - 1 - i64::from(by.x > 0);
            let y = quarter / 2 * 2 + child / 2 - 1 - i64::from(by.y > 0);
            *id = copier.window([at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)], level)?;
        }
        *id = copier.to.add_branch(children)?;
    }
    let id = to.add_branch(quarters)?;
    Root { id, level: level + 2 }.shrunk(to)
}

struct Copier<'a, F, T> {
    from: &'a F,
    to: &'a mut T,
    /// At each level, a window's corner is this far into its four squares, modulo their side.
    offset: [i128; 2],
    done: FxHashMap<[NodeId; 4], NodeId>,
}

/// The rows of a square of up to 64 cells a side, by plane.
type Rows = Vec<[u64; 64]>;

impl<F: Nodes, T: NodeSink> Copier<'_, F, T> {
    /// The square of this level that lies across `four` neighbours of the same level.
    fn window(&mut self, mut four: [NodeId; 4], level: u32) -> Result<NodeId> {
        let [x, y] = self.offset.map(|offset| offset & ((1 << level) - 1));
        let [_, ne, sw, se] = &mut four;
        if x == 0 {
            [*ne, *se] = [EMPTY; 2];
        }
        if y == 0 {
            [*sw, *se] = [EMPTY; 2];
        }
        if four == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        if let Some(&known) = self.done.get(&four) {
            return Ok(known);
        }
        let id = if level == self.from.shape().level.max(self.to.shape().level) {
            let mut rows = vec![[0; 64]; self.to.shape().planes.into()];
            for (quarter, id) in four.into_iter().enumerate() {
                self.gather(
                    id,
                    level,
                    [(quarter % 2) << level, (quarter / 2) << level],
                    &mut rows,
                );
            }
            self.build(&rows, level, [x as usize, y as usize])?
        } else {
            let [column, row] = [x, y].map(|offset| (offset >> (level - 1)) as usize);
            let children = four.map(|id| self.from.children(id));
            let at = |x: usize, y: usize| children[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
            let mut quarters = [EMPTY; 4];
            for (quarter, id) in quarters.iter_mut().enumerate() {
                let (x, y) = (column + quarter % 2, row + quarter / 2);
                *id = self.window(
                    [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)],
                    level - 1,
                )?;
            }
            self.to.add_branch(quarters)?
        };
        // Moving can make far more windows than there are nodes, either before or after.
        self.to.check_room(self.done.len() as u64 * WINDOW_BYTES)?;
        self.done.insert(four, id);
        Ok(id)
    }

    fn gather(&self, id: NodeId, level: u32, [x, y]: [usize; 2], rows: &mut Rows) {
        let shape = self.from.shape();
        if id == EMPTY {
            return;
        }
        if level > shape.level {
            let half = 1 << (level - 1);
            for (quarter, child) in self.from.children(id).into_iter().enumerate() {
                self.gather(
                    child,
                    level - 1,
                    [x + quarter % 2 * half, y + quarter / 2 * half],
                    rows,
                );
            }
            return;
        }
        let leaf = self.from.leaf(id);
        for (plane, rows) in (0..shape.planes).zip(rows) {
            (0..shape.side()).for_each(|row| rows[y + row] |= shape.row(&leaf, plane, row) << x);
        }
    }

    fn build(&mut self, rows: &Rows, level: u32, [x, y]: [usize; 2]) -> Result<NodeId> {
        let shape = self.to.shape();
        if level > shape.level {
            let half = 1 << (level - 1);
            let mut quarters = [EMPTY; 4];
            for (quarter, id) in quarters.iter_mut().enumerate() {
                *id = self.build(rows, level - 1, [x + quarter % 2 * half, y + quarter / 2 * half])?;
            }
            return self.to.add_branch(quarters);
        }
        let mut leaf = Leaf::default();
        for (plane, rows) in (0..shape.planes).zip(rows) {
            (0..shape.side()).for_each(|row| shape.set_row(&mut leaf, plane, row, rows[y + row] >> x));
        }
        self.to.add_leaf(&leaf)
    }
}
