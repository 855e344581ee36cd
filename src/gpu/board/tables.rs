//! The buffers that describe all of a board's tiles, and the counters that the host reads from them.

use dihedra_core::error::Result;

use crate::gpu::Gpu;
use crate::gpu::layouts::board::{BINS, Counters, Marks, Record, Stall};
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;

impl Record {
    pub fn is_in_use(&self) -> bool {
        self.links[4] != 0
    }
}

impl Counters {
    pub fn stall(&self) -> Option<Stall> {
        let stalls = [Stall::UnfitSubgroups, Stall::AtLimit, Stall::NoFreeTile];
        stalls.into_iter().find(|&stall| self.stalled & stall as u32 != 0)
    }
}

/// The results of a submission that the host reads. Their size does not depend on the grid's.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub counters: Counters,
    pub population: u64,
    /// From state 1 up, if the states are counted.
    pub by_state: Vec<u64>,
}

impl Report {
    pub fn read(readback: &Readback, states: usize) -> Result<Self> {
        readback.read(|words: &[u32]| {
            let (counters, bins) = words.split_at(size_of::<Counters>() / 4);
            let mut sums = bins
                .chunks(BINS)
                .map(|bins| bins.iter().copied().map(u64::from).sum());
            Self {
                counters: bytemuck::cast_slice(counters)[0],
                population: sums.next().unwrap_or(0),
                by_state: sums.take(states).collect(),
            }
        })
    }
}

pub struct Tables {
    tiles: u32,
    pub marks: wgpu::Buffer,
    pub active_tiles: wgpu::Buffer,
    pub counters: wgpu::Buffer,
    /// These two are empty for a bounded grid.
    pub records: wgpu::Buffer,
    pub table: wgpu::Buffer,
    pub table_entries: u32,
}

impl Tables {
    /// The most tiles that the bins can count and that the adapter can bind.
    pub fn most_tiles(gpu: &Gpu, is_plane: bool) -> u32 {
        let limits = gpu.device.limits();
        let largest = if is_plane {
            size_of::<Record>()
        } else {
            size_of::<Marks>()
        };
        (limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / largest as u64).min(1 << 24)
            as u32
    }

    pub async fn new(gpu: &Gpu, tiles: u32, is_plane: bool, state_pairs: u32) -> Option<Self> {
        let plane_tiles = if is_plane { tiles } else { 0 };
        let table_entries = (2 * plane_tiles).next_power_of_two();
        let array = |label, count: u32, bytes: usize| gpu.work_buffer(label, u64::from(count) * bytes as u64);
        gpu.try_allocating(|| Self {
            tiles,
            marks: array("tile marks", tiles, size_of::<Marks>()),
            active_tiles: array("active tiles", tiles.div_ceil(32), 4),
            counters: gpu.work_buffer(
                "board counters",
                (size_of::<Counters>() + 4 * BINS * (1 + 2 * state_pairs as usize)) as u64,
            ),
            records: array("tile records", plane_tiles, size_of::<Record>()),
            table: array("tile hash table", table_entries + plane_tiles, 4),
            table_entries,
        })
        .await
    }

    /// Makes room for more of the plane's tiles. The hash table then has to be rebuilt.
    pub async fn grow_to(&mut self, gpu: &Gpu, tiles: u32, state_pairs: u32) -> Option<()> {
        if tiles > self.tiles {
            let new = Self::new(gpu, tiles, true, state_pairs).await?;
            let mut recorder = Recorder::new(gpu, "enlarge the tile tables");
            recorder.copy_whole(&self.marks, &new.marks);
            recorder.copy_whole(&self.active_tiles, &new.active_tiles);
            recorder.copy_whole(&self.counters, &new.counters);
            recorder.copy_whole(&self.records, &new.records);
            recorder.submit();
            *self = new;
        }
        Some(())
    }
}
