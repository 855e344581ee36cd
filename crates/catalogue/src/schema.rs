//! The file's layout, and how an older file is brought up to it.

use dihedra_core::error::{Error, Result};
use rusqlite::Connection;

/// Step n takes a file from version n to version n + 1. A released step is never edited: add another, and
/// a fixture of the new version beside `tests/fixtures/catalogue-1.sqlite`.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
];

pub const VERSION: usize = MIGRATIONS.len();

/// `DHDR`, which tells a catalogue from other programs' databases.
const APPLICATION_ID: i64 = 0x4448_4452;

/// The file's version, or 0 if it is empty. Refuses a newer catalogue, and another program's database.
pub fn version(database: &Connection) -> Result<usize> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) \
                 FROM pragma_application_id, pragma_user_version";
    let found: (i64, i64, i64) = database.query_row(query, [], |row| row.try_into())?;
    match found {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, version, _) if version > VERSION as i64 => Err(Error::input(format!(
            "it has schema version {version}, and this Dihedra knows up to {VERSION}; use a newer one"
        ))),
        (APPLICATION_ID, version @ 1.., _) => Ok(version as usize),
        _ => Err(Error::not_a_catalogue()),
    }
}

/// For a file, call this inside a transaction that holds the lock for writing.
pub fn migrate(database: &Connection) -> Result<()> {
    let steps = &MIGRATIONS[version(database)?..];
    if steps.is_empty() {
        return Ok(());
    }
    steps.iter().try_for_each(|step| database.execute_batch(step))?;
    database.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(database.pragma_update(None, "user_version", VERSION as i64)?)
}
