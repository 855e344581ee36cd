//! What the user can do, with no window: [`Command`]s in, and state to draw out.

mod apply;
mod command;
mod discoveries;
mod document;
mod editing;
mod files;
mod jobs;
mod launch;
mod machine;
mod multiverse;
mod pacing;
mod platform;
mod pointer;
mod quoting;
mod recovery;
mod rules;
mod scene;
mod settings;
mod share;

use std::time::{Duration, Instant};

pub use command::{BINDINGS, Command, Dialog, Family, GESTURES, Tool, Turn};
pub use discoveries::{CATALOGUE_PAGE, Findings};
pub use document::Document;
pub use editing::Held;
use jobs::Jobs;
pub use launch::{Launch, RingFlags, parse_generation};
pub use machine::Machine;
pub use multiverse::{Multiverse, RingEdit, Universe};
pub use pacing::{FrameClock, Meter, Metronome, Speed};
pub use platform::Platform;
use pointer::Drag;
pub use pointer::Fold;
#[cfg(feature = "internals")]
pub use quoting::quoted;
use recovery::Recovery;
pub use scene::{Scene, World};
pub use settings::{Folders, Settings};

use crate::error::{Error, ErrorKind, Result};
use crate::view::{Palette, Pixel, PixelRect, Viewport};

/// A replay that is over within this is never seen on its way.
const UNSEEN_REPLAY: Duration = Duration::from_millis(80);

const HIDDEN_CONTROLS: &str = "Press U to show the controls.";

/// The window's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub viewport: Viewport,
    /// The part that no panel covers.
    pub free: PixelRect,
    /// Pixels to a point.
    pub scale: f32,
}

