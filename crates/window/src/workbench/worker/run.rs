//! The worker's loop: carry out the commands that have come, step for a moment, tell the window, draw for it.

use std::path::PathBuf;
use std::time::Duration;

use dihedra::Gpu;
use dihedra::render::Drawing;
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::Rect;
use web_time::Instant;

use super::autosave::Autosave;
use super::comparison::Tie;
use super::context::WorkerContext;
use super::dispatch::Parts;
use super::editor::Editor;
use super::inspector::Inspector;
use super::launch::{Launch, first_scene};
use super::playback::Playback;
use super::scenes::Scenes;
use super::tracker::Tracker;
use super::wall::Wall;
use super::world::World;
use crate::workbench::command::{Command, Family};
use crate::workbench::event::Event;
use crate::workbench::factory::EngineFactory;
use crate::workbench::pacing::TurnClock;
use crate::workbench::request::{Work, WorkKind};
use crate::workbench::status::{Status, ViewStatus};
use crate::workbench::task::Task;

/// While the cells only run, the window is told this often, and before each picture.
const BETWEEN_STATUSES: Duration = Duration::from_millis(12);

const QUICKLY_COUNTED: u128 = 1 << 20;

pub struct Worker {
    parts: Parts,
    inspector: Inspector,
    tracker: Tracker,
    context: WorkerContext,
    published: Option<(Status, Instant)>,
    /// From the loss of the device until another comes. Nothing is stepped or drawn meanwhile.
    is_device_lost: bool,
    is_other_tab_behind: bool,
}

/// Whether a command waits for the steps before it to be made. Commands that add steps, stop them or only move the view
/// do not.
fn waits_for_steps(work: &Work) -> bool {
    match &work.kind {
        WorkKind::Command(Command::Step | Command::BigStep | Command::PlayOrPause | Command::Cancel) => false,
        WorkKind::Command(command) => !command.is_motion() && !work.task.is_cancelled(),
        WorkKind::ReplaceDevice(..) => false,
    }
}

impl Worker {
    /// Waits until the first cells are loaded. `data` is the user's data folder.
    pub fn new(launch: Launch, data: PathBuf, mut context: WorkerContext) -> Result<Self> {
        let family = Family::of(&launch.start.rule);
        let (beginning, site) = (launch.beginning(), launch.site.clone());
        let follows_script =
            (launch.position, launch.speed, launch.step, launch.theme) == (None, None, None, None);
        let scene = first_scene(launch, &context)?;
        let mut parts = Parts {
            playback: Playback::paused(&scene.world),
            scenes: Scenes::new(family, scene),
            editor: Editor::default(),
            autosave: Autosave::new(data.join("unsaved"), &context.events),
            tie: None,
            lesson: None,
            lesson_tab: None,
            wall: None,
            plays_after_wall: false,
            site,
            views_folder: data.join("views"),
        };
        if follows_script {
            parts.follow_own_script(&mut context)?;
            parts.playback.pause(&parts.scenes.shown().world);
        }
        parts.begin(beginning, &mut context)?;
        Ok(Self {
            parts,
            inspector: Inspector::default(),
            tracker: Tracker::default(),
            context,
            published: None,
            is_device_lost: false,
            is_other_tab_behind: false,
        })
    }

    pub fn world(&mut self) -> &mut World {
        &mut self.parts.scenes.shown_mut().world
    }

    pub fn status(&self) -> Status {
        let Parts {
            scenes,
            playback,
            editor,
            autosave,
            wall,
            tie,
            lesson,
            ..
        } = &self.parts;
        let scene = scenes.shown();
        let view = scene.view_status();
        let (live, tracked) = self.tracker.areas(view.id);
        Status {
            family: scenes.family(),
            cells: scene.world.cells_status(),
            world: scene.world.status(),
            view: ViewStatus {
                live,
                tracked,
                is_tied: tie.is_some(),
                ..view
            },
            speed: scene.speed,
            step: scene.step,
            tabs: self.parts.tabs(),
            lesson: *lesson,
            comparison: tie.as_ref().map(Tie::status),
            copies: editor.copies(scene),
            dressing: match &scene.world {
                World::Grid(document) if document.root() == scene.dressing.0 => scene.dressing.1.clone(),
                _ => Default::default(),
            },
            density: scene.density,
            soup_symmetry: scene.soup_symmetry,
            picked_state: scene.picked_state(),
            playback: playback.status(&scene.world),
            selection: editor.selection(scene),
            held: editor.held().cloned(),
            paste_mode: editor.paste_mode,
            pending: editor.pending(),
            file: scene.world.file_status(),
            wall: wall.as_ref().map(|wall| wall.status().clone()),
            inspected: self.inspector.answer().clone(),
            kept_in: autosave.file_of(scene),
            left_over: autosave.left_over().to_vec(),
        }
    }

