//! Ctrl+C, a request to terminate, and a hang-up. A thread of their own answers them, because the main one may be
//! waiting for a driver's compiler, which nothing can interrupt.

use std::ffi::c_int;
use std::fmt::Display;
use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use dihedra_core::error::{Error, Result};
use dihedra_core::pattern::Claim;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

use super::console::say;
use super::files::Files;

/// How often the thread looks for a signal.
pub const PAUSE: Duration = Duration::from_millis(20);

/// The latest signal that nobody has taken yet, or 0.
#[derive(Default)]
pub struct Signals(Arc<AtomicUsize>);

impl Signals {
    fn take(&self) -> Option<c_int> {
        Some(self.0.swap(0, Ordering::Relaxed) as c_int).filter(|&signal| signal != 0)
    }

    /// Whether Ctrl+C was pressed since the last call.
    pub fn take_ctrl_c(&self) -> bool {
        self.take() == Some(SIGINT)
    }
}

/// The signals that end a process, except those that it was started to ignore, as under `nohup`.
#[cfg(target_os = "linux")]
fn heeded_signals() -> Vec<c_int> {
    let status = procfs::process::Process::myself().and_then(|process| process.status());
    let ignored = status.map_or(u64::MAX, |status| status.sigign);
    let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP].into_iter();
    signals
        .filter(|signal| ignored >> (signal - 1) & 1 == 0)
        .collect()
}

/// There is no safe way to ask whether a hang-up is ignored, so it is left alone.
#[cfg(not(target_os = "linux"))]
fn heeded_signals() -> Vec<c_int> {
    vec![SIGINT, SIGTERM]
}

fn on_signals(numbers: &[c_int], react: impl FnOnce(c_int, Signals) + Send + 'static) -> Result<()> {
    let cannot = |cause| Error::failed(format!("cannot catch Ctrl+C: {cause}"));
    let signals = Signals::default();
    for &number in numbers {
        signal_hook::flag::register_usize(number, signals.0.clone(), number as usize).map_err(cannot)?;
    }
    let watch = move || loop {
        match signals.take() {
            Some(signal) => return react(signal, signals),
            None => std::thread::sleep(PAUSE),
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop).map_err(cannot)
}

/// From now on the signals do not end the process. The first calls `react`, which can look for later ones.
pub fn on_interruption(react: impl FnOnce(Signals) + Send + 'static) -> Result<()> {
    // A script's background jobs start with SIGINT ignored, and `kill -INT` should still stop them in good order.
    let numbers = [heeded_signals(), vec![SIGINT, SIGTERM]].concat();
    on_signals(&numbers, |_, signals| react(signals))
}

/// The signals end the process as they usually do, but leave no half-written file behind.
pub fn remove_drafts_on_interruption(files: &Files) -> Result<()> {
    if !files.has_outputs() {
        return Ok(());
    }
    let files = files.clone();
    on_signals(&heeded_signals(), move |signal, _| {
        files.remove_drafts();
        low_level::emulate_default_handler(signal).ok();
    })
}

/// Makes a write past `ulimit -f` fail like one to a full disk, instead of ending the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        Arc::new(std::sync::atomic::AtomicBool::new(false)),
    )
    .ok();
}

/// Says something on a line of its own, below the progress bar and the terminal's `^C`.
pub fn say_below(message: impl Display) {
    let line_break = if std::io::stderr().is_terminal() { "\n" } else { "" };
    say(format_args!("{line_break}{message}"));
}

/// Ends the process with status 1. It runs no exit handlers, because a driver's can crash while a thread is using it.
pub fn exit_interrupted(message: impl Display, files: &Files, claim: &Claim) -> ! {
    files.remove_drafts();
    claim.release();
    say_below(format_args!("error: {message}"));
    low_level::exit(1)
}
