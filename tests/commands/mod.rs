//! The headless commands, run as a user runs them.

mod arrays;
mod bad_input;
mod checkpoints;
#[cfg(target_os = "linux")]
mod drivers;
mod far_runs;
mod films;
mod help;
#[cfg(target_os = "linux")]
mod interruptions;
mod kernel_cache;
mod logging;
mod memory;
mod outputs;
#[cfg(target_os = "linux")]
mod paths;
mod reading;
#[cfg(unix)]
mod recipes;
mod reports;
mod run;
mod series;

use std::path::PathBuf;
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use dihedra_test_support::python;
use serde_json::{Value, json};

use crate::process::{DIHEDRA, program};

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

/// An empty folder to run commands in. Arguments are split at spaces.
struct Folder(tempfile::TempDir);

fn output_of(finished: &Assert) -> String {
    String::from_utf8(finished.get_output().stdout.clone()).unwrap()
}

fn errors_of(finished: &Assert) -> String {
    String::from_utf8(finished.get_output().stderr.clone()).unwrap()
}

/// One message that names each of `causes`, and no panic.
#[track_caller]
fn assert_fails(command: &mut Command, status: i32, causes: &[&str]) -> Assert {
    let finished = command
        .assert()
        .append_context("command", format!("{command:?}"))
        .code(status);
    let errors = errors_of(&finished);
    assert_eq!(
        errors.lines().filter(|line| line.starts_with("error: ")).count(),
        1,
        "{errors}"
    );
    assert!(
        causes.iter().all(|cause| errors.contains(cause)),
        "expected {causes:?} in: {errors}"
    );
    assert!(!errors.contains("panicked"), "{errors}");
    finished
}

#[track_caller]
fn assert_fields(object: &Value, expected: Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(object.get(name), Some(value), "{name} in {object}");
    }
}

#[track_caller]
fn assert_verified(report: &Value) {
    let checks = report["checks"].as_array().unwrap();
    assert!(report["ok"] == true && report["adapter"].is_string() && checks.len() >= 30);
    for check in checks {
        assert_fields(check, json!({ "ok": true, "difference": null }));
    }
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Hidden ones too, in order.
    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// The program, started by a shell that runs `setup` first.
    #[cfg(unix)]
    fn command_after(&self, setup: &str, arguments: &str) -> Command {
        let mut command = Command::new("sh");
        let script = format!("{setup}; exec \"$0\" {arguments}");
        command.current_dir(&self.0).args(["-c", &script, DIHEDRA]);
        command.env("DIHEDRA_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = program();
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    fn output(&self, arguments: &str) -> String {
        output_of(&self.command(arguments).assert().success())
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, causes: &[&str]) {
        assert_fails(&mut self.command(arguments), 2, causes).stdout("");
    }
}