impl Stage {
    pub fn bare(viewport: Viewport) -> Self {
        Self {
            viewport,
            free: [0, 0, viewport[0] as i32, viewport[1] as i32],
            scale: 1.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// What only the window can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    SetClipboard(String),
    /// Answer with [`Command::PasteText`].
    GetClipboard,
    ToggleFullScreen,
    Quit,
}

pub struct Workbench {
    machine: Machine,
    pub family: Family,
    /// Life, the group rules and the rings, each as it was left.
    scenes: [Option<Scene>; 3],
    stage: Stage,
    /// While playing.
    metronome: Option<Metronome>,
    /// The position to work towards.
    goal: u64,
    idle: bool,
    pub rate: Meter,
    pub tool: Tool,
    pub pointer: Option<Pixel>,
    drag: Option<Drag>,
    pub held: Option<Held>,
    pub fold: Option<Fold>,
    /// The focused ring's bits, while they stand still and are few enough to read.
    pub bits: Option<String>,
    pub findings: Findings,
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    pub settings: Settings,
    pub platform: Platform,
    pub recovery: Recovery,
    /// Whether undo, redo or a change of rule has left the kept drawing behind.
    is_kept_drawing_old: bool,
    folders: Folders,
    jobs: Jobs,
    pub effects: Vec<Effect>,
    /// Why the device is gone, until [`Self::move_to`] brings another.
    pub lost: Option<Error>,
    /// Whether there is something new to draw, and a stamp of the boards when there last was.
    changed: bool,
    drawn: Vec<u64>,
    /// Whether a command has come since the last frame.
    owes_answer: bool,
    last_command: Instant,
}

fn slot(family: Family) -> usize {
    (family as usize).min(2)
}

impl Workbench {
    pub fn scene(&self) -> &Scene {
        self.scenes[slot(self.family)]
            .as_ref()
            .expect("the present family has a scene")
    }

    pub fn scene_mut(&mut self) -> &mut Scene {
        self.scenes[slot(self.family)]
            .as_mut()
            .expect("the present family has a scene")
    }

    pub fn document(&mut self) -> Result<&mut Document> {
        match &mut self.scene_mut().world {
            World::Grid(document) => Ok(document),
            World::Rings(_) => Err(Error::input("that is for grids (keys 1 and 2), not for rings")),
        }
    }

    pub fn multiverse(&mut self) -> Result<&mut Multiverse> {
        match &mut self.scene_mut().world {
            World::Rings(multiverse) => Ok(multiverse),
            World::Grid(_) => Err(Error::input("that is for rings (keys 3 and 4)")),
        }
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn palette(&self) -> Palette {
        Palette::themed(self.scene().world.rule(), self.settings.theme)
    }

    pub fn title(&self) -> String {
        let (generation, population) = self.scene().world.census();
        format!(
            "{} · gen {generation} · pop {population} · dihedra",
            self.scene().world.rule()
        )
    }

    pub fn is_playing(&self) -> bool {
        self.metronome.is_some()
    }

    /// The generation that a paused grid is on its way to.
    pub fn destination(&self) -> Option<u64> {
        let World::Grid(document) = &self.scene().world else {
            return None;
        };
        let is_far = document.is_replaying() || self.goal > document.generation() + 1;
        (is_far && !self.is_playing()).then_some(self.goal.max(document.generation()))
    }

    /// Whether the last command is taking long enough to say so.
    pub fn has_kept_waiting(&self) -> bool {
        self.last_command.elapsed() > Duration::from_millis(400)
    }

    /// Whether the simulation would use any time that it were given.
    pub fn is_short_of_time(&self) -> bool {
        !self.idle
    }

    pub fn set_stage(&mut self, stage: Stage) {
        if std::mem::replace(&mut self.stage, stage) != stage {
            let reshaped = self.reshape();
            self.report(reshaped);
        }
    }

    fn reshape(&mut self) -> Result<()> {
        self.scene_mut().camera.viewport = self.stage.viewport;
        self.changed = true;
        if self.scene().fitted { self.fit() } else { Ok(()) }
    }

    fn fit(&mut self) -> Result<()> {
        let Stage { free, scale, .. } = self.stage;
        self.scene_mut().fit(free, scale)
    }

    fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice {
            text: text.into(),
            is_error: false,
        });
    }

    fn report(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        let text = error.to_string();
        let mut letters = text.chars();
        let text = letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect();
        (self.notice, self.changed) = (Some(Notice { text, is_error: true }), true);
        if error.kind() == ErrorKind::DeviceLost {
            self.lost = Some(error);
        }
    }

    /// Carries on from the last kept states, after the device was lost.
    pub fn move_to(&mut self, machine: Machine) -> Result<()> {
        self.scenes
            .iter_mut()
            .flatten()
            .try_for_each(|scene| scene.world.move_to(&machine))?;
        let cause = self.lost.take().map_or_else(
            || "the graphics device was lost".to_owned(),
            |why| why.to_string(),
        );
        self.machine = machine;
        self.retarget();
        self.relay_rings();
        let kept = match &self.scene().world {
            World::Grid(document) => document.generation().into(),
            World::Rings(multiverse) => multiverse.generation(),
        };
        self.report(Err(Error::failed(format!(
            "{cause}; carrying on from generation {kept}, the last one kept"
        ))));
        Ok(())
    }

    /// Drops any goal but the present position, which a command has just set.
    fn retarget(&mut self) {
        (self.goal, self.idle, self.rate) = (self.scene().world.position(), false, Meter::default());
        self.metronome = self
            .metronome
            .take()
            .map(|_| Metronome::starting(self.goal, Instant::now()));
    }

    fn pause(&mut self) {
        self.metronome = None;
        self.retarget();
    }

    /// Simulates until `deadline`, or until there is nothing to do.
    pub fn work(&mut self, deadline: Instant) {
        self.collect_jobs();
        if self.lost.is_none() {
            let worked = self.simulate(deadline);
            if worked
                .as_ref()
                .is_err_and(|error| error.kind() != ErrorKind::DeviceLost)
            {
                self.pause();
                self.idle = true;
            }
            self.report(
                self.machine
                    .gpu
                    .take_notice()
                    .map_or(Ok(()), |notice| Err(Error::failed(notice))),
            );
            self.report(worked);
        }
    }

    fn simulate(&mut self, deadline: Instant) -> Result<()> {
        let scene = self.scenes[slot(self.family)]
            .as_mut()
            .expect("the present family has a scene");
        if let Some(metronome) = &mut self.metronome {
            let (position, stride) = (scene.world.position(), scene.world.stride(scene.speed));
            let due = metronome.due(Instant::now(), scene.speed, position, stride);
            self.goal = scene.world.snapped(due, stride).max(position);
        }
        let was_idle = std::mem::replace(&mut self.idle, false);
        self.idle = scene.world.work(self.goal, deadline)?;
        self.rate.note(Instant::now(), scene.world.position());
        let versions = scene
            .world
            .layers()
            .into_iter()
            .map(|layer| layer.board.version());
        let versions: Vec<u64> = versions.chain([scene.world.position()]).collect();
        if versions != self.drawn || self.idle != was_idle {
            scene.sample();
            (self.drawn, self.changed) = (versions, true);
        }
        if self.is_kept_drawing_old && !self.document().is_ok_and(|document| document.is_replaying()) {
            self.is_kept_drawing_old = false;
            self.keep_unsaved_again()?;
        }
        if self.changed { self.inspect() } else { Ok(()) }
    }

    /// When [`Self::work`] next has something to do, if it ever has without a command.
    pub fn next_work(&self) -> Option<Instant> {
        let polling = self
            .jobs
            .is_busy()
            .then(|| Instant::now() + Duration::from_millis(20));
        let playing = self
            .metronome
            .as_ref()
            .map(|metronome| metronome.next(self.scene().speed));
        [
            (!self.idle && self.lost.is_none()).then(Instant::now),
            playing,
            polling,
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// Whether a frame would show something new.
    pub fn wants_frame(&self) -> bool {
        self.changed
    }

    /// False for the moment in which a frame would show cells that are only on their way to the present.
    pub fn is_presentable(&self) -> bool {
        match &self.scene().world {
            World::Grid(document) => !document.is_replaying() || self.last_command.elapsed() > UNSEEN_REPLAY,
            World::Rings(multiverse) => multiverse.is_abreast(),
        }
    }

    pub fn frame_drawn(&mut self) {
        (self.changed, self.owes_answer) = (false, false);
    }

    pub fn owes_answer(&self) -> bool {
        self.owes_answer
    }

    /// Works until nothing is left to do, with a paused simulation.
    #[cfg(feature = "internals")]
    pub fn settle(&mut self) {
        assert!(!self.is_playing());
        self.work(Instant::now());
        while let Some(next) = self.next_work() {
            std::thread::sleep(next.saturating_duration_since(Instant::now()));
            self.work(Instant::now() + Duration::from_millis(50));
        }
    }
}
