//! The frames' pace as the window moves between monitors. The clocks are made up.

use std::time::{Duration, Instant};

use crate::app::monitor::RefreshRate;
use crate::workbench::FrameClock;

#[test]
fn frames_follow_the_monitor_that_the_window_is_on() {
    let (mut rate, mut clock, start) = (RefreshRate::default(), FrameClock::new(), Instant::now());
    let readings = [
        (None, 60),
        (Some(144_000), 144),
        (None, 144),
        (Some(0), 144),
        (Some(1000), 144),
        (Some(50_000), 50),
    ];
    for (second, (millihertz, frames)) in (0..).zip(readings) {
        let now = start + Duration::from_secs(second);
        rate.update(&mut clock, now, || millihertz);
        clock.drew(now, Duration::ZERO);
        let interval = clock.next_frame(false, false) - now;
        assert_eq!(
            interval.as_secs_f64().recip().round() as u32,
            frames,
            "after {second} seconds"
        );
    }
}

#[test]
fn the_monitor_is_asked_twice_a_second_and_not_at_every_frame() {
    let (mut rate, mut clock, start) = (RefreshRate::default(), FrameClock::new(), Instant::now());
    let mut readings = 0;
    for frame in 0..300 {
        rate.update(&mut clock, start + Duration::from_millis(10 * frame), || {
            readings += 1;
            Some(100_000)
        });
    }
    assert_eq!(readings, 6);
}

#[test]
fn the_first_size_suits_the_monitor() {
    let size =
        |width, height| <(u32, u32)>::from(crate::app::monitor::first_size(Some((width, height).into())));
    let sizes = [
        size(1024, 600),
        size(1366, 768),
        size(1920, 1080),
        size(5120, 1440),
    ];
    assert_eq!(sizes, [(1024, 600), (1280, 720), (1536, 864), (2304, 1152)]);
}
