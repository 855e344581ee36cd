//! What Ctrl+C does to a run that has a checkpoint.

use std::path::Path;
use std::time::{Duration, Instant};

use dihedra::Result;
use dihedra::run::{CheckpointState, Interrupter, Run};

use super::files::Files;
use super::interruption::{PAUSE, exit_interrupted, on_interruption, say_below};

/// A save after Ctrl+C is announced if it takes longer than this.
const SLOW_SAVE: Duration = Duration::from_millis(600);

fn how_to_resume(state: CheckpointState, path: &Path) -> String {
    match state.saved {
        Some(generation) => format!(
            "interrupted at generation {generation}. Repeat the command to resume from {}",
            path.display()
        ),
        None => "interrupted before anything new was saved".to_owned(),
    }
}

/// From now on, a signal ends the process as soon as that loses no work. If there is some, the run saves it first.
pub fn exit_once_saved(run: Interrupter, path: &Path, files: &Files) -> Result<()> {
    let (path, files) = (path.to_owned(), files.clone());
    on_interruption(move |signals| {
        let (began, mut has_explained) = (Instant::now(), false);
        let mut exit_if_due = |state: CheckpointState, claim: &_| {
            // One signal can arrive twice, through a process group. So only one that answers the message counts.
            if signals.take_ctrl_c() && has_explained || !state.has_unsaved_work {
                exit_interrupted(how_to_resume(state, &path), &files, claim);
            }
            if !has_explained && began.elapsed() > SLOW_SAVE {
                say_below("Saving the checkpoint. Ctrl+C again gives that up, and keeps the one before.");
                has_explained = true;
            }
        };
        while run.interrupt(&mut exit_if_due).is_some() {
            std::thread::sleep(PAUSE);
        }
    })
}

/// Never returns if the run was interrupted and has been saved, because the other thread then ends the process.
pub fn wait_if_exiting(run: &Run) {
    let is_exiting = |state: CheckpointState| state.is_interrupted && !state.has_unsaved_work;
    while run
        .checkpoint()
        .is_some_and(|checkpoint| is_exiting(checkpoint.state()))
    {
        std::thread::sleep(PAUSE);
    }
}
