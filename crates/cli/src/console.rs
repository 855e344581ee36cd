//! Standard output, standard error and the progress bar. All text is escaped here, whoever it came from.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use dihedra::run::Event;
use dihedra_core::error::{Error, Result};
use dihedra_core::escape::for_terminal;
use dihedra_core::grid::Soup;
use dihedra_core::pattern::Notice;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;

use super::hints::{advice, explained};

/// Work that ends sooner than this shows no progress.
const QUIET_AT_FIRST: Duration = Duration::from_millis(500);

/// Writes a result and a newline. If the reader has closed the pipe, as `head` does, the program ends quietly.
pub fn print(result: impl Display) -> Result<()> {
    match print_if_read(result)? {
        true => Ok(()),
        false => std::process::exit(0),
    }
}

/// As [`print`], for a command that has more to do. Returns false if the reader has closed the pipe.
pub fn print_if_read(result: impl Display) -> Result<bool> {
    match writeln!(io::stdout(), "{}", for_terminal(&result.to_string())) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written
            .map(|()| true)
            .map_err(|error| Error::from(error).at("standard output")),
    }
}

/// A report as one line of JSON.
pub fn json_text(report: &impl Serialize) -> String {
    serde_json::to_string(report).expect("every key is text")
}

/// One error that tells of all the failures. A command tries to write every result before it reports any.
pub fn all_succeeded(results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let mut failures: Vec<Error> = results.into_iter().filter_map(Result::err).collect();
    if failures.len() < 2 {
        return failures.pop().map_or(Ok(()), Err);
    }
    let messages: Vec<String> = failures.iter().map(explained).collect();
    Err(Error::failed(messages.join("\nAlso: ")))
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

/// Tells how to get a soup again whose seed was left to chance.
pub fn say_seed(soup: Soup) {
    say(format_args!(
        "Seed {0}: repeat this soup with --soup {0}",
        soup.seed
    ));
}

/// A space, a flag and its value, as a shell takes them.
pub fn shell_flag(flag: &str, value: &str) -> String {
    let joint = if value.starts_with('-') && value != "-" {
        '='
    } else {
        ' '
    };
    format!(" {flag}{joint}{}", shlex::try_quote(value).unwrap_or_default())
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

pub const COMPILING: &str = "Compiling the rule's kernels";

/// Runs `work`, which has no progress to report. If that is long, a terminal shows `activity` meanwhile.
pub fn with_spinner<T>(activity: &'static str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (done, finished) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if finished.recv_timeout(QUIET_AT_FIRST) == Err(RecvTimeoutError::Timeout) {
                let spinner = ProgressBar::new_spinner().with_message(activity);
                spinner.enable_steady_tick(Duration::from_millis(100));
                finished.recv().ok();
                spinner.finish_and_clear();
            }
        });
        let _done = done;
        work()
    })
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
            hidden_until: Some(Instant::now() + QUIET_AT_FIRST),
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

/// A bar that starts once its total is known. It is told what is done, and the total.
pub fn late_progress(unit: &str) -> impl FnMut(u64, u64) {
    let mut bar = None;
    move |done, total| bar.get_or_insert_with(|| Progress::new(total, unit)).show(done)
}

/// Shows the events of a run of so many generations.
pub fn run_progress(generations: u64) -> impl FnMut(Event) {
    let mut progress = Progress::new(generations, "generations");
    move |event| match event {
        Event::Stepped(done) => progress.show(done),
        Event::Notice(notice) => progress.aside(|| say(format_args!("note: {notice}"))),
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
