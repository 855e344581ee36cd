//! The selection, the pattern in hand, and the stroke that the pointer is making.

mod hand;
mod history;
mod pointer;
mod regions;
mod selected;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Point, Rect};

use super::scene::Scene;
use super::world::WorldState;
use crate::workbench::command::PasteMode;
use crate::workbench::status::{CellsVersion, Held};

const REMEMBERED_SELECTIONS: usize = 1000;

/// What a finished edit has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edited {
    Grid,
    /// By its index among the rings on screen.
    Ring(usize),
}

enum Drag {
    Paint {
        state: u8,
        last: Point,
    },
    PaintRing {
        ring: usize,
        state: u8,
        last: Point,
    },
    Select {
        from: Point,
    },
    Line {
        state: u8,
        from: Point,
        last: Point,
    },
    Move {
        cells: Arc<Cells>,
        from: Point,
        last: Point,
    },
}

/// The last move of the selection. If another move follows at once, the cells that this one covered come back.
struct Moved {
    state: WorldState,
    area: Rect,
    cells: Cells,
    covered: Cells,
}

#[derive(Default)]
struct Selection {
    area: Option<Rect>,
    /// The area before and after each turn or move, so that undo restores it with the cells.
    earlier: VecDeque<(WorldState, Rect)>,
    moved: Option<Moved>,
}

#[derive(Default)]
pub struct Editor {
    /// By the scene's number.
    selections: BTreeMap<usize, Selection>,
    /// The copies that were found last, and the cells that they were found among.
    copies: Option<(CellsVersion, Arc<[Rect]>)>,
    held: Option<Arc<Held>>,
    pub paste_mode: PasteMode,
    drag: Option<Drag>,
}

impl Editor {
    pub fn selection(&self, scene: &Scene) -> Option<Rect> {
        self.selections.get(&scene.index())?.area
    }

    fn selection_mut(&mut self, scene: &Scene) -> &mut Selection {
        self.selections.entry(scene.index()).or_default()
    }

    pub fn select(&mut self, scene: &Scene, area: Option<Rect>) {
        self.selection_mut(scene).area = area;
    }

    pub fn select_all(&mut self, scene: &mut Scene) -> Result<()> {
        let all = scene.world.grid()?.grid.simulation_mut().extent()?;
        self.select(scene, Some(all).filter(|all| all.size().cells() > 0));
        Ok(())
    }

    /// For after undo or redo.
    pub fn recall_selection(&mut self, scene: &Scene) {
        let selection = self.selection_mut(scene);
        let present = scene.world.state();
        let remembered = selection.earlier.iter().find(|(state, _)| *state == present);
        selection.area = remembered.map(|&(_, area)| area).or(selection.area);
    }

    /// Selects `to`, after an edit that took the selected cells there from the state `before`.
    fn follow_cells(&mut self, scene: &Scene, before: WorldState, to: Rect) {
        let selection = self.selection_mut(scene);
        if let Some(from) = selection.area.replace(to) {
            selection.earlier.push_front((before, from));
        }
        selection.earlier.push_front((scene.world.state(), to));
        selection.earlier.truncate(REMEMBERED_SELECTIONS);
    }
}
