//! The GPU engines against the reference and outside opinions, and the helpers that those tests share.
//!
//! A shader can take a second to compile, so the tests vary sizes more than they vary kernels.

mod adapters;
pub mod allocations;
mod auto;
mod boundaries;
mod edges;
mod failures;
mod families;
mod golly;
mod golly_five;
mod groups;
pub mod hashlife;
mod host_time;
mod interruptions;
mod kernels;
mod marks;
mod measures;
mod pinned;
mod plane;
mod rings;
mod self_check;
mod series;
mod settled;
mod tables;
mod wide;

use std::sync::{Arc, LazyLock};
use std::time::Instant;

use dihedra::checks::{Case, SEAMS_EVERYWHERE, Twins};
use dihedra::gpu::{Gpu, GridEngine, Variant};
use dihedra::simulation::{Backend, Kernel, KernelChoice, Simulation};
use dihedra_core::engine::{Engine, cells};
use dihedra_core::error::Result;
use dihedra_core::grid::Edges::{self, Dead, Infinite, Torus};
use dihedra_core::grid::{Cells, Patch, Point, Rect, Size, Soup, Space};
use dihedra_core::rule::Rule;
pub use dihedra_test_support::{one_of, pattern_at, random, rule, soup};
use rand::RngExt;
use rand::rngs::StdRng;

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

/// The kernel for cards, in blocks that compile quickly and that no small grid makes smaller.
fn blocks(variant: Variant, span: u32, rows: u32, depth: u32) -> KernelChoice {
    let [span, unroll, depth, lanes] = [span, rows, depth, 32].map(Some);
    KernelChoice {
        span,
        unroll,
        depth,
        lanes,
        ..choice(Kernel::Tuned(variant))
    }
}

fn variants() -> impl Iterator<Item = Variant> {
    Variant::ALL.into_iter().filter(|variant| variant.runs_on(gpu()))
}

fn choice(kernel: Kernel) -> KernelChoice {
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

fn edges(name: &str) -> Edges {
    name.parse().unwrap()
}

fn edges_for(rule: &Rule) -> &'static [Edges] {
    if rule.is_born_from_nothing() {
        &[Torus, Dead]
    } else {
        &[Torus, Dead, Infinite]
    }
}

#[track_caller]
fn check(case: &Case) {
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

fn stepped_rows(simulation: &mut Simulation) -> u64 {
    let engine = simulation.engine_as::<GridEngine>().unwrap();
    engine.stepped_rows()
}
