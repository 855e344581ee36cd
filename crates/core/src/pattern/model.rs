//! A pattern in memory: its cells, and what its file says about them.

use std::path::Path;
use std::sync::Arc;

use super::archive::Companions;
use super::notice::Notice;
use crate::Context;
use crate::error::{Error, Hint, Result};
use crate::grid::tree::Quadtree;
use crate::grid::{Cells, Patch, Point, Rect, Size, Space};
use crate::rule::{Lattice, Rule};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

/// Everything in a file besides its cells. A field is `None` if the file does not give it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub rule: Option<Rule>,
    pub space: Option<Space>,
    pub generation: u64,
    pub notes: Notes,
}

impl Header {
    pub(super) fn rule_or_life(&self) -> &Rule {
        self.rule.as_ref().unwrap_or(&Rule::LIFE)
    }

    /// What a file holds of `live` cells. It starts at an even place if that matters, for programs that take no position.
    pub(crate) fn frame_around(&self, live: Option<Rect>) -> Rect {
        let corner = self.space.unwrap_or(Space::Infinite).area().corner();
        let odd = i64::from(self.rule_or_life().lattice().has_parity());
        live.map_or_else(Rect::default, |live| Rect {
            left: live.left - ((live.left ^ corner.x) & odd),
            top: live.top - ((live.top ^ corner.y) & odd),
            ..live
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    pub header: Header,
    pub cells: Cells,
    /// Takes the place of `cells`, if the file holds a tree and [`ReadOptions::stays_packed`].
    pub tree: Option<Arc<Quadtree>>,
    /// The same for an array.
    pub array: Option<Patch>,
    /// Whether the position is fixed. If not, the file's first row and column are at 0.
    pub positioned: bool,
    /// The size that the file gives for itself, dead margins included.
    pub extent: Option<Size>,
    /// Whether `extent` is also the grid's size, if nothing else gives one.
    pub is_whole_grid: bool,
    /// What the user should be told, such as that a part of the file was not used.
    pub notices: Vec<Notice>,
}

/// An array of three dimensions: boards of one size, each a grid of its own.
pub struct Boards {
    pub count: u64,
    pub size: Size,
    /// Board by board, and row by row.
    pub cells: Vec<u8>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Copy, Debug)]
pub struct ReadOptions<'a> {
    pub context: &'a Context,
    /// Replaces the file's rule, even an unsupported one. States are checked against it.
    pub rule: Option<&'a Rule>,
    /// The caller chooses the edges, so unsupported ones in the file are no error.
    pub ignore_edges: bool,
    /// The bytes that the cells may take.
    pub memory: u64,
    /// A macrocell stays a tree and an array a patch, and they are not listed as runs.
    pub stays_packed: bool,
    /// An array of at least so many boards is read as [`Boards`]. Otherwise one board is a pattern, and more are refused.
    pub least_boards: Option<u64>,
    /// Set while a member of a zip archive is read.
    pub companions: Companions<'a>,
    /// The folder that the file is in, where its rule's table may be too.
    pub folder: Option<&'a Path>,
}

impl<'a> ReadOptions<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            rule: None,
            ignore_edges: false,
            memory: 4 << 30,
            stays_packed: false,
            least_boards: None,
            companions: Companions::default(),
            folder: None,
        }
    }
}

impl Pattern {
    /// The smallest rectangle around the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        match (&self.tree, &self.array) {
            (Some(tree), _) => tree.bounds(),
            (_, Some(array)) => array.bounds(),
            _ => self.cells.bounds(),
        }
    }

    /// The space in which its cells have their places, if it gives both.
    pub fn space_of_cells(&self) -> Option<Space> {
        self.header.space.filter(|_| self.positioned)
    }

    pub fn highest_state(&self) -> u8 {
        match (&self.tree, &self.array) {
            (Some(tree), _) => tree.highest_state(),
            (_, Some(array)) => array.highest_state(),
            _ => self.cells.highest_state(),
        }
    }

    /// Puts the cells on `space`: at the file's position; else centred on a bounded grid; else at (0, 0).
    /// Fails if they do not fit: cells are never clipped or wrapped.
    pub fn place(&mut self, space: Space) -> Result<()> {
        if let Some(live) = self.bounds() {
            let shift = self.shift_onto(space, live).ok_or_else(|| misfit(live, space))?;
            if shift != Point::default() {
                self.cells.translate(shift);
                // An array that has not been placed has its corner at the origin.
                self.array = self.array.take().map(|array| array.moved_to(shift));
            }
        }
        self.positioned = true;
        Ok(())
    }

    fn shift_onto(&self, space: Space, live: Rect) -> Option<Point> {
        let grid = space.area();
        let fits = |by: &Point| {
            grid.covers(Rect::at(
                Point::new(live.left + by.x, live.top + by.y),
                live.size(),
            ))
        };
        // A pattern keeps its triangles or blocks, unless it names a grid on which Golly would centre it regardless.
        let own_grid = self.header.space.filter(|&own| own != Space::Infinite);
        let lattice = match self.header.rule_or_life().lattice() {
            Lattice::Triangles if own_grid.is_some() && !self.positioned => Lattice::Squares,
            lattice => lattice,
        };
        let onto = lattice.shift_onto(space);
        if self.positioned || space == Space::Infinite {
            let from = lattice.shift_onto(own_grid.unwrap_or(Space::Infinite));
            let by = Point::new(onto.x - from.x, onto.y - from.y);
            return Some(if self.tree.is_some() { Point::default() } else { by }).filter(fits);
        }
        let aligned = |by: Point| {
            let below = lattice.aligned(Point::new(by.x - onto.x, by.y - onto.y));
            let near = [(0, 0), (2, 0), (0, 2), (2, 2)]
                .into_iter()
                .take(if lattice.has_parity() { 4 } else { 1 });
            near.map(move |(x, y)| Point::new(below.x + onto.x + x, below.y + onto.y + y))
        };
        // Golly centres the stated size. Where that is missing or wrong, the live cells are centred.
        let stated = self
            .extent
            .map(Size::centred)
            .filter(|&frame| grid.covers(frame))
            .map(Rect::corner);
        let centred = live.size().centred();
        [
            stated,
            Some(Point::new(centred.left - live.left, centred.top - live.top)),
        ]
        .into_iter()
        .flatten()
        .flat_map(aligned)
        .find(fits)
    }
}

fn misfit(live: Rect, space: Space) -> Error {
    let size = live.size();
    let grid = space.area();
    let place = match size.width > grid.size().width || size.height > grid.size().height {
        true => String::new(),
        false => format!(
            ": its top-left cell is at ({}, {}), and the grid's is at ({}, {})",
            live.left, live.top, grid.left, grid.top
        ),
    };
    Error::input(format!("the {size} pattern does not fit the {space}{place}"))
        .with_hint(Hint::LargerGridOrPlane)
}
