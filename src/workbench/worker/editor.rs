//! The selection, the pattern in hand, and the stroke that the pointer is making.

use std::collections::VecDeque;
use std::sync::Arc;

use super::area::{cells_in, rle_of, too_large};
use super::context::Context;
use super::edits::{draw_line, erase, fill_at_random, fitting_patches, overlay};
use super::scene::Scene;
use super::turns::turned;
use super::world::{World, WorldState};
use crate::analysis::{Limits, at_even_generation};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::grid::{Cells, Point, Rect, Size};
use crate::pattern::Header;
use crate::rule::Rule;
use crate::simulation::fresh_seed;
use crate::view::Scale;
use crate::workbench::command::{Family, Tool, Turn};
use crate::workbench::status::Held;

/// Zoomed out beyond this shift, one move of the pointer would paint more cells than anyone means to.
const FURTHEST_PAINTING: u32 = 8;

const REMEMBERED_SELECTIONS: usize = 1000;

enum Drag {
    Paint { state: u8, last: Point },
    PaintRing { ring: usize, state: u8, last: Point },
    Select { from: Point },
}

/// What a finished edit has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edited {
    Grid,
    /// By its index among the rings on screen.
    Ring(usize),
}

#[derive(Default)]
struct Selection {
    area: Option<Rect>,
    /// The area on both sides of each turn, so that undo turns it back with the cells.
    at_turns: VecDeque<(WorldState, Rect)>,
}

#[derive(Default)]
pub struct Editor {
    /// One for each scene.
    selections: [Selection; Family::SCENES],
    held: Option<Arc<Held>>,
    drag: Option<Drag>,
}

impl Editor {
    pub fn selection(&self, scene: &Scene) -> Option<Rect> {
        self.selections[scene.index()].area
    }

    pub fn select(&mut self, scene: &Scene, area: Option<Rect>) {
        self.selections[scene.index()].area = area;
    }

    pub fn select_all(&mut self, scene: &mut Scene) -> Result<()> {
        let all = scene.world.grid()?.simulation.extent()?;
        self.select(scene, Some(all).filter(|all| all.size().cells() > 0));
        Ok(())
    }

    /// For after undo or redo.
    pub fn recall_selection(&mut self, scene: &Scene) {
        let selection = &mut self.selections[scene.index()];
        let present = scene.world.state();
        let remembered = selection.at_turns.iter().find(|(state, _)| *state == present);
        selection.area = remembered.map(|&(_, area)| area).or(selection.area);
    }

    /// The part of the selection that is on the grid.
    fn selected_area(&self, scene: &mut Scene, context: &Context) -> Result<Rect> {
        let grid = scene.world.grid()?.space().area();
        self.selection(scene)
            .and_then(|area| area.intersection(grid))
            .ok_or_else(|| {
                let key = context.view.platform.key_label("Ctrl+A");
                Error::input(format!(
                    "nothing is selected; drag with Shift held, or press {key}"
                ))
            })
    }

    pub fn copy(&self, scene: &mut Scene, context: &Context) -> Result<()> {
        let area = self.selected_area(scene, context)?;
        let document = scene.world.grid()?;
        let mut cells = cells_in(&mut document.simulation, area)?;
        let header = Header {
            rule: Some(document.rule()),
            ..Header::default()
        };
        context.copy_to_clipboard(rle_of(&header, &mut cells)?);
        context.say(format!("Copied {} live cells as RLE.", cells.population()));
        Ok(())
    }

    /// The cells to identify: the selection's, or with none the whole grid's.
    pub fn object(&self, scene: &mut Scene) -> Result<Cells> {
        let selection = self.selection(scene);
        let simulation = &mut scene.world.grid()?.simulation;
        if selection.is_none() && simulation.census().population > Limits::default().population.into() {
            return Err(Error::input(
                "select the object to identify: drag around it with Shift held",
            ));
        }
        let cells = cells_in(simulation, selection.unwrap_or(simulation.space().area()))?;
        if cells.population() == 0 {
            return Err(Error::input("there are no live cells to identify"));
        }
        match simulation.rule().within(simulation.space().edges()) {
            rule if rule.alternates() => at_even_generation(rule, cells, simulation.generation()),
            _ => Ok(cells),
        }
    }

    pub fn erase(&self, scene: &mut Scene, context: &Context) -> Result<()> {
        let area = self.selected_area(scene, context)?;
        scene.change(|world| erase(world.grid()?, area))
    }

    pub fn fill(&self, scene: &mut Scene, context: &Context) -> Result<()> {
        let area = self.selected_area(scene, context)?;
        let seed = fresh_seed();
        let soup = scene.soup(seed);
        scene.change(|world| fill_at_random(world.grid()?, area, soup, &context.factory.backend))?;
        context.say(format!("Filled from seed {seed}."));
        Ok(())
    }

