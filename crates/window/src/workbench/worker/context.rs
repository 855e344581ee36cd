//! What any part may use while it carries out a command: new engines, and the ways to reach the window.

use std::sync::mpsc::Receiver;
use std::time::Duration;

use dihedra::Gpu;
use dihedra::render::{Drawing, LookPass, RuleWall};
use dihedra::simulation::Simulation;
use dihedra_core::engine::Engine;
use dihedra_core::error::Result;
use dihedra_core::pattern::Notice;
use dihedra_core::rule::Rule;
use web_time::Instant;

use super::inbox::Inbox;
use super::painter::{Painter, Subject};
use crate::workbench::background::{Events, Jobs, meanwhile};
use crate::workbench::event::Event;
use crate::workbench::factory::EngineFactory;
use crate::workbench::platform::Platform;
use crate::workbench::request::{PictureRequest, Request};
use crate::workbench::status::{CellsVersion, Status};
use crate::workbench::task::Task;
use crate::workbench::view::{ViewId, ViewState};

/// A command's first moments are not drawn, so a quick replay does not flash its earlier generations.
const UNDRAWN_START: Duration = Duration::from_millis(80);

/// On a software adapter, the longest that stepping waits for the window to draw its frame.
const FRAME_ALLOWANCE: Duration = Duration::from_millis(50);

pub struct WorkerContext {
    pub factory: EngineFactory,
    /// The view as it was when the latest command was given.
    pub view: ViewState,
    /// The command that is being carried out. Long work reports to it, and stops when that fails.
    pub task: Task,
    pub events: Events,
    pub jobs: Jobs,
    /// Whether the work is on a grid that the window does not show, and so must not be drawn.
    pub is_off_screen: bool,
    pub(super) inbox: Inbox,
    painter: Painter,
    published: Option<Published>,
}

/// The state that the window was last sent. Its requests for pictures refer to that state.
#[derive(Clone, Copy)]
struct Published {
    view: ViewId,
    cells: CellsVersion,
    wall: Option<(u64, u64)>,
}

impl WorkerContext {
    pub fn new(
        factory: EngineFactory,
        view: ViewState,
        events: &Events,
        requests: Receiver<Request>,
    ) -> Self {
        Self {
            painter: Painter::new(factory.gpu.as_ref()),
            factory,
            view,
            task: Task::new(""),
            events: events.clone(),
            jobs: Jobs::new(events),
            is_off_screen: false,
            inbox: Inbox::new(requests),
            published: None,
        }
    }

    pub fn say(&self, text: impl Into<String>) {
        self.events.send(Event::Notice(text.into()));
    }

    /// Shows what a file's reader had to say, if anything, in place of the last notice.
    pub fn say_notices(&self, notices: &[Notice]) {
        if !notices.is_empty() {
            let lines: Vec<_> = notices.iter().map(|notice| format!("Note: {notice}.")).collect();
            self.say(lines.join("\n"));
        }
    }

    pub fn copy_to_clipboard(&self, text: String) {
        self.events.send(Event::Copied(text));
    }

    pub(super) fn replace_factory(&mut self, factory: EngineFactory) {
        self.painter = Painter::new(factory.gpu.as_ref());
        self.factory = factory;
    }

    pub(super) fn publish(&mut self, status: &Status) {
        self.published = Some(Published {
            view: status.view.id,
            cells: status.cells.version,
            wall: status.wall.as_ref().map(|wall| (wall.number, wall.generation)),
        });
        self.events.send(Event::Status(Box::new(status.clone())));
    }

    /// Answers the window's request for a picture, if there is one. With nothing to draw, the answer has no picture.
    pub(super) fn paint(&mut self, drawing: &mut Drawing) -> Result<()> {
        self.answer(drawing.rule(), Subject::Scene(drawing))
    }

    /// Draws a second tab for the picture that has been asked for.
    pub(super) fn paint_beside(&mut self, drawing: &mut Drawing) -> Result<()> {
        match &self.inbox.picture {
            Some(request) if request.beside.is_some() => self.painter.draw_beside(request, drawing),
            _ => Ok(()),
        }
    }

    pub(super) fn paint_wall(&mut self, rule: &Rule, wall: &mut RuleWall) -> Result<()> {
        self.answer(Some(rule.clone()), Subject::Wall(wall))
    }

    pub(super) fn pass_for_export(&mut self) -> Result<LookPass> {
        self.painter.pass_for_export()
    }

    fn answer(&mut self, rule: Option<Rule>, subject: Subject) -> Result<()> {
        self.inbox.receive(Some(Instant::now()));
        let Some(request) = self.inbox.picture.take() else {
            return Ok(());
        };
        let is_wall = matches!(subject, Subject::Wall(_));
        let drawn = match (self.published, rule) {
            (Some(Published { view, cells, wall }), Some(rule))
                if view == request.view && request.wall.is_some() == is_wall =>
            {
                self.painter.draw(
                    PictureRequest {
                        cells,
                        wall: wall.filter(|_| is_wall),
                        ..*request
                    },
                    &rule,
                    subject,
                )
            }
            _ => Ok(None),
        };
        let (picture, result) = match drawn {
            Ok(picture) => (picture.map(Box::new), Ok(())),
            Err(error) => (None, Err(error)),
        };
        let has_picture = picture.is_some();
        self.events.send(Event::Picture(picture));
        // The window's frame needs the same cores, and would otherwise wait behind more stepping.
        if has_picture && self.factory.gpu.as_ref().is_some_and(Gpu::is_software) && !Platform::IS_BROWSER {
            self.inbox.wait_until_shown(Instant::now() + FRAME_ALLOWANCE);
        }
        result
    }

    /// Call this now and then during long work on `simulation`. It reports the `share` that is done, and keeps the view
    /// of a grid drawn. Fails if the user has cancelled.
    pub fn report(&mut self, share: f64, simulation: &mut Simulation) -> Result<()> {
        self.task.report(share)?;
        if self.is_off_screen || simulation.rule().is_ring() || self.task.age() <= UNDRAWN_START {
            return Ok(());
        }
        self.paint(&mut simulation.drawing())
    }

    /// [`Self::report`] as a callback.
    pub fn reporter(&mut self) -> impl FnMut(f64, &mut Simulation) -> Result<()> + Send {
        |share, simulation| self.report(share, simulation)
    }

    /// Does `work` on another thread, and keeps `shown` drawn meanwhile. Use it for work that cannot stop to report.
    pub fn while_drawing<T: Send>(
        &mut self,
        mut shown: Drawing,
        work: impl FnOnce(&EngineFactory, &Task) -> Result<T> + Send,
    ) -> Result<T> {
        let factory = self.factory.clone();
        let task = self.task.clone();
        let done = meanwhile(|| work(&factory, &task), || self.paint(&mut shown))?;
        task.report(0.0).map(|()| done)
    }
}
