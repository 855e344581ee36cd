//! Saves a search's census at intervals, and resumes from it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use dihedra_core::error::{Error, Result};
use dihedra_core::pattern::Claim;

use super::{Census, LiveCensus, Recipe};
use crate::run::SaveTimer;

struct ClaimedFile {
    path: PathBuf,
    /// Its lock is held while saving, so that an older census never replaces a newer one.
    claim: Mutex<Claim>,
}

impl ClaimedFile {
    /// Also returns the lock, and how many soups the census had.
    fn save(&self, census: &LiveCensus) -> (MutexGuard<'_, Claim>, u64, Result<()>) {
        let claim = self.claim.lock().unwrap_or_else(PoisonError::into_inner);
        let census = census.now();
        let confirmed = claim.confirm().map_err(|error| error.at(self.path.display()));
        (
            claim,
            census.soups.count(),
            confirmed.and_then(|()| census.save(&self.path)),
        )
    }
}

/// A census file that one search saves itself to. No other process can use the file while this lives.
pub struct Checkpoint {
    file: Arc<ClaimedFile>,
    timer: SaveTimer,
}

/// Lets another thread save a search's census at once, so that no slow soup can hold that up.
pub struct Interrupter(Weak<ClaimedFile>, LiveCensus);

impl Interrupter {
    /// Saves the census, and calls `then` with the number of its soups and the result. Nothing else is saved during that
    /// call, so it is safe to end the process there, once the claim is released. Gives `None` if the search is over.
    pub fn interrupt<T>(&self, then: impl FnOnce(u64, Result<()>, &Claim) -> T) -> Option<T> {
        let file = self.0.upgrade()?;
        let (claim, soups, saved) = file.save(&self.1);
        Some(then(soups, saved, &claim))
    }
}

impl Checkpoint {
    /// Claims the file, to be saved `every` so often.
    pub fn claim(path: &Path, every: Duration) -> Result<Self> {
        Ok(Self {
            file: Arc::new(ClaimedFile {
                path: path.to_owned(),
                claim: Mutex::new(Claim::take(path)?),
            }),
            timer: SaveTimer::new(every),
        })
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The census that the file holds, if it exists.
    pub fn saved(&self) -> Result<Option<Census>> {
        self.path()
            .is_file()
            .then(|| Census::open(self.path()))
            .transpose()
    }

    /// The census from which `fresh` goes on with these `soups`. One of another search is refused, and `describe` then
    /// says how to ask for that search.
    pub fn resume(
        &self,
        saved: Census,
        fresh: Census,
        soups: &Range<u64>,
        describe: impl Fn(&Recipe) -> String,
    ) -> Result<Census> {
        let is_left_out = |done: Range<u64>| done.start < soups.start || done.end > soups.end;
        let problem = if saved.recipe.has_outdated_soups() {
            format!(
                "that is a checkpoint of another search ({}); start a new one",
                saved.recipe
            )
        } else if saved.recipe != fresh.recipe {
            format!(
                "that is a checkpoint of another search ({})",
                describe(&saved.recipe)
            )
        } else if saved.soups.iter().any(is_left_out) {
            "that checkpoint holds soups which this search leaves out".to_owned()
        } else {
            // The fresh recipe has the cells of a file's soups, which the saved one lacks.
            return Ok(Census {
                recipe: fresh.recipe,
                planned: fresh.planned,
                ..saved
            });
        };
        Err(Error::input(format!(
            "{problem}; repeat that search's flags, or name another file"
        ))
        .at(self.path().display()))
    }

    /// For the thread that hears of an interruption.
    pub fn interrupter(&self, census: &LiveCensus) -> Interrupter {
        Interrupter(Arc::downgrade(&self.file), census.clone())
    }

    /// Saves the soups that are done now.
    pub fn save(&self, census: &LiveCensus) -> Result<()> {
        self.file.save(census).2
    }

    pub(super) fn is_due(&self) -> bool {
        self.timer.is_due()
    }

    /// Returns only the first of a row of failures. The search should go on, because a full disk may have room later.
    pub(super) fn save_on_the_way(&mut self, census: &LiveCensus) -> Result<()> {
        match self.save(census) {
            Ok(()) => self.timer.note_success(),
            Err(failure) if self.timer.note_failure() => return Err(failure),
            Err(_) => {}
        }
        Ok(())
    }
}
