//! The library's other collections: a folder of the user's, or Golly's patterns. They are read in the background.

use std::path::{Path, PathBuf};

use dihedra_core::Context;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Cells, Point};
use dihedra_core::pattern::{self, Opened, ReadOptions};
use dihedra_core::rule::{Rule, golly_folders};
use walkdir::WalkDir;

use super::background::{Events, Jobs};
use super::chooser::with_home_folder;
use super::command::Collection;
use super::event::Event;
use super::findings::{CollectedFile, FilePreview};
use super::task::Task;

/// A listing ends at this many patterns, or after looking at this many names.
pub const MOST_COLLECTED_FILES: usize = 2000;
const MOST_NAMES: usize = 50_000;

/// The most bytes that a file, and then its cells, may take for it to get a picture.
const LARGEST_PREVIEWED_FILE: u64 = 4 << 20;
const PREVIEW_MEMORY: u64 = 64 << 20;

/// The most blocks across and down a picture.
const PREVIEW_SIZE: [u64; 2] = [102, 58];

/// Pictures, tables and plain text are seldom patterns, so they are left out.
const EXTENSIONS: [&str; 8] = ["rle", "cells", "lif", "life", "mc", "mcl", "zip", "dihedra"];

pub struct Collections {
    context: Context,
    shown: Collection,
    /// Nothing until the folder has been listed.
    files: Option<Result<Vec<CollectedFile>>>,
    /// Counts the listings, so that late events from an earlier one can be ignored.
    listings: u64,
    task: Task,
    events: Events,
    jobs: Jobs,
}

fn is_pattern(name: &str) -> bool {
    let name = name.to_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit_once('.');
    extension.is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

fn golly_patterns() -> Result<PathBuf> {
    let found = golly_folders("Patterns")
        .into_iter()
        .rfind(|folder| folder.is_dir());
    found.ok_or_else(|| {
        Error::input("Golly is not installed here. If it is, set DIHEDRA_GOLLY_DIR to its folder")
    })
}

fn files_in(folder: &Path) -> Result<Vec<CollectedFile>> {
    folder
        .read_dir()
        .map_err(|cause| Error::input(cause.to_string()).at(folder.display()))?;
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown);
    let paths = entries
        .take(MOST_NAMES)
        .flatten()
        .map(walkdir::DirEntry::into_path);
    let file = |path: PathBuf| {
        let name = path.file_name()?.to_string_lossy().into_owned();
        let folder = path.parent()?.strip_prefix(folder).ok()?.display().to_string();
        (is_pattern(&name) && path.is_file()).then_some(CollectedFile {
            path,
            name,
            folder,
            preview: None,
        })
    };
    Ok(paths.filter_map(file).take(MOST_COLLECTED_FILES).collect())
}

/// One cell for each square block that has any.
fn shrunk(cells: &Cells) -> Cells {
    let Some(live) = cells.bounds() else {
        return Cells::default();
    };
    let [across, down] = PREVIEW_SIZE;
    let side = live
        .size()
        .width
        .div_ceil(across)
        .max(live.size().height.div_ceil(down));
    let mut blocks = vec![0; (across * down) as usize];
    for run in cells.runs() {
        let row = run.y.abs_diff(live.top) / side * across;
        let [first, last] = [run.x, run.end() - 1].map(|x| (row + x.abs_diff(live.left) / side) as usize);
        blocks[first..=last].fill(run.state);
    }
    let place = |index: u64| Point::new((index % across) as i64, (index / across) as i64);
    (0..).map(place).zip(blocks).collect()
}

fn preview_of(path: &Path, context: &Context) -> Option<FilePreview> {
    let options = ReadOptions {
        memory: PREVIEW_MEMORY,
        ..ReadOptions::new(context)
    };
    path.metadata()
        .ok()
        .filter(|file| file.len() <= LARGEST_PREVIEWED_FILE)?;
    match pattern::open(path, &options).ok()? {
        Opened::Pattern(pattern) => Some(FilePreview {
            rule: pattern.header.rule.unwrap_or(Rule::LIFE),
            cells: shrunk(&pattern.cells),
        }),
        Opened::Snapshot(_) | Opened::Boards(_) => None,
    }
}

impl Collections {
    pub fn new(events: &Events, context: &Context) -> Self {
        Self {
            shown: Collection::default(),
            context: context.clone(),
            files: None,
            listings: 0,
            task: Task::new(""),
            events: events.clone(),
            jobs: Jobs::new(events),
        }
    }

    pub fn shown(&self) -> &Collection {
        &self.shown
    }

    pub fn files(&self) -> Option<&Result<Vec<CollectedFile>>> {
        self.files.as_ref()
    }

    pub fn show(&mut self, collection: Collection) {
        std::mem::replace(&mut self.task, Task::new("")).cancel();
        self.shown = collection.clone();
        self.files = None;
        self.listings += 1;
        let (listing, task, events) = (self.listings, self.task.clone(), self.events.clone());
        let context = self.context.clone();
        self.jobs.start(move || {
            let files = match collection {
                Collection::BuiltIn => Ok(Vec::new()),
                Collection::Golly => golly_patterns().and_then(|folder| files_in(&folder)),
                Collection::Folder(folder) if folder.as_os_str().is_empty() => {
                    Err(Error::input("Type the path of a folder of patterns."))
                }
                Collection::Folder(folder) => files_in(&with_home_folder(&folder)),
            };
            let paths: Vec<_> = files.iter().flatten().map(|file| file.path.clone()).collect();
            // A job must return its last event, so each event is sent only once the next one exists.
            let mut event = Event::CollectionListed { listing, files };
            for (index, path) in paths.iter().enumerate().take_while(|_| !task.is_cancelled()) {
                events.send(event);
                event = Event::FilePreviewed {
                    listing,
                    index,
                    preview: preview_of(path, &context),
                };
            }
            Ok(event)
        });
    }

    pub fn receive_files(&mut self, listing: u64, files: Result<Vec<CollectedFile>>) {
        if listing == self.listings {
            self.files = Some(files);
        }
    }

    pub fn receive_preview(&mut self, listing: u64, index: usize, preview: Option<FilePreview>) {
        if let Some(Ok(files)) = self.files.as_mut().filter(|_| listing == self.listings) {
            files[index].preview = preview;
        }
    }
}

/// Quitting waits for the jobs, so this one is told to stop making pictures.
impl Drop for Collections {
    fn drop(&mut self) {
        self.task.cancel();
    }
}
