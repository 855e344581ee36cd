//! Suits the window to its monitor: its first size, and its refresh rate.

use std::time::Duration;

use web_time::Instant;
#[cfg(not(target_family = "wasm"))]
use winit::dpi::LogicalSize;

use crate::workbench::FrameClock;

/// Four fifths of the monitor, but as much of 1280x720 as fits, and no wider than two to one.
#[cfg(not(target_family = "wasm"))]
pub fn first_size(monitor: Option<LogicalSize<u32>>) -> LogicalSize<u32> {
    let monitor = monitor
        .filter(|size| size.width.min(size.height) >= 400)
        .unwrap_or(LogicalSize::new(1280, 720));
    let height = (monitor.height * 4 / 5).max(monitor.height.min(720));
    let width = (monitor.width * 4 / 5)
        .min(2 * height)
        .max(monitor.width.min(1280));
    LogicalSize::new(width, height)
}

/// Asking can take a call to the display's driver, which is too slow for every frame.
const BETWEEN_READINGS: Duration = Duration::from_millis(500);

/// Reads the rate again as frames are drawn. winit has no event for a change of monitor, and on Wayland a
/// window is not told that it moved, and has no monitor until it is shown.
#[derive(Default)]
pub struct RefreshRate {
    last_reading: Option<Instant>,
}

impl RefreshRate {
    /// Leaves the clock as it is while the rate is unknown.
    pub fn update(&mut self, clock: &mut FrameClock, now: Instant, millihertz: impl FnOnce() -> Option<u32>) {
        if self
            .last_reading
            .is_some_and(|last| now - last < BETWEEN_READINGS)
        {
            return;
        }
        self.last_reading = Some(now);
        // A driver that does not know its rate reports 0 or 1 Hz.
        if let Some(rate) = millihertz().filter(|&rate| rate > 1000) {
            clock.refresh = Duration::from_secs(1000) / rate.clamp(30_000, 500_000);
        }
    }
}
