//! Saves a run at intervals, and resumes it when the same command is repeated.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use dihedra::simulation::{Content, Request, Source, Start};
use dihedra_core::Context;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Size, Soup, SoupSymmetry};
use dihedra_core::memory;
use dihedra_core::pattern::{
    self, Claim, Format, Notes, Opened, ReadOptions, Target, file_holding, replace_file, tree_checksum,
    unpacked_tree,
};

use super::console::say;
use super::files::Files;
use super::interruption::{PAUSE, Signals, exit_interrupted, on_interruption, say_below};
use super::save_timer::SaveTimer;

/// Starts the comment that names the run which a checkpoint belongs to.
const ORIGIN_PREFIX: &str = "Checkpoint of ";

/// A save after Ctrl+C is announced if it takes longer than this.
const SLOW_SAVE: Duration = Duration::from_millis(600);

pub struct Checkpoint {
    path: PathBuf,
    /// Describes how the run started, which identifies it.
    origin: String,
    pub timer: SaveTimer,
    shared: Arc<Shared>,
}

/// What the thread that answers Ctrl+C needs too.
struct Shared {
    claim: Claim,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The generation that the file holds, if it exists.
    saved: Option<u64>,
    /// Whether the run has made generations that the file lacks.
    has_unsaved_work: bool,
    is_interrupted: bool,
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the process as soon as that loses no work. If there is some, the main thread saves it first.
fn exit_once_saved(shared: &Weak<Shared>, signals: &Signals, path: &Path, files: &Files) {
    let (began, mut has_explained) = (Instant::now(), false);
    while let Some(shared) = shared.upgrade() {
        let mut state = shared.state();
        state.is_interrupted = true;
        // One signal can arrive twice, through a process group. So only one that answers the message counts.
        if signals.take_ctrl_c() && has_explained || !state.has_unsaved_work {
            let message = match state.saved {
                Some(generation) => format!(
                    "interrupted at generation {generation}. Repeat the command to resume from {}",
                    path.display()
                ),
                None => "interrupted before anything new was saved".to_owned(),
            };
            exit_interrupted(message, files, &shared.claim);
        }
        if !has_explained && began.elapsed() > SLOW_SAVE {
            say_below("Saving the checkpoint. Ctrl+C again gives that up, and keeps the one before.");
            has_explained = true;
        }
        drop(state);
        drop(shared);
        std::thread::sleep(PAUSE);
    }
}

/// Identifies a snapshot by its file's bytes, because its cells can be read only once.
fn checksum_of_file(source: Option<&Source>) -> Result<u32> {
    let mut file = match source {
        Some(Source::File(path)) if path != Path::new("-") && file_holding(path).is_file() => {
            BufReader::new(File::open(file_holding(path))?)
        }
        _ => {
            return Err(Error::input(
                "a run from a piped snapshot cannot be resumed; save the snapshot as a file first",
            ));
        }
    };
    let mut hasher = crc32fast::Hasher::new();
    while let bytes @ [_, ..] = file.fill_buf()? {
        hasher.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Ok(hasher.finalize())
}

fn origin_of(start: &Start, request: &Request) -> Result<String> {
    let cells = match &start.content {
        Content::Soup(soup) => {
            let symmetry = match soup.symmetry {
                SoupSymmetry::NONE => String::new(),
                symmetry => format!(" {symmetry}"),
            };
            format!(
                "a {}{symmetry} soup of density {}, seed {}",
                soup.area.size(),
                soup.density,
                soup.seed
            )
        }
        Content::Cells(cells) => {
            let mut hasher = crc32fast::Hasher::new();
            let numbers = cells
                .runs()
                .iter()
                .flat_map(|run| [run.x, run.y, run.len.into(), run.state.into()]);
            numbers.for_each(|number| hasher.update(&number.to_le_bytes()));
            format!("cells {:08x}", hasher.finalize())
        }
        Content::Tree(tree) => format!("tree {:08x}", tree_checksum(tree, start.rule.planes())?),
        Content::Snapshot(_) => format!("snapshot {:08x}", checksum_of_file(request.source.as_ref())?),
    };
    Ok(format!(
        "{}, {}, from generation {}: {cells}",
        start.rule, start.space, start.generation
    ))
}

/// Removes the comment that names a checkpoint's run from the user's notes, and returns its text.
pub fn take_origin(notes: &mut Notes) -> Option<String> {
    let index = notes
        .comments
        .iter()
        .rposition(|comment| comment.starts_with(ORIGIN_PREFIX))?;
    Some(notes.comments.remove(index)[ORIGIN_PREFIX.len()..].to_owned())
}

impl Checkpoint {
    /// If the file holds a later state of this same run, `start` becomes that. Also returns the soup that
    /// the run began with.
    pub fn open(
        path: &Path,
        every: Duration,
        files: &Files,
        request: &Request,
        default_size: Size,
        start: &mut Start,
    ) -> Result<(Self, Option<Soup>)> {
        if Target::for_path(path).is_ok_and(|target| target.format != Format::Snapshot) {
            return Err(
                Error::input("a checkpoint is a snapshot; end its name in .dihedra").at(path.display()),
            );
        }
        let shared = Arc::new(Shared {
            claim: Claim::take(path)?,
            state: Mutex::default(),
        });
        let (watched, name, files) = (Arc::downgrade(&shared), path.to_owned(), files.clone());
        on_interruption(move |signals| exit_once_saved(&watched, &signals, &name, &files))?;
        let saved = path
            .is_file()
            .then(|| Self::read(path, default_size))
            .transpose()?;
        // Without `--soup`, reuse the seed that the saved run chose.
        if let (Some((_, origin)), Content::Soup(soup), None) = (&saved, &mut start.content, request.seed) {
            soup.seed = origin
                .rsplit_once("seed ")
                .and_then(|(_, seed)| seed.parse().ok())
                .unwrap_or(soup.seed);
        }
        // Earlier releases named a macrocell's run by its cells.
        let is_named_by_cells = saved
            .as_ref()
            .is_some_and(|(_, origin)| origin.contains(": cells "));
        if let (Content::Tree(tree), true) = (&start.content, is_named_by_cells) {
            start.content = Content::Cells(unpacked_tree(tree.clone(), request.read_options().memory)?);
        }
        let origin = origin_of(start, request)?;
        let soup = start.soup();
        shared.state().saved = saved.as_ref().map(|(saved, _)| saved.generation);
        if let Some((saved, saved_origin)) = saved {
            if saved_origin != origin {
                let problem = format!(
                    "that is a checkpoint of another run ({saved_origin}); remove it, or name another file"
                );
                return Err(Error::input(problem).at(path.display()));
            }
            say(format_args!(
                "Resuming from {} at generation {}.",
                path.display(),
                saved.generation
            ));
            *start = saved;
        }
        Ok((
            Self {
                path: path.to_owned(),
                origin,
                timer: SaveTimer::new(every),
                shared,
            },
            soup,
        ))
    }

    fn read(path: &Path, default_size: Size) -> Result<(Start, String)> {
        // What a run could save, it can resume, whatever limit the user gave.
        let context = Context::default();
        let options = ReadOptions {
            memory: memory::available(),
            ..ReadOptions::new(&context)
        };
        let opened @ Opened::Snapshot(_) = pattern::open(path, &options)? else {
            return Err(
                Error::input("that is a pattern and not a checkpoint; name another file").at(path.display()),
            );
        };
        let mut start = Request::default().opened(opened, default_size)?;
        let origin = take_origin(&mut start.notes).unwrap_or_else(|| "a snapshot saved by hand".to_owned());
        Ok((start, origin))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Call this when the run has made new generations. Returns whether it is time to save them.
    pub fn note_progress(&mut self) -> bool {
        let mut state = self.shared.state();
        state.has_unsaved_work = true;
        state.is_interrupted || self.timer.is_due()
    }

    pub fn is_interrupted(&self) -> bool {
        self.shared.state().is_interrupted
    }

    pub fn save(&mut self, simulation: &mut dihedra::simulation::Simulation, notes: &Notes) -> Result<()> {
        let mut header = simulation.header(notes);
        header
            .notes
            .comments
            .push(format!("{ORIGIN_PREFIX}{}", self.origin));
        let target = Target {
            format: Format::Snapshot,
            gzip: false,
        };
        replace_file(&self.path, |out| {
            pattern::write(&target, &header, &mut simulation.contents(), out)?;
            self.shared.claim.confirm()
        })?;
        self.timer.note_success();
        let mut state = self.shared.state();
        (state.saved, state.has_unsaved_work) = (Some(header.generation), false);
        // The other thread ends the process now. Any more work here would only make it save again.
        while state.is_interrupted {
            drop(state);
            std::thread::sleep(PAUSE);
            state = self.shared.state();
        }
        Ok(())
    }
}
