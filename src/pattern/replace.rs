//! Replaces a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::sync::{ignore_unsupported, sync};
use crate::error::{Error, Result};

const DRAFT_PREFIX: &str = ".dihedra-";
const DRAFT_SUFFIX: &str = ".part";

/// Has `fill` write a draft beside the file, and renames that over it once it is safely on disk.
///
/// A symbolic link is followed, an existing file keeps its permissions, and a device or pipe is written
/// to directly.
pub fn replace_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    replace(path, fill).map_err(|error| error.at(path.display()))
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(found) if found.is_dir() => return Err(Error::input("it is a folder; name a file in it")),
        Some(found) if !found.is_file() => {
            return fill_file(
                &File::options().write(true).open(path).map_err(cannot_create)?,
                fill,
            );
        }
        Some(found) if found.permissions().readonly() => return Err(Error::input("the file is read-only")),
        _ => {}
    }
    let path = behind_links(path)?;
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    remove_abandoned_drafts(folder);

    let mut builder = tempfile::Builder::new();
    builder.prefix(DRAFT_PREFIX).suffix(DRAFT_SUFFIX);
    // The mode of any new file, before the umask. By default a temporary file is private.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let draft = builder.tempfile_in(folder).map_err(cannot_create)?;
    // The lock shows that the draft is in use. If the file system has no locks, no draft is ever removed.
    draft.as_file().lock().ok();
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
    File::open(folder).and_then(|folder| sync(&folder)).ok();
    Ok(())
}

fn fill_file(file: &File, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(file);
    fill(&mut out)?;
    Ok(out.flush()?)
}

fn cannot_create(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Error::input("its folder does not exist"),
        io::ErrorKind::PermissionDenied => Error::input("there is no permission to write there"),
        _ => error.into(),
    }
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
fn behind_links(path: &Path) -> Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        let Ok(next) = fs::read_link(&path) else {
            return Ok(path);
        };
        path = path.parent().unwrap_or(Path::new("")).join(next);
    }
    Err(Error::input("its symbolic links go round in a loop"))
}

/// Removes the drafts of killed processes, which tempfile cannot do. They are the ones that are not locked.
/// Errors are ignored, because the save can go ahead anyway.
fn remove_abandoned_drafts(folder: &Path) {
    let is_draft = |name: &str| name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if !entry.file_name().to_str().is_some_and(is_draft) {
            continue;
        }
        let Ok(found) = entry.metadata() else { continue };
        // An empty draft may be so new that its writer has yet to lock it.
        let age = found.modified().ok().and_then(|time| time.elapsed().ok());
        let was_locked = found.len() > 0 || age > Some(Duration::from_secs(10));
        if found.is_file()
            && was_locked
            && File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok())
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}
