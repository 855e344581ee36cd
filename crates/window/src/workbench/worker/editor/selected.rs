//! What can be done with the selected cells, and with those around them.

use dihedra::simulation::fresh_seed;
use dihedra_core::analysis::{Limits, as_on_the_plane};
use dihedra_core::engine::Engine;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Cells, Point, Rect, Space};
use dihedra_core::pattern::{Header, rle_text};

use super::{Edited, Editor, Moved};
use crate::workbench::command::Turn;
use crate::workbench::worker::area::cells_in;
use crate::workbench::worker::context::WorkerContext;
use crate::workbench::worker::edits::{
    advanced, check_states, erase, erase_outside, fill_at_random, fitting_patches, overlay,
};
use crate::workbench::worker::scene::Scene;
use crate::workbench::worker::turns::turned;

impl Editor {
    /// The part of the selection that is on the grid.
    pub(super) fn selected_area(&self, scene: &mut Scene, context: &WorkerContext) -> Result<Rect> {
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

    /// A selection that has all the live cells is copied with the pattern's name and comments.
    pub fn copy(&self, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let area = self.selected_area(scene, context)?;
        let document = scene.world.grid()?;
        let mut cells = cells_in(document.grid.simulation_mut(), area)?;
        let mut header = Header {
            rule: Some(document.rule().clone()),
            ..Header::default()
        };
        if u128::from(cells.population()) == document.grid.simulation_mut().exact_population()? {
            header.notes = document.header().notes;
        }
        context.copy_to_clipboard(rle_text(&header, &mut cells)?);
        context.say(format!("Copied {} live cells as RLE.", cells.population()));
        Ok(())
    }

    /// The cells to identify: the selection's, or with none the whole grid's.
    pub fn object(&self, scene: &mut Scene) -> Result<Cells> {
        let selection = self.selection(scene);
        let simulation = scene.world.grid()?.grid.simulation_mut();
        let most = Limits::default().population;
        if selection.is_none() && simulation.last_count().population > most.into() {
            return Err(Error::input(
                "select the object to identify: drag around it with Shift held",
            ));
        }
        let cells = cells_in(simulation, selection.unwrap_or(simulation.space().area()))?;
        if cells.population() == 0 {
            return Err(Error::input("there are no live cells to identify"));
        }
        // An identification cannot be stopped, and several large ones at once would take gigabytes.
        if cells.population() > most {
            return Err(Error::input(format!(
                "the selection has {} live cells, and an object to identify has at most {most}",
                cells.population()
            )));
        }
        match simulation.rule().within(simulation.space().edges()) {
            rule if rule.alternates() || rule.lattice().has_parity() => {
                as_on_the_plane(&rule, cells, Some(simulation.space()), simulation.generation())
            }
            _ => Ok(cells),
        }
    }

    pub fn erase(&self, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let area = self.selected_area(scene, context)?;
        scene.change(|world| erase(world.grid()?, area))
    }

    pub fn fill(&self, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let area = self.selected_area(scene, context)?;
        let seed = fresh_seed();
        let soup = scene.soup(seed);
        scene.change(|world| fill_at_random(world.grid()?, area, soup, &context.factory.backend))?;
        context.say(format!("Filled from seed {seed}."));
        Ok(())
    }

    pub fn erase_outside(&self, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let area = self.selected_area(scene, context)?;
        scene.change(|world| erase_outside(world.grid()?, area))
    }

    pub fn shrink_selection(&mut self, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let area = self.selected_area(scene, context)?;
        let live = cells_in(scene.world.grid()?.grid.simulation_mut(), area)?.bounds();
        let live = live.ok_or_else(|| Error::input("the selection has no live cells"))?;
        self.select(scene, Some(live));
        Ok(())
    }

    /// Puts other cells in the place of the selected ones. `change` also gives the area to select then.
    fn replace_selected(
        &mut self,
        scene: &mut Scene,
        context: &WorkerContext,
        change: impl FnOnce(Cells, Rect) -> Result<(Cells, Rect)>,
    ) -> Result<Option<Edited>> {
        let from = self.selected_area(scene, context)?;
        let before = scene.world.state();
        let to = scene.change(|world| {
            let document = world.grid()?;
            let (cells, to) = change(cells_in(document.grid.simulation_mut(), from)?, from)?;
            let patches = fitting_patches(document, &cells)?;
            erase(document, from)?;
            overlay(document, &patches).map(|()| to)
        })?;
        self.follow_cells(scene, before, to);
        Ok(Some(Edited::Grid))
    }

    /// Turns the pattern in hand, or else the selection about its middle.
    pub fn turn(&mut self, turn: Turn, scene: &mut Scene, context: &WorkerContext) -> Result<Option<Edited>> {
        let lattice = scene.world.rule().lattice();
        let Some(held) = self.held.clone() else {
            let document = scene.world.grid()?;
            let origin = lattice.shift_at(document.space(), document.generation());
            return self.replace_selected(scene, context, |cells, area| {
                turned(&cells, area, turn, lattice, origin)
            });
        };
        let (cells, _) = turned(
            &held.cells,
            Rect::at(Point::default(), held.size),
            turn,
            lattice,
            Point::default(),
        )?;
        self.hold(cells, held.header()).map(|()| None)
    }

    /// Steps the pattern in hand, or else the selected cells, as if they were alone. The selection grows to hold them.
    pub fn advance(&mut self, scene: &mut Scene, context: &WorkerContext) -> Result<Option<Edited>> {
        let document = scene.world.grid()?;
        let (rule, space, generation) = (&document.rule().clone(), document.space(), document.generation());
        let backend = &context.factory.backend;
        let Some(held) = self.held.clone() else {
            return self.replace_selected(scene, context, |cells, area| {
                let next = advanced(&cells, rule, space, generation, backend)?;
                let area = next.bounds().map_or(area, |live| live.union(area));
                Ok((next, area))
            });
        };
        let cells = held.cells_under(rule, usize::MAX);
        check_states(&cells, rule)?;
        let next = advanced(&cells, rule, Space::Infinite, 0, backend)?;
        if next.population() == 0 {
            return Err(Error::input("the pattern in hand would die out"));
        }
        let mut header = Header {
            generation: 1,
            ..held.header()
        };
        // Its states are now this rule's, and must not be converted again.
        header.rule = header
            .rule
            .map(|own| own.underlying().map_or(own, |_| rule.clone()));
        self.hold(next, header).map(|()| None)
    }

    /// Steps all but the selected cells, as if those were not there.
    pub fn advance_outside(&self, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let area = self.selected_area(scene, context)?;
        scene.change(|world| {
            let document = world.grid()?;
            let space = document.space();
            let around = cells_in(document.grid.simulation_mut(), space.area())?.outside(area);
            let next = advanced(
                &around,
                document.rule(),
                space,
                document.generation(),
                &context.factory.backend,
            )?;
            let patches = fitting_patches(document, &next.outside(area))?;
            erase_outside(document, area)?;
            overlay(document, &patches)
        })
    }

    /// The selected cells, and those that they cover. Cells are covered only right after a move.
    pub(super) fn cells_to_move(&self, scene: &mut Scene, area: Rect) -> Result<(Cells, Cells)> {
        match self
            .selections
            .get(&scene.index())
            .and_then(|selection| selection.moved.as_ref())
        {
            Some(moved) if moved.area == area && moved.state == scene.world.state() => {
                Ok((moved.cells.clone(), moved.covered.clone()))
            }
            _ => Ok((
                cells_in(scene.world.grid()?.grid.simulation_mut(), area)?,
                Cells::default(),
            )),
        }
    }

    pub fn move_selected(&mut self, by: Point, scene: &mut Scene, context: &WorkerContext) -> Result<()> {
        let from = self.selected_area(scene, context)?;
        let before = scene.world.state();
        let (mut cells, uncovered) = self.cells_to_move(scene, from)?;
        cells.translate(by);
        let document = scene.world.grid()?;
        let patches = fitting_patches(document, &cells)?;
        let uncovered = fitting_patches(document, &uncovered)?;
        let area = Rect::at(Point::new(from.left + by.x, from.top + by.y), from.size())
            .intersection(document.space().area())
            .ok_or_else(|| Error::input("the selection would leave the grid"))?;
        let covered = scene.change(|world| {
            let document = world.grid()?;
            erase(document, from)?;
            overlay(document, &uncovered)?;
            let covered = cells_in(document.grid.simulation_mut(), area);
            // If the covered cells are too many to keep, the move still goes ahead.
            overlay(document, &patches).map(|()| covered.ok())
        })?;
        self.follow_cells(scene, before, area);
        let state = scene.world.state();
        self.selection_mut(scene).moved = covered.map(|covered| Moved {
            state,
            area,
            cells,
            covered,
        });
        Ok(())
    }
}
