//! Compares a kernel with the reference on a small soup, before it is trusted with a user's cells.

use dihedra_core::engine::{Engine, first_difference_async};
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::grid::{Edges, Join, Point, Rect, Size, Soup, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;

use super::GridEngine;
use super::kernel::{Layout, StepKernel};
use crate::gpu::board::SeamMethod;
use crate::gpu::tile::{BAND_ROWS, TILE};
use crate::gpu::{Capacity, Gpu};

/// The grid and the soup's area for a check. It has one full-width strip and a narrow one, so that more than
/// one workgroup runs.
fn small_grid(rule: &Rule, kernel: &StepKernel) -> (Space, Rect) {
    let tuning = kernel.tuning;
    let Layout {
        edges,
        is_ragged,
        has_whole_bands,
        seams,
        ..
    } = kernel.layout;
    let full = TILE.width * u64::from(tuning.span);
    let rows = if tuning.is_block() {
        (tuning.lanes * tuning.unroll / 2).saturating_sub(2 * tuning.depth)
    } else {
        0
    };
    // Triangles and blocks go round even sides only.
    let multiple = 1 + u64::from(rule.lattice().has_parity());
    let rows = u64::from(rows).clamp(36, 512).next_multiple_of(multiple);
    if edges == Edges::Infinite {
        return (
            Space::Infinite,
            Rect::at(Point::new(-8, -16), Size::new(full, rows)),
        );
    }
    // The kernel only fits a grid that holds its range, and that has its method for seams.
    let (least, most) = match seams {
        Some(SeamMethod::Cells) => (0, SeamMethod::LEAST_SIDE_FOR_PATCHES - u64::from(BAND_ROWS)),
        Some(SeamMethod::Patches { .. }) => (SeamMethod::LEAST_SIDE_FOR_PATCHES, u64::MAX),
        None => (2 * u64::from(rule.range().unwrap_or(1)), u64::MAX),
    };
    let in_bands = |side: u64| {
        if has_whole_bands {
            side.next_multiple_of(BAND_ROWS.into())
        } else {
            side.next_multiple_of(multiple)
        }
    };
    let width = |full: u64| full + if is_ragged { in_bands(69) } else { TILE.width };
    let wide = width(full.max(least.saturating_sub(width(0)).next_multiple_of(TILE.width)));
    let size = match (edges, if wide <= most { wide } else { width(0) }) {
        (Edges::Joined(Join::Sphere), side) => Size::new(side, side),
        _ => Size::new(wide, in_bands(rows.clamp(least, most))),
    };
    (Space::new(edges, size), size.centred())
}

/// Runs one pass in a small engine of its own. Returns that engine, and the soup that it started from.
pub async fn small_run(gpu: &Gpu, rule: &Rule, kernel: &StepKernel) -> Result<(GridEngine, Soup)> {
    let (space, area) = small_grid(rule, kernel);
    let mut gpu = gpu.clone();
    // Ignore the user's memory limit here. A kernel for several slabs gets slabs so small that this grid
    // needs two or more.
    let tiles = (area.size().width / TILE.width + 2) * (area.size().height / TILE.height + 2);
    let slab_tiles = match (kernel.layout.slabs, space.size()) {
        (0, _) => 1 << 18,
        (_, None) if rule.as_wide().is_some() => 1 << 10,
        (_, None) => tiles.next_power_of_two() as u32 / 2,
        (_, Some(size)) => {
            let tiles = size.width.div_ceil(TILE.width) * size.height.div_ceil(TILE.height);
            tiles.next_power_of_two() as u32 / 2
        }
    };
    let slabs = kernel.layout.slabs.max(1);
    gpu.capacity = Capacity {
        slab_tiles: slab_tiles.max(1) * u32::from(rule.planes()),
        slabs,
        ..Capacity::of(&gpu.profile, &gpu.device)
    };
    let soup = Soup::new(1, rule.default_density(), area);
    let filled = async {
        let mut engine = GridEngine::with_kernel(&gpu, rule, space, kernel).await?;
        engine.reset_async(Some(&soup)).await.map(|()| engine)
    };
    // The grid that does not fit is the check's, and not one that the user asked for.
    let mut engine = filled.await.map_err(|error| match error.kind() {
        ErrorKind::Input => Error::new(
            ErrorKind::OutOfMemory,
            "out of memory: there is no room to check a kernel",
        ),
        _ => error,
    })?;
    // A rule that steps odd generations differently needs one of each.
    engine
        .step_async(u64::from(kernel.tuning.depth) * if rule.alternates() { 2 } else { 1 })
        .await?;
    Ok((engine, soup))
}

/// Returns what is wrong with the kernel, if anything. A kernel that has passed on this adapter and
/// driver is not run again.
pub async fn find_fault(gpu: &Gpu, rule: &Rule, kernel: &StepKernel) -> Result<Option<String>> {
    let wgsl = kernel.source();
    if gpu.kernel_cache().has_passed(&wgsl) {
        return Ok(None);
    }
    let (mut engine, soup) = match small_run(gpu, rule, kernel).await {
        Err(error) if error.kind() == ErrorKind::Failed && gpu.faults.first().is_ok() => {
            return Ok(Some(error.to_string()));
        }
        ran => ran?,
    };
    let mut reference = Reference::new(rule, engine.space())?;
    reference.reset_async(Some(&soup)).await?;
    reference.step_async(engine.generation()).await?;
    let difference = first_difference_async(&mut engine, &mut reference).await?;
    if difference.is_none() {
        log::info!("kernel {} passed its self-check for {rule}", kernel.tuning);
        gpu.kernel_cache().note_passed(&wgsl);
    }
    Ok(difference.map(|difference| difference.to_string()))
}
