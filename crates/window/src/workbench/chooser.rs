//! Choosing a file: through the system's dialog, or where there is none through the window's own.

use std::path::{Path, PathBuf};

use dihedra_core::pattern::{Notes, canonical_path};

use super::background::{Events, Jobs};
use super::command::{Command, Dialog};
use super::event::{Effect, Event};
use super::findings::{FolderEntry, FolderListing, PathFinding};
use super::platform::Platform;

pub struct Chooser {
    jobs: Jobs,
    has_system_dialog: bool,
    is_system_dialog_open: bool,
    folder: FolderListing,
    /// The name that the user has been warned would replace a file.
    warned: Option<String>,
    /// The name that is being looked up.
    chosen: String,
    /// Counts the look-ups, so that only the latest one's answer is used.
    lookups: u64,
}

fn usual_file_name(dialog: Dialog) -> &'static str {
    match dialog {
        Dialog::Save => "pattern.rle",
        Dialog::Export => "view.png",
        _ => "",
    }
}

/// The name that a dialog starts with. A pattern's own name is used if it is a plain file name.
pub fn suggested_file_name(dialog: Dialog, notes: &Notes) -> String {
    let is_plain = |name: &&String| {
        name.len() <= 60
            && name
                .chars()
                .all(|letter| letter.is_alphanumeric() || " -_".contains(letter))
    };
    match notes.name.as_ref().filter(is_plain) {
        Some(name) if dialog == Dialog::Save => format!("{name}.rle"),
        _ => usual_file_name(dialog).to_owned(),
    }
}

/// The path with the dialog's extension, if it has none.
pub fn completed_file_name(path: PathBuf, dialog: Dialog) -> PathBuf {
    match Path::new(usual_file_name(dialog)).extension() {
        Some(extension) if path.extension().is_none() => path.with_extension(extension),
        _ => path,
    }
}

/// A typed path, with a leading `~` as the home folder.
pub(super) fn with_home_folder(path: &Path) -> PathBuf {
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    in_home.map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}

fn command_for(dialog: Dialog, path: PathBuf) -> Command {
    match dialog {
        Dialog::Save => Command::Save(path),
        Dialog::Export => Command::Export(path),
        _ => Command::Open(path),
    }
}

fn listing_of(folder: PathBuf) -> PathFinding {
    let entry = |entry: std::fs::DirEntry| {
        Some(FolderEntry {
            is_file: !entry.path().is_dir(),
            name: entry.file_name().into_string().ok()?,
        })
    };
    let read = folder.read_dir();
    let problem = read.as_ref().err().map(ToString::to_string);
    let entries = read.into_iter().flatten().flatten().filter_map(entry);
    let mut entries: Vec<_> = entries.filter(|entry| !entry.name.starts_with('.')).collect();
    entries.sort_by_cached_key(|entry| (entry.is_file, entry.name.to_lowercase()));
    PathFinding::Folder(FolderListing {
        path: canonical_path(&folder).unwrap_or(folder),
        entries,
        problem,
    })
}

impl Chooser {
    pub fn new(events: &Events) -> Self {
        Self {
            jobs: Jobs::new(events),
            has_system_dialog: false,
            is_system_dialog_open: false,
            folder: FolderListing::default(),
            warned: None,
            chosen: String::new(),
            lookups: 0,
        }
    }

    pub fn folder(&self) -> &FolderListing {
        &self.folder
    }

    /// Whether choosing `name` now replaces a file.
    pub fn has_warned_of(&self, name: &str) -> bool {
        self.warned.as_deref() == Some(name)
    }

    pub fn set_has_system_dialog(&mut self, has_one: bool) {
        self.has_system_dialog = has_one;
    }

    pub fn has_system_dialog(&self, dialog: Dialog) -> bool {
        // A browser has a picker for opening, and asks nothing about a download.
        if Platform::IS_BROWSER {
            dialog == Dialog::Open
        } else {
            self.has_system_dialog
        }
    }

    /// `None` if the system's dialog is open already.
    pub fn open_system_dialog(&mut self, dialog: Dialog, folder: Option<PathBuf>) -> Option<Effect> {
        let was_open = std::mem::replace(&mut self.is_system_dialog_open, true);
        // A browser may not say that its picker has closed.
        (!was_open || Platform::IS_BROWSER).then_some(Effect::ShowSystemDialog { dialog, folder })
    }

    /// Returns the command for the file, unless the dialog was cancelled.
    pub fn close_system_dialog(&mut self, dialog: Dialog, path: Option<PathBuf>) -> Option<Command> {
        self.is_system_dialog_open = false;
        path.map(|path| command_for(dialog, path))
    }

    /// Starts the window's own dialog in the `last` folder, or else in the working directory.
    pub fn open(&mut self, last: Option<PathBuf>) {
        self.warned = None;
        if Platform::IS_BROWSER {
            // A download has only a name.
            return self.folder = FolderListing::default();
        }
        let folder = last.unwrap_or_else(|| ".".into());
        // A name can be typed before the listing comes.
        self.folder = FolderListing {
            path: folder.clone(),
            ..FolderListing::default()
        };
        self.look_up(move || listing_of(if folder.is_dir() { folder } else { ".".into() }));
    }

    pub fn list(&mut self, folder: PathBuf) {
        self.look_up(move || listing_of(folder));
    }

    /// Shows a zip archive as a folder of its patterns.
    pub fn list_archive(&mut self, path: PathBuf, names: Vec<String>) {
        // A listing that is still on its way must not replace this one.
        self.lookups += 1;
        let entries = names.into_iter().map(|name| FolderEntry { name, is_file: true });
        self.folder = FolderListing {
            path,
            entries: entries.collect(),
            problem: None,
        };
    }

    pub fn choose(&mut self, dialog: Dialog, name: String) {
        let path = self.folder.path.join(with_home_folder(Path::new(&name)));
        self.chosen = name;
        self.look_up(move || {
            if path.is_dir() {
                return listing_of(path);
            }
            let path = completed_file_name(path, dialog);
            PathFinding::File {
                exists: path.exists(),
                path,
            }
        });
    }

    /// A network drive can take seconds to answer, so even a look at one path is a job.
    fn look_up(&mut self, look: impl FnOnce() -> PathFinding + Send + 'static) {
        self.lookups += 1;
        let number = self.lookups;
        self.jobs.start(move || {
            Ok(Event::PathLookedUp {
                number,
                finding: look(),
            })
        });
    }

    /// Returns the command for a file that has been chosen. A file that would be replaced must be chosen twice.
    pub fn receive(&mut self, dialog: Dialog, number: u64, finding: PathFinding) -> Option<Command> {
        if number != self.lookups {
            return None;
        }
        match finding {
            PathFinding::Folder(listing) => {
                self.folder = listing;
                self.warned = None;
            }
            PathFinding::File { exists: true, .. }
                if dialog != Dialog::Open && !self.has_warned_of(&self.chosen) =>
            {
                self.warned = Some(self.chosen.clone());
            }
            PathFinding::File { path, .. } => return Some(command_for(dialog, path)),
        }
        None
    }
}
