//! Hands each event from another thread to the part that it concerns.

use dihedra::Gpu;
use dihedra::export::has_extension;
use dihedra_core::error::{ErrorKind, Result};

use super::Workbench;
use crate::workbench::event::{Effect, Event};
use crate::workbench::settings::SettingChange;

impl Workbench {
    /// Takes in what the other threads have sent. It fails if the device is lost, and then needs
    /// [`Self::replace_device`].
    pub fn update(&mut self) -> Result<()> {
        // Look for finished work before reading the channel, so that all the events of that work are read now.
        if self.worker.forget_finished() {
            self.screen.note_answer();
        }
        let is_worker_done = !self.worker.has_unfinished_work();
        while let Ok(event) = self.received.try_recv() {
            match self.handle(event) {
                Ok(()) => {}
                // A report of a lost device can arrive after that device was replaced.
                Err(error) if error.kind() == ErrorKind::DeviceLost => {
                    self.gpu().map_or(Ok(()), Gpu::check)?
                }
                Err(error) => self.screen.show_error(&error),
            }
        }
        if is_worker_done {
            self.identification.stop_expecting_cells();
        }
        if !self.worker.is_changing_family() {
            std::mem::take(&mut self.deferred)
                .into_iter()
                .for_each(|command| self.apply(command));
        }
        if self.worker.is_slow_with_a_file() {
            self.screen.close_file_dialog_of_command();
        }
        self.screen.note_busy(self.is_busy());
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Result<()> {
        if !matches!(event, Event::Picture(_)) {
            self.screen.note_change();
        }
        match event {
            Event::Notice(text) => self.screen.say(text),
            Event::Failed(error) => return Err(error),
            Event::Status(status) => {
                self.views.follow(status.view);
                self.views.add_sample(&status.cells.sample);
                self.views
                    .forget_closed(|number| status.tabs.iter().any(|tab| tab.number == number));
                if let (None, Some(held)) = (&self.status.held, &status.held) {
                    self.views.come_close_to(held.size.width.max(held.size.height));
                }
                if status.dressing.theme != self.status.dressing.theme {
                    self.settings.borrow_theme(status.dressing.theme);
                }
                self.status = status;
                self.play_introduction();
            }
            // A picture from a device that has been replaced cannot be shown.
            Event::Picture(drawn) => self.pictures.receive(drawn.filter(|drawn| {
                let both = drawn.picture.on_gpu().zip(self.gpu.as_ref());
                both.is_none_or(|(picture, gpu)| picture.is_on(gpu))
            })),
            Event::Copied(text) => self.screen.add_effect(Effect::SetClipboard(text)),
            Event::FileUsed(path) => {
                self.screen.close_file_dialog_of_command();
                let folder = path.parent().and_then(|folder| folder.to_str()).map(String::from);
                self.settings.change(SettingChange::Folder(folder));
                // A film cannot be opened again.
                if let Some(file) = path.to_str().filter(|_| !has_extension(&path, "gif")) {
                    self.settings.change(SettingChange::Recent(file.to_owned()));
                }
            }
            Event::ArchiveListed(path, names) => {
                self.chooser.list_archive(path, names);
                self.screen.keep_open_dialog();
            }
            Event::FilmBegan(film) => self.worker.add_film(film),
            Event::ObjectRead(rule, cells) => {
                if self.identification.identify(&rule, cells) {
                    self.screen.say("Identifying… Esc cancels.");
                }
            }
            Event::SearchProgressed(progress) => self.search.receive(progress),
            #[cfg(not(target_family = "wasm"))]
            Event::WorkerPanicked => drop(self.worker.runner.suspend()),
            Event::Identified { number, found } => {
                if let Some(found) = self.identification.receive_identity(number, found)? {
                    self.screen.show_identity(&found.headline);
                }
            }
            Event::Period(period) => self.screen.set_period(period),
            #[cfg(not(target_family = "wasm"))]
            Event::CataloguePage(page) => self.discoveries.receive_page(page),
            #[cfg(not(target_family = "wasm"))]
            Event::Pulled(text) => {
                self.screen.say(text);
                self.discoveries.browse_again(0);
            }
            Event::CollectionListed { listing, files } => self.collections.receive_files(listing, files),
            Event::FilePreviewed {
                listing,
                index,
                preview,
            } => self.collections.receive_preview(listing, index, preview),
            Event::SystemDialogProbed(has_one) => self.chooser.set_has_system_dialog(has_one),
            Event::SystemDialogClosed(dialog, path) => {
                let command = self.chooser.close_system_dialog(dialog, path);
                command.into_iter().for_each(|command| self.apply(command));
            }
            Event::PathLookedUp { number, finding } => {
                let dialog = self.screen.file_dialog();
                let command = dialog.and_then(|dialog| self.chooser.receive(dialog, number, finding));
                command.into_iter().for_each(|command| self.apply(command));
            }
        }
        Ok(())
    }
}
