//! The program under test, and servers and windows that end with their test.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub const DIHEDRA: &str = env!("CARGO_BIN_EXE_dihedra");

/// The program, which keeps what it learns about the adapter out of the user's own cache.
pub fn program() -> Command {
    let mut command = Command::new(DIHEDRA);
    command
        .env("DIHEDRA_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"))
        .env_remove("RUST_LOG");
    command
}

/// A child process that is killed outright when this is dropped.
pub struct Process(pub Child);

impl Process {
    /// Waits for the line of its output that `announcement` accepts.
    pub fn start<T>(command: &mut Command, announcement: impl Fn(&str) -> Option<T>) -> (Self, T) {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut process =
            Self(child.unwrap_or_else(|error| panic!("{command:?} must be installed: {error}")));
        let lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
        let announced = lines
            .map(Result::unwrap)
            .take(20)
            .find_map(|line| announcement(&line));
        (
            process,
            announced.unwrap_or_else(|| panic!("{command:?} did not start")),
        )
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
