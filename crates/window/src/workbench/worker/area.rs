//! Copies of a simulation's cells on the host: of one area, or of all of them.

use dihedra::simulation::Simulation;
use dihedra_core::engine::{Engine, KeptCells, PIECE};
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::tree::QuadtreeBuilder;
use dihedra_core::grid::{Cells, Patch, Rect, Run};

/// The most pieces of the grid that one edit changes. It and its undo then fit the history's budget.
pub const MOST_PIECES: usize = 4096;

/// The most live cells that go through the clipboard or are turned.
pub const MOST_CELLS: u64 = 20_000_000;

/// Copying more bytes than this off the GPU would be felt as a stutter in a run.
pub const QUICK_COPY: usize = 16 << 20;

pub fn too_large(what: &str) -> Error {
    Error::input(format!(
        "{what} is too large for one edit; work on a smaller part, or through a file"
    ))
}

/// The parts of `area` that may have live cells.
pub fn live_parts(simulation: &mut Simulation, area: Rect) -> Result<Vec<Rect>> {
    let parts: Vec<Rect> = simulation
        .occupied_in(area)
        // A tree refuses to list far more pieces than an edit could take.
        .map_err(|error| {
            if error.kind() == ErrorKind::Input {
                too_large("the selection")
            } else {
                error
            }
        })?
        .iter()
        .filter_map(|live| live.intersection(area))
        .collect();
    if parts.len() > MOST_PIECES {
        Err(too_large("the selection"))
    } else {
        Ok(parts)
    }
}

pub fn cells_in(simulation: &mut Simulation, area: Rect) -> Result<Cells> {
    let parts = live_parts(simulation, area)?;
    let patches = simulation.read(&parts)?;
    if patches.iter().map(Patch::population).sum::<u64>() > MOST_CELLS {
        return Err(too_large("the selection"));
    }
    let mut runs: Vec<Run> = Vec::new();
    patches
        .iter()
        .for_each(|patch| patch.for_each_run(|run| runs.push(run)));
    Ok(Cells::from_unordered(runs))
}

/// Nothing if the area has too many live parts to read.
pub fn population_in(simulation: &mut Simulation, area: Rect) -> Result<Option<u64>> {
    if area.covers(simulation.space().area()) {
        return Ok(simulation.last_count().population.try_into().ok());
    }
    match live_parts(simulation, area) {
        Ok(parts) => Ok(Some(simulation.read(&parts)?.iter().map(Patch::population).sum())),
        Err(error) if error.kind() == ErrorKind::Input => Ok(None),
        Err(error) => Err(error),
    }
}

fn most_pieces(simulation: &Simulation, bytes: usize) -> usize {
    bytes / (PIECE.cells() as usize / 8 * usize::from(simulation.rule().planes()))
}

/// All the live cells, unless they could take more than `most_bytes`. `report` is told the share that is done.
pub fn copy_of_cells(
    simulation: &mut Simulation,
    most_bytes: usize,
    report: &dyn Fn(f64) -> Result<()>,
) -> Result<Option<KeptCells>> {
    match simulation.tree(most_bytes as u64 * QuadtreeBuilder::OVERHEAD) {
        Ok(Some(tree)) => return Ok(Some(KeptCells::Tree(tree))),
        Ok(None) => {}
        Err(_) => return Ok(None),
    }
    let areas = simulation.occupied()?;
    if areas.len() > most_pieces(simulation, most_bytes) {
        return Ok(None);
    }
    let shrunk = |patch: Patch| {
        if patch.population() < 256 {
            patch.cropped()
        } else {
            Some(patch)
        }
    };
    let mut patches = Vec::new();
    for batch in areas.chunks(1024) {
        report(patches.len() as f64 / areas.len() as f64)?;
        patches.extend(simulation.read(batch)?.into_iter().filter_map(shrunk));
    }
    Ok(Some(KeptCells::Patches(patches.into())))
}

/// All the live cells, if they are few enough to copy without a stutter.
pub fn quick_copy_of_cells(simulation: &mut Simulation) -> Result<Option<KeptCells>> {
    // On a huge grid, even listing the pieces would take too long. The last count of them is free.
    if simulation
        .live_tiles()
        .is_some_and(|tiles| tiles > most_pieces(simulation, QUICK_COPY))
    {
        return Ok(None);
    }
    copy_of_cells(simulation, QUICK_COPY, &|_| Ok(()))
}
