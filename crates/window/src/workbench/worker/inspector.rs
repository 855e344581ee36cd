//! Reads the few cells whose states the side panel spells out.

use dihedra_core::engine::Engine;
use dihedra_core::error::Result;
use dihedra_core::grid::{Point, Rect};
use dihedra_core::reference::{next_in_group, product};
use dihedra_core::rule::{NEIGHBOURS, Rule};
use dihedra_core::view::Zoom;

use super::area::population_in;
use super::document::Document;
use super::world::World;
use crate::workbench::status::{CellsVersion, Fold, Inspected, Prospect};
use crate::workbench::view::ViewState;

/// The longest ring whose bits are shown as text.
const LONGEST_SHOWN_RING: u64 = 4096;

/// In points. Reading a cell waits for the GPU, which a grid that is watched from afar should not do.
const SMALLEST_EXPLAINED_CELL: f32 = 8.0;

/// Everything that the panel's figures depend on. Reading waits for the GPU, so it is done only when this changes.
#[derive(PartialEq)]
struct Question {
    cells: CellsVersion,
    rule: Rule,
    pointer: Option<Point>,
    zoom: Zoom,
    selection: Option<Rect>,
    is_still: bool,
}

#[derive(Default)]
pub struct Inspector {
    asked: Option<Question>,
    answer: Inspected,
}

impl Inspector {
    pub fn answer(&self) -> &Inspected {
        &self.answer
    }

    /// `is_still` if the world is paused and has caught up.
    pub fn update(
        &mut self,
        world: &mut World,
        view: &ViewState,
        selection: Option<Rect>,
        is_still: bool,
    ) -> Result<()> {
        let pointer = view
            .pointer
            .filter(|_| !world.is_rings())
            .map(|_| view.focus_cell());
        let selection = selection.filter(|_| is_still);
        let question = Some(Question {
            cells: world.version(),
            rule: world.rule(),
            pointer,
            zoom: view.camera.zoom(),
            selection,
            is_still,
        });
        if !view.shows_controls || question == self.asked {
            return Ok(());
        }
        let about_selection =
            |asked: &Option<Question>| asked.as_ref().map(|asked| (asked.cells, asked.selection));
        let is_counted = about_selection(&self.asked) == about_selection(&question);
        self.asked = question;
        self.answer = Inspected {
            selected: self.answer.selected.filter(|_| is_counted),
            ..Inspected::default()
        };
        if let (World::Grid(document), Some(area), false) = (&mut *world, selection, is_counted) {
            self.answer.selected = population_in(document.grid.simulation_mut(), area)?;
        }
        match (world, pointer) {
            (World::Grid(document), Some(at)) if !document.grid.simulation().is_filling() => {
                self.answer.fold = fold_at(document, at)?;
                if view.camera.zoom().pixels_a_cell() >= view.stage.pixels(SMALLEST_EXPLAINED_CELL).into() {
                    self.answer.prospect = prospect_at(document, at)?;
                }
            }
            (World::Rings(rings), _) if is_still && rings.size() <= LONGEST_SHOWN_RING => {
                self.answer.bits = Some(rings.focused_caught_up()?.bits()?.digits());
            }
            _ => {}
        }
        Ok(())
    }
}

/// A cell's state, and its neighbours'.
fn around(document: &mut Document, at: Point) -> Result<(u8, [u8; 8])> {
    let space = document.space();
    // A place beyond a dead edge reads as 0.
    let beside = |(dx, dy): (i64, i64)| {
        let place = Point::new(at.x + dx, at.y + dy);
        space.cell_at(place).unwrap_or(place)
    };
    let areas: Vec<Rect> = NEIGHBOURS
        .into_iter()
        .map(beside)
        .chain([at])
        .map(Rect::cell)
        .collect();
    let patches = document.grid.simulation_mut().read(&areas)?;
    let state = |index: usize| patches[index].get(patches[index].area().corner());
    Ok((state(8), std::array::from_fn(state)))
}

/// Only where the count of the eight neighbours is the whole reason.
fn prospect_at(document: &mut Document, at: Point) -> Result<Option<Prospect>> {
    let rule = document.rule();
    let sets = rule
        .birth_and_survival()
        .filter(|_| rule.states() == 2 && rule.as_life().is_some() && !rule.is_relative());
    let counts = sets.and_then(|[birth, survival]| Some([birth.as_counts()?, survival.as_counts()?]));
    let Some(counts) = counts.filter(|_| document.space().area().contains(at)) else {
        return Ok(None);
    };
    let (cell, neighbours) = around(document, at)?;
    let neighbours = neighbours.into_iter().map(u32::from).sum();
    Ok(Some(Prospect {
        at,
        is_alive: cell == 1,
        neighbours,
        lives: counts[usize::from(cell)].contains(neighbours),
    }))
}

fn fold_at(document: &mut Document, at: Point) -> Result<Option<Fold>> {
    let space = document.space();
    let Some(rule) = document
        .rule()
        .as_group()
        .cloned()
        .filter(|_| space.area().contains(at))
    else {
        return Ok(None);
    };
    let (cell, neighbours) = around(document, at)?;
    let factors: Vec<u8> = (rule.fold.places().iter())
        .map(|&place| neighbours[usize::from(place)])
        .collect();
    let live = factors.iter().filter(|&&state| state != 0).count() as u32;
    Ok(Some(Fold {
        at,
        cell,
        neighbours,
        live,
        fold: factors
            .iter()
            .fold(0, |fold, &next| product(&rule.group, fold, next)),
        factors,
        survives: cell != 0 && rule.survival.contains(live),
        next: next_in_group(&rule, cell, neighbours),
    }))
}
