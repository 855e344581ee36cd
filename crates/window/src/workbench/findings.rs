//! What the background jobs find.

use std::path::PathBuf;

use dihedra_core::analysis::Identity;
use dihedra_core::grid::Cells;
use dihedra_core::rule::Rule;

pub struct Identified {
    pub rule: Rule,
    pub cells: Cells,
    pub identity: Identity,
    pub common_name: Option<&'static str>,
    /// The answer in one line, and the heat.
    pub headline: String,
    pub activity: Option<String>,
    /// Each kind of object's count, and its apgcode with any common name.
    pub census: Vec<(u64, String)>,
}

pub struct Period {
    /// The rings' count of changes when the bits were read.
    pub ring_changes: u64,
    pub text: String,
}

#[derive(Default)]
pub struct FolderListing {
    pub path: PathBuf,
    /// Folders first, and no hidden names.
    pub entries: Vec<FolderEntry>,
    /// Why it could not be read.
    pub problem: Option<String>,
}

pub struct FolderEntry {
    pub name: String,
    pub is_file: bool,
}

/// What the window's own file dialog found at a path.
pub enum PathFinding {
    Folder(FolderListing),
    File { path: PathBuf, exists: bool },
}

/// A pattern file in one of the library's folders.
pub struct CollectedFile {
    pub path: PathBuf,
    pub name: String,
    /// Where it is within the collection.
    pub folder: String,
    pub preview: Option<FilePreview>,
}

/// A file's cells, shrunk to the size of a thumbnail.
pub struct FilePreview {
    pub rule: Rule,
    pub cells: Cells,
}
