//! Opening a catalogue, and the transaction that every change goes through.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::rule::data_folder;
use rusqlite::{Connection, TransactionBehavior};

use super::{connection, schema, text_search};

/// An open catalogue. Any number of them, in any number of processes, can share one file.
pub struct Catalogue {
    pub(super) database: Connection,
    path: PathBuf,
    /// Until the first change makes the file, `database` is an empty one in memory.
    awaits_file: bool,
    modified_when_opened: Option<SystemTime>,
}

impl Catalogue {
    pub const FILE_NAME: &str = "catalogue.sqlite";

    pub fn default_path() -> Result<PathBuf> {
        Ok(data_folder()?.join(Self::FILE_NAME))
    }

    /// Makes the file and its folder if they are missing, and migrates an older file.
    pub fn open(path: &Path) -> Result<Self> {
        let mut catalogue = Self::to_change(path)?;
        catalogue.make().map(|()| catalogue)
    }

    /// As [`Self::open`], but a missing file is made only by the first change, so that work which fails leaves none.
    pub fn to_change(path: &Path) -> Result<Self> {
        let mut catalogue = Self::connect(path, |path| match path.exists() {
            true => connection::to_write(path),
            false => check_can_be_made(path).and_then(|()| connection::empty()),
        })?;
        catalogue.awaits_file = catalogue.is_in_memory();
        if schema::version(&catalogue.database)? < schema::VERSION {
            catalogue.write(|_| Ok(()))?;
        }
        Ok(catalogue)
    }

    /// Works on a full disk and in a read-only folder. An older file stays as it is, and a missing one is an empty catalogue.
    pub fn to_read(path: &Path) -> Result<Self> {
        Self::connect(path, |path| match path.try_exists()? {
            true => connection::to_read(path),
            false => connection::empty(),
        })
    }

    /// Copies the file into memory, so that no other process can change it during a merge.
    pub(super) fn copy_of(path: &Path) -> Result<Self> {
        Self::connect(path, |path| match path.is_file() {
            true => connection::copy_in_memory(path),
            false => Err(Error::input("there is no such file")),
        })
    }

    fn connect(path: &Path, connect: impl FnOnce(&Path) -> Result<Connection>) -> Result<Self> {
        let open = || {
            let path = std::path::absolute(path)?;
            if path.is_dir() {
                return Err(Error::input("it is a folder, not a catalogue"));
            }
            let modified_when_opened = modified(&path);
            let database = connect(&path)?;
            text_search::register(&database)?;
            Ok(Self {
                modified_when_opened,
                database,
                awaits_file: false,
                path,
            })
        };
        open().map_err(|error| error.at(path.display()))
    }

    fn is_in_memory(&self) -> bool {
        self.database.path() == Some("")
    }

    /// Whether this was read into memory, and the file has changed since.
    pub fn is_outdated(&self) -> bool {
        self.is_in_memory() && modified(&self.path) != self.modified_when_opened
    }

    /// Makes the file if it is still missing.
    pub(super) fn make(&mut self) -> Result<()> {
        match self.awaits_file {
            true => self.write(|_| Ok(())),
            false => Ok(()),
        }
    }

    /// One transaction, which is on the disk when this returns.
    pub(super) fn write<T>(&mut self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let written = match self.awaits_file {
            true => self.write_first(work),
            false => transact(&mut self.database, work),
        };
        written.map_err(|error| match error.kind() {
            ErrorKind::Input => error,
            _ => error.at(self.path.display()),
        })
    }

    fn write_first<T>(&mut self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let is_ours = fs::File::create_new(&self.path).is_ok();
        let written = connection::to_write(&self.path)
            .and_then(|mut database| Ok((transact(&mut database, work)?, database)));
        // The tables are made in the same transaction, so a failure leaves the file with no bytes.
        if written.is_err() && is_ours && self.path.metadata().is_ok_and(|file| file.len() == 0) {
            fs::remove_file(&self.path).ok();
        }
        let (result, database) = written?;
        text_search::register(&database)?;
        (self.database, self.awaits_file) = (database, false);
        Ok(result)
    }
}

fn transact<T>(database: &mut Connection, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    schema::migrate(&transaction)?;
    let result = work(&transaction)?;
    transaction.commit()?;
    Ok(result)
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// Fails early, so that a long search does not find out at its end that it cannot store its objects.
fn check_can_be_made(path: &Path) -> Result<()> {
    // Another process may have made the file itself by now.
    let mut folders = path.ancestors().skip(1);
    let folder = folders.find(|folder| folder.exists()).unwrap_or(Path::new("."));
    let refusal = |cause: std::io::Error| {
        Error::failed(format!(
            "no file can be made in {}: {}",
            folder.display(),
            cause.kind()
        ))
    };
    tempfile::tempfile_in(folder).map(drop).map_err(refusal)
}
