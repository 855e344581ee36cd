//! Opens the gallery's examples.

use dihedra::simulation::{Request, Start};
use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Point, Size, Space};
use dihedra_core::pattern::{Header, Opened, Pattern};
use dihedra_core::rule::Rule;

use super::context::WorkerContext;
use super::dispatch::Parts;
use super::scenes::DEFAULT_SIZE;
use crate::workbench::command::Command;
use crate::workbench::example::Example;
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

fn on_the_plane(rule: &str, cells: Cells) -> Result<Start> {
    let header = Header {
        rule: Some(Rule::built_in(rule)?),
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

impl Parts {
    /// It is opened as a file is, so undo brings back the cells that were there.
    pub(super) fn show_example(&mut self, example: Example, context: &mut WorkerContext) -> Result<()> {
        let (start, framing, speed): (fn() -> Result<Start>, _, _) = match example {
            Example::Rings => {
                self.jump(|scenes| scenes.switch(example.family(), context))?;
                self.playback.pause(&self.scenes.shown().world);
                return self.carry_out(Command::PlayOrPause, context);
            }
            Example::D3 => (|| soup("D3", 1024, 0.11), Framing::Close, Speed::of(30.0)),
            Example::HugeGrid => (
                || soup("B35678/S5678", 16384, 0.475),
                Framing::Fit,
                Speed::of(500.0),
            ),
            Example::WireWorld => (
                || on_the_plane("WireWorld", clock_and_tree()),
                Framing::Fit,
                Speed::of(30.0),
            ),
            Example::Bosco => (|| soup("Bosco", 512, 0.5), Framing::Close, Speed::of(30.0)),
            Example::FarJump => (
                || on_the_plane("B1357/S1357", [(Point::default(), 1)].into_iter().collect()),
                Framing::Fit,
                Speed::Jumps(32),
            ),
        };
        self.open(|scenes| scenes.open_start(start, None, context))?;
        let scene = self.scenes.shown_mut();
        scene.speed = speed;
        scene.frame(framing)?;
        match example {
            Example::FarJump => self.go_to(10_u64.pow(12).into(), context),
            _ => self.carry_out(Command::PlayOrPause, context),
        }
    }
}
