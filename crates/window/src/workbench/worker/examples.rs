//! Opens the gallery's examples, and the scenes of the introduction.

use dihedra::simulation::{Request, Start};
use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Point, Run, Size, Space};
use dihedra_core::pattern::{Header, Notes, Opened, Pattern, library};
use dihedra_core::rule::Rule;
use dihedra_core::view::Position;

use super::context::WorkerContext;
use super::dispatch::Parts;
use super::scenes::{DEFAULT_SIZE, Place};
use crate::workbench::command::Command;
use crate::workbench::example::Example;
use crate::workbench::lesson::Lesson;
use crate::workbench::pacing::Speed;
use crate::workbench::view::Framing;

/// WireWorld's states.
const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

/// Lays a wire through `middle`, and smaller ones across both its ends.
fn branch(wires: &mut Vec<Point>, middle: Point, [across, down]: [i64; 2], is_level: bool) {
    let [dx, dy] = if is_level { [across, 0] } else { [0, down] };
    if dx + dy < 3 {
        return;
    }
    for end in [-1, 1].map(|way| Point::new(middle.x + way * dx, middle.y + way * dy)) {
        wires.extend(middle.line_to(end));
        branch(wires, end, [across - dx / 2, down - dy / 2], !is_level);
    }
}

/// A loop with one electron in it, which feeds a tree of wires from below.
fn clock_and_tree() -> Cells {
    let mut wires: Vec<Point> = Point::default().line_to(Point::new(0, 50)).collect();
    branch(&mut wires, Point::default(), [40, 24], true);
    wires.extend(
        (51..55)
            .flat_map(|y| [Point::new(-1, y), Point::new(1, y)])
            .chain([Point::new(0, 55)]),
    );
    wires.sort_by_key(|at| (at.y, at.x));
    wires.dedup();
    let state = |at: Point| match (at.x, at.y) {
        (-1, 52) => HEAD,
        (-1, 53) => TAIL,
        _ => WIRE,
    };
    wires.into_iter().map(|at| (at, state(at))).collect()
}

fn soup(rule: &str, side: u64, density: f64) -> Result<Start> {
    let request = Request {
        rule: Some(Rule::built_in(rule)?),
        size: Some(Size::new(side, side)),
        density: Some(density),
        ..Request::default()
    };
    request.resolve(DEFAULT_SIZE)
}

fn from_library(name: &str) -> Result<Start> {
    Request::default().opened(Opened::Pattern(library::find(name)?), DEFAULT_SIZE)
}

pub(super) fn on_the_plane(rule: Rule, cells: Cells, name: Option<String>) -> Result<Start> {
    let header = Header {
        notes: Notes {
            name,
            ..Notes::default()
        },
        rule: Some(rule),
        space: Some(Space::Infinite),
        ..Header::default()
    };
    Request::default().opened(
        Opened::Pattern(Pattern {
            header,
            cells,
            ..Pattern::default()
        }),
        DEFAULT_SIZE,
    )
}

/// Three in a row, which turn; a corner, which becomes a block; and four that grow into a beehive.
fn first_cells() -> Cells {
    let places = [
        (-6, 0),
        (-5, 0),
        (-4, 0),
        (-1, 0),
        (0, 0),
        (0, -1),
        (4, 0),
        (5, 0),
        (6, 0),
        (7, 0),
    ];
    places.map(|(x, y)| (Point::new(x, y), 1)).into_iter().collect()
}

fn long_line() -> Cells {
    Cells::from_unordered(vec![Run {
        len: Lesson::LINE,
        ..Run::cell(Point::default(), 1)
    }])
}

impl Parts {
    /// The introduction has a tab of its own.
    pub(super) fn show_lesson(&mut self, lesson: Lesson, context: &mut WorkerContext) -> Result<()> {
        let close = |x, y, zoom| Position::near(Point::new(x, y), zoom);
        let (start, position, speed): (fn() -> Result<Start>, _, _) = match lesson {
            Lesson::Rule => (
                || on_the_plane(Rule::LIFE, first_cells(), None),
                close(0, -1, 48.0)?,
                1.0,
            ),
            Lesson::Glider => (|| from_library("glider"), close(7, 5, 24.0)?, 5.0),
            Lesson::Gun => (|| from_library("glider-gun"), close(36, 16, 8.0)?, 30.0),
            Lesson::Billion => (
                || on_the_plane(Rule::LIFE, long_line(), None),
                close(20, 0, 8.0)?,
                20.0,
            ),
        };
        let place = match self
            .lesson_tab
            .filter(|&number| self.scenes.get_mut(number).is_some())
        {
            Some(number) => self.show_tab(number).map(|()| Place::OverUnlessUnsaved)?,
            None => Place::NewTab,
        };
        self.open(|scenes| scenes.open_start(start, None, place, context))?;
        let scene = self.scenes.shown_mut();
        (self.lesson_tab, self.lesson) = (Some(scene.index()), Some(lesson));
        (scene.speed, scene.step) = (Speed::of(speed), None);
        scene.frame(Framing::Centred(position))?;
        self.carry_out(Command::PlayOrPause, context)
    }

    /// It is opened as a file is, so undo brings back the cells that were there. An unsaved drawing keeps its tab.
    pub(super) fn show_example(&mut self, example: Example, context: &mut WorkerContext) -> Result<()> {
        let (start, framing, speed): (fn() -> Result<Start>, _, _) = match example {
            Example::Rings => {
                self.jump(|scenes| scenes.switch(example.family(), context))?;
                self.playback.pause(&self.scenes.shown().world);
                return self.carry_out(Command::PlayOrPause, context);
            }
            Example::PufferTrain => (|| from_library("puffer-train"), Framing::Fit, Speed::of(60.0)),
            Example::Spacefiller => (|| from_library("spacefiller"), Framing::Fit, Speed::of(15.0)),
            Example::Breeder => (|| from_library("rileys-breeder"), Framing::Fit, Speed::of(500.0)),
            Example::D3 => (|| soup("D3", 1024, 0.11), Framing::Close, Speed::of(30.0)),
            Example::HugeGrid => (
                || soup("B35678/S5678", 16384, 0.475),
                Framing::Fit,
                Speed::of(500.0),
            ),
            Example::WireWorld => (
                || on_the_plane(Rule::built_in("WireWorld")?, clock_and_tree(), None),
                Framing::Fit,
                Speed::of(30.0),
            ),
            Example::Bosco => (|| soup("Bosco", 512, 0.5), Framing::Close, Speed::of(30.0)),
            Example::FarJump => (
                || {
                    on_the_plane(
                        Rule::built_in("B1357/S1357")?,
                        [(Point::default(), 1)].into_iter().collect(),
                        None,
                    )
                },
                Framing::Fit,
                Speed::Jumps(1 << 32),
            ),
        };
        self.open(|scenes| scenes.open_start(start, None, Place::OverUnlessUnsaved, context))?;
        let scene = self.scenes.shown_mut();
        (scene.speed, scene.step) = (speed, None);
        self.lesson_tab.take_if(|number| *number == scene.index());
        self.lesson = None;
        scene.frame(framing)?;
        scene.tracking = Some(example.tracking());
        match example {
            Example::FarJump => self.go_to(10_u64.pow(12).into(), context),
            _ => self.carry_out(Command::PlayOrPause, context),
        }
    }
}
