//! Standard output, standard error and the progress bar. All text is escaped here, whoever it came from.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::hints::advice;
use crate::error::{Error, Result};
use crate::escape::for_terminal;
use crate::pattern::Notice;

/// Writes a result and a newline. If the reader has closed the pipe, as `head` does, the program ends quietly.
pub fn print(result: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{}", for_terminal(&result.to_string())) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        written => written.map_err(|error| Error::from(error).at("standard output")),
    }
}

/// Writes a message to standard error. A failure is ignored, because there is nowhere to report it.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", for_terminal(&message.to_string()));
}

/// Tells what a file's reader had to say.
pub fn say_notices(notices: &[Notice]) {
    notices
        .iter()
        .for_each(|notice| say(format_args!("note: {notice}{}", notice.hint().map_or("", advice))));
}

/// Rows as columns that line up.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cells: Vec<String> = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}"))
            .collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A bar that shows only on a terminal, and only once the work has turned out to be long.
pub struct Progress {
    bar: ProgressBar,
    hidden_until: Option<Instant>,
}

impl Progress {
    pub fn new(total: u64, unit: &str) -> Self {
        let template = format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left");
        let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden()).with_style(style);
        Self {
            bar,
            hidden_until: Some(Instant::now() + Duration::from_millis(500)),
        }
    }

    pub fn show(&mut self, done: u64) {
        if self
            .hidden_until
            .take_if(|until| Instant::now() >= *until)
            .is_some()
        {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_position(done);
    }

    /// Takes the bar off the screen while something else is written.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
