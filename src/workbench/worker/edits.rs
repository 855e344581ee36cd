//! The changes that can be made to a part of a grid.

use super::area::{MOST_PIECES, live_parts, too_large};
use super::document::Document;
use crate::engine::{Engine, PIECE};
use crate::error::{Error, Result};
use crate::grid::{Cells, Patch, Point, Rect, Soup, Space};
use crate::simulation::Backend;

/// A line is read and written in stretches of this many cells.
const STRETCH: usize = 64;

/// The cells from `from` to `to`, each touching the one before.
fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let (across, down) = (to.x - from.x, to.y - from.y);
    let steps = across.abs().max(down.abs());
    let along = move |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps.max(1));
    (0..=steps).map(move |step| Point::new(from.x + along(across, step), from.y + along(down, step)))
}

pub fn draw_line(document: &mut Document, from: Point, to: Point, state: u8) -> Result<()> {
    let grid = document.space().area();
    let cells: Vec<Point> = line(from, to).filter(|&at| grid.contains(at)).collect();
    let around = |stretch: &[Point]| Rect::cell(stretch[0]).union(Rect::cell(stretch[stretch.len() - 1]));
    let areas: Vec<Rect> = cells.chunks(STRETCH).map(around).collect();
    document.edit(&areas, |patches| {
        for (patch, stretch) in patches.iter_mut().zip(cells.chunks(STRETCH)) {
            stretch.iter().for_each(|&at| patch.set(at, state));
        }
    })
}

pub fn erase(document: &mut Document, area: Rect) -> Result<()> {
    let parts = live_parts(&mut document.simulation, area)?;
    document.edit(&parts, |patches| {
        patches
            .iter_mut()
            .for_each(|patch| *patch = Patch::new(patch.area(), patch.planes()))
    })
}

/// The soup is made on a scratch engine of `backend`'s.
pub fn fill_at_random(document: &mut Document, area: Rect, soup: Soup, backend: &Backend) -> Result<()> {
    let pieces: Vec<Rect> = area.pieces(PIECE).take(MOST_PIECES + 1).collect();
    if pieces.len() > MOST_PIECES {
        return Err(too_large("the selection"));
    }
    let centred = area.size().centred();
    let mut scratch = backend.create(document.rule(), Space::Dead(area.size()))?;
    scratch.reset(Some(&Soup {
        area: centred,
        ..soup
    }))?;
    let soup = scratch.read(&centred.pieces(PIECE).collect::<Vec<_>>())?;
    document.edit(&pieces, |patches| {
        for (patch, soup) in patches.iter_mut().zip(soup) {
            *patch = soup.moved_to(patch.area().corner());
        }
    })
}

/// The cells as patches for [`overlay`], or the reason why they cannot go on this grid.
pub fn fitting_patches(document: &Document, cells: &Cells) -> Result<Vec<Patch>> {
    let rule = document.rule();
    let space = document.space();
    if let Some(live) = cells.bounds().filter(|&live| !space.area().covers(live)) {
        let size = live.size();
        let grid = space.area().size();
        let way_out = match size.width <= grid.width && size.height <= grid.height {
            true => "would cross the edge here; move it further in",
            false => "is too large for it; enlarge the grid, or open the pattern on its own",
        };
        return Err(Error::input(format!(
            "on the {space}, the {size} pattern {way_out}"
        )));
    }
    let highest = cells.highest_state();
    if u16::from(highest) >= rule.states() {
        let last = rule.states() - 1;
        return Err(Error::input(format!(
            "the pattern has state {highest}, where {rule} has 0 to {last}; use its own rule"
        )));
    }
    let patches = cells
        .patches(space.area(), PIECE, rule.planes())
        .take(MOST_PIECES + 1);
    let patches: Vec<Patch> = patches.filter_map(|patch| patch.cropped()).collect();
    if patches.len() > MOST_PIECES {
        Err(too_large("the pattern"))
    } else {
        Ok(patches)
    }
}

/// Lays live cells over the grid's.
pub fn overlay(document: &mut Document, cells: &[Patch]) -> Result<()> {
    let areas: Vec<Rect> = cells.iter().map(Patch::area).collect();
    document.edit(&areas, |patches| {
        patches
            .iter_mut()
            .zip(cells)
            .for_each(|(patch, cells)| patch.overlay(cells))
    })
}
