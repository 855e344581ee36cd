//! The window's commands, with no window, and the helpers that all of the window's tests share.

mod background;
mod building;
mod discoveries;
mod editing;
mod engineering;
mod files;
mod flags;
mod keys;
mod links;
mod newcomers;
mod no_gpu;
mod rings;
mod rules;
mod tabs;
mod trees;

pub use std::path::PathBuf;
pub use std::rc::Rc;
pub use std::time::{Duration, Instant};

use super::status::Status;
use super::worker::World;
pub use crate::workbench::Command::{self, *};
pub(crate) use crate::workbench::Platform;
pub(crate) use crate::workbench::{Dialog, Effect, EngineFactory, Family, Folders, Stage, Tool, Workbench};
pub use dihedra::Gpu;
use dihedra::kernels::KernelChoice;
use dihedra::{Backend, Context};
pub use dihedra_core::engine::{Engine, PIECE, cells, load};
pub use dihedra_core::grid::{Cells, Point, Size, Space};
pub use dihedra_core::reference::Reference;
pub use dihedra_core::rule::Rule;
pub use flags::launch_for;
use std::sync::LazyLock;
pub use tempfile::TempDir;

pub use dihedra_test_support::defaults::CONTEXT;
pub use dihedra_test_support::{pattern_at, rule};

pub const VIEWPORT: [u32; 2] = [1280, 720];

/// An empty, paused torus, at 16 pixels a cell.
pub const BLANK: &str = "--size 40 --density 0 --paused --at 0,0,16";

/// A workbench with folders of its own.
pub struct Desk {
    pub bench: Workbench,
    pub home: Rc<TempDir>,
}

/// All that undo is about.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub rule: Rule,
    pub space: Space,
    pub generation: String,
    pub cells: Cells,
}

pub fn own_gpu() -> Gpu {
    Gpu::open().expect("these tests need an adapter; scripts/test installs a software one")
}

/// The tests share a device, and so the kernels that it has compiled.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(own_gpu);
    &GPU
}

pub fn factory_for(engine: dihedra::Engine) -> EngineFactory {
    EngineFactory::new(Backend::new(engine, &CONTEXT).with_gpu(gpu())).unwrap()
}

pub fn factory(gpu: &Gpu) -> EngineFactory {
    factory_within(gpu, &CONTEXT)
}

pub fn factory_within(gpu: &Gpu, context: &Context) -> EngineFactory {
    // A shallow kernel compiles quickly.
    let kernel = KernelChoice {
        depth: Some(2),
        unroll: Some(1),
        ..KernelChoice::default()
    };
    let backend = Backend::new(dihedra::Engine::Gpu, context).with_gpu(gpu);
    EngineFactory::new(backend.with_kernel(kernel)).unwrap()
}

pub fn points(places: &[(i64, i64)]) -> Cells {
    places.iter().map(|&(x, y)| (Point::new(x, y), 1)).collect()
}

impl State {
    /// By the reference.
    pub fn after(&self, generations: u64) -> Cells {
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
    pub fn open(arguments: &str) -> Self {
        Self::open_in(
            Rc::new(TempDir::new().unwrap()),
            gpu(),
            arguments.split_whitespace(),
        )
    }

    pub fn open_in(home: Rc<TempDir>, gpu: &Gpu, words: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::open_with(home, factory(gpu), words)
    }

    pub fn open_with(
        home: Rc<TempDir>,
        factory: EngineFactory,
        words: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let launch = launch_for(words);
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
    pub fn reopen(self, arguments: &str) -> Self {
        drop(self.bench);
        Self::open_in(self.home, gpu(), arguments.split_whitespace())
    }

    pub fn settle(&mut self) {
        self.bench.settle().unwrap();
    }

    pub fn wait_for_picture(&mut self) {
        self.bench.ask_for_picture();
        self.wait_until(|bench| bench.pictures().asked().is_none());
    }

    /// Takes in the other threads' news until `is_there`. Only a hang takes as long as it is given.
    #[track_caller]
    pub fn wait_until(&mut self, is_there: impl Fn(&Workbench) -> bool) {
        let began = Instant::now();
        while !is_there(&self.bench) {
            assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(1));
            self.bench.update().unwrap();
        }
    }

    pub fn status(&self) -> &Status {
        self.bench.status()
    }

    pub fn world(&mut self) -> &mut World {
        self.bench.worker().world()
    }

    pub fn left_over(&self) -> Vec<PathBuf> {
        self.status()
            .left_over
            .iter()
            .map(|left| left.path.clone())
            .collect()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// The error that the command left on screen, if it did.
    pub fn attempt(&mut self, command: Command) -> Option<String> {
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
    pub fn does(&mut self, commands: impl IntoIterator<Item = Command>) -> &mut Self {
        for command in commands {
            assert_eq!(self.attempt(command.clone()), None, "{command:?}");
        }
        self
    }

    #[track_caller]
    pub fn refuses(&mut self, command: Command, cause: &str) {
        let (before, error) = (self.state(), self.attempt(command).expect("a refusal"));
        assert!(error.contains(cause), "{error}");
        assert_eq!(self.state(), before);
    }

    pub fn notice(&self) -> &str {
        &self.bench.screen().notice().expect("a notice").text
    }

    pub fn over(&self, (x, y): (i64, i64)) -> Command {
        MovePointer(Some(
            self.bench
                .views()
                .camera()
                .pixel_of(Point::new(x, y))
                .map(|pixel| pixel as i32),
        ))
    }

    #[track_caller]
    pub fn click(&mut self, at: (i64, i64)) -> &mut Self {
        self.does([self.over(at), Press(None), Release])
    }

    #[track_caller]
    pub fn drag(&mut self, tool: Tool, from: (i64, i64), to: (i64, i64)) -> &mut Self {
        self.does([self.over(from), Press(Some(tool)), self.over(to), Release])
    }

    pub fn cells(&mut self) -> Cells {
        cells(self.world().cells().unwrap().0).unwrap()
    }

    pub fn state(&mut self) -> State {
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

    pub fn clipboard(&mut self) -> String {
        match self.bench.take_effects().pop() {
            Some(Effect::SetClipboard(text)) => text,
            other => panic!("nothing was copied: {other:?}"),
        }
    }
}
