//! Moves the introduction on as its scenes play.

use dihedra_core::grid::Point;
use num_traits::ToPrimitive;

use super::Workbench;
use crate::workbench::command::Command;
use crate::workbench::lesson::Lesson;
use crate::workbench::pacing::Speed;

/// The last scene keeps this many generations' growth in view at first, and runs this many a second.
const FIRST_REACH: f64 = 40.0;

impl Workbench {
    /// For each new status. A scene that the user has drawn on or zoomed stays.
    pub(super) fn play_introduction(&mut self) {
        let Some(lesson) = self.status.lesson.filter(|_| self.screen.is_introduction_playing) else {
            return;
        };
        if self.worker.has_unfinished_work() {
            return;
        }
        let generation = self.status.cells.generation.to_u64().unwrap_or(u64::MAX);
        if lesson.last_generation().is_some_and(|last| generation >= last) {
            self.apply(Command::Introduce(lesson.next()));
        } else if lesson == Lesson::Billion {
            self.draw_back(generation);
        }
    }

    /// A triangle grows from the line's end by a cell a generation. The view and the speed grow with it, until it
    /// meets the one from the other end.
    fn draw_back(&mut self, generation: u64) {
        let reach = (generation as f64).clamp(FIRST_REACH, f64::from(Lesson::LINE / 2));
        let [left, top, right, bottom] = self.views.stage().free;
        let zoom = f64::from((right - left).min(bottom - top)) / (2.3 * reach);
        self.views.apply(&Command::ZoomBy(
            zoom / self.views.camera().zoom().pixels_a_cell(),
        ));
        self.views.apply(&Command::LookAt(Point::new(
            (reach - FIRST_REACH / 2.0) as i64,
            0,
        )));
        if generation >= u64::from(Lesson::LINE / 2) {
            self.screen.is_introduction_playing = false;
            self.apply(Command::SetSpeed(Speed::of(FIRST_REACH)));
        } else if reach / 2.0 > 1.3 * self.status.speed.per_second() {
            self.apply(Command::SetSpeed(Speed::of((reach / 2.0).round())));
        }
    }
}
