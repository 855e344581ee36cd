//! The window's commands and panels, with no window.

mod editing;
mod files;
mod history;
mod keyboards;
mod keys;
mod monitors;
mod pacing;
mod panels;
mod rings;
mod rules;
mod sharing;
mod shells;

use std::path::PathBuf;
use std::rc::Rc;

use dihedra::internals::cli::launch_for;
use dihedra::internals::engine::{Engine, PIECE, cells, load};
use dihedra::internals::gpu::Gpu;
use dihedra::internals::grid::{Cells, Point, Size, Space};
use dihedra::internals::reference::Reference;
use dihedra::internals::rule::Rule;
use dihedra::internals::simulation::Backend;
use dihedra::internals::workbench::Command::{self, *};
use dihedra::internals::workbench::{
    Dialog, Effect, Family, Folders, Machine, Platform, Stage, Tool, Workbench,
};
use tempfile::TempDir;

use crate::engines::{gpu, pattern_at, rule, shallow};

const VIEWPORT: [u32; 2] = [1280, 720];

/// An empty, paused torus, at 16 pixels a cell.
const BLANK: &str = "--size 40 --density 0 --paused --at 0,0,16";

/// A workbench with folders of its own.
struct Desk {
    bench: Workbench,
    home: Rc<TempDir>,
}

/// All that undo is about.
#[derive(Clone, Debug, PartialEq)]
struct State {
    rule: Rule,
    space: Space,
    generation: String,
    cells: Cells,
}

fn machine(gpu: &Gpu) -> Machine {
    Machine {
        backend: Backend::on(gpu, shallow(2)),
        gpu: gpu.clone(),
    }
}

fn points(places: &[(i64, i64)]) -> Cells {
    places.iter().map(|&(x, y)| (Point::new(x, y), 1)).collect()
}

impl State {
    /// By the reference.
    fn after(&self, generations: u64) -> Cells {
        let mut reference = Reference::new(self.rule, self.space).unwrap();
        load(
            &mut reference,
            self.cells
                .patches(self.space.area(), PIECE, self.rule.planes())
                .map(Ok),
        )
        .unwrap();
        reference.step(generations).unwrap();
        cells(&mut reference).unwrap()
    }
}

impl Desk {
    fn open(arguments: &str) -> Self {
        Self::open_in(
            Rc::new(TempDir::new().unwrap()),
            gpu(),
            arguments.split_whitespace(),
        )
    }

    fn open_in(home: Rc<TempDir>, gpu: &Gpu, words: impl IntoIterator<Item = impl ToString>) -> Self {
        let launch = launch_for(&words.into_iter().map(|word| word.to_string()).collect::<Vec<_>>()).unwrap();
        let folders = Folders {
            config: home.path().join("config"),
            data: home.path().join("data"),
        };
        let mut bench = Workbench::new(machine(gpu), launch, folders, Stage::bare(VIEWPORT)).unwrap();
        // The same labels and quoting, wherever the tests run.
        bench.platform = Platform::Linux;
        let mut desk = Self { bench, home };
        desk.settle();
        desk
    }

    /// Quits, and opens another window for the same user.
    fn reopen(self, arguments: &str) -> Self {
        drop(self.bench);
        Self::open_in(self.home, gpu(), arguments.split_whitespace())
    }

    fn settle(&mut self) {
        if !self.bench.is_playing() {
            self.bench.settle();
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// The error that the command left on screen, if it did.
    fn attempt(&mut self, command: Command) -> Option<String> {
        self.bench.notice = None;
        self.bench.apply(command);
        self.settle();
        self.bench
            .notice
            .clone()
            .filter(|notice| notice.is_error)
            .map(|notice| notice.text)
    }

    #[track_caller]
    fn does(&mut self, commands: impl IntoIterator<Item = Command>) -> &mut Self {
        for command in commands {
            assert_eq!(self.attempt(command.clone()), None, "{command:?}");
        }
        self
    }

    #[track_caller]
    fn refuses(&mut self, command: Command, cause: &str) {
        let (before, error) = (self.state(), self.attempt(command).expect("a refusal"));
        assert!(error.contains(cause), "{error}");
        assert_eq!(self.state(), before);
    }

    fn notice(&self) -> &str {
        &self.bench.notice.as_ref().expect("a notice").text
    }

    fn over(&self, (x, y): (i64, i64)) -> Command {
        MovePointer(Some(
            self.bench
                .scene()
                .camera
                .pixel_of(Point::new(x, y))
                .map(|pixel| pixel as i32),
        ))
    }

    #[track_caller]
    fn click(&mut self, at: (i64, i64)) -> &mut Self {
        self.does([self.over(at), Press(None), Release])
    }

    #[track_caller]
    fn drag(&mut self, tool: Tool, from: (i64, i64), to: (i64, i64)) -> &mut Self {
        self.does([self.over(from), Press(Some(tool)), self.over(to), Release])
    }

    fn cells(&mut self) -> Cells {
        cells(self.bench.scene_mut().world.simulation()).unwrap()
    }

    fn state(&mut self) -> State {
        let (cells, generation) = (self.cells(), self.bench.scene().world.census().0.to_string());
        let simulation = self.bench.scene_mut().world.simulation();
        State {
            rule: simulation.rule(),
            space: simulation.space(),
            generation,
            cells,
        }
    }

    fn clipboard(&mut self) -> String {
        match self.bench.effects.pop() {
            Some(Effect::SetClipboard(text)) => text,
            other => panic!("nothing was copied: {other:?}"),
        }
    }
}
