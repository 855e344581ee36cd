//! The marks and trails of a History rule.

use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Rect;
use dihedra_core::rule::Rule;

use super::Editor;
use crate::workbench::worker::area::{cells_in, live_parts};
use crate::workbench::worker::context::WorkerContext;
use crate::workbench::worker::scene::Scene;

const ALIVE: u8 = 1;
const TRAIL: u8 = 2;
const MARKED: u8 = 3;

/// Gives the cells of one state in `area` another.
fn exchange(scene: &mut Scene, area: Rect, from: u8, to: u8) -> Result<()> {
    if scene.world.rule().underlying().is_none() {
        return Err(Error::input(
            "only a History rule has marks and trails; Shift+H turns it on",
        ));
    }
    scene.change(|world| {
        let document = world.grid()?;
        let parts = live_parts(document.grid.simulation_mut(), area)?;
        document.edit(&parts, |patches| {
            for patch in patches {
                *patch = patch.with_states(patch.planes(), |state| if state == from { to } else { state });
            }
        })
    })
}

impl Editor {
    /// The History rule of a plain one, and the plain rule of one with marks.
    pub fn other_history_rule(rule: &Rule) -> Result<Rule> {
        let with_history = || Rule::built_in(&format!("{rule}History")).ok();
        (rule.underlying().or_else(with_history))
            .ok_or_else(|| Error::input(format!("{rule} has no History rule; only a Life-like one has")))
    }

    /// If none of the selected cells is a plain live one, their marks come off.
    pub fn mark_cells(&self, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let area = self.selected_area(scene, context)?;
        match cells_in(scene.world.grid()?.grid.simulation_mut(), area)?.states()[usize::from(ALIVE)] {
            true => exchange(scene, area, ALIVE, MARKED),
            false => exchange(scene, area, MARKED, ALIVE),
        }
    }

    /// In the selection, or with none everywhere.
    pub fn clear_trails(&self, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let grid = scene.world.grid()?.space().area();
        let area = self.selected_area(scene, context).unwrap_or(grid);
        exchange(scene, area, TRAIL, 0)
    }
}
