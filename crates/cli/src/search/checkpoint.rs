//! `--checkpoint`: saves a search's census at intervals, and at once on Ctrl+C.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use dihedra::run::SaveTimer;
use dihedra::search::Census;
use dihedra_core::error::Result;
use dihedra_core::pattern::Claim;

use crate::files::Files;
use crate::interruption::{exit_interrupted, on_interruption};

/// The census of a running search. The thread that answers Ctrl+C saves it, so no slow soup can hold that up.
#[derive(Clone)]
pub struct SharedCensus(Arc<Mutex<Census>>);

impl SharedCensus {
    pub fn new(census: Census) -> Self {
        Self(Arc::new(Mutex::new(census)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Census> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct ClaimedFile {
    path: PathBuf,
    claim: Claim,
}

impl ClaimedFile {
    fn save(&self, census: &Census) -> Result<()> {
        self.claim
            .confirm()
            .map_err(|error| error.at(self.path.display()))?;
        census.save(&self.path)
    }
}

pub struct Checkpoint {
    file: Arc<ClaimedFile>,
    timer: SaveTimer,
}

impl Checkpoint {
    pub fn claim(path: &Path, every: Duration) -> Result<Self> {
        Ok(Self {
            file: Arc::new(ClaimedFile {
                path: path.to_owned(),
                claim: Claim::take(path)?,
            }),
            timer: SaveTimer::new(every),
        })
    }

    /// From now on, Ctrl+C saves the census and ends the process. The search has `total` soups.
    pub fn save_on_interruption(&self, census: &SharedCensus, total: u64, files: &Files) -> Result<()> {
        let (file, census, files) = (Arc::downgrade(&self.file), census.clone(), files.clone());
        on_interruption(move |_| {
            let Some(file) = file.upgrade() else { return };
            let census = census.lock();
            let done = census.soups.count();
            let message = match file.save(&census) {
                Ok(()) => format!("stopped with {done} of {total} soups saved; repeat the command to go on"),
                Err(failure) => format!("stopped with {done} of {total} soups done, but {failure}"),
            };
            exit_interrupted(message, &files, &file.claim)
        })
    }

    pub fn save(&self, census: &Census) -> Result<()> {
        self.file.save(census)
    }

    /// Returns only the first of a row of failures. The search should go on, because a full disk may have room later.
    pub fn save_if_due(&mut self, census: &Census) -> Result<()> {
        if !self.timer.is_due() {
            return Ok(());
        }
        match self.save(census) {
            Ok(()) => self.timer.note_success(),
            Err(failure) if self.timer.note_failure() => return Err(failure),
            Err(_) => {}
        }
        Ok(())
    }
}
