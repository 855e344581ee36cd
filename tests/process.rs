//! Servers and windows that end with their test.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// A child process that is killed outright when this is dropped.
pub struct Process(pub Child);

impl Process {
    /// Waits for the line of its output that `announcement` accepts.
    pub fn start<T>(command: &mut Command, announcement: impl Fn(&str) -> Option<T>) -> (Self, T) {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut process =
            Self(child.unwrap_or_else(|error| panic!("{command:?} must be installed: {error}")));
        let lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
        let announced = lines.map(Result::unwrap).take(20).find_map(|line| announcement(&line));
        (process, announced.unwrap_or_else(|| panic!("{command:?} did not start")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
