//! The owner of the parts that live on the window's thread.

mod commands;
mod events;
mod introduction;

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use dihedra::{Backend, Gpu};
use dihedra_core::error::{Error, Result};
use dihedra_core::view::{Camera, Palette, Pixel, PixelRect};
use web_time::Instant;

use super::background::{Events, Runner};
use super::chooser::Chooser;
use super::collections::Collections;
use super::command::{Command, Comparison, Tool};
#[cfg(not(target_family = "wasm"))]
use super::discoveries::Discoveries;
use super::event::{Effect, Event, Picture};
use super::factory::EngineFactory;
use super::findings::Identified;
use super::identification::Identification;
use super::pictures::Pictures;
use super::request::{PictureRequest, Request, WorkKind};
use super::screen_state::ScreenState;
use super::search::SoupSearch;
use super::settings::{Folders, SettingChange, Settings, SettingsStore};
use super::status::Status;
use super::view::{Stage, ViewState};
use super::views::Views;
use super::worker::{Launch, Worker, WorkerContext};
use super::worker_thread::WorkerThread;

const HIDDEN_CONTROLS: &str = "Press U to show the controls.";

/// No method waits for the GPU, a file or the network, except `new` and `worker`.
pub struct Workbench {
    worker: WorkerThread,
    /// The latest status that the worker has sent.
    status: Box<Status>,
    views: Views,
    pictures: Pictures,
    screen: ScreenState,
    chooser: Chooser,
    collections: Collections,
    identification: Identification,
    #[cfg(not(target_family = "wasm"))]
    discoveries: Discoveries,
    search: SoupSearch,
    settings: SettingsStore,
    /// For the search.
    backend: Backend,
    /// Commands that wait until the worker has switched to their family.
    deferred: Vec<Command>,
    events: Events,
    received: Receiver<Event>,
    gpu: Option<Gpu>,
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
        let chosen_look = launch.look.or_else(|| settings.look.as_ref()?.parse().ok());
        let mut screen = ScreenState::new(chosen_look.unwrap_or(launch.first_look()));
        if !settings.controls {
            screen.say(HIDDEN_CONTROLS);
        }
        if let Err(error) = &stored {
            screen.show_error(error);
        }

