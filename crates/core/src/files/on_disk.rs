//! The system's files.

pub use std::fs::{File, create_dir_all, read, remove_file, rename};
pub use std::path::absolute;
use std::path::{Path, PathBuf};

use web_time::SystemTime;

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// When a plain file was last written.
pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata()
        .ok()
        .filter(std::fs::Metadata::is_file)?
        .modified()
        .ok()
}

/// Nothing if the folder cannot be read.
pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect()
}
