//! The file's layout, and how an older file is brought up to it.

use std::time::Duration;

use rusqlite::{Connection, ErrorCode, MAIN_DB, TransactionBehavior};

use crate::error::{Error, Result};

/// Step n takes a file from version n to version n + 1. A released step is never edited: add another, and
/// a fixture of the new version beside `tests/fixtures/catalogue-1.sqlite`.
const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql")];

/// `DHDR`, which tells a catalogue from other programs' databases.
const APPLICATION_ID: i64 = 0x4448_4452;

/// How long a reader or a writer waits for another.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => not_a_catalogue(),
            _ => Self::failed(error.to_string()),
        }
    }
}

fn not_a_catalogue() -> Error {
    Error::input("it is not a Dihedra catalogue")
}

/// 0 for a file with nothing in it. Refuses a file that this program must not touch.
pub fn version(database: &Connection) -> Result<usize> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) \
                 FROM pragma_application_id, pragma_user_version";
    let found: (i64, i64, i64) = database.query_row(query, [], |row| row.try_into())?;
    match found {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, version, _) if version > MIGRATIONS.len() as i64 => Err(Error::input(format!(
            "it has schema version {version}, and this Dihedra knows up to {}; use a newer one",
            MIGRATIONS.len()
        ))),
        (APPLICATION_ID, version @ 1.., _) => Ok(version as usize),
        _ => Err(not_a_catalogue()),
    }
}

pub fn prepare(database: &mut Connection) -> Result<()> {
    database.busy_timeout(BUSY_TIMEOUT)?;
    let is_current = version(database)? == MIGRATIONS.len();
    // A commit is on the disk before it is acknowledged. It ends by deleting the journal, which only EXTRA syncs.
    database.pragma_update(None, "synchronous", "EXTRA")?;
    // On macOS a plain sync stops at the drive's cache. SQLite falls back to one where it must.
    database.pragma_update(None, "fullfsync", true)?;
    use_rollback_journal(database)?;
    if is_current {
        return Ok(());
    }
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have migrated while this one waited for the lock.
    for step in &MIGRATIONS[version(&transaction)?..] {
        transaction.execute_batch(step)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
    Ok(transaction.commit()?)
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
