//! Drafts: the hidden files that are written beside a target. A draft's name says which process is writing it.

use std::fs::{self, DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::owner::Owner;
use crate::error::{Error, Result};

const PREFIX: &str = ".dihedra-";
const SUFFIX: &str = ".part";

/// A draft from another machine is taken to be abandoned once nobody has written to it for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// The folder that a file is in, or would be in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
pub fn behind_links(path: &Path) -> Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        let Ok(next) = fs::read_link(&path) else {
            return Ok(path);
        };
        path = path.parent().unwrap_or(Path::new("")).join(next);
    }
    Err(Error::input("its symbolic links go round in a loop"))
}

pub(super) fn cannot_create(error: io::Error, folder: &Path) -> Error {
    use io::ErrorKind::{NotADirectory, NotFound, PermissionDenied, ReadOnlyFilesystem};
    let folder = folder.display();
    match error.kind() {
        NotFound | NotADirectory => Error::input(format!("there is no folder {folder}")),
        cause @ (PermissionDenied | ReadOnlyFilesystem) => {
            Error::input(format!("no file can be made in {folder}: {cause}"))
        }
        cause => Error::failed(format!("no file can be made in {folder}: {cause}")),
    }
}

/// A new draft beside `target`. It is removed when it is dropped, or after a kill by the next draft in that folder.
pub fn draft_beside(target: &Path) -> Result<NamedTempFile> {
    let target = behind_links(target)?;
    let folder = folder_of(&target);
    remove_drafts(folder, is_abandoned);

    let prefix = format!("{PREFIX}{}-", Owner::this_process());
    let mut builder = tempfile::Builder::new();
    builder.prefix(&prefix).suffix(SUFFIX);
    // The mode of any new file, before the umask. By default a temporary file is private.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let draft = builder
        .tempfile_in(folder)
        .map_err(|error| cannot_create(error, folder))?;
    // Containers can share a machine's name and not see each other's processes. They do see this lock.
    #[cfg(unix)]
    draft.as_file().lock().ok();
    Ok(draft)
}

/// For a process that is about to end with no destructors run.
pub fn remove_own_drafts(target: &Path) {
    if let Ok(target) = behind_links(target) {
        let own = Some(Owner::this_process());
        remove_drafts(folder_of(&target), |_, owner| owner == own);
    }
}

/// A free lock proves nothing by itself, because on some clusters each node has its own locks.
fn is_abandoned(draft: &DirEntry, owner: Option<Owner>) -> bool {
    let age = || draft.metadata().ok()?.modified().ok()?.elapsed().ok();
    let is_locked = |file: File| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
    (owner.is_some_and(|owner| owner.is_known_to_have_ended()) || age() > Some(ABANDONED_AFTER))
        && !File::open(draft.path()).is_ok_and(is_locked)
}

/// Errors are ignored, because a draft that stays does no harm.
fn remove_drafts(folder: &Path, is_unwanted: impl Fn(&DirEntry, Option<Owner>) -> bool) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let middle = name
            .to_str()
            .and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
        let Some(middle) = middle else { continue };
        let owner = middle
            .rsplit_once('-')
            .and_then(|(owner, _random)| Owner::parse(owner));
        if entry.file_type().is_ok_and(|kind| kind.is_file()) && is_unwanted(&entry, owner) {
            fs::remove_file(entry.path()).ok();
        }
    }
}
