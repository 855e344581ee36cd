//! The repository's own files.

use std::path::{Path, PathBuf};

/// A path from the top of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The files in some of the repository's folders, at any depth, that have this extension.
pub fn files_under(folders: &[&str], extension: &str) -> Vec<PathBuf> {
    let entries = folders
        .iter()
        .flat_map(|folder| walkdir::WalkDir::new(repository(folder)));
    let paths = entries.map(|entry| entry.unwrap().into_path());
    let found: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect();
    assert!(!found.is_empty(), "no .{extension} in {folders:?}");
    found
}
