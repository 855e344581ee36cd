//! A catalogue in a read-only folder, or on a full disk.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use rusqlite::Connection;

use super::journal::{killed, with_open_log};
use super::{Home, VERSION_1, VERSION_2, VERSION_3, is_root};

/// The command, started by `wrapper`.
fn wrapped(wrapper: &[&str], inner: &Command) -> Command {
    let mut command = Command::new(wrapper[0]);
    command
        .args(&wrapper[1..])
        .arg(inner.get_program())
        .args(inner.get_args());
    command.current_dir(inner.get_current_dir().unwrap());
    for (name, value) in inner.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command
}

/// Root gives up its right to pass over permissions.
fn obeying_permissions(inner: Command) -> Command {
    match is_root() {
        true => wrapped(
            &[
                "setpriv",
                "--bounding-set=-dac_override",
                "--inh-caps=-dac_override",
            ],
            &inner,
        ),
        false => inner,
    }
}

/// No byte can be written to any file, in the temporary folder either.
fn with_no_room(inner: Command) -> Command {
    wrapped(
        &["sh", "-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"],
        &inner,
    )
}

fn set_writable(home: &Home, is_writable: bool) {
    let mode = fs::Permissions::from_mode(if is_writable { 0o755 } else { 0o555 });
    let files = fs::read_dir(&home.0).unwrap().map(|file| file.unwrap().path());
    for path in files.chain([home.0.path().into()]) {
        fs::set_permissions(path, mode.clone()).unwrap();
    }
}

/// The fixture of version 1 is in WAL mode. This one has the rollback journal.
fn journalled_version_1() -> Home {
    let home = Home::with(VERSION_1);
    home.sql("PRAGMA journal_mode = DELETE");
    home
}

fn closed_files() -> Vec<Home> {
    vec![
        Home::with(VERSION_1),
        Home::with(VERSION_2),
        journalled_version_1(),
        Home::with(VERSION_3),
    ]
}

fn check_reading(home: &Home, confine: fn(Command) -> Command, note: &str) {
    let before = fs::read(home.file()).unwrap();
    for (arguments, expected) in [
        (&["catalogue", "list", "--search", "block red"][..], "xs4_0_33"),
        (&["catalogue", "show", "glider"], note),
    ] {
        let done = confine(home.command(arguments)).assert().success();
        let printed = String::from_utf8_lossy(&done.get_output().stdout);
        assert!(printed.contains(expected), "{printed}");
    }
    let refused = confine(home.command(&["catalogue", "add", "xq4_6frc"]))
        .assert()
        .code(1);
    assert!(String::from_utf8_lossy(&refused.get_output().stderr).contains("catalogue.sqlite: "));
    assert!(fs::read(home.file()).unwrap() == before);
}

#[test]
fn a_read_only_folder_is_listed_shown_and_merged_from() {
    let (logging, _writer) = with_open_log();
    let cut_short = journalled_version_1();
    let writer = Connection::open(cut_short.file()).unwrap();
    writer
        .execute_batch("BEGIN; UPDATE entries SET note = 'never committed'")
        .unwrap();
    writer.cache_flush().unwrap();
    let homes = (closed_files().into_iter().chain([killed(&cut_short, "-journal")]))
        .map(|home| (home, "Two lines,"))
        .chain([(killed(&logging, "-wal"), "logged")]);
    for (home, note) in homes {
        set_writable(&home, false);
        check_reading(&home, obeying_permissions, note);
        let ours = Home::new();
        let merge = ours.command(&["catalogue", "merge", home.file().to_str().unwrap()]);
        obeying_permissions(merge).assert().success();
        assert!(ours.entries()[0].label.note.starts_with(note));
        set_writable(&home, true);
    }
}

#[test]
fn reading_changes_no_file_and_leaves_none() {
    for home in closed_files() {
        let before = fs::read(home.file()).unwrap();
        home.run(&["catalogue", "list"]);
        Home::new().run(&["catalogue", "merge", home.file().to_str().unwrap()]);
        assert!(fs::read(home.file()).unwrap() == before);
        assert_eq!(fs::read_dir(&home.0).unwrap().count(), 1);
    }
}

#[test]
fn a_full_disk_is_listed_shown_and_merged_from() {
    for home in closed_files() {
        check_reading(&home, with_no_room, "Two lines,");
    }
    // The catalogue that takes them in has no room either, so it must have the entries already.
    for home in closed_files().into_iter().step_by(2) {
        let ours = Home::with(VERSION_1);
        ours.open();
        let merge = ours.command(&["catalogue", "merge", home.file().to_str().unwrap()]);
        with_no_room(merge)
            .assert()
            .success()
            .stdout("0 new, 3 already known\n");
    }
    let empty = Home::new();
    with_no_room(empty.command(&["catalogue", "add", "xs4_33"]))
        .assert()
        .code(1);
    assert_eq!(fs::read_dir(&empty.0).unwrap().count(), 0);
}

#[cfg(feature = "server")]
#[test]
fn a_read_only_version_1_file_is_served_and_takes_entries_once_it_can() {
    let home = Home::with(VERSION_1);
    set_writable(&home, false);
    let server = super::web::Served::start(obeying_permissions(home.command(&["serve", "--port", "0"])));
    let state = || {
        let status = server.post(r#"{"pattern": "3o!"}"#, &[]).0;
        (status, server.get("/api/v1/entries").1["total"].as_u64().unwrap())
    };
    assert_eq!(state(), (500, 3));
    set_writable(&home, true);
    assert_eq!(state(), (201, 4));
}
