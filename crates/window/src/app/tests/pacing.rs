//! When generations and frames come. The clocks are made up.

use crate::app::{FramePainter, Screen};
use crate::workbench::{FrameClock, GenerationClock, Speed, TurnClock};
use dihedra::render::Canvas;

use crate::workbench::tests::*;

#[test]
fn speed_does_not_depend_on_the_frame_rate() {
    for (speed, frames) in [(1, 144), (30, 60), (30, 7), (50_000, 25)] {
        let (start, mut position) = (Instant::now(), 0);
        let mut clock = GenerationClock::starting(0, start);
        for frame in 1..=10 * frames {
            position = clock.due(
                start + Duration::from_secs(frame) / frames as u32,
                Speed::of(speed as f64),
                position,
                1,
            );
        }
        assert!(
            position.abs_diff(10 * speed) <= 1,
            "{position} at {speed} a second and {frames} frames"
        );
    }
}

#[test]
fn dear_frames_leave_the_run_its_time_and_still_answer_keys() {
    let (mut clock, began) = (FrameClock::new(), Instant::now());
    (0..20).for_each(|_| clock.drew(began, Duration::from_millis(25)));
    let wait = |short_of_time, is_answer| (clock.next_frame(short_of_time, is_answer) - began).as_millis();
    assert_eq!(
        [wait(true, false), wait(true, true), wait(false, false)],
        [249, 50, 16]
    );
}

#[test]
fn the_worker_takes_long_turns_only_while_the_window_asks_seldom() {
    let (mut clock, began) = (TurnClock::default(), Instant::now());
    let at = |milliseconds| began + Duration::from_millis(milliseconds);
    let turns = [0, 16, 176, 776, 792].map(|request| {
        clock.note_request(at(request));
        clock.turn(at(request)).as_millis()
    });
    assert_eq!(turns, [4, 4, 20, 40, 4]);
    // A minimised window asks for nothing.
    assert_eq!(clock.turn(at(2000)).as_millis(), 40);
}

#[test]
fn a_paused_window_draws_nothing_until_something_changes() {
    for arguments in [BLANK, "--rule D3 --size 20 --paused", "--rule XOR-1L --paused"] {
        let (mut desk, canvas) = (Desk::open(arguments), Canvas::new(gpu(), VIEWPORT).unwrap());
        let (mut screen, mut painter) = (
            Screen::default(),
            FramePainter::new(gpu(), canvas.target().format),
        );
        let screen_rect = Some(egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            egui::vec2(1280.0, 720.0),
        ));
        for command in [Step, Zoom(1), Show(Dialog::Help), Show(Dialog::Save), Cancel] {
            desk.does([command.clone()]);
            let mut frames = 0;
            while screen.frame_due(&desk.bench).is_some() {
                desk.wait_for_picture();
                let input = egui::RawInput {
                    screen_rect,
                    ..Default::default()
                };
                screen
                    .draw(&mut desk.bench, input, VIEWPORT, |frame| {
                        painter.paint(frame, canvas.target())
                    })
                    .unwrap();
                desk.settle();
                frames += 1;
                assert!(
                    frames < 10,
                    "{arguments}: the frames never stop after {command:?}"
                );
            }
            assert!(frames > 0 && !desk.bench.is_busy());
        }
    }
}
