//! Follows the refresh rate of the monitor that the window is on.

use std::time::{Duration, Instant};

use crate::workbench::FrameClock;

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