    /// Turns the pattern in hand, or else the selection about its middle.
    pub fn turn(&mut self, turn: Turn, scene: &mut Scene, context: &Context) -> Result<Option<Edited>> {
        let is_hexagonal = scene.world.rule().is_hexagonal();
        if let Some(held) = self.held.clone() {
            let (cells, _) = turned(
                &held.cells,
                Rect::at(Point::default(), held.size),
                turn,
                is_hexagonal,
            )?;
            return self.hold(cells, held.rule).map(|()| None);
        }
        let from = self.selected_area(scene, context)?;
        let before = scene.world.state();
        let to = scene.change(|world| {
            let document = world.grid()?;
            let (cells, to) = turned(
                &cells_in(&mut document.simulation, from)?,
                from,
                turn,
                is_hexagonal,
            )?;
            let patches = fitting_patches(document, &cells)?;
            erase(document, from)?;
            overlay(document, &patches).map(|()| to)
        })?;
        let selection = &mut self.selections[scene.index()];
        selection
            .at_turns
            .push_front((before, selection.area.unwrap_or(from)));
        selection.at_turns.push_front((scene.world.state(), to));
        selection.at_turns.truncate(REMEMBERED_SELECTIONS);
        selection.area = Some(to);
        Ok(Some(Edited::Grid))
    }

    pub fn held(&self) -> Option<&Arc<Held>> {
        self.held.as_ref()
    }

    /// Takes a pattern in hand. `rule` is the one that it came with.
    pub fn hold(&mut self, mut cells: Cells, rule: Option<Rule>) -> Result<()> {
        let live = cells
            .bounds()
            .ok_or_else(|| Error::input("that pattern has no live cells"))?;
        if live.size().width.max(live.size().height) > Size::MAX_SIDE {
            return Err(too_large("the pattern"));
        }
        cells.translate(Point::new(-live.left, -live.top));
        self.held = Some(Arc::new(Held {
            cells,
            size: live.size(),
            rule,
        }));
        Ok(())
    }

    /// Says whether there was a pattern in hand.
    pub fn drop_held(&mut self) -> bool {
        self.held.take().is_some()
    }

    /// A pattern that does not fit stays in hand.
    fn put_down(&mut self, held: &Held, scene: &mut Scene, context: &Context) -> Result<()> {
        let mut cells = held.cells.clone();
        cells.translate(held.area_at(context.view.focus_cell()).corner());
        let patches = fitting_patches(scene.world.grid()?, &cells)?;
        scene.change(|world| overlay(world.grid()?, &patches))?;
        self.held = None;
        let present = scene.world.rule();
        if let Some(own) = held.rule.filter(|&own| own != present) {
            context.say(format!(
                "That pattern was made for {own}, and now runs under {present}."
            ));
        }
        Ok(())
    }

    /// The pointer goes down. That finishes an edit only if it puts down the pattern in hand.
    pub fn press(&mut self, tool: Tool, scene: &mut Scene, context: &Context) -> Result<Option<Edited>> {
        let at = context.view.focus_cell();
        match (tool, self.held.clone()) {
            (Tool::Pan, _) => {}
            (_, Some(held)) => return self.put_down(&held, scene, context).map(|()| Some(Edited::Grid)),
            _ if scene.world.is_rings() => self.begin_ring_stroke(at, scene)?,
            (Tool::Select, None) => {
                self.drag = Some(Drag::Select { from: at });
                self.select(scene, None);
            }
            (Tool::Draw, None) => {
                if matches!(context.view.camera.scale(), Scale::CellsAPixel { shift } if shift > FURTHEST_PAINTING)
                {
                    return Err(Error::input("zoom in to draw"));
                }
                scene.mark();
                let picked = scene.picked_state();
                let document = scene.world.grid()?;
                let present = document.simulation.cell(at)?;
                let state = match picked {
                    Some(picked) if picked == present => 0,
                    Some(picked) => picked,
                    None => document.rule().state_after_click(present),
                };
                self.drag = Some(Drag::Paint { state, last: at });
                draw_line(document, at, at, state)?;
            }
        }
        Ok(None)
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

    pub fn is_painting_grid(&self) -> bool {
        matches!(self.drag, Some(Drag::Paint { .. }))
    }

    /// Ends the drag, if there is one.
    pub fn release(&mut self) -> Option<Edited> {
        match self.drag.take()? {
            Drag::Paint { .. } => Some(Edited::Grid),
            Drag::PaintRing { ring, .. } => Some(Edited::Ring(ring)),
            Drag::Select { .. } => None,
        }
    }
}
