//! Turns rows into strips for the kernel, and records passes over them.
//!
//! A dispatch reads one texture. Where a tile has a neighbour in another slab, all nine are first copied to
//! a small staging texture, and the same kernel reads them there.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::activity::Rows;
use super::kernel::Kernel;
use crate::gpu::Board;
use crate::gpu::board::{Change, NO_TILE, Shape, halves};
use crate::gpu::recorder::Recorder;
use crate::gpu::sweep::{Batch, Sweep};

/// The `Strip` of `step/row.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Strip {
    above: [u32; 3],
    written: u32,
    level: [u32; 3],
    rows: u32,
    below: [u32; 3],
    own_rows: u32,
    own_columns: u32,
    outer_rows: u32,
    outer_columns: u32,
    padding: u32,
}

/// Strips a batch: half the least that an adapter binds at once.
const MOST_STRIPS: usize = 1 << 20;

/// A tile to step, among its neighbours (row by row, itself in the middle).
struct Site {
    nine: [Option<u32>; 9],
    tile: u32,
    bands: u64,
}

struct Staging {
    shape: Shape,
    texture: wgpu::Texture,
    view: wgpu::TextureView,
}

struct Destination {
    slab: usize,
    /// The tiles to copy to the staging texture first, in order; none if the slab itself is read.
    staged: Vec<u32>,
    /// For the whole batch, by the pool's parity.
    bindings: [Option<wgpu::BindGroup>; 2],
}

/// Some rows of a board, ready to be stepped again and again.
pub struct Pass {
    pub rows: Rows,
    pub depth: u32,
    sweep: Sweep<Destination>,
    staging: Option<Staging>,
}

/// The stretches of `bands`, joined where stepping through a gap is cheaper than starting the pipeline anew.
fn stretches(mut bands: u64, depth: u32) -> impl Iterator<Item = Range<i32>> {
    std::iter::from_fn(move || {
        let start = (bands != 0).then(|| bands.trailing_zeros())?;
        let mut end = start;
        while bands != 0 && (bands.trailing_zeros() - end) * Change::BAND as u32 <= 2 * depth {
            end = bands.trailing_zeros() + (bands >> bands.trailing_zeros()).trailing_ones();
            bands &= u64::MAX.checked_shl(end).unwrap_or(0);
        }
        Some(start as i32 * Change::BAND..end as i32 * Change::BAND)
    })
}

fn strips_of(
    board: &Board,
    sites: &[Site],
    depth: u32,
    height: i32,
    slot: impl Fn(u32) -> u32,
) -> Vec<Strip> {
    let mut strips = Vec::with_capacity(sites.len());
    for site in sites {
        let key = board.map.key(site.tile);
        let used = board.map.used(key);
        let beside = |dx, dy| board.map.used(board.map.neighbour(key, dx, dy).unwrap_or(key));
        let slots =
            |first: usize| std::array::from_fn(|column| site.nine[first + column].map_or(NO_TILE, &slot));
        let whole = Strip {
            above: slots(0),
            level: slots(3),
            below: slots(6),
            written: board.pool.slot(site.tile),
            rows: 0,
            own_rows: halves(used.rows.start, used.rows.end),
            own_columns: halves(used.columns.start, used.columns.end),
            outer_rows: halves(beside(0, -1).rows.end, beside(0, 1).rows.start),
            outer_columns: halves(beside(-1, 0).columns.end, beside(1, 0).columns.start),
            padding: 0,
        };
        for stretch in stretches(site.bands, depth) {
            let (start, end) = (stretch.start.max(used.rows.start), stretch.end.min(used.rows.end));
            let pieces = (start..end).step_by(height as usize);
            strips.extend(pieces.map(|top| Strip { rows: halves(top, end.min(top + height)), ..whole }));
        }
    }
    // Lanes run in lockstep, so neighbours should be of one length; and of one height, for their loads.
    for nearby in strips.chunks_mut(256) {
        nearby.sort_by_key(|strip| (Reverse(strip.length()), strip.rows));
    }
    strips
}

impl Strip {
    fn length(&self) -> u32 {
        (self.rows >> 16) - (self.rows & 0xffff)
    }
}

/// Splits sites into groups that need at most `room` tiles each, and lists those tiles.
fn staged_groups(sites: &[Site], room: usize) -> impl Iterator<Item = (&[Site], Vec<u32>)> {
    let mut rest = sites;
    std::iter::from_fn(move || {
        let mut tiles = BTreeSet::new();
        let fits = |site: &&Site| {
            let fits = tiles.len() + site.nine.len() <= room;
            tiles.extend(site.nine.iter().flatten().filter(|_| fits));
            fits
        };
        let group = rest.split_off(..rest.iter().take_while(fits).count())?;
        (!group.is_empty()).then(|| (group, tiles.into_iter().collect()))
    })
}

