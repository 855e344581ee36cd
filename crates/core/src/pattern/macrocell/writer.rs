//! Writes each distinct node once, as soon as it is complete.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::io::Write;

use rustc_hash::FxHashMap;

use super::layout::{PICTURE_LEVEL, ROWS_LOWER, root_corner};
use crate::error::Result;
use crate::grid::tree::{EMPTY, Leaf, NodeId, Nodes, Quadtree, QuadtreeBuilder, copy_moved};
use crate::grid::{Point, Rect};
use crate::memory;
use crate::pattern::fields::write_hash_notes;
use crate::pattern::golly_rule;
use crate::pattern::model::Header;
use crate::pattern::numbered_nodes::file_shape;
use crate::pattern::source::CellSource;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Picture([u8; 8]),
    Branch(u32, [u64; 4]),
}

/// One row of unfinished nodes, by column.
#[derive(Default)]
struct Band<T> {
    row: u64,
    nodes: BTreeMap<u64, T>,
}

/// Writes each node that is new.
struct Lines<'a> {
    out: &'a mut dyn Write,
    numbers: FxHashMap<Node, u64>,
    /// Whether the smallest nodes are pictures of 8x8 cells, and not four states.
    has_pictures: bool,
}

impl Lines<'_> {
    fn number(&mut self, node: Node) -> Result<u64> {
        let next = self.numbers.len() as u64 + 1;
        let new = match self.numbers.entry(node) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(new) => new,
        };
        match node {
            Node::Branch(level, [nw, ne, sw, se]) => writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?,
            Node::Picture(rows) => {
                let mut line = Vec::with_capacity(73);
                for &row in &rows[..rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1)] {
                    line.extend((0..8 - row.leading_zeros()).map(|x| b".*"[usize::from(row >> x & 1)]));
                    line.push(b'$');
                }
                line.push(b'\n');
                self.out.write_all(&line)?;
            }
        }
        Ok(*new.insert(next))
    }

    fn write_tree(&mut self, tree: &Quadtree, planes: u8) -> Result<()> {
        let mut nodes = QuadtreeBuilder::new(file_shape(planes), memory::available());
        let root = copy_moved(tree, tree.root(), Point::new(0, -ROWS_LOWER), &mut nodes)?;
        let root = root.shrunk_to(PICTURE_LEVEL + 1, &mut nodes)?;
        let mut written = FxHashMap::from_iter([(EMPTY, 0)]);
        self.number_of_node(&nodes, root.id, root.level, &mut written)
            .map(drop)
    }

    fn number_of_node(
        &mut self,
        nodes: &impl Nodes,
        id: NodeId,
        level: u32,
        written: &mut FxHashMap<NodeId, u64>,
    ) -> Result<u64> {
        if let Some(&known) = written.get(&id) {
            return Ok(known);
        }
        let number = if level > PICTURE_LEVEL {
            let mut numbers = [0; 4];
            for (number, child) in numbers.iter_mut().zip(nodes.children(id)) {
                *number = self.number_of_node(nodes, child, level - 1, written)?;
            }
            self.number(Node::Branch(level, numbers))?
        } else if self.has_pictures {
            self.number(Node::Picture(nodes.leaf(id)[0].to_le_bytes()))?
        } else {
            self.number_of_part(&nodes.leaf(id), level, [0, 0])?
        };
        written.insert(id, number);
        Ok(number)
    }

    /// For the square of a leaf that has its corner at (`x`, `y`).
    fn number_of_part(&mut self, leaf: &Leaf, level: u32, [x, y]: [usize; 2]) -> Result<u64> {
        if level == 0 {
            return Ok(file_shape(8).state(leaf, x, y).into());
        }
        let half = 1 << (level - 1);
        let mut numbers = [0; 4];
        for (quarter, number) in numbers.iter_mut().enumerate() {
            *number =
                self.number_of_part(leaf, level - 1, [x + quarter % 2 * half, y + quarter / 2 * half])?;
        }
        match numbers {
            [0, 0, 0, 0] => Ok(0),
            _ => self.number(Node::Branch(level, numbers)),
        }
    }
}

