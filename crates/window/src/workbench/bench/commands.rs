//! Hands each command to the part that it concerns, or to the worker.

use std::path::PathBuf;

use dihedra::link::Link;
use dihedra_core::error::{Error, Result};

use super::{HIDDEN_CONTROLS, Workbench};
use crate::workbench::command::{Collection, Command, Dialog, Tool};
use crate::workbench::event::Effect;
use crate::workbench::request::WorkKind;
use crate::workbench::settings::SettingChange;

impl Workbench {
    /// A command that fails changes nothing, and leaves a notice that says why.
    pub fn apply(&mut self, command: Command) {
        if self.worker.is_changing_family() && !command.is_for_any_family() {
            return self.deferred.push(command);
        }
        self.screen.note_command(&command);
        if let Err(error) = self.dispatch(command) {
            self.screen.show_error(&error);
        }
    }

    /// Does the window's part of a command, and sends it to the worker if the worker has a part too.
    fn dispatch(&mut self, mut command: Command) -> Result<()> {
        if let Command::Press(tool) = &mut command
            && *tool.get_or_insert(self.screen.tool) == Tool::Pick
        {
            self.screen.tool = Tool::Draw;
        }
        // While the wall of rules is open, the scene's camera does not move.
        let moves_camera = command.only_changes_the_view()
            && !matches!(
                command,
                Command::SetStage(_) | Command::MovePointer(_) | Command::Release
            );
        if self.status.wall.is_none() || !moves_camera {
            self.views.apply(&command);
        }
        if let Command::PasteText(text) | Command::PasteTextInPlace(text) = &command
            && Link::is_meant(text)
        {
            command = Command::OpenLink(text.parse()?);
        }
        let is_for_worker = match &command {
            Command::OpenLink(link) => {
                self.screen.dialog = None;
                self.screen.look = link.get("look")?.unwrap_or(self.screen.look);
                true
            }
            Command::ShowExample(example) => {
                self.screen.dialog = None;
                self.screen.look = example.look();
                true
            }
            Command::Introduce(lesson) => {
                self.settings.change(SettingChange::Introduced);
                if let Some(lesson) = lesson {
                    self.screen.dialog = None;
                    self.screen.look = lesson.look();
                }
                true
            }
            Command::Identify if !self.status.family.is_rings() => {
                self.identification.expect_cells();
                true
            }
            Command::PasteText(_)
            | Command::Stamp(_)
            | Command::StampCells(..)
            | Command::OpenHeld
            | Command::OpenCells(..)
            | Command::SetNotes(_)
            | Command::Restore(_) => {
                self.screen.dialog = None;
                true
            }
            Command::Open(_) => {
                self.screen.dialog.take_if(|dialog| *dialog == Dialog::Library);
                true
            }
            Command::Cancel => !self.cancel(),
            command => !self.dispatch_own(command)?,
        };
        if is_for_worker {
            let changes_family = command
                .family()
                .is_some_and(|family| family != self.status.family);
            if changes_family {
                self.identification.cancel();
            }
            self.worker
                .send_work(WorkKind::Command(command), self.view(), changes_family);
        }
        Ok(())
    }

