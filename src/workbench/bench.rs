//! The owner of the parts that live on the window's thread. It hands each command and event to one of them.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::background::Events;
use super::chooser::Chooser;
use super::command::{Command, Dialog, Tool};
use super::discoveries::Discoveries;
use super::event::{Effect, Event};
use super::factory::EngineFactory;
use super::pictures::Pictures;
use super::request::{PictureRequest, Request, WorkKind};
use super::screen_state::ScreenState;
use super::settings::{Folders, SettingChange, Settings, SettingsStore};
use super::status::Status;
use super::view::{Stage, ViewState};
use super::views::Views;
use super::worker::{Context, Launch, Worker};
use super::worker_thread::WorkerThread;
use crate::catalogue::Catalogue;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::Gpu;
use crate::view::{Palette, Pixel};

const HIDDEN_CONTROLS: &str = "Press U to show the controls.";

/// No method waits for the GPU, a file or the network, except `new` and `worker`.
pub struct Workbench {
    worker: WorkerThread,
    /// The worker's latest word on the scene.
    status: Box<Status>,
    views: Views,
    pictures: Pictures,
    screen: ScreenState,
    chooser: Chooser,
    discoveries: Discoveries,
    settings: SettingsStore,
    /// Commands for the family that the worker is still turning to.
    deferred: Vec<Command>,
    events: Events,
    received: Receiver<Event>,
    gpu: Gpu,
}