    /// Returns when it is asked to stop, once it has carried out the commands that came before that.
    pub fn run(&mut self) {
        self.context.inbox.is_stopping = false;
        while !self.context.inbox.is_stopping || !self.context.inbox.work.is_empty() {
            let next = self.turn();
            self.context.inbox.receive(next);
        }
    }

    /// Returns when the next turn is due, if one is without another request.
    pub fn turn(&mut self) -> Option<Instant> {
        self.context.inbox.receive(Some(Instant::now()));
        self.carry_out_waiting_work();
        if !self.context.inbox.is_stopping || !self.context.inbox.work.is_empty() {
            let stepped = self.step_and_draw();
            self.report(stepped);
        }
        self.next_work()
    }

    /// When there is something to do without another request, if ever.
    fn next_work(&self) -> Option<Instant> {
        let inbox = &self.context.inbox;
        let is_preparing = self
            .published
            .as_ref()
            .is_some_and(|(status, _)| status.playback.is_preparing);
        if !inbox.work.is_empty() || inbox.picture.is_some() || inbox.is_stopping {
            Some(Instant::now())
        } else if self.is_device_lost {
            None
        } else if is_preparing || self.is_other_tab_behind {
            Some(Instant::now())
        } else {
            let scene = self
                .parts
                .playback
                .next_work(self.parts.scenes.shown().played_speed());
            scene.or(self.parts.wall.as_ref().and_then(Wall::next_work))
        }
    }

