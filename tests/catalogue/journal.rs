//! How commits reach the disk, and what a killed or an older writer leaves behind.

use std::fs;

use rusqlite::Connection;

use super::{Home, VERSION_1, by, classic};

fn beside(home: &Home, ending: &str) -> std::path::PathBuf {
    home.file().with_extension(format!("sqlite{ending}"))
}

/// The files as a kill at this moment would leave them.
pub fn killed(home: &Home, ending: &str) -> Home {
    let copy = Home::new();
    for ending in ["", ending] {
        fs::copy(beside(home, ending), beside(&copy, ending)).unwrap();
    }
    copy
}

fn journal_mode(home: &Home) -> String {
    Connection::open(home.file())
        .unwrap()
        .pragma_query_value(None, "journal_mode", |row| row.get(0))
        .unwrap()
}

fn notes(home: &Home) -> Vec<String> {
    home.entries().into_iter().map(|entry| entry.label.note).collect()
}

/// A version 1 file, and a writer whose change to its three notes is only in the write-ahead log.
pub fn with_open_log() -> (Home, Connection) {
    let home = Home::with(VERSION_1);
    let writer = Connection::open(home.file()).unwrap();
    writer
        .execute_batch("PRAGMA journal_mode = WAL; UPDATE entries SET note = 'logged'")
        .unwrap();
    (home, writer)
}

#[test]
fn a_write_ahead_log_is_folded_in_whole() {
    let (home, _writer) = with_open_log();
    let home = killed(&home, "-wal");
    assert_eq!(notes(&home), ["logged"; 3]);
    assert_eq!(journal_mode(&home), "delete");
    assert_eq!(fs::read_dir(&home.0).unwrap().count(), 1);
}

#[test]
fn a_log_that_is_in_use_is_shared_until_it_is_free() {
    let (home, writer) = with_open_log();
    home.open().add(&classic("tub", by(""))).unwrap();
    assert_eq!(journal_mode(&home), "wal");
    drop(writer);
    assert_eq!(notes(&home), ["logged", "logged", "logged", ""]);
    assert_eq!(journal_mode(&home), "delete");
}

#[test]
fn a_merge_reads_a_log_and_leaves_its_file_alone() {
    let (home, _writer) = with_open_log();
    let ours = Home::new();
    let theirs = killed(&home, "-wal");
    let before = fs::read(theirs.file()).unwrap();
    ours.open().merge(&theirs.file(), |_, _| {}).unwrap();
    assert_eq!(notes(&ours), ["logged"; 3]);
    assert!(fs::read(theirs.file()).unwrap() == before);
}

#[test]
fn a_half_made_commit_is_undone_by_an_open_or_a_merge() {
    let home = Home::new();
    home.open().add(&classic("tub", by(""))).unwrap();
    let writer = Connection::open(home.file()).unwrap();
    writer
        .execute_batch("BEGIN; UPDATE entries SET note = 'never committed'")
        .unwrap();
    writer.cache_flush().unwrap();
    assert_eq!(notes(&killed(&home, "-journal")), [""]);
    let ours = Home::new();
    ours.open()
        .merge(&killed(&home, "-journal").file(), |_, _| {})
        .unwrap();
    assert_eq!(notes(&ours), [""]);
}
