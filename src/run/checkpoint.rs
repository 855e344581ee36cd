//! Saves a run at intervals, and resumes it when the same run is started again.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use dihedra_core::engine::PIECE;
use dihedra_core::grid::SoupSymmetry;
use dihedra_core::memory;
use dihedra_core::pattern::{
    self, CellSource, Claim, Format, Opened, ReadOptions, Target, file_holding, replace_file, tree_checksum,
    unpacked_tree,
};

use super::SaveTimer;
use crate::simulation::{Content, Request, Source, Start};
use crate::{Context, Error, Grid, Result};

/// Starts the comment that names the run which a checkpoint belongs to.
const ORIGIN_PREFIX: &str = "Checkpoint of ";

/// A snapshot that one run saves itself to. No other process can use the file while this lives.
pub struct Checkpoint {
    path: PathBuf,
    /// Describes how the run started, which identifies it.
    origin: String,
    pub(super) timer: SaveTimer,
    shared: Arc<Shared>,
}

/// What an [`Interrupter`] needs too.
struct Shared {
    claim: Claim,
    state: Mutex<CheckpointState>,
}

/// What a checkpoint holds, and what it lacks.
#[derive(Clone, Copy, Debug, Default)]
pub struct CheckpointState {
    /// The generation that the file holds, if it exists.
    pub saved: Option<u64>,
    /// Whether the run has made generations that the file lacks.
    pub has_unsaved_work: bool,
    /// Whether the run has been asked to save and stop.
    pub is_interrupted: bool,
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, CheckpointState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Lets another thread stop a run that has a checkpoint.
pub struct Interrupter(Weak<Shared>);

impl Interrupter {
    /// Asks the run to save and stop, and calls `then`. The state cannot change during that call, so it is safe to end
    /// the process there, once the claim on the file is released. Gives `None` if the run is over.
    pub fn interrupt<T>(&self, then: impl FnOnce(CheckpointState, &Claim) -> T) -> Option<T> {
        let shared = self.0.upgrade()?;
        let mut state = shared.state();
        state.is_interrupted = true;
        Some(then(*state, &shared.claim))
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

fn name_of_cells(cells: &mut dyn CellSource) -> Result<String> {
    let mut hasher = crc32fast::Hasher::new();
    pattern::for_each_merged_run(cells, |run| {
        let numbers = [run.x, run.y, run.len.into(), run.state.into()];
        hasher.update(numbers.map(i64::to_le_bytes).as_flattened());
        Ok(())
    })?;
    Ok(format!("cells {:08x}", hasher.finalize()))
}

fn origin_of(start: &mut Start, request: &Request) -> Result<String> {
    let cells = match &mut start.content {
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
        Content::Cells(cells) => name_of_cells(cells)?,
        Content::Array(array) => name_of_cells(array)?,
        Content::Tree(tree) => format!("tree {:08x}", tree_checksum(tree, start.rule.planes())?),
        Content::Snapshot(_) => format!("snapshot {:08x}", checksum_of_file(request.source.as_ref())?),
    };
    Ok(format!(
        "{}, {}, from generation {}: {cells}",
        start.rule, start.space, start.generation
    ))
}

impl Start {
    /// If the cells come from a checkpoint, removes the comment that names its run from the notes, and returns it.
    pub fn take_origin(&mut self) -> Option<String> {
        let comments = &mut self.notes.comments;
        let index = (comments.iter()).rposition(|comment| comment.starts_with(ORIGIN_PREFIX))?;
        Some(comments.remove(index)[ORIGIN_PREFIX.len()..].to_owned())
    }
}

impl Checkpoint {
    /// Claims the file for the run that `request` resolved to `start`, to be saved `every` so often. Also returns the
    /// later start that the file holds, if it exists. The file of another run is refused.
    ///
    /// If the request left the soup's seed to chance, `start` gets that of the saved run. `once_claimed` is called
    /// before the file is read, which can take long.
    pub fn open(
        path: &Path,
        every: Duration,
        request: &Request,
        start: &mut Start,
        once_claimed: impl FnOnce(Interrupter) -> Result<()>,
    ) -> Result<(Self, Option<Start>)> {
        if Target::for_path(path).is_ok_and(|target| target.format != Format::Snapshot) {
            return Err(
                Error::input("a checkpoint is a snapshot; end its name in .dihedra").at(path.display()),
            );
        }
        let shared = Arc::new(Shared {
            claim: Claim::take(path)?,
            state: Mutex::default(),
        });
        once_claimed(Interrupter(Arc::downgrade(&shared)))?;
        let saved = path.is_file().then(|| Self::read(path)).transpose()?;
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
        if let Some((_, other)) = saved.as_ref().filter(|(_, other)| *other != origin) {
            let problem =
                format!("that is a checkpoint of another run ({other}); remove it, or name another file");
            return Err(Error::input(problem).at(path.display()));
        }
        let resumed = saved.map(|(start, _)| start);
        shared.state().saved = resumed.as_ref().map(|start| start.generation);
        let checkpoint = Self {
            path: path.to_owned(),
            origin,
            timer: SaveTimer::new(every),
            shared,
        };
        Ok((checkpoint, resumed))
    }

    fn read(path: &Path) -> Result<(Start, String)> {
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
        let mut start = Request::default().opened(opened, PIECE)?;
        let origin = start
            .take_origin()
            .unwrap_or_else(|| "a snapshot saved by hand".to_owned());
        Ok((start, origin))
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Call this when the run has made new generations. Returns whether it is time to save them.
    pub(super) fn note_progress(&self) -> bool {
        let mut state = self.shared.state();
        state.has_unsaved_work = true;
        state.is_interrupted || self.timer.is_due()
    }

    /// What it holds now.
    pub fn state(&self) -> CheckpointState {
        *self.shared.state()
    }

    pub(super) fn save(&mut self, grid: &mut Grid) -> Result<()> {
        let mut header = grid.header();
        header
            .notes
            .comments
            .push(format!("{ORIGIN_PREFIX}{}", self.origin));
        let target = Target {
            format: Format::Snapshot,
            gzip: false,
        };
        replace_file(&self.path, |out| {
            pattern::write(&target, &header, &mut grid.simulation_mut().contents(), out)?;
            self.shared.claim.confirm()
        })?;
        self.timer.note_success();
        let mut state = self.shared.state();
        (state.saved, state.has_unsaved_work) = (Some(header.generation), false);
        Ok(())
    }
}