impl Pass {
    pub fn new(board: &Board, kernel: &Kernel, rows: Rows, depth: u32) -> Self {
        let (gpu, map, pool) = (&board.gpu, &board.map, &board.pool);
        let height = kernel.tuning.strip_rows.unwrap_or_else(|| {
            let all_rows: u64 = rows.iter().map(|&(_, bands)| u64::from(bands.count_ones()) * 4).sum();
            let shared_out = (all_rows / u64::from(kernel.wanted_strips)).clamp(16, 256) as u32;
            shared_out.max(2 * depth).next_power_of_two()
        }) as i32;
        let planes = board.rule().planes();
        let room =
            gpu.capacity.staged_tiles.min(Shape::most_tiles(gpu, planes, gpu.capacity.rows, u64::MAX).max(9));
        let staging_shape = Shape::fitting(gpu, planes, room);

        let mut batches = Vec::new();
        let mut add = |strips: Vec<Strip>, slab: usize, staged: Vec<u32>| {
            for strips in strips.chunks(MOST_STRIPS) {
                let length =
                    strips.iter().map(|strip| f64::from(strip.length())).sum::<f64>() / strips.len() as f64;
                let destination = Destination { slab, staged: staged.clone(), bindings: [None, None] };
                batches.push(Batch::new(gpu, strips, kernel.strip_cost(length, depth), destination));
            }
        };
        let site = |&(tile, bands): &(u32, u64)| {
            let key = map.key(tile);
            let near =
                |index: usize| map.tile(map.neighbour(key, index as i64 % 3 - 1, index as i64 / 3 - 1)?);
            Site { nine: std::array::from_fn(near), tile, bands }
        };
        for (slab, rows) in pool.by_slab(&rows, |&(tile, _)| tile) {
            let at_home = |site: &Site| site.nine.iter().flatten().all(|&tile| pool.locate(tile).0 == slab);
            let (inner, seam): (Vec<Site>, Vec<Site>) = rows.iter().map(site).partition(at_home);
            add(strips_of(board, &inner, depth, height, |tile| pool.slot(tile)), slab, Vec::new());
            for (sites, staged) in staged_groups(&seam, room as usize) {
                let slot = |tile| staging_shape.slot(staged.partition_point(|&other| other < tile) as u32);
                add(strips_of(board, sites, depth, height, slot), slab, staged);
            }
        }
        let most_staged = batches.iter().map(|batch| batch.context.staged.len() as u32).max().unwrap_or(0);
        let staging = (most_staged > 0).then(|| {
            let texture = staging_shape.texture(gpu, most_staged);
            Staging { shape: staging_shape, view: Shape::view(&texture), texture }
        });
        let sweep = Sweep::new(gpu.pipeline(kernel.at_depth(depth)), kernel.strips_a_group, batches);
        Self { rows, depth, sweep, staging }
    }

    pub fn cost(&self) -> f64 {
        self.sweep.cost()
    }

    /// Gives up a pass that is partly recorded, and says whether there was one.
    pub fn abandon(&mut self) -> bool {
        let midway = self.sweep.is_midway();
        self.sweep.rewind();
        midway
    }

    /// Says whether the pass is all recorded, so that the back texture holds the next generation.
    pub fn record(&mut self, board: &Board, recorder: &mut Recorder) -> bool {
        let pool = &board.pool;
        self.sweep.record(recorder, |recorder, layout, part, destination| {
            let source = match self.staging.as_ref().filter(|_| !destination.staged.is_empty()) {
                Some(staging) => {
                    if part.is_first() {
                        staging.copy_in(board, &destination.staged, recorder);
                    }
                    wgpu::BindingResource::TextureView(&staging.view)
                }
                None => pool.front(destination.slab),
            };
            let bind = || recorder.gpu.bind(layout, &[part.items(), source, pool.back(destination.slab)]);
            match part.is_whole() {
                true => destination.bindings[pool.parity()].get_or_insert_with(bind).clone(),
                false => bind(),
            }
        })
    }
}

impl Staging {
    /// Copies `tiles` to the first places, each run that is side by side in both textures at once.
    fn copy_in(&self, board: &Board, tiles: &[u32], recorder: &mut Recorder) {
        let pool = &board.pool;
        let placed: Vec<(u32, u32)> = tiles.iter().copied().zip(0..).collect();
        let adjoin = |&(a, _): &(u32, u32), &(b, place): &(u32, u32)| {
            b == a + 1
                && !pool.locate(b).1.is_multiple_of(pool.shape.columns)
                && !place.is_multiple_of(self.shape.columns)
        };
        for run in placed.chunk_by(adjoin) {
            let (slab, index) = pool.locate(run[0].0);
            recorder.encoder().copy_texture_to_texture(
                pool.shape.texels(pool.front_texture(slab), index),
                self.shape.texels(&self.texture, run[0].1),
                self.shape.row_of(run.len() as u32),
            );
        }
    }
}
