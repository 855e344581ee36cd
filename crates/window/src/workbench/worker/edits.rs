//! The changes that can be made to a part of a grid.

use dihedra::Backend;
use dihedra_core::engine::{self, Engine, PIECE};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Cells, Patch, Point, Rect, Soup, Space};
use dihedra_core::rule::Rule;

use super::area::{MOST_PIECES, live_parts, too_large};
use super::document::Document;

/// A line is read and written in stretches of this many cells.
const STRETCH: usize = 64;

const SMALLEST_CROWD: u64 = 20_000;
const LARGEST_SCRATCH_GRID: u128 = 1 << 28;

pub fn draw_line(document: &mut Document, from: Point, to: Point, state: u8) -> Result<()> {
    let grid = document.space().area();
    let cells: Vec<Point> = from.line_to(to).filter(|&at| grid.contains(at)).collect();
    let around = |stretch: &[Point]| Rect::cell(stretch[0]).union(Rect::cell(stretch[stretch.len() - 1]));
    let areas: Vec<Rect> = cells.chunks(STRETCH).map(around).collect();
    document.edit(&areas, |patches| {
        for (patch, stretch) in patches.iter_mut().zip(cells.chunks(STRETCH)) {
            stretch.iter().for_each(|&at| patch.set(at, state));
        }
    })
}

pub fn erase(document: &mut Document, area: Rect) -> Result<()> {
    let parts = live_parts(document.grid.simulation_mut(), area)?;
    document.edit(&parts, |patches| {
        patches
            .iter_mut()
            .for_each(|patch| *patch = Patch::new(patch.area(), patch.planes()))
    })
}

pub fn erase_outside(document: &mut Document, area: Rect) -> Result<()> {
    let grid = document.space().area();
    let parts = live_parts(document.grid.simulation_mut(), grid)?;
    document.edit(&parts, |patches| {
        for patch in patches {
            let mut kept = Patch::new(patch.area(), patch.planes());
            kept.copy_within(patch, area);
            *patch = kept;
        }
    })
}

/// What some cells become in one generation if they are alone in `space`.
pub fn advanced(
    cells: &Cells,
    rule: &Rule,
    space: Space,
    generation: u64,
    backend: &Backend,
) -> Result<Cells> {
    if rule.is_born_from_nothing() || rule.is_relative() {
        return Err(Error::input(format!(
            "under {rule} the empty cells change too, so no part can be advanced alone"
        )));
    }
    let Some(live) = cells.bounds() else {
        return Ok(Cells::default());
    };
    // The real space is needed only if the cells reach its edges, or depend on their places in it. Many cells get a small bounded grid, because on the
    // plane they could go to HashLife, which would fill the memory for one generation.
    let reach = live.grown(rule.range().unwrap_or(1).into());
    let is_crowd = cells.population() > SMALLEST_CROWD && reach.size().cells() <= LARGEST_SCRATCH_GRID;
    let (space, offset) = match (
        space.area().covers(reach) && !rule.lattice().has_parity(),
        is_crowd,
    ) {
        (false, _) => (space, Point::default()),
        (true, false) => (Space::Infinite, Point::default()),
        (true, true) => {
            let area = reach.size().centred();
            (
                Space::Dead(reach.size()),
                Point::new(area.left - reach.left, area.top - reach.top),
            )
        }
    };
    let mut scratch = backend.create(rule, space)?;
    let grid = Rect::at(
        Point::new(space.area().left - offset.x, space.area().top - offset.y),
        space.area().size(),
    );
    let moved = |patch: Patch| {
        let corner = patch.area().corner();
        Ok(patch.moved_to(Point::new(corner.x + offset.x, corner.y + offset.y)))
    };
    engine::load(&mut scratch, cells.patches(grid, PIECE, rule.planes()).map(moved))?;
    scratch.set_generation(generation % 2);
    scratch.step(1)?;
    let mut next = engine::cells(&mut scratch)?;
    next.translate(Point::new(-offset.x, -offset.y));
    Ok(next)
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

pub fn check_states(cells: &Cells, rule: &Rule) -> Result<()> {
    let highest = cells.highest_state();
    let last = rule.states() - 1;
    if u16::from(highest) > last {
        return Err(Error::input(format!(
            "the pattern has state {highest}, where {rule} has 0 to {last}; use its own rule"
        )));
    }
    Ok(())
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
    check_states(cells, rule)?;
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

/// Changes the grid under each of `cells`.
fn combine(document: &mut Document, cells: &[Patch], change: impl Fn(&mut Patch, &Patch)) -> Result<()> {
    let areas: Vec<Rect> = cells.iter().map(Patch::area).collect();
    document.edit(&areas, |patches| {
        for (patch, cells) in patches.iter_mut().zip(cells) {
            change(patch, cells);
        }
    })
}

/// Lays live cells over the grid's.
pub fn overlay(document: &mut Document, cells: &[Patch]) -> Result<()> {
    combine(document, cells, Patch::overlay)
}

/// As [`overlay`], but a cell that meets its own state clears it.
pub fn toggle(document: &mut Document, cells: &[Patch]) -> Result<()> {
    combine(document, cells, |patch, cells| {
        cells.for_each_run(|run| {
            for at in (run.x..run.end()).map(|x| Point::new(x, run.y)) {
                patch.set(at, if patch.get(at) == run.state { 0 } else { run.state });
            }
        })
    })
}
