//! What the library's unit tests share, and the names that most of them need.

use std::path::Path;
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, Wake, Waker};
pub use std::time::Instant;

pub use dihedra_core::blocking::block_on;
pub use dihedra_core::engine::{Engine, cells};
pub use dihedra_core::error::Result;
use dihedra_core::error::{Error, ErrorKind};
pub use dihedra_core::grid::Edges::{self, Dead, Infinite, Torus};
pub use dihedra_core::grid::{Cells, Patch, Point, Rect, Size, Soup, Space};
use dihedra_core::pattern::{Format, Notes, ReadOptions};
pub use dihedra_core::rule::Rule;
use dihedra_test_support::defaults::read_options;
use dihedra_test_support::patterns::{
    GOLLY_TABLES, algorithm_for, at_origin, bgolly_with_tables, read_with, written,
};
pub use dihedra_test_support::{one_of, pattern_at, random, rule, soup};
pub use rand::RngExt;
pub use rand::rngs::StdRng;

pub use crate::Backend;
pub(crate) use crate::checks::{Case, SEAMS_EVERYWHERE, Twins};
use crate::gpu::Profile;
pub use crate::gpu::{Gpu, GridEngine, Kernel, KernelChoice, Variant};
pub use crate::simulation::Simulation;

pub fn own_gpu() -> Gpu {
    Gpu::open().expect("these tests need an adapter; scripts/test installs a software one")
}

/// Tests share devices, and so the kernels that those have compiled. There are two, because lavapipe compiles on one
/// thread for each. A test keeps the one that had fewer users when it began.
pub fn gpu() -> &'static Gpu {
    static GPUS: [LazyLock<(Gpu, Arc<()>)>; 2] = [const { LazyLock::new(|| (own_gpu(), Arc::default())) }; 2];
    thread_local! {
        static OWN: (&'static Gpu, Arc<()>) = {
            let (gpu, users) = &**GPUS.iter().min_by_key(|gpu| Arc::strong_count(&gpu.1)).unwrap();
            (gpu, users.clone())
        };
    }
    OWN.with(|own| own.0)
}

pub fn gpu_with_seams() -> Gpu {
    let mut gpu = gpu().clone();
    gpu.capacity = SEAMS_EVERYWHERE;
    gpu
}

pub fn tuned() -> Backend {
    Backend::on(gpu(), KernelChoice::default())
}

pub fn backend(gpu: &Gpu, engine: crate::Engine) -> Backend {
    Backend::on(gpu, KernelChoice::default()).with_engine(engine)
}

/// The kernel for cards, in blocks that compile quickly and that no small grid makes smaller.
pub fn blocks(variant: Variant, span: u32, rows: u32, depth: u32) -> KernelChoice {
    let [span, unroll, depth, lanes] = [span, rows, depth, 32].map(Some);
    KernelChoice {
        span,
        unroll,
        depth,
        lanes,
        ..choice(Kernel::Tuned(variant))
    }
}

pub fn variants() -> impl Iterator<Item = Variant> {
    Variant::ALL.into_iter().filter(|variant| variant.runs_on(gpu()))
}

pub fn choice(kernel: Kernel) -> KernelChoice {
    KernelChoice {
        kernel,
        ..KernelChoice::default()
    }
}

/// A kernel that compiles quickly.
pub fn shallow(depth: u32) -> KernelChoice {
    KernelChoice {
        depth: Some(depth),
        unroll: Some(1),
        ..KernelChoice::default()
    }
}

pub fn edges(name: &str) -> Edges {
    name.parse().unwrap()
}

pub fn edges_for(rule: &Rule) -> &'static [Edges] {
    if rule.is_born_from_nothing() {
        &[Torus, Dead]
    } else {
        &[Torus, Dead, Infinite]
    }
}

#[track_caller]
pub fn check(case: &Case) {
    if let Err(error) = case.run(gpu()) {
        let Case {
            kernel,
            seed,
            density,
            steps,
            ..
        } = case;
        panic!("{case} ({kernel:?}, seed {seed}, density {density}, steps {steps:?}): {error}");
    }
}