    /// Carries out a command that has nothing to do with the cells, and returns whether it was such a command.
    fn dispatch_own(&mut self, command: &Command) -> Result<bool> {
        match command {
            Command::SetTool(tool) => {
                self.screen.tool = *tool;
                if *tool == Tool::Pick {
                    self.screen.say("Click a cell to draw with its state.");
                }
            }
            Command::Paste => self.screen.add_effect(Effect::GetClipboard),
            Command::PasteInPlace => self.screen.add_effect(Effect::GetClipboardInPlace),
            Command::ToggleSearch if self.search.is_running() => self.search.stop(),
            Command::ToggleSearch => self
                .search
                .start(self.backend.clone(), self.status.cells.rule.naming_rule()),
            Command::CopyPeriod => self.screen.copy_period(&self.status),
            Command::Show(dialog) => self.show(*dialog),
            Command::SaveAgain if !self.status.file.may_replace => self.show(Dialog::Save),
            Command::ShowCollection(collection) => {
                if let Collection::Folder(folder) = collection {
                    self.settings
                        .change(SettingChange::LibraryFolder(folder.display().to_string()));
                }
                self.collections.show(collection.clone());
            }
            Command::ListFolder(folder) => self.chooser.list(folder.clone()),
            Command::ChooseFile(name) => {
                let dialog = self
                    .screen
                    .file_dialog()
                    .ok_or_else(|| Error::input("no file dialog is open"))?;
                self.chooser.choose(dialog, name.clone());
            }
            #[cfg(not(target_family = "wasm"))]
            Command::Record(label) => {
                self.settings
                    .change(SettingChange::Discoverer(label.discoverer.clone()));
                self.discoveries
                    .record(self.identification.identified(), label.clone())?;
            }
            #[cfg(not(target_family = "wasm"))]
            Command::Submit(label, server, token) => {
                self.discoveries.submit(
                    self.identification.identified(),
                    label.clone(),
                    server.clone(),
                    token,
                )?;
                self.settings
                    .change(SettingChange::Discoverer(label.discoverer.clone()));
                self.settings.change(SettingChange::Server(server.clone()));
            }
            #[cfg(not(target_family = "wasm"))]
            Command::Pull(server) => {
                self.discoveries.pull(server.clone())?;
                self.settings.change(SettingChange::Server(server.clone()));
            }
            #[cfg(not(target_family = "wasm"))]
            Command::Browse(filter, page) => self.discoveries.browse(filter.clone(), *page),
            Command::SetTheme(theme) => self.settings.change(SettingChange::Theme(*theme)),
            Command::ToggleControls => {
                self.settings
                    .change(SettingChange::Controls(!self.settings().controls));
                if !self.settings().controls {
                    self.screen.say(HIDDEN_CONTROLS);
                }
                // The worker reads cells for the side panel only while that is shown.
                return Ok(false);
            }
            Command::ToggleLook(part) => {
                self.screen.look = self.screen.look.toggled(*part);
                self.settings.change(SettingChange::Look(self.screen.look));
            }
            Command::ToggleMinimap => {
                self.settings
                    .change(SettingChange::Minimap(self.settings().hides_minimap));
                // The worker measures the cells on the plane only while that is shown.
                return Ok(false);
            }
            Command::ToggleFullScreen => self.screen.add_effect(Effect::ToggleFullScreen),
            Command::Quit => self.screen.add_effect(Effect::Quit),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn show(&mut self, dialog: Dialog) {
        let last_folder = self.settings().folder.as_ref().map(PathBuf::from);
        if self.screen.dialog.take() == Some(dialog) {
            return;
        }
        if dialog.is_for_files() && self.chooser.has_system_dialog(dialog) {
            let effect = self.chooser.open_system_dialog(dialog, last_folder);
            return effect
                .into_iter()
                .for_each(|effect| self.screen.add_effect(effect));
        }
        self.screen.dialog = Some(dialog);
        if dialog.is_for_files() {
            self.chooser.open(last_folder);
        }
        #[cfg(not(target_family = "wasm"))]
        if dialog == Dialog::Catalogue {
            self.discoveries.browse_again(self.discoveries.page().number);
        }
    }

    /// Esc ends one thing at a time. Returns whether it ended something on this thread. If not, the worker drops the
    /// pattern in hand, a run to a far generation, or the selection.
    fn cancel(&mut self) -> bool {
        if self.screen.dialog.take().is_some() {
            return true;
        }
        if self.worker.cancel_slow_work() {
            self.deferred.clear();
            return true;
        }
        if self.status.held.is_some() || self.status.pending.is_some() || self.status.wall.is_some() {
            return false;
        }
        if self.identification.cancel() {
            return true;
        }
        let has_other = self.status.playback.destination.is_some() || self.status.selection.is_some();
        let film = self
            .worker
            .films()
            .iter()
            .rfind(|film| !has_other && !film.is_cancelled());
        film.inspect(|film| film.cancel()).is_some()
    }
}
