//! Writes a world's cells to a pattern file.

use std::path::Path;

use dihedra_core::engine::Contents;
use dihedra_core::error::Result;
use dihedra_core::pattern;

use super::context::WorkerContext;
use super::reporting::Reporting;
use super::world::World;

/// If it fails or is cancelled, a file that was there is as it was.
pub fn save(world: &mut World, path: &Path, context: &mut WorkerContext) -> Result<()> {
    let (simulation, header) = world.cells()?;
    pattern::save(
        path,
        &header,
        &mut Contents(&mut Reporting::new(simulation, context)),
    )
}