    fn carry_out_waiting_work(&mut self) {
        let end_of_turn = Instant::now() + TurnClock::SHORTEST;
        while Instant::now() < end_of_turn {
            let is_stepping = self.parts.playback.is_stepping() && !self.is_device_lost;
            let is_ready = |work: &mut Box<Work>| !(is_stepping && waits_for_steps(work));
            let Some(work) = self.context.inbox.work.pop_front_if(is_ready) else {
                return;
            };
            let Work { kind, view, task } = *work;
            self.context.view = view;
            self.context.task = task.clone();
            let result = match kind {
                WorkKind::Command(command) => self.carry_out(command),
                WorkKind::ReplaceDevice(factory, why) => self.replace_device(factory, &why),
            };
            self.context.task = Task::new("");
            match result {
                Err(error) if task.is_cancelled() && error.kind() != ErrorKind::DeviceLost => {
                    self.context.say(task.cancelled_notice())
                }
                result => self.report(result),
            }
            let published = self.publish();
            self.report(published);
            task.finish();
            self.context.events.wake();
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        if self.context.task.is_cancelled() {
            // Esc also cancels the commands that waited behind a slow one. Only the slow ones get a notice.
            return if command.moves_all_cells() {
                self.context.task.report(0.0)
            } else {
                Ok(())
            };
        }
        if !command.is_motion() {
            self.parts.playback.note_edit();
        }
        let result = self.parts.carry_out(command, &mut self.context);
        result.and(self.parts.scenes.shown_mut().tidy())
    }

    fn replace_device(&mut self, factory: EngineFactory, why: &Error) -> Result<()> {
        self.context.replace_factory(factory);
        self.is_device_lost = false;
        self.parts.editor.end_drag();
        self.parts.close_wall();
        let moved = self.parts.scenes.move_to_new_device(&mut self.context);
        let world = &self.parts.scenes.shown().world;
        self.parts.playback.restart(world);
        moved?;
        Err(Error::failed(format!(
            "{why}; carrying on from generation {}, the last one kept",
            world.generation()
        )))
    }

    fn step_and_draw(&mut self) -> Result<()> {
        if self.is_device_lost {
            return self.context.paint(&mut Drawing::Layers(Vec::new()));
        }
        let now = Instant::now();
        let deadline = now + self.context.inbox.turns.turn(now);
        let scene = self.parts.scenes.shown_mut();
        let playback = &mut self.parts.playback;
        let speed = scene.played_speed();
        // A tab that is tied to this one catches up first.
        let stepped = match self.is_other_tab_behind {
            true => Ok(()),
            false => playback.advance(&mut scene.world, speed, scene.step, deadline),
        };
        let is_out_of_phase = playback.is_out_of_phase();
        if let World::Grid(document) = &mut scene.world
            && playback.is_still()
            && document.needs_preparing()
        {
            document.prepare_step_back(now + TurnClock::SHORTEST, &mut self.context);
        }
        let is_running = playback
            .next_work(speed)
            .is_some_and(|next| next <= Instant::now());
        if let Some(notice) = self.context.factory.gpu.as_ref().and_then(Gpu::take_notice) {
            self.report(Err(Error::failed(notice)));
        }
        self.report(stepped);
        let followed = self.follow_tie(deadline);
        self.report(followed);
        let stepped = self.parts.wall.as_mut().map_or(Ok(()), Wall::advance);
        self.report(stepped);

        self.context.inbox.receive(Some(Instant::now()));
        let is_whole = !is_out_of_phase && !self.is_other_tab_behind;
        let wants_picture = self.context.inbox.picture.is_some()
            && is_whole
            && self.parts.scenes.shown().world.is_ready_for_picture();
        let is_due = self
            .published
            .as_ref()
            .is_none_or(|(_, at)| at.elapsed() >= BETWEEN_STATUSES);
        if wants_picture || is_whole && (is_due || !is_running) {
            self.publish()?;
        }
        let other = self.parts.tie.as_ref().filter(|_| wants_picture);
        if let Some(other) = other.and_then(|tie| tie.other_scene(&mut self.parts.scenes)) {
            self.context.paint_beside(&mut other.world.drawing())?;
        }
        match &mut self.parts.wall {
            _ if !wants_picture || self.is_device_lost => Ok(()),
            Some(wall) => self
                .context
                .paint_wall(&wall.status().rules[0].clone(), &mut wall.cells),
            None => self
                .context
                .paint(&mut self.parts.scenes.shown_mut().world.drawing()),
        }
    }

    /// A tab that cannot follow is untied.
    fn follow_tie(&mut self, deadline: Instant) -> Result<()> {
        let Parts { tie, scenes, .. } = &mut self.parts;
        let followed = tie.as_mut().map_or(Ok(true), |tie| {
            let has_arrived = tie.follow(scenes, deadline, &mut self.context)?;
            if has_arrived {
                tie.compare(scenes, &self.context.view)?;
            }
            Ok(has_arrived)
        });
        self.is_other_tab_behind = matches!(followed, Ok(false));
        tie.take_if(|_| followed.is_err());
        followed
            .map(drop)
            .map_err(|error: Error| error.at("the other tab is no longer compared"))
    }

    /// Tells the window the status, if it has changed.
    fn publish(&mut self) -> Result<()> {
        let is_still = self.parts.playback.is_still();
        let Parts { scenes, editor, .. } = &mut self.parts;
        let tracked = self
            .tracker
            .update(scenes.shown_mut(), editor, &self.context.view, is_still);
        let editor = &self.parts.editor;
        // Counting a large area at every move of the pointer would hold up the drag.
        let is_quick = |area: &Rect| !editor.is_selecting() || area.size().cells() <= QUICKLY_COUNTED;
        let selection = editor.selection(self.parts.scenes.shown()).filter(is_quick);
        let world = &mut self.parts.scenes.shown_mut().world;
        let inspected = self
            .inspector
            .update(world, &self.context.view, selection, is_still);
        let status = self.status();
        if self
            .published
            .as_ref()
            .is_none_or(|(published, _)| *published != status)
        {
            self.context.publish(&status);
            self.published = Some((status, Instant::now()));
        }
        inspected.and(tracked)
    }

    /// A lost device makes all that follows fail too, so it is reported once.
    fn report(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        let is_loss = error.kind() == ErrorKind::DeviceLost;
        if !(is_loss && self.is_device_lost) {
            self.context.events.send(Event::Failed(error));
        }
        self.is_device_lost |= is_loss;
    }
}
