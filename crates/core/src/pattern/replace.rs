//! Replaces a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{BufWriter, Write};
use std::path::Path;

use super::draft::{behind_links, draft_beside, folder_of};
use super::sync::{ignore_unsupported, sync};
use crate::error::{Error, Result};

/// Has `fill` write a draft beside the file, and renames that over it once it is safely on disk.
///
/// A symbolic link is followed, an existing file keeps its permissions, and a device or pipe is written
/// to directly.
pub fn replace_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    replace(path, fill).map_err(|error| error.at(path.display()))
}

/// Refuses a path that [`replace_file`] would refuse, so that no work is done for it.
pub fn check_replaceable(path: &Path) -> Result<()> {
    let checked = existing(path).and_then(|existing| match existing {
        Some(found) if !found.is_file() => Ok(()),
        _ => draft_beside(path).map(drop),
    });
    checked.map_err(|error| error.at(path.display()))
}

/// What is at `path` now, unless that must not be written.
fn existing(path: &Path) -> Result<Option<Metadata>> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(Error::input("it is a folder; name a file in it")),
        Ok(found) if found.is_file() && found.permissions().readonly() => {
            Err(Error::input("the file is read-only"))
        }
        Err(error) if error.kind() == std::io::ErrorKind::InvalidFilename => {
            Err(Error::input(error.to_string()))
        }
        found => Ok(found.ok()),
    }
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    #[cfg(target_family = "wasm")]
    if cfg!(target_family = "wasm") {
        let mut bytes = Vec::new();
        return fill(&mut bytes).map(|()| crate::files::write(path, bytes.into()));
    }
    let existing = existing(path)?;
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return fill_file(&File::options().write(true).open(path)?, fill);
    }
    let path = behind_links(path)?;
    let draft = draft_beside(&path)?;
    if let Some(existing) = existing {
        // Some shares have no permissions to set.
        draft
            .as_file()
            .set_permissions(existing.permissions())
            .or_else(ignore_unsupported)?;
    }
    fill_file(draft.as_file(), fill)?;
    sync(draft.as_file())?;
    draft.persist(&path).map_err(|failure| failure.error)?;
    // Makes the rename outlast a power cut, on the systems that can open a folder.
    File::open(folder_of(&path)).and_then(|folder| sync(&folder)).ok();
    Ok(())
}

fn fill_file(file: &File, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(file);
    fill(&mut out)?;
    Ok(out.flush()?)
}
