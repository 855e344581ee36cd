//! Counts the stale blocks of a board, refreshes their densities, and finds what the last step changed.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{BLOCKS, Board, UsedPart, new_version};
use crate::error::Result;
use crate::gpu::recorder::{Readback, Recorder};
use crate::gpu::sweep::{Batch, Sweep};

/// Where a tile may be changing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub tile: u32,
    /// One bit for each band of [`Change::BAND`] rows.
    pub bands: u64,
    pub columns: Range<i32>,
}

impl Change {
    pub const BAND: i32 = 4;

    pub fn covering(tile: u32, part: UsedPart) -> Self {
        Self { tile, bands: Self::bands_of(part.rows), columns: part.columns }
    }

    /// The bands that `rows` touch.
    pub fn bands_of(rows: Range<i32>) -> u64 {
        let below = |band: i32| u64::MAX.checked_shr(64 - band.clamp(0, 64) as u32).unwrap_or(0);
        if rows.is_empty() {
            0
        } else {
            below((rows.end + Self::BAND - 1) / Self::BAND) & !below(rows.start / Self::BAND)
        }
    }

    /// One bit for each of the survey's blocks that `bands` touch.
    pub fn blocks_of(bands: u64) -> u8 {
        bands.to_le_bytes().iter().enumerate().map(|(block, &bands)| u8::from(bands != 0) << block).sum()
    }

    pub fn bands_of_blocks(blocks: u8) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|block| 0xff * (blocks >> block & 1)))
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Report {
    changed_rows: u32,
    population: u16,
    first_changed_column: u8,
    last_changed_column: u8,
}

/// A [`Report`], and after it the counts by state if the board keeps them.
fn report_bytes(board: &Board) -> usize {
    size_of::<Report>() + 4 * board.by_state.len().div_ceil(2)
}

struct SlabSurvey {
    slab: usize,
    tiles: Vec<u32>,
    reports: wgpu::Buffer,
    readback: Option<Readback>,
}

/// A survey under way. The board must not change until it is finished or dropped.
pub struct Survey {
    sweep: Sweep<SlabSurvey>,
    compares: bool,
    recorded: bool,
}

/// Tiles in a group, whose same blocks go to neighbouring lanes so that their loads lie side by side.
const GROUP: usize = 32;

/// Each stale block of a group, as its tile's place in the group and its own in the tile.
fn stale_blocks<'a>(stale: &'a [u8], group: &'a [u32]) -> impl Iterator<Item = (usize, usize)> + 'a {
    let blocks = (0..BLOCKS).flat_map(|block| (0..group.len()).map(move |member| (member, block)));
    blocks.filter(|&(member, block)| stale[group[member] as usize] >> block & 1 == 1)
}

impl Survey {
    /// With `compares`, the stale blocks are also held against the back texture.
    pub fn new(board: &mut Board, compares: bool) -> Self {
        board.stale_tiles.sort_unstable();
        let (gpu, pool) = (&board.gpu, &board.pool);
        let cost_each = 32.0 * f64::from(board.rule.planes()) * if compares { 2.0 } else { 1.0 };
        let batch = |(slab, tiles): (usize, &[u32])| {
            let mut blocks = Vec::new();
            for group in tiles.chunks(GROUP) {
                let places: Vec<_> =
                    group.iter().map(|&tile| (pool.slot(tile), pool.locate(tile).1)).collect();
                blocks.extend(stale_blocks(&board.stale_blocks, group).map(|(member, block)| {
                    [places[member].0, places[member].1 * BLOCKS as u32 + block as u32]
                }));
            }
            let reports = gpu.work_buffer((blocks.len() * report_bytes(board)) as u64);
            Batch::new(
                gpu,
                &blocks,
                cost_each,
                SlabSurvey { slab, tiles: tiles.to_vec(), reports, readback: None },
            )
        };
        let batches = pool.by_slab(&board.stale_tiles, |&tile| tile).map(batch).collect();
        let pairs = board.by_state.len().div_ceil(2);
        let shader = board.shader("board/survey.wgsl").with("BY_STATE", pairs > 0).with("STATE_PAIRS", pairs);
        let pipeline = gpu.pipeline(shader.with("COMPARE", compares));
        Self { sweep: Sweep::new(pipeline, 64, batches), compares, recorded: false }
    }

