//! Connections to a catalogue's file: one that writes safely, and one that reads where nothing can be written.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dihedra_core::error::{Error, ErrorKind, Result};
use rusqlite::backup::{Backup, StepResult};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::schema;

/// How long a reader or a writer waits for another.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// The endings of SQLite's side files: the rollback journal and the write-ahead log.
const LOGS: [&str; 2] = ["-journal", "-wal"];

/// Makes an empty file if there is none. `path` is absolute, so SQLite cannot take it for `:memory:` or a URI.
pub fn to_write(path: &Path) -> Result<Connection> {
    let database = Connection::open(path)?;
    prepare(&database).map(|()| database)
}

pub fn prepare(database: &Connection) -> Result<()> {
    database.busy_timeout(BUSY_TIMEOUT)?;
    schema::version(database)?;
    // A commit is on the disk before it is acknowledged. It ends by deleting the journal, which only EXTRA syncs.
    database.pragma_update(None, "synchronous", "EXTRA")?;
    // On macOS a plain sync stops at the drive's cache. SQLite falls back to one where it must.
    database.pragma_update(None, "fullfsync", true)?;
    database.pragma_update(None, "foreign_keys", true)?;
    use_rollback_journal(database)
}

/// Folds the write-ahead log of an older file into it. Such a log is indexed in shared memory, so two machines
/// that reach the file over NFS would corrupt it.
fn use_rollback_journal(database: &Connection) -> Result<()> {
    if database.is_readonly(MAIN_DB)? {
        return Ok(());
    }
    match database.pragma_update(None, "journal_mode", "DELETE") {
        // Another program has the log open. It still works, and a later open will fold it in.
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => Ok(()),
        outcome => Ok(outcome?),
    }
}

/// A catalogue with no entries, in memory.
pub fn empty() -> Result<Connection> {
    let database = Connection::open_in_memory()?;
    schema::migrate(&database).map(|()| database)
}

/// Opens the file itself if it is up to date and readable in place. Otherwise it makes a [`copy_in_memory`].
pub fn to_read(path: &Path) -> Result<Connection> {
    let database = match in_place(path) {
        Ok(database) if schema::version(&database)? == schema::VERSION => database,
        Ok(older) => migrated_copy(&older)?,
        Err(error) => without_writing(path, error)?,
    };
    // A long list is otherwise sorted in a temporary file.
    database.pragma_update(None, "temp_store", "MEMORY")?;
    database.pragma_update(None, "query_only", true)?;
    Ok(database)
}

/// The copy is migrated to the present version.
pub fn copy_in_memory(path: &Path) -> Result<Connection> {
    match in_place(path) {
        Ok(database) => migrated_copy(&database),
        Err(error) => without_writing(path, error),
    }
}

fn in_place(path: &Path) -> Result<Connection> {
    // A read-only connection cannot undo a killed writer's half-made commit, and so cannot read past it.
    // SQLite still opens a write-protected file.
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    database.busy_timeout(BUSY_TIMEOUT)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log(path))?;
    schema::version(&database).map(|_| database)
}

/// Reads a file in a folder that cannot be written. SQLite would write there to read a file that is in WAL mode
/// or has an unfinished commit.
fn without_writing(path: &Path, error: Error) -> Result<Connection> {
    if error.kind() == ErrorKind::Input {
        return Err(error);
    }
    let stamp = || path.metadata().and_then(|file| file.modified()).ok();
    let before = stamp();
    let copy = if has_log(path) {
        let folder = tempfile::tempdir()?;
        let copy = folder.path().join("copy.sqlite");
        for ending in LOGS.into_iter().chain([""]) {
            // Not `fs::copy`, which would keep a file write-protected.
            if let Ok(mut file) = fs::File::open(beside(path, ending)) {
                std::io::copy(&mut file, &mut fs::File::create(beside(&copy, ending))?)?;
            }
        }
        in_place(&copy).and_then(|database| migrated_copy(&database))
    } else {
        let name: String = form_urlencoded::byte_serialize(path.as_os_str().as_encoded_bytes()).collect();
        let uri = format!("file:{}?immutable=1", name.replace('+', "%20"));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        migrated_copy(&Connection::open_with_flags(uri, flags).map_err(|_| error.clone())?)
    };
    // Neither way takes a lock, so someone with the right to write may have done so meanwhile.
    if stamp() == before { copy } else { Err(error) }
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    // SQLite keeps a log beside the file that a link leads to.
    let mut name = fs::canonicalize(path).unwrap_or(path.into()).into_os_string();
    name.push(ending);
    name.into()
}

fn has_log(path: &Path) -> bool {
    let is_filled = |ending| beside(path, ending).metadata().is_ok_and(|log| log.len() > 0);
    LOGS.into_iter().any(is_filled)
}

fn migrated_copy(source: &Connection) -> Result<Connection> {
    schema::version(source)?;
    let mut copy = Connection::open_in_memory()?;
    if Backup::new(source, &mut copy)?.step(-1)? != StepResult::Done {
        return Err(Error::failed("another program keeps it locked"));
    }
    copy.pragma_update(None, "temp_store", "MEMORY")?;
    schema::migrate(&copy).map(|()| copy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_and_reopened_files_sync_fully_and_share_no_memory() {
        let folder = tempfile::tempdir().unwrap();
        for _ in 0..2 {
            let database = Connection::open(folder.path().join("catalogue.sqlite")).unwrap();
            prepare(&database).unwrap();
            let setting = |name| {
                database
                    .pragma_query_value(None, name, |row| row.get::<_, i64>(0))
                    .unwrap()
            };
            // 3 is EXTRA.
            assert_eq!((setting("fullfsync"), setting("synchronous")), (1, 3));
            let mode = database.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0));
            assert_eq!(mode.unwrap(), "delete");
        }
    }
}