impl Workbench {
    /// Waits until the first cells are loaded. `wake` is called from other threads when [`Self::update`] has
    /// something to do.
    pub fn new(
        factory: EngineFactory,
        launch: Launch,
        folders: Folders,
        stage: Stage,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self> {
        let (events, received) = Events::channel(wake);
        let stored = Settings::load(&folders.settings());
        let mut settings = stored.clone().unwrap_or_default();
        settings.theme = launch.theme.unwrap_or(settings.theme);
        let mut screen = ScreenState::new();
        if !settings.controls {
            screen.say(HIDDEN_CONTROLS);
        }
        if let Err(error) = &stored {
            screen.show_error(error);
        }

        let gpu = factory.gpu.clone();
        let (requests, inbox) = channel();
        let context = Context::new(factory, ViewState::initial(stage), &events, inbox);
        let worker = Worker::new(launch, folders.data.clone(), context)?;
        let status = Box::new(worker.status());
        Ok(Self {
            worker: WorkerThread::new(worker, requests, &events),
            views: Views::new(status.view, stage),
            status,
            pictures: Pictures::default(),
            screen,
            chooser: Chooser::new(&events),
            discoveries: Discoveries::new(folders.data.join(Catalogue::FILE_NAME), &events),
            settings: SettingsStore::new(settings, folders.settings(), &events),
            deferred: Vec::new(),
            events,
            received,
            gpu,
        })
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn views(&self) -> &Views {
        &self.views
    }

    pub fn pictures(&self) -> &Pictures {
        &self.pictures
    }

    pub fn screen(&self) -> &ScreenState {
        &self.screen
    }

    pub fn chooser(&self) -> &Chooser {
        &self.chooser
    }

    pub fn discoveries(&self) -> &Discoveries {
        &self.discoveries
    }

    pub fn settings(&self) -> &Settings {
        self.settings.get()
    }

    pub fn work(&self) -> &WorkerThread {
        &self.worker
    }

    pub fn events(&self) -> &Events {
        &self.events
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn view(&self) -> ViewState {
        ViewState {
            stage: self.views.stage(),
            camera: self.views.camera(),
            pointer: self.views.pointer(),
            theme: self.settings().theme,
            shows_controls: self.settings().controls,
            platform: self.screen.platform,
        }
    }

    pub fn palette(&self) -> Palette {
        Palette::themed(self.status.cells.rule, self.settings().theme)
    }

    pub fn title(&self) -> String {
        let cells = &self.status.cells;
        format!(
            "{} · gen {} · pop {} · dihedra",
            cells.rule, cells.generation, cells.population
        )
    }

    /// Whether a command or a background job is unfinished.
    pub fn is_busy(&self) -> bool {
        self.worker.has_unfinished_work() || self.events.has_unfinished_work()
    }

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

    /// Does the window's part of a command, and sends it to the worker if that has one.
    fn dispatch(&mut self, mut command: Command) -> Result<()> {
        let is_for_worker = match &mut command {
            Command::SetStage(stage) => {
                self.views.set_stage(*stage);
                self.views.is_fitted()
            }
            Command::Fit => {
                self.views.fit();
                true
            }
            Command::Zoom(steps) => {
                self.views.zoom(*steps);
                true
            }
            Command::Pan(eighths) => {
                self.views.pan_eighths(*eighths);
                true
            }
            Command::MovePointer(pixel) => {
                self.views.move_pointer(*pixel);
                true
            }
            Command::Press(tool) => {
                self.views
                    .press(*tool.get_or_insert(self.screen.tool) == Tool::Pan);
                true
            }
            Command::Release => {
                self.views.release();
                true
            }
            Command::Identify if !self.status.family.is_rings() => {
                self.discoveries.expect_cells();
                true
            }
            Command::PasteText(_)
            | Command::Stamp(_)
            | Command::StampCells(..)
            | Command::OpenHeld
            | Command::Restore(_) => {
                self.screen.dialog = None;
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
                self.discoveries.cancel();
            }
            self.worker
                .send_work(WorkKind::Command(command), self.view(), changes_family);
        }
        Ok(())
    }

    /// Carries out a command that has nothing to do with the cells, and says whether it was one.
    fn dispatch_own(&mut self, command: &Command) -> Result<bool> {
        match command {
            Command::SetTool(tool) => self.screen.tool = *tool,
            Command::Paste => self.screen.add_effect(Effect::GetClipboard),
            Command::CopyPeriod => self.screen.copy_period(&self.status),
            Command::Show(dialog) => self.show(*dialog),
            Command::ListFolder(folder) => self.chooser.list(folder.clone()),
            Command::ChooseFile(name) => {
                let dialog = self
                    .screen
                    .file_dialog()
                    .ok_or_else(|| Error::input("no file dialog is open"))?;
                self.chooser.choose(dialog, name.clone());
            }
            Command::Record(label) => {
                self.settings
                    .change(SettingChange::Discoverer(label.discoverer.clone()));
                self.discoveries.record(label.clone())?;
            }
            Command::Submit(label, server, token) => {
                self.discoveries.submit(label.clone(), server.clone(), token)?;
                self.settings
                    .change(SettingChange::Discoverer(label.discoverer.clone()));
                self.settings.change(SettingChange::Server(server.clone()));
            }
            Command::Pull(server) => {
                self.discoveries.pull(server.clone())?;
                self.settings.change(SettingChange::Server(server.clone()));
            }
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
        if dialog.is_for_files() && self.chooser.has_system_dialog() {
            let effect = self.chooser.open_system_dialog(dialog, last_folder);
            return effect
                .into_iter()
                .for_each(|effect| self.screen.add_effect(effect));
        }
        self.screen.dialog = Some(dialog);
        if dialog.is_for_files() {
            self.chooser.open(last_folder);
        } else if dialog == Dialog::Catalogue {
            self.discoveries.browse_again(self.discoveries.page().number);
        }
    }

    /// Esc ends one thing at a time. Says whether that was one of the window's; the worker has the pattern in
    /// hand, the way to a far generation and the selection.
    fn cancel(&mut self) -> bool {
        if self.screen.dialog.take().is_some() {
            return true;
        }
        if self.worker.cancel_slow_work() {
            self.deferred.clear();
            return true;
        }
        if self.status.held.is_some() {
            return false;
        }
        if self.discoveries.cancel() {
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

    /// Takes in what the other threads have sent. It fails if the device is lost, and then needs
    /// [`Self::replace_device`].
    pub fn update(&mut self) -> Result<()> {
        // Finished work is found before the channel is read, so none is forgotten with its events still to come.
        if self.worker.forget_finished() {
            self.screen.note_answer();
        }
        let is_worker_done = !self.worker.has_unfinished_work();
        while let Ok(event) = self.received.try_recv() {
            match self.handle(event) {
                Ok(()) => {}
                // The news of a loss can come after the device was replaced.
                Err(error) if error.kind() == ErrorKind::DeviceLost => self.gpu.check()?,
                Err(error) => self.screen.show_error(&error),
            }
        }
        if is_worker_done {
            self.discoveries.stop_expecting_cells();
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
                self.views.plot(&status.cells.sample);
                self.status = status;
            }
            // One from a device that has been replaced could not be shown.
            Event::Picture(drawn) => self
                .pictures
                .receive(drawn.filter(|drawn| drawn.picture.is_on(&self.gpu))),
            Event::Copied(text) => self.screen.add_effect(Effect::SetClipboard(text)),
            Event::FileUsed(path) => {
                self.screen.close_file_dialog_of_command();
                let folder = path.parent().and_then(|folder| folder.to_str()).map(String::from);
                self.settings.change(SettingChange::Folder(folder));
            }
            Event::ArchiveListed(path, names) => {
                self.chooser.list_archive(path, names);
                self.screen.keep_open_dialog();
            }
            Event::FilmBegan(film) => self.worker.add_film(film),
            Event::ObjectRead(rule, cells) => {
                if self.discoveries.identify(rule, cells) {
                    self.screen.say("Identifying… Esc cancels.");
                }
            }
            Event::WorkerPanicked => drop(self.worker.suspend()),
            Event::Identified { number, found } => {
                if let Some(found) = self.discoveries.receive_identity(number, found)? {
                    self.screen.show_identity(&found.headline);
                }
            }
            Event::Period(period) => self.screen.set_period(period),
            Event::CataloguePage(page) => self.discoveries.receive_page(page),
            Event::Pulled(text) => {
                self.screen.say(text);
                self.discoveries.browse_again(0);
            }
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

    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.screen.take_effects()
    }

    /// Carries on from the last kept states, after the device was lost for the reason `why`.
    pub fn replace_device(&mut self, factory: EngineFactory, why: Error) {
        self.gpu = factory.gpu.clone();
        self.pictures = Pictures::default();
        self.worker
            .send_work(WorkKind::ReplaceDevice(factory, why), self.view(), false);
    }

    /// The picture that a frame should show now.
    pub fn wanted_picture(&self) -> PictureRequest {
        PictureRequest {
            view: self.status.view.id,
            camera: self.view().free_camera(u32::MAX),
            theme: self.settings().theme,
            cells: self.status.cells.version,
        }
    }

    /// The worker draws it once the commands so far have had their turn.
    pub fn ask_for_picture(&mut self) {
        self.pictures.note_request();
        self.worker
            .send(Request::Picture(Box::new(self.wanted_picture())));
    }

    /// Returns what the frame's picture cost, if it was a new one.
    pub fn note_frame(&mut self) -> Option<Duration> {
        self.screen.note_frame();
        self.pictures.note_frame()
    }

    pub fn note_picture_shown(&mut self) {
        self.worker.send(Request::PictureShown);
    }

    /// For the benchmark of frames, which moves the view by less than any key does.
    pub fn pan_pixels(&mut self, pixels: Pixel) {
        self.views.pan(pixels);
    }

    /// For benchmarks and tests: waits for the commands so far, and lends the worker until the next one.
    pub fn worker(&mut self) -> &mut Worker {
        self.worker.suspend()
    }

    /// For benchmarks and tests: waits until all work is done, and a paused grid has caught up.
    pub fn settle(&mut self) -> Result<()> {
        self.worker.resume();
        loop {
            let was_busy = self.is_busy();
            self.update()?;
            let playback = self.status.playback;
            let is_still = playback.is_playing || playback.is_caught_up && !playback.is_preparing;
            if !was_busy && !self.is_busy() && is_still {
                return Ok(());
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    /// Follows another platform's conventions.
    #[cfg(feature = "internals")]
    pub fn set_platform(&mut self, platform: super::platform::Platform) {
        self.screen.platform = platform;
    }
}
