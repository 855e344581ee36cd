//! Slow work leaves the window free, and can be cancelled.

use crate::workbench::background::Jobs;
use crate::workbench::{Event, Events};

use super::*;

/// Opens a named pipe. The worker is then busy for just as long as the test likes.
#[cfg(unix)]
fn begin_slow_open(desk: &mut Desk) -> std::fs::File {
    let path = desk.path("slow.rle");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(&path)
            .status()
            .unwrap()
            .success()
    );
    desk.bench.apply(Open(path.clone()));
    let pipe = std::fs::File::options().write(true).open(path).unwrap();
    desk.wait_until(|bench| bench.work().slow_task().is_some());
    pipe
}

#[cfg(unix)]
fn end_slow_open(desk: &mut Desk, mut pipe: std::fs::File) {
    std::io::Write::write_all(&mut pipe, b"#CXRLE Pos=-1,0\nx = 3, y = 1, rule = B3/S23\n3o!").unwrap();
    drop(pipe);
    desk.settle();
}

#[cfg(unix)]
#[test]
fn while_a_file_is_read_the_view_answers_and_edits_wait_their_turn() {
    let mut desk = Desk::open(BLANK);
    let pipe = begin_slow_open(&mut desk);
    assert_eq!(desk.bench.work().slow_task().unwrap().title(), "Opening slow.rle");

    let before = desk.bench.views().camera();
    [Zoom(1), Show(Dialog::Help), Step]
        .into_iter()
        .for_each(|command| desk.bench.apply(command));
    assert_ne!(desk.bench.views().camera(), before);
    assert_eq!(desk.bench.screen().dialog, Some(Dialog::Help));
    desk.wait_for_picture();
    assert!(desk.bench.pictures().is_up_to_date(&desk.bench.wanted_picture()));
    assert_eq!(desk.bench.work().unfinished_commands(), 2);

    end_slow_open(&mut desk, pipe);
    assert_eq!(desk.cells(), points(&[(0, -1), (0, 0), (0, 1)]));
}

#[cfg(unix)]
#[test]
fn escape_cancels_slow_work_and_what_waited_for_it() {
    let mut desk = Desk::open("--size 40 --soup 1 --paused");
    let before = desk.state();
    let pipe = begin_slow_open(&mut desk);
    for command in [
        Clear,
        Save(desk.path("out.rle")),
        SetSpace(Space::Infinite),
        Cancel,
    ] {
        desk.bench.apply(command);
    }
    end_slow_open(&mut desk, pipe);
    assert!(desk.notice().ends_with("cancelled."), "{}", desk.notice());
    assert_eq!(desk.state(), before);
    assert!(!desk.path("out.rle").exists());
    assert_eq!(desk.does([Step]).cells(), before.after(1));
}

#[test]
fn quitting_finishes_a_save() {
    let mut desk = Desk::open("--size 300 --soup 1 --paused");
    let path = desk.path("last.rle");
    let expected = desk.state().after(64);
    desk.bench.apply(BigStep);
    desk.bench.apply(Save(path.clone()));
    assert_eq!(desk.reopen(BLANK).does([Open(path)]).cells(), expected);
}

#[test]
fn a_film_runs_beside_the_commands_until_it_is_cancelled() {
    let mut desk = Desk::open("--size 2048 --soup 1 --paused --speed 20000");
    desk.bench.apply(Export(desk.path("long.gif")));
    desk.bench.apply(Clear);
    desk.wait_until(|bench| bench.work().films().len() == 1 && !bench.work().has_unfinished_work());
    assert_eq!(desk.does([Cancel]).notice(), "Filming long.gif: cancelled.");
    assert!(!desk.path("long.gif").exists());
}

#[test]
fn a_job_that_panics_is_reported_as_failed() {
    let (events, received) = Events::channel(|| {});
    Jobs::new(&events).start(|| std::panic::resume_unwind(Box::new(())));
    assert!(matches!(received.recv(), Ok(Event::Failed(_))));
    assert!(!events.has_unfinished_work());
}