/// Replaces the cells in the box around `cells`.
pub fn stamp(engine: &mut dyn Engine, cells: &Cells) -> Result<()> {
    let mut patch = Patch::new(cells.bounds().unwrap(), engine.rule().planes());
    cells.runs().iter().for_each(|&run| patch.add_run(run));
    engine.write(&[patch])
}

/// Gives the engine no time, so that it makes one submission towards `target`.
pub fn nudge(simulation: &mut Simulation, target: u64) -> bool {
    gpu().wait(None, None).unwrap();
    simulation.advance(target, Some(Instant::now())).unwrap()
}

pub fn stepped_rows(simulation: &mut Simulation) -> u64 {
    let engine = simulation.engine_as::<GridEngine>().unwrap();
    engine.stepped_rows()
}

#[track_caller]
pub fn assert_is_about_memory(error: &Error) {
    let is_refusal = error.kind() == ErrorKind::Input
        && ["needs", "no memory"]
            .iter()
            .any(|cause| error.to_string().contains(cause));
    assert!(is_refusal || error.kind() == ErrorKind::OutOfMemory, "{error}");
}

/// Runs `work` with the memory full from the first allocation on, then from the second, and so on to the last.
pub fn with_each_allocation_failing(gpu: &Gpu, work: impl Fn() -> Result<()>) {
    let mut refusals = 0;
    for allocations in 0.. {
        gpu.sabotage().fill_memory_after(allocations);
        let result = work();
        assert_eq!(gpu.check(), Ok(()), "after {allocations} allocations");
        if !gpu.sabotage().has_filled_memory() {
            result.unwrap();
            assert!(
                allocations > 5 && refusals > 0,
                "{refusals} refusals in {allocations}"
            );
            return;
        }
        if let Err(error) = result {
            assert_is_about_memory(&error);
            refusals += 1;
        }
    }
}

/// Through a macrocell where the algorithm writes one, because bgolly's RLE has no position.
pub fn check_with_tables(tables: &Path, mut simulation: Simulation, generations: u64) {
    let (rule, space) = (&simulation.rule().clone(), simulation.space());
    let start = written(
        Format::Rle,
        &simulation.header(&Notes::default()),
        &cells(&mut simulation).unwrap(),
    );
    let algorithm = algorithm_for(rule);
    let has_position = !["QuickLife", "Larger than Life"].contains(&algorithm);
    let end = bgolly_with_tables(
        tables,
        &start,
        algorithm,
        generations,
        if has_position { "mc" } else { "rle" },
    );
    let options = ReadOptions {
        rule: Some(rule),
        ..read_options()
    };
    let theirs = read_with(end, &options).unwrap();
    simulation.step(generations).unwrap();
    assert!(
        theirs.cells.population() > 0,
        "{rule} died out on a {space}, which shows nothing"
    );
    let placed = |cells| if has_position { cells } else { at_origin(cells) };
    assert!(
        placed(cells(&mut simulation).unwrap()) == placed(theirs.cells),
        "{rule}, {space}"
    );
}

pub fn check_against_bgolly(simulation: Simulation, generations: u64) {
    check_with_tables(Path::new(GOLLY_TABLES), simulation, generations);
}

/// A device that is used as a browser's is. The library never polls it, and panics if it would block on it.
pub fn as_in_a_browser(gpu: &Gpu) -> Gpu {
    let mut gpu = gpu.clone();
    gpu.profile = Arc::new(Profile {
        is_in_browser: true,
        ..Profile::clone(&gpu.profile)
    });
    gpu
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// One turn of a page's event loop: the task runs until it has to wait, and then the GPU finishes and calls back.
pub fn page_turn<T>(gpu: &Gpu, task: Pin<&mut impl Future<Output = T>>) -> Poll<T> {
    let woken = Arc::new(Woken(AtomicBool::new(false)));
    let polled = task.poll(&mut Context::from_waker(&Waker::from(woken.clone())));
    if polled.is_pending() {
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        assert!(woken.0.load(Ordering::Relaxed), "no callback has woken the task");
    }
    polled
}

/// Runs a task to its end, as a page would. No other thread may use the device.
pub fn in_a_page<T>(gpu: &Gpu, task: impl Future<Output = T> + Send) -> T {
    let mut task = pin!(task);
    loop {
        if let Poll::Ready(result) = page_turn(gpu, task.as_mut()) {
            return result;
        }
    }
}