/// Builds the tree from cells in reading order, holding one band a level.
struct Tree<'a> {
    lines: Lines<'a>,
    pictures: Band<[u8; 8]>,
    /// Indexed by level, up to one above the root.
    branches: Vec<Band<[u64; 4]>>,
}

impl Tree<'_> {
    /// Adds a finished node of `level`. A node of level 0 is a cell, and its number is its state.
    fn add(&mut self, level: u32, column: u64, row: u64, number: u64) -> Result<()> {
        if self.branches[level as usize + 1].row != row / 2 {
            self.finish_branches(level + 1)?;
        }
        let parents = &mut self.branches[level as usize + 1];
        parents.row = row / 2;
        parents.nodes.entry(column / 2).or_default()[(row % 2 * 2 + column % 2) as usize] = number;
        Ok(())
    }

    fn finish_branches(&mut self, level: u32) -> Result<()> {
        let Band { row, nodes } = std::mem::take(&mut self.branches[level as usize]);
        nodes.into_iter().try_for_each(|(column, children)| {
            let number = self.lines.number(Node::Branch(level, children))?;
            self.add(level, column, row, number)
        })
    }

    fn draw(&mut self, x: u64, y: u64) -> Result<()> {
        if self.pictures.row != y / 8 {
            self.finish_pictures()?;
        }
        self.pictures.row = y / 8;
        self.pictures.nodes.entry(x / 8).or_default()[y as usize % 8] |= 1 << (x % 8);
        Ok(())
    }

    fn finish_pictures(&mut self) -> Result<()> {
        let Band { row, nodes } = std::mem::take(&mut self.pictures);
        nodes.into_iter().try_for_each(|(column, rows)| {
            let number = self.lines.number(Node::Picture(rows))?;
            self.add(PICTURE_LEVEL, column, row, number)
        })
    }
}

/// The smallest root that holds `live`. Golly finds no cells in a root that is a leaf.
fn root_level(live: Rect) -> u32 {
    let holds = |level: u32| {
        let (left, top) = root_corner(level);
        let side = 1 << level;
        let within = |from: i64, to: i64, start: i128| start <= from.into() && i128::from(to) <= start + side;
        within(live.left, live.right, left) && within(live.top, live.bottom, top)
    };
    (PICTURE_LEVEL + 1..64).find(|&level| holds(level)).unwrap_or(64)
}

pub fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "[M2] (dihedra)\n#R {}", golly_rule::text(header))?;
    if header.generation != 0 {
        writeln!(out, "#G {}", header.generation)?;
    }
    write_hash_notes(header, "#C", true, out)?;
    // Golly reads pictures only under Life's relatives. It runs a group as a table, even with two states.
    let rule = header.rule_or_life();
    let has_pictures = rule.states() == 2 && rule.as_table().is_none() && rule.as_group().is_none();
    let mut lines = Lines {
        out,
        has_pictures,
        numbers: FxHashMap::default(),
    };
    if let Some(tree) = source.tree()? {
        return lines.write_tree(&tree, rule.planes());
    }
    let Some(live) = source.bounds()? else {
        return Ok(());
    };
    let root = root_level(live);
    let (left, top) = root_corner(root);
    let branches = (0..root + 2).map(|_| Band::default()).collect();
    let mut tree = Tree {
        lines,
        pictures: Band::default(),
        branches,
    };
    source.for_each_run(&mut |run| {
        let (start, y) = (
            (i128::from(run.x) - left) as u64,
            (i128::from(run.y) - top) as u64,
        );
        (start..start + u64::from(run.len)).try_for_each(|x| {
            if has_pictures {
                tree.draw(x, y)
            } else {
                tree.add(0, x, y, run.state.into())
            }
        })
    })?;
    tree.finish_pictures()?;
    (1..=root).try_for_each(|level| tree.finish_branches(level))
}
