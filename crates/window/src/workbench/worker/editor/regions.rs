//! Work on every cell of a region: inverting, tiling, flooding and looking for copies.

use std::sync::Arc;

use dihedra_core::analysis::copies_of;
use dihedra_core::engine::Engine;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Patch, Point, Rect};
use dihedra_core::view::grouped;

use super::Editor;
use crate::workbench::worker::area::{cells_in, too_large};
use crate::workbench::worker::context::WorkerContext;
use crate::workbench::worker::scene::Scene;

/// These edits go cell by cell.
const MOST_CHANGED: u128 = 1 << 24;

/// With more live cells on the grid, copies are looked for only in view.
const MOST_SEARCHED: u64 = 2_000_000;
const MOST_SOUGHT: u64 = 5000;

fn change_cells(scene: &mut Scene, area: Rect, change: impl FnOnce(&mut Patch)) -> Result<()> {
    if area.size().cells() > MOST_CHANGED {
        return Err(too_large(&format!("an area of {}", area.size())));
    }
    scene.change(|world| world.grid()?.edit(&[area], |patches| change(&mut patches[0])))
}

/// The part of the grid that is on screen.
fn in_view(scene: &mut Scene, context: &WorkerContext) -> Result<Rect> {
    let shown = context.view.camera.cells_under(context.view.stage.free);
    let grid = scene.world.grid()?.space().area();
    shown
        .intersection(grid)
        .ok_or_else(|| Error::input("none of the grid is in view"))
}

impl Editor {
    /// Dead cells come alive, and all others die.
    pub fn invert(&self, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let area = self.selected_area(scene, context)?;
        let state = scene.picked_state().unwrap_or(1).max(1);
        change_cells(scene, area, |patch| {
            area.points()
                .for_each(|at| patch.set(at, if patch.get(at) == 0 { state } else { 0 }));
        })
    }

    pub fn tile(&self, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let tile = self.selected_area(scene, context)?;
        let area = in_view(scene, context)?.union(tile);
        let source = |at: i64, first: i64, end: i64| first + (at - first).rem_euclid(end - first);
        change_cells(scene, area, |patch| {
            for at in area.points() {
                let from = Point::new(
                    source(at.x, tile.left, tile.right),
                    source(at.y, tile.top, tile.bottom),
                );
                patch.set(at, patch.get(from));
            }
        })
    }

    /// It stops at the selection's edge if it starts inside that, and otherwise at the view's.
    pub(super) fn flood(
        &self,
        start: Point,
        state: u8,
        scene: &mut Scene,
        context: &WorkerContext,
    ) -> Result<()> {
        let selected = self
            .selected_area(scene, context)
            .ok()
            .filter(|area| area.contains(start));
        let area = selected.map_or_else(|| in_view(scene, context), Ok)?;
        change_cells(scene, area, |patch| {
            let mut waiting = Vec::from_iter(area.contains(start).then_some(start));
            let flooded = waiting
                .first()
                .map(|&at| patch.get(at))
                .filter(|&own| own != state);
            while let Some(at) = waiting.pop() {
                if area.contains(at) && Some(patch.get(at)) == flooded {
                    patch.set(at, state);
                    waiting.extend(
                        [(0, 1), (0, -1), (1, 0), (-1, 0)].map(|(dx, dy)| Point::new(at.x + dx, at.y + dy)),
                    );
                }
            }
        })
    }

    pub fn find_copies(&mut self, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let selected = self.selected_area(scene, context)?;
        let shown = in_view(scene, context);
        let simulation = scene.world.grid()?.grid.simulation_mut();
        let mut sought = cells_in(simulation, selected)?;
        if !(1..=MOST_SOUGHT).contains(&sought.population()) {
            return Err(Error::input(format!(
                "select an object of 1 to {MOST_SOUGHT} live cells"
            )));
        }
        let (area, place) = match simulation.exact_population()? <= MOST_SEARCHED.into() {
            true => (simulation.space().area(), "on the grid"),
            false => (shown?, "in view"),
        };
        let mut among = cells_in(simulation, area)?;
        if among.population() > MOST_SEARCHED {
            return Err(Error::input(
                "there are too many live cells in view to search; zoom in",
            ));
        }
        // Triangles and blocks are compared as they would lie on the plane.
        let rule = simulation.rule();
        let shift = rule
            .lattice()
            .shift_at(simulation.space(), simulation.generation());
        for cells in [&mut sought, &mut among] {
            cells.translate(Point::new(-shift.x, -shift.y));
        }
        let found = copies_of(rule, &sought, &among, |share| context.task.report(share))?;
        context.say(match found.len() {
            1 => format!("It is the only one {place}."),
            count => format!("{} copies {place}, in any phase and orientation.", grouped(count)),
        });
        let moved = |area: Rect| Rect::at(Point::new(area.left + shift.x, area.top + shift.y), area.size());
        self.copies = Some((scene.world.version(), found.into_iter().map(moved).collect()));
        Ok(())
    }

    pub fn copies(&self, scene: &Scene) -> Arc<[Rect]> {
        let found = self
            .copies
            .as_ref()
            .filter(|(cells, _)| *cells == scene.world.version());
        found.map(|(_, copies)| copies.clone()).unwrap_or_default()
    }

    pub fn forget_copies(&mut self) {
        self.copies = None;
    }
}
