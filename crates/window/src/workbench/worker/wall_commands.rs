//! What the commands do while the wall of rules stands in front of the scene.

use dihedra_core::error::Result;

use super::context::WorkerContext;
use super::dispatch::Parts;
use super::wall::Wall;
use crate::workbench::command::Command;

const FIRST_COLUMNS: u32 = 5;

impl Parts {
    /// Opens the wall, and pauses the scene until it closes.
    pub(super) fn show_wall(&mut self, columns: Option<u32>, context: &WorkerContext) -> Result<()> {
        let world = &self.scenes.shown().world;
        let wall = Wall::around(
            &world.rule(),
            columns.unwrap_or(FIRST_COLUMNS).clamp(4, 8),
            context,
        )?;
        if self.wall.replace(wall).is_none() {
            self.plays_after_wall = self.playback.is_playing();
        }
        self.playback.pause(world);
        self.editor.drop_held();
        Ok(())
    }

    pub(super) fn close_wall(&mut self) {
        if self.wall.take().is_some() && self.plays_after_wall {
            self.playback.play(&self.scenes.shown().world);
        }
    }

    /// Returns whether the wall has handled the command. A command for the scene closes the wall.
    pub(super) fn offer_to_wall(&mut self, command: &Command, context: &WorkerContext) -> Result<bool> {
        let Some(wall) = &mut self.wall else {
            return Ok(false);
        };
        match command {
            Command::PlayOrPause => wall.play_or_pause(),
            Command::Step => wall.step_and_pause()?,
            Command::Random | Command::Reboot => *wall = wall.with_another_soup(context)?,
            Command::MutateRule => {
                let columns = wall.status().layout.columns;
                self.show_wall(Some(columns), context)?;
            }
            Command::ToggleWall | Command::Cancel => self.close_wall(),
            Command::ShowWall(_) => return Ok(false),
            command => {
                if !command.only_changes_the_view() {
                    self.close_wall();
                }
                return Ok(false);
            }
        }
        Ok(true)
    }
}
