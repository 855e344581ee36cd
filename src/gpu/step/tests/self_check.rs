//! A driver that compiles a kernel wrongly is found out, and a long run finds its own fastest kernel.

use std::time::Duration;

use dihedra_core::error::Hint;

use crate::gpu::Tuning;
use crate::testing::*;

const SIZE: Size = Size::new(140, 90);

const WRONG_SHUFFLE: [&str; 2] = ["(lane.index + 1u) & last", "(lane.index + 2u) & last"];
const WRONG_BLOCK: [&str; 2] = ["lines[0] = outer.above", "lines[0] = outer.below"];
const WRONG_EVERYWHERE: [&str; 2] = ["visible_part(last), 31u", "visible_part(last), 30u"];

fn miscompiling([right, wrong]: [&str; 2]) -> Gpu {
    let gpu = own_gpu();
    gpu.sabotage().miscompile(right, wrong);
    gpu
}

fn stepped(gpu: &Gpu, kernel: Kernel, edges: Edges) -> Result<Simulation> {
    let mut twins = Twins::new(
        &Backend::on(gpu, choice(kernel)),
        &Rule::LIFE,
        Space::new(edges, SIZE),
    )?;
    twins.both(|engine| engine.reset(Some(&soup(&Rule::LIFE, SIZE, 1))))?;
    twins.both(|engine| engine.step(50)).map(|()| twins.subject)
}

#[test]
fn a_kernel_that_fails_its_check_gives_way_to_a_plainer_one() {
    for (fault, edges, plainer) in [
        (WRONG_SHUFFLE, Torus, Variant::Blocks),
        (WRONG_BLOCK, Infinite, Variant::Strips),
    ] {
        let gpu = miscompiling(fault);
        let shuffle = Tuning {
            span: 1,
            unroll: 2,
            ..Tuning::for_variant(&gpu, &Rule::LIFE, Variant::Shuffle)
        };
        gpu.note_fastest(&Rule::LIFE, Space::new(edges, SIZE), shuffle);
        let simulation = stepped(&gpu, Kernel::Auto, edges).unwrap();
        assert_eq!(simulation.tuning().unwrap().variant, plainer);
        let notice = gpu.take_notice().unwrap();
        assert!(
            notice.contains("failed its check") && notice.contains(&format!("using --kernel {plainer}")),
            "{notice}"
        );
    }
}

#[test]
fn with_no_plainer_kernel_to_use_a_failed_check_is_an_error() {
    for (fault, kernel) in [
        (WRONG_SHUFFLE, Kernel::Tuned(Variant::Shuffle)),
        (WRONG_EVERYWHERE, Kernel::Auto),
    ] {
        let error = stepped(&miscompiling(fault), kernel, Torus).err().unwrap();
        let message = error.to_string();
        assert!(
            message.contains("failed its check") && !message.contains("--"),
            "{message}"
        );
        assert_eq!(error.hint(), Some(Hint::ReportWithVerify));
    }
}

#[test]
fn a_long_run_tries_other_kernels_on_its_own_cells_and_remembers_the_fastest() {
    let (gpu, folder, size) = (own_gpu(), tempfile::tempdir().unwrap(), Size::new(256, 256));
    // This rule never settles, and its kernels are small.
    let (rule, space) = (rule("Z2/B2/S"), Space::Torus(size));
    gpu.keep_records(folder.path());
    let started = |kernel| {
        let mut simulation = Backend::on(&gpu, kernel).create(&rule, space).unwrap();
        simulation
            .reset(Some(&soup(&rule, size, 1)))
            .map(|()| simulation)
            .unwrap()
    };
    let mut tuning = started(KernelChoice::default());
    let engine = tuning.engine_as::<GridEngine>().unwrap();
    engine.tune_after(Duration::ZERO);
    let mut tried = std::collections::HashSet::new();
    while gpu.fastest(&rule, space).is_none() {
        engine.step(480).unwrap();
        tried.insert(engine.tuning());
    }
    assert!(
        tried.len() >= 3 && gpu.fastest(&rule, space) == Some(engine.tuning()),
        "{tried:?}"
    );
    let mut untuned = started(shallow(4));
    untuned.step(tuning.generation()).unwrap();
    assert_eq!(cells(&mut tuning).unwrap(), cells(&mut untuned).unwrap());

    let next_time = own_gpu();
    next_time.keep_records(folder.path());
    assert_eq!(next_time.fastest(&rule, space), tuning.tuning());
}

#[test]
fn a_small_pattern_on_the_plane_chooses_no_kernel_for_large_grids() {
    let size = Size::new(256, 256);
    for (space, waits) in [(Space::Infinite, true), (Space::Torus(size), false)] {
        let mut simulation = Backend::on(&own_gpu(), KernelChoice::default())
            .create(&Rule::LIFE, space)
            .unwrap();
        let engine = simulation.engine_as::<GridEngine>().unwrap();
        engine.tune_after(Duration::ZERO);
        engine
            .reset(Some(&soup(&Rule::LIFE, size, 1)))
            .and_then(|()| engine.step(32))
            .unwrap();
        assert_eq!(engine.is_waiting_to_tune(), waits, "{space}");
    }
}

#[test]
fn a_run_that_must_not_block_tunes_too() -> Result<()> {
    let (gpu, size) = (as_in_a_browser(&own_gpu()), Size::new(256, 256));
    let (rule, space) = (rule("Z2/B2/S"), Space::Torus(size));
    in_a_page(&gpu, async {
        let mut engine = GridEngine::new(&gpu, &rule, space, KernelChoice::default()).await?;
        engine.tune_after(Duration::ZERO);
        engine.reset_async(Some(&soup(&rule, size, 1))).await?;
        let mut tried = std::collections::HashSet::new();
        while gpu.fastest(&rule, space).is_none() {
            engine.step_async(480).await?;
            tried.insert(engine.tuning());
        }
        assert!(tried.len() >= 3, "{tried:?}");
        Ok(())
    })
}
