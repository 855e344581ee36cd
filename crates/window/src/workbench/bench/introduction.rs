//! Moves the introduction on as its scenes play.

use web_time::Instant;

use super::Workbench;
use crate::workbench::command::Command;
use crate::workbench::lesson::Lesson;

/// The last scene draws back until all the grid is in view, and halves its zoom in this many seconds.
const SECONDS_TO_HALVE: f64 = 1.2;

impl Workbench {
    /// For each new status. A scene that the user has drawn on or zoomed stays.
    pub(super) fn play_introduction(&mut self) {
        let Some(lesson) = self.status.lesson.filter(|_| self.screen.is_introduction_playing) else {
            return;
        };
        if self.worker.has_unfinished_work() {
            return;
        }
        let is_over = |last: u64| self.status.cells.generation >= last.into();
        let is_whole = self
            .views
            .camera()
            .shows_within(self.status.view.extent.area, self.views.stage().free);
        if lesson.last_generation().is_some_and(is_over) {
            self.apply(Command::Introduce(lesson.next()));
        } else if lesson == Lesson::Billion && !is_whole {
            let last = self.screen.last_drawn_back.replace(Instant::now());
            let seconds = last.map_or(0.0, |last| last.elapsed().as_secs_f64());
            self.views
                .apply(&Command::ZoomBy(0.5_f64.powf(seconds / SECONDS_TO_HALVE)));
        }
    }
}
