//! How much an adapter holds: in one texture, and in all.

use super::Gpu;
use super::board::{TILE, tile_bytes};
use crate::grid::Size;

/// The bounds on a slab of tiles. Tests shrink them, so that small grids have every kind of seam.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    /// Tiles across and down one layer, and layers in one texture.
    pub columns: u32,
    pub rows: u32,
    pub layers: u32,
    pub texture_bytes: u64,
    /// Tiles that are staged at once for the strips whose neighbours lie in other slabs; at least 9.
    pub staged_tiles: u32,
    /// The most bytes that one grid may take, where the user gave a number.
    pub memory: Option<u64>,
}

impl Capacity {
    pub(super) fn within(limits: &wgpu::Limits, is_software: bool) -> Self {
        Self {
            // As wide as a subgroup and no wider, so that a strip's next row is close by.
            columns: if is_software { 8 } else { 32 },
            rows: (limits.max_texture_dimension_2d / TILE.height as u32).min(64),
            layers: limits.max_texture_array_layers,
            texture_bytes: limits.max_buffer_size.min(1 << 30),
            staged_tiles: 4096,
            memory: None,
        }
    }
}

impl Gpu {
    /// The bytes that a grid may take, if that can be known without trying.
    pub(super) fn known_memory(&self) -> Option<u64> {
        let shares_system_memory = self.info().device_type != wgpu::DeviceType::DiscreteGpu;
        self.capacity.memory.or_else(|| shares_system_memory.then(spare_system_memory))
    }

    /// The bytes that a grid may take. wgpu does not tell a card's memory, so it is found by allocating.
    pub fn memory(&self) -> u64 {
        const CHUNK: u64 = 128 << 20;
        const MOST_CHUNKS: usize = 2048;
        self.known_memory().unwrap_or_else(|| {
            let chunk = || self.try_allocating(|| self.buffer(CHUNK, wgpu::BufferUsages::STORAGE));
            std::iter::from_fn(chunk).take(MOST_CHUNKS).collect::<Vec<_>>().len() as u64 * CHUNK
        })
    }

    /// The largest square grid of cells with this many bits that fits in `memory`.
    pub fn largest_square(memory: u64, planes: u8) -> Size {
        // A slab's last rows of tiles can be partly empty.
        let tiles = u128::from(memory / tile_bytes(planes)) * 31 / 32;
        let side = (tiles * TILE.cells()).isqrt() as u64 / TILE.height * TILE.height;
        Size::new(side, side)
    }
}

/// Nine tenths of the free memory. The system would kill the process rather than refuse it more.
pub fn spare_system_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    system.available_memory().min(container.unwrap_or(u64::MAX)) / 10 * 9
}

pub fn bytes_text(bytes: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "kB", "MB", "GB", "TB", "PB", "EB"];
    let power = (bytes.max(1).ilog10() as usize / 3).min(UNITS.len() - 1);
    format!("{:.*} {}", power.min(1), bytes as f64 / 1000_f64.powi(power as i32), UNITS[power])
}
