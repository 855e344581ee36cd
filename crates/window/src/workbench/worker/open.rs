//! Loads what is to be opened. It touches no scene, so it can run on any thread.

use std::path::Path;

use dihedra::simulation::{Source, Start};
use dihedra_core::engine::Engine;
use dihedra_core::error::Result;
use dihedra_core::files;
use dihedra_core::grid::Space;
use dihedra_core::pattern::file_holding;
use dihedra_core::rule::Rule;
use web_time::SystemTime;

use super::area::copy_of_cells;
use super::document::{Basis, Limits, LoadedGrid, Opening, PatternFile};
use super::rings::RingEdit;
use crate::workbench::factory::EngineFactory;
use crate::workbench::task::Task;

/// The share of opening that is done once the cells are on their engine. The rest is copying them for the history.
pub const LOADED: f64 = 0.8;

pub enum Loaded {
    Grid(Box<LoadedGrid>),
    Ring(RingEdit, Space),
}

impl Loaded {
    pub fn rule(&self) -> Rule {
        match self {
            Self::Grid(loaded) => loaded.grid.simulation().rule().clone(),
            Self::Ring(ring, _) => Rule::Ring(ring.rule),
        }
    }
}

/// When a plain file was last written, or the zip archive that it is in.
pub fn modified(path: &Path) -> Option<SystemTime> {
    files::modified(file_holding(path))
}

/// `source` is where the cells can be found again, if anywhere. The history keeps a copy of them if that fits
/// half of `limits`.
pub fn load(
    mut start: Start,
    source: Option<Source>,
    limits: Limits,
    factory: &EngineFactory,
    task: &Task,
) -> Result<Loaded> {
    match RingEdit::given_by(&mut start)? {
        Some(ring) => Ok(Loaded::Ring(ring, start.space)),
        None => load_grid(start, source, limits, factory, task).map(|grid| Loaded::Grid(Box::new(grid))),
    }
}

pub fn load_grid(
    mut start: Start,
    source: Option<Source>,
    limits: Limits,
    factory: &EngineFactory,
    task: &Task,
) -> Result<LoadedGrid> {
    let mut grid = factory.load(&mut start)?;
    let report = |share: f64| task.report(LOADED + (1.0 - LOADED) * share);
    let basis = match start.soup() {
        Some(soup) => Some(Basis::Soup(soup)),
        None => copy_of_cells(grid.simulation_mut(), limits.timeline_bytes / 2, &report)?.map(Basis::Cells),
    };
    let path = match &source {
        Some(Source::File(path)) => Some(path.clone()),
        _ => None,
    };
    let basis = basis.or_else(|| Some(Basis::File(path.clone()?, modified(path.as_ref()?)?)));
    let opening = basis.map_or(Opening::Unkept, |basis| Opening::Fresh(basis, source));
    Ok(LoadedGrid {
        grid,
        opening,
        file: PatternFile::opened(start.notes, path, start.notices.is_empty()),
    })
}