        screen.offers_introduction =
            launch.is_default_grid && !settings.was_introduced && !launch.start.rule.is_ring();
        let (gpu, backend, glides) = (
            factory.gpu.clone(),
            factory.backend.clone(),
            !launch.reduces_motion,
        );
        let collections = Collections::new(&events, factory.backend.context());
        let (requests, inbox) = channel();
        let context = WorkerContext::new(factory, ViewState::initial(stage), &events, inbox);
        let worker = Worker::new(launch, folders.data.clone(), context)?;
        let status = Box::new(worker.status());
        let mut settings = SettingsStore::new(settings, folders.settings(), &events);
        settings.borrow_theme(status.dressing.theme);
        if let Some(file) = status.file.path.as_ref().and_then(|path| path.to_str()) {
            settings.change(SettingChange::Recent(file.to_owned()));
        }
        Ok(Self {
            worker: WorkerThread::new(Runner::new(worker, requests, &events)),
            views: Views::new(status.view, stage, glides),
            status,
            pictures: Pictures::default(),
            screen,
            chooser: Chooser::new(&events),
            collections,
            identification: Identification::new(&events),
            #[cfg(not(target_family = "wasm"))]
            discoveries: Discoveries::new(
                folders.data.join(dihedra_catalogue::Catalogue::FILE_NAME),
                &events,
            ),
            settings,
            search: SoupSearch::new(&events),
            backend,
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

    pub fn collections(&self) -> &Collections {
        &self.collections
    }

    pub fn identified(&self) -> Option<&Identified> {
        self.identification.identified()
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn discoveries(&self) -> &Discoveries {
        &self.discoveries
    }

    pub fn search(&self) -> &SoupSearch {
        &self.search
    }

    /// Whether another tab is shown to the right of the stage's free part, at the same size.
    pub fn is_side_by_side(&self) -> bool {
        let how = self.status.comparison.as_ref().map(|comparison| comparison.how);
        how == Some(Comparison::SideBySide) && self.status.wall.is_none()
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

    /// A browser may have none.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref()
    }

    pub fn view(&self) -> ViewState {
        ViewState {
            stage: self.views.stage(),
            camera: self.views.camera(),
            is_fitted: self.views.is_fitted(),
            pointer: self.views.pointer(),
            theme: self.settings().theme,
            look: self.screen.look,
            tracking: self.views.tracking(),
            shows_controls: self.settings().controls,
            shows_minimap: self.settings().controls && !self.settings().hides_minimap,
            platform: self.screen.platform,
        }
    }

    pub fn palette(&self) -> Palette {
        Palette::for_window(&self.status.cells.rule, self.settings().theme)
    }

    /// That of the tab that is compared with this one.
    pub fn other_palette(&self) -> Option<Palette> {
        let rule = self.status.comparison.as_ref()?.other_rule.as_ref()?;
        Some(Palette::for_window(rule, self.settings().theme))
    }

    /// Where the minimap lies and its camera, while it is shown.
    pub fn minimap(&self) -> Option<(PixelRect, Camera)> {
        let view = self.status.view;
        if !self.view().shows_minimap || self.status.wall.is_some() {
            return None;
        }
        view.extent
            .minimap(view.live, &self.views.camera(), self.views.stage())
    }

    /// The pictures that a frame shows, each with its pixels and its camera: the view, then a second tab if that has
    /// the pixels `beside`, then the minimap.
    pub fn placed_pictures(&self, beside: Option<PixelRect>) -> Vec<(PixelRect, &Picture, Camera)> {
        let Some((picture, camera)) = self.pictures.to_show(&self.wanted_picture()) else {
            return Vec::new();
        };
        let mut placed = vec![(self.views.stage().free, picture, camera)];
        placed.extend(
            beside
                .zip(self.pictures.beside())
                .map(|(area, picture)| (area, picture, camera)),
        );
        let minimap = self.minimap().zip(self.pictures.minimap());
        placed.extend(minimap.map(|((area, camera), picture)| (area, picture, camera)));
        placed
    }

    pub fn title(&self) -> String {
        self.status.title()
    }

    /// Whether a command or a background job is unfinished.
    pub fn is_busy(&self) -> bool {
        self.worker.has_unfinished_work() || self.events.has_unfinished_work()
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.screen.tool = tool;
    }

    /// Shows a notice, in the colour of a failure.
    pub fn show_error(&mut self, error: &Error) {
        self.screen.show_error(error);
        self.screen.note_answer();
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.screen.take_effects()
    }

    /// Carries on from the last kept states, after the device was lost for the reason `why`.
    pub fn replace_device(&mut self, factory: EngineFactory, why: Error) {
        (self.gpu, self.backend) = (factory.gpu.clone(), factory.backend.clone());
        self.pictures = Pictures::default();
        self.worker
            .send_work(WorkKind::ReplaceDevice(factory, why), self.view(), false);
    }

    /// The picture that a frame should show now.
    pub fn wanted_picture(&self) -> PictureRequest {
        let view = ViewState {
            camera: self.views.shown_camera(),
            ..self.view()
        };
        let wall = self.status.wall.as_ref();
        PictureRequest {
            view: self.status.view.id,
            camera: wall.map_or(view.free_camera(u32::MAX), |wall| wall.camera(view.stage)),
            theme: view.theme,
            look: view.look,
            cells: self.status.cells.version,
            is_moving: self.status.is_moving(),
            minimap: self.minimap().map(|(_, camera)| camera),
            beside: (self.status.comparison.as_ref().filter(|_| self.is_side_by_side()))
                .and_then(|comparison| comparison.other_cells),
            wall: wall.map(|wall| (wall.number, wall.generation)),
        }
    }

    /// The worker draws it once the commands so far have had their turn.
    pub fn ask_for_picture(&mut self) {
        self.pictures.note_request();
        self.worker
            .runner
            .send(Request::Picture(Box::new(self.wanted_picture())));
    }

    /// Returns what the frame's picture cost, if it was a new one.
    pub fn note_frame(&mut self) -> Option<Duration> {
        self.screen.note_frame();
        self.pictures.note_frame()
    }

    /// For after each frame: moves a view that is gliding, or following a drag.
    pub fn ease_view(&mut self) {
        self.views.ease(Instant::now());
        if self.views.scroll_after_drag() {
            self.apply(Command::MovePointer(self.views.pointer()));
        }
    }

    pub fn note_picture_shown(&mut self) {
        self.worker.runner.send(Request::PictureShown);
    }

    /// For the benchmark of frames, which moves the view by less than any key does.
    pub fn pan_pixels(&mut self, pixels: Pixel) {
        self.views.pan(pixels);
    }

    /// For benchmarks and tests: waits for the commands so far, and lends the worker until the next one.
    #[cfg(not(target_family = "wasm"))]
    pub fn worker(&mut self) -> &mut Worker {
        self.worker.runner.suspend()
    }

    /// For benchmarks and tests: waits until all work is done, and a paused grid has caught up.
    #[cfg(not(target_family = "wasm"))]
    pub fn settle(&mut self) -> Result<()> {
        self.worker.runner.resume();
        loop {
            let was_busy = self.is_busy();
            self.update()?;
            let playback = self.status.playback;
            let is_still = playback.is_playing || playback.is_caught_up && !playback.is_preparing;
            if !was_busy && !self.is_busy() && is_still {
                self.views.end_easing();
                return Ok(());
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    /// Follows another platform's conventions.
    pub fn set_platform(&mut self, platform: super::platform::Platform) {
        self.screen.platform = platform;
    }
}
