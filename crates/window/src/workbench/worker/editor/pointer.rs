//! What the pointer does while its button is down.

use std::sync::Arc;

use dihedra_core::engine::Engine;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Point, Rect};

use super::{Drag, Edited, Editor};
use crate::workbench::command::Tool;
use crate::workbench::status::Pending;
use crate::workbench::worker::context::WorkerContext;
use crate::workbench::worker::edits::draw_line;
use crate::workbench::worker::scene::Scene;
use crate::workbench::worker::world::World;

/// The state of the cell under the pointer, if the user can see that cell.
fn pointed_state(scene: &mut Scene, context: &WorkerContext) -> Result<u8> {
    if context.view.camera.zoom().shift() > 0 {
        return Err(Error::input(
            "zoom in to draw: at this zoom a cell is smaller than a pixel",
        ));
    }
    scene
        .world
        .grid()?
        .grid
        .simulation_mut()
        .cell(context.view.focus_cell())
}

/// The state that a stroke from the pointer draws.
fn stroke_state(scene: &mut Scene, context: &WorkerContext) -> Result<u8> {
    let present = pointed_state(scene, context)?;
    Ok(match scene.picked_state() {
        Some(picked) if picked == present => 0,
        Some(picked) => picked,
        None => scene.world.rule().state_after_click(present),
    })
}

impl Editor {
    /// The pointer goes down. That finishes an edit only if it floods, or puts down the pattern in hand.
    pub fn press(
        &mut self,
        tool: Tool,
        scene: &mut Scene,
        context: &WorkerContext,
    ) -> Result<Option<Edited>> {
        let at = context.view.focus_cell();
        match (tool, self.held.clone()) {
            (Tool::Pan, _) => {}
            (_, Some(held)) => return self.put_down(&held, scene, context).map(|()| Some(Edited::Grid)),
            _ if scene.world.is_rings() => self.begin_ring_stroke(at, scene)?,
            (Tool::Select, None) => self.drag = Some(self.begin_selecting(at, scene, context)),
            (Tool::Pick, None) => {
                let state = pointed_state(scene, context)?;
                scene.pick_state(Some(state));
            }
            (Tool::Line, None) => {
                // The first cell does not choose the state, or a line that starts on another would erase.
                pointed_state(scene, context)?;
                let state = scene.picked_state().unwrap_or(1);
                self.drag = Some(Drag::Line {
                    state,
                    from: at,
                    last: at,
                });
            }
            (Tool::Fill, None) => {
                let state = stroke_state(scene, context)?;
                return self.flood(at, state, scene, context).map(|()| Some(Edited::Grid));
            }
            (Tool::Draw, None) => {
                let state = stroke_state(scene, context)?;
                scene.mark();
                self.drag = Some(Drag::Paint { state, last: at });
                draw_line(scene.world.grid()?, at, at, state)?;
            }
        }
        Ok(None)
    }

    /// Inside the selection, a drag moves its cells. If it has no live cells or covers the whole grid, the drag starts
    /// a new selection.
    fn begin_selecting(&mut self, at: Point, scene: &mut Scene, context: &WorkerContext) -> Drag {
        let grid = scene.world.grid().map(|document| document.space().area()).ok();
        let area = self.selected_area(scene, context).ok();
        let movable = area
            .filter(|&area| area.contains(at) && Some(area) != grid)
            .and_then(|area| self.cells_to_move(scene, area).ok())
            .filter(|(cells, _)| cells.population() > 0);
        match movable {
            Some((cells, _)) => Drag::Move {
                cells: Arc::new(cells),
                from: at,
                last: at,
            },
            None => {
                self.select(scene, None);
                Drag::Select { from: at }
            }
        }
    }

    fn begin_ring_stroke(&mut self, at: Point, scene: &mut Scene) -> Result<()> {
        let Some((ring, cell)) = scene.world.rings()?.cell_under(at) else {
            return Ok(());
        };
        let mut state = 0;
        scene.mark();
        scene.world.rings()?.edit(ring, |bits| {
            state = 1 - bits.get(cell);
            bits.set(cell, state);
        })?;
        self.drag = Some(Drag::PaintRing {
            ring,
            state,
            last: at,
        });
        Ok(())
    }

    /// The pointer is over cell `at` now. Says whether that changed any cells.
    pub fn move_to(&mut self, at: Point, scene: &mut Scene) -> Result<bool> {
        match (&mut self.drag, &mut scene.world) {
            (Some(Drag::Select { from }), World::Grid(document)) => {
                let area = Rect::cell(*from)
                    .union(Rect::cell(at))
                    .intersection(document.space().area());
                self.select(scene, area);
                Ok(false)
            }
            (Some(Drag::Line { last, .. } | Drag::Move { last, .. }), _) => {
                *last = at;
                Ok(false)
            }
            (Some(Drag::Paint { state, last }), World::Grid(document)) if *last != at => {
                draw_line(document, std::mem::replace(last, at), at, *state).map(|()| true)
            }
            (Some(Drag::PaintRing { ring, state, last }), World::Rings(rings)) if last.x != at.x => {
                let from = std::mem::replace(last, at);
                let frame = rings.frame(&rings.all()[*ring]);
                let columns = from.x.min(at.x).max(frame.left)..(from.x.max(at.x) + 1).min(frame.right);
                let cells: Vec<_> = columns
                    .filter_map(|x| rings.cell_under(Point::new(x, frame.top)))
                    .collect();
                rings.edit(*ring, |bits| {
                    cells.iter().for_each(|&(_, cell)| bits.set(cell, *state))
                })?;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    pub fn is_drawing_on_grid(&self) -> bool {
        matches!(self.drag, Some(Drag::Paint { .. } | Drag::Line { .. }))
    }

    pub fn is_selecting(&self) -> bool {
        matches!(self.drag, Some(Drag::Select { .. }))
    }

    pub fn pending(&self) -> Option<Pending> {
        match self.drag.as_ref()? {
            &Drag::Line { from, state, .. } => Some(Pending::Line { from, state }),
            Drag::Move { from, cells, .. } => Some(Pending::Move {
                from: *from,
                cells: cells.clone(),
            }),
            Drag::Paint { .. } | Drag::PaintRing { .. } | Drag::Select { .. } => None,
        }
    }

    /// Ends the drag, if there is one. A line or a move that waits for the release is dropped.
    pub fn end_drag(&mut self) -> Option<Edited> {
        match self.drag.take()? {
            Drag::Paint { .. } => Some(Edited::Grid),
            Drag::PaintRing { ring, .. } => Some(Edited::Ring(ring)),
            Drag::Select { .. } | Drag::Line { .. } | Drag::Move { .. } => None,
        }
    }

    /// The button comes up, which draws a line or moves the selection.
    pub fn release(&mut self, scene: &mut Scene, context: &WorkerContext) -> Result<Option<Edited>> {
        let done = match self.drag {
            Some(Drag::Line { state, from, last }) => {
                scene.change(|world| draw_line(world.grid()?, from, last, state))
            }
            Some(Drag::Move { from, last, .. }) if from != last => {
                self.move_selected(Point::new(last.x - from.x, last.y - from.y), scene, context)
            }
            _ => return Ok(self.end_drag()),
        };
        self.drag = None;
        done.map(|()| Some(Edited::Grid))
    }
}
