//! The window's commands and panels, with no window.

mod background;
mod building;
mod copies;
#[cfg(feature = "server")]
mod discoveries;
mod editing;
mod exploring;
mod files;
mod history;
mod keyboards;
mod keys;
mod monitors;
mod pacing;
mod panels;
mod parts;
mod rings;
mod rules;
mod sharing;
mod shells;
mod trees;
mod watching;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use dihedra::gpu::Gpu;
use dihedra::simulation::Backend;
use dihedra_cli::launch_for;
use dihedra_core::engine::{Engine, PIECE, cells, load};
use dihedra_core::grid::{Cells, Point, Size, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;
use dihedra_window::workbench::Command::{self, *};
use dihedra_window::workbench::{
    Dialog, Effect, EngineFactory, Family, Folders, Platform, Stage, Status, Tool, Workbench, parts::World,
};
use tempfile::TempDir;

use crate::defaults::CONTEXT;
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

fn factory(gpu: &Gpu) -> EngineFactory {
    EngineFactory {
        context: CONTEXT.clone(),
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
        let mut reference = Reference::new(&self.rule, self.space).unwrap();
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
        Self::open_with(home, factory(gpu), words)
    }

    fn open_with(
        home: Rc<TempDir>,
        factory: EngineFactory,
        words: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let launch = launch_for(&words.into_iter().map(|word| word.to_string()).collect::<Vec<_>>()).unwrap();
        let folders = Folders {
            config: home.path().join("config"),
            data: home.path().join("data"),
        };
        let mut bench = Workbench::new(factory, launch, folders, Stage::bare(VIEWPORT), || {}).unwrap();
        // The same labels and quoting, wherever the tests run.
        bench.set_platform(Platform::Linux);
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
        self.bench.settle().unwrap();
    }

    fn wait_for_picture(&mut self) {
        self.bench.ask_for_picture();
        self.wait_until(|bench| bench.pictures().asked().is_none());
    }

    /// Takes in the other threads' news until `is_there`. Only a hang takes as long as it is given.
    #[track_caller]
    fn wait_until(&mut self, is_there: impl Fn(&Workbench) -> bool) {
        let began = Instant::now();
        while !is_there(&self.bench) {
            assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(1));
            self.bench.update().unwrap();
        }
    }

    fn status(&self) -> &Status {
        self.bench.status()
    }

    fn world(&mut self) -> &mut World {
        self.bench.worker().world()
    }

    fn left_over(&self) -> Vec<PathBuf> {
        self.status()
            .left_over
            .iter()
            .map(|left| left.path.clone())
            .collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// The error that the command left on screen, if it did.
    fn attempt(&mut self, command: Command) -> Option<String> {
        // A motion leaves the last notice where it is.
        let stale = self
            .bench
            .screen()
            .notice()
            .filter(|_| command.is_motion())
            .cloned();
        self.bench.apply(command);
        self.settle();
        let notice = self.bench.screen().notice();
        notice
            .filter(|notice| notice.is_error && Some(*notice) != stale.as_ref())
            .map(|notice| notice.text.clone())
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
        &self.bench.screen().notice().expect("a notice").text
    }

    fn over(&self, (x, y): (i64, i64)) -> Command {
        MovePointer(Some(
            self.bench
                .views()
                .camera()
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
        cells(self.world().cells().unwrap().0).unwrap()
    }

    fn state(&mut self) -> State {
        let cells = self.cells();
        let generation = self.status().cells.generation.to_string();
        let simulation = self.world().cells().unwrap().0;
        State {
            rule: simulation.rule().clone(),
            space: simulation.space(),
            generation,
            cells,
        }
    }

    fn clipboard(&mut self) -> String {
        match self.bench.take_effects().pop() {
            Some(Effect::SetClipboard(text)) => text,
            other => panic!("nothing was copied: {other:?}"),
        }
    }
}
