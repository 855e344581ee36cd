//! A pattern's file and notes, and whether the file has all that was done to it.

use std::path::PathBuf;
use std::sync::Arc;

use dihedra_core::files;
use dihedra_core::pattern::{Format, Notes, Target};

use crate::workbench::status::FileStatus;

#[derive(Clone, Default)]
pub struct PatternFile {
    pub notes: Arc<Notes>,
    path: Option<PathBuf>,
    may_replace: bool,
    /// The chapter and the notes that were last opened or saved.
    saved_chapter: u64,
    saved_notes: Arc<Notes>,
    /// Whether it was restored or duplicated from an unsaved drawing, and so is unsaved even with no edit.
    pub is_unsaved_copy: bool,
}

impl PatternFile {
    /// `is_whole` says that the reader used all of the file. Otherwise Save does not replace it, because the unused
    /// part would be lost.
    pub fn opened(notes: Notes, path: Option<PathBuf>, is_whole: bool) -> Self {
        let holds_only_a_pattern =
            |target: Target| matches!(target.format, Format::Rle | Format::Macrocell | Format::Snapshot);
        let is_plain =
            |path: &PathBuf| files::is_file(path) && Target::for_path(path).is_ok_and(holds_only_a_pattern);
        let notes = Arc::new(notes);
        Self {
            may_replace: is_whole && path.as_ref().is_some_and(is_plain),
            path,
            saved_chapter: 0,
            is_unsaved_copy: false,
            saved_notes: notes.clone(),
            notes,
        }
    }

    /// Records `chapter` as the one in which the cells equal the file's.
    pub fn beginning(self, chapter: u64) -> Self {
        Self {
            saved_chapter: chapter,
            ..self
        }
    }

    pub fn note_saved(&mut self, path: PathBuf, chapter: u64) {
        self.path = Some(path);
        self.may_replace = true;
        self.is_unsaved_copy = false;
        self.saved_chapter = chapter;
        self.saved_notes = self.notes.clone();
    }

    /// The notes for a copy that has no file. If they have no name, they get the file's.
    pub fn notes_for_copy(&self) -> Notes {
        let stem = || Some(self.path.as_ref()?.file_stem()?.to_string_lossy().into_owned());
        Notes {
            name: self.notes.name.clone().or_else(stem),
            ..Notes::clone(&self.notes)
        }
    }

    pub fn has_unsaved_notes(&self) -> bool {
        self.notes != self.saved_notes
    }

    /// Running does not make the document unsaved, because a run can be repeated. If the document has no file,
    /// choosing another rule or grid does not either: only an edit to the cells or the notes does.
    pub fn status(&self, chapter: u64, is_edited: impl FnOnce() -> bool) -> FileStatus {
        let has_other_cells = chapter != self.saved_chapter && (self.path.is_some() || is_edited());
        FileStatus {
            path: self.path.clone(),
            may_replace: self.may_replace,
            is_unsaved: has_other_cells || self.is_unsaved_copy || self.has_unsaved_notes(),
            notes: self.notes.clone(),
        }
    }
}
