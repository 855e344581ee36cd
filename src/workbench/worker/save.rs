//! Writes a world's cells to a pattern file.

use std::path::Path;

use super::context::Context;
use super::reporting::Reporting;
use super::world::World;
use crate::engine::Contents;
use crate::error::Result;
use crate::pattern;

/// If it fails or is cancelled, a file that was there is as it was.
pub fn save(world: &mut World, path: &Path, context: &mut Context) -> Result<()> {
    let (simulation, header) = world.cells()?;
    pattern::save(
        path,
        &header,
        &mut Contents(&mut Reporting::new(simulation, context)),
    )
}