    pub fn compares(&self) -> bool {
        self.compares
    }

    /// Whether only [`Self::finish`] is left, once the last submission is done.
    pub fn is_recorded(&self) -> bool {
        self.recorded
    }

    pub fn record(&mut self, board: &mut Board, recorder: &mut Recorder) {
        let (pool, bindings) = (&board.pool, if self.compares { 5 } else { 4 });
        self.recorded = self.sweep.record(recorder, |recorder, layout, part, survey| {
            let (reports, slab) = (part.of_parallel(&survey.reports), survey.slab);
            let resources =
                [part.items(), reports, pool.draft_densities(slab), pool.front(slab), pool.back(slab)];
            recorder.gpu.bind(layout, &resources[..bindings])
        });
        if !self.recorded {
            return;
        }
        // All at once, so that no frame mixes the densities of two generations.
        for survey in self.sweep.batches.iter_mut().map(|batch| &mut batch.context) {
            let [first, last] = [0, survey.tiles.len() - 1].map(|end| pool.locate(survey.tiles[end]).1);
            pool.publish_densities(recorder, survey.slab, first, last);
            survey.readback = Some(Readback::of(&survey.reports, recorder));
        }
        board.densities_version = new_version();
    }

    /// Takes the counts into the board, and returns the changes.
    pub fn finish(self, board: &mut Board) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for survey in self.sweep.batches.iter().map(|batch| &batch.context) {
            let readback = survey.readback.as_ref().expect("a recorded survey");
            readback.read(|mut reports: &[u8]| {
                for group in survey.tiles.chunks(GROUP) {
                    changes.extend(take_reports(board, group, &mut reports));
                }
            })?;
        }
        for tile in board.stale_tiles.drain(..) {
            board.stale_blocks[tile as usize] = 0;
        }
        Ok(changes)
    }
}

fn take_reports(board: &mut Board, group: &[u32], reports: &mut &[u8]) -> Vec<Change> {
    let unchanged = |&tile| Change { tile, bands: 0, columns: Range { start: i32::MAX, end: 0 } };
    let mut changes: Vec<Change> = group.iter().map(unchanged).collect();
    for (member, block) in stale_blocks(&board.stale_blocks, group) {
        let report = reports.split_off(..report_bytes(board)).expect("a report for each block");
        let (report, states) = report.split_at(size_of::<Report>());
        let report: Report = bytemuck::pod_read_unaligned(report);
        let first = (group[member] as usize * BLOCKS + block) * board.by_state.len();
        for (state, count) in states.chunks(2).take(board.by_state.len()).enumerate() {
            let count = u16::from_le_bytes([count[0], count[1]]);
            let counted = std::mem::replace(&mut board.blocks_by_state[first + state], count);
            board.by_state[state] = board.by_state[state] + u64::from(count) - u64::from(counted);
        }
        let counted = &mut board.populations[group[member] as usize][block];
        board.population = board.population + u64::from(report.population) - u64::from(*counted);
        *counted = report.population;
        if report.changed_rows != 0 {
            let change = &mut changes[member];
            let bands = (0..8).map(|band| u64::from(report.changed_rows >> (4 * band) & 0xf != 0) << band);
            change.bands |= bands.sum::<u64>() << (8 * block);
            change.columns.start = change.columns.start.min(report.first_changed_column.into());
            change.columns.end = change.columns.end.max(i32::from(report.last_changed_column) + 1);
        }
    }
    changes.retain(|change| change.bands != 0);
    changes
}
