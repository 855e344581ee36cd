//! Taking in another catalogue's entries.

use std::fmt;
use std::path::Path;

use dihedra_core::error::{Error, ErrorKind, Result};

use super::censuses::insert_census;
use super::entry::{Added, Entry};
use super::file::Catalogue;
use super::filter::{Filter, Order};
use super::store::{insert, update};
use super::submission::{LOCAL_LIMITS, Verified};

/// Entries to a transaction: few enough that a server on the same file is not kept waiting.
const BATCH: u64 = 500;

/// What became of the entries of a merge, a push or a pull.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub new: u64,
    pub known: u64,
    /// Of the known ones, those whose credit went to an earlier discoverer.
    pub recredited: u64,
    /// Why each of the rest was left out.
    pub refused: Vec<Error>,
    /// The censuses that were stored, whether new or in place of shorter ones.
    pub censuses: u64,
    /// What the user should be told besides the counts.
    pub notices: Vec<String>,
}

impl Tally {
    pub fn total(&self) -> u64 {
        self.new + self.known + self.refused.len() as u64
    }

    fn is_all_refused(&self) -> bool {
        !self.refused.is_empty() && self.new + self.known == 0
    }

    pub fn count(&mut self, added: &Added) {
        *if added.is_new {
            &mut self.new
        } else {
            &mut self.known
        } += 1;
    }

    /// Counts a census that was kept, or notes why it was refused. Any other failure is returned.
    pub(super) fn count_census(&mut self, id: i64, is_kept: Result<bool>) -> Result<()> {
        match is_kept {
            Ok(is_kept) => self.censuses += u64::from(is_kept),
            Err(why) if why.kind() == ErrorKind::Input => {
                self.refused.push(why.at(format_args!("census {id}")))
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// The error that ended a push or a pull, with how far it had come.
    pub(super) fn cut_short_by(&self, error: Error) -> Error {
        match self.new {
            0 => error,
            new => error.at(format_args!("after {new} new entries")),
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} new, {} already known", self.new, self.known)?;
        if self.recredited > 0 {
            write!(f, " ({} now credited to an earlier find)", self.recredited)?;
        }
        if !self.refused.is_empty() {
            write!(f, ", {} refused", self.refused.len())?;
        }
        match self.censuses {
            0 => Ok(()),
            1 => write!(f, ", and the sightings of 1 census"),
            count => write!(f, ", and the sightings of {count} censuses"),
        }
    }
}

impl Catalogue {
    /// Takes in the entries and the censuses of the catalogue at `path`, which is only read.
    /// `progress` gets (done, total).
    pub fn merge(&mut self, path: &Path, mut progress: impl FnMut(u64, u64)) -> Result<Tally> {
        let other = Self::copy_of(path)?;
        let everything = Filter {
            order: Order::Oldest,
            ..Filter::default()
        };
        let mut tally = Tally::default();
        let total = other.count(&everything)?;
        for start in (0..total).step_by(BATCH as usize) {
            self.absorb(other.rows(&everything, start..start + BATCH)?, &mut tally)?;
            progress(tally.total(), total);
        }
        let mut censuses = Vec::new();
        for id in other.census_ids(&everything)? {
            match other.census(id) {
                Ok(counts) => censuses.extend(counts),
                Err(why) => tally.refused.push(why),
            }
        }
        if !censuses.is_empty() && !tally.is_all_refused() {
            tally.censuses = self.write(|database| {
                let insert = |counts| insert_census(database, counts, false).map(u64::from);
                censuses.iter().map(insert).sum()
            })?;
        }
        self.conclude(tally)
    }

    /// Ends a merge or a pull. A missing file is made even if there was nothing to take, because the command succeeded.
    pub(super) fn conclude(&mut self, tally: Tally) -> Result<Tally> {
        if tally.refused.is_empty() {
            self.make()?;
        }
        Ok(tally)
    }

    /// The discoverer with the earlier date is credited. Names, notes and soups already here are never replaced.
    pub(super) fn absorb(&mut self, entries: Vec<Result<Entry>>, tally: &mut Tally) -> Result<()> {
        let mut checked = Vec::new();
        for entry in entries {
            match entry.and_then(|entry| Ok((self.check(&entry)?, entry.date))) {
                Ok(pair) => checked.push(pair),
                Err(why) => tally.refused.push(why),
            }
        }
        if checked.is_empty() {
            return Ok(());
        }
        self.write(|database| {
            for (verified, date) in checked {
                let added = insert(database, &verified, Some(&date))?;
                let mut entry = added.entry.clone();
                entry.label.fill_from(&verified.label);
                if date < entry.date {
                    tally.recredited += u64::from(entry.label.discoverer != verified.label.discoverer);
                    entry.label.discoverer = verified.label.discoverer;
                    entry.date = date;
                }
                if entry != added.entry {
                    update(database, &entry)?;
                }
                tally.count(&added);
            }
            Ok(())
        })
    }

    /// Verifies an entry, unless this catalogue already has that object.
    fn check(&self, entry: &Entry) -> Result<Verified> {
        match self.find(&entry.rule, &entry.object.apgcode)? {
            Some(known) => Ok(Verified {
                rule: known.rule,
                object: known.object,
                label: entry.label.clone(),
            }),
            None => (entry
                .submission()
                .and_then(|submission| Ok(submission.verify(LOCAL_LIMITS)?)))
            .map_err(|error| error.at(format_args!("entry {}", entry.id))),
        }
    }
}
