//! How much an adapter holds: in one texture, and in all.

use dihedra_core::memory::SystemMemory;

use super::profile::Profile;
use super::tile::TILE;

/// What a card keeps free beside a grid: for read-backs, pictures, the window and the rest of the desktop.
pub(super) const CARD_HEADROOM: u64 = 512 << 20;

/// Limits on the size and number of a board's slabs. Tests lower them, so that a small grid also spans
/// several layers and slabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    /// Tiles across and down one layer, both powers of two, and layers in one texture.
    pub columns: u32,
    pub rows: u32,
    pub layers: u32,
    /// Tiles in one slab, if each had one plane.
    pub slab_tiles: u32,
    /// The most slabs in a board. A kernel binds them all, because a tile's neighbour can be in any of them.
    pub slabs: u32,
    /// The most bytes that one grid may take, where the user gave a number.
    pub memory: Option<u64>,
}

impl Capacity {
    pub(super) fn of(profile: &Profile, device: &wgpu::Device) -> Self {
        let limits = device.limits();
        Self {
            columns: profile.layer_columns,
            rows: 1
                << (limits.max_texture_dimension_2d / TILE.height as u32)
                    .clamp(1, 64)
                    .ilog2(),
            layers: limits.max_texture_array_layers.min(2048),
            // A texture of 1 GiB.
            slab_tiles: 1 << 18,
            slabs: limits.max_sampled_textures_per_shader_stage.clamp(2, 128) - 1,
            memory: None,
        }
    }
}

/// The bytes that an adapter of this kind may take, if its memory is the system's.
pub fn memory_for_adapter(system: SystemMemory, kind: wgpu::DeviceType) -> Option<u64> {
    match kind {
        wgpu::DeviceType::DiscreteGpu => None,
        wgpu::DeviceType::Cpu => Some(system.spare()),
        // Windows and Linux let an integrated GPU map half of the memory, and the desktop shares that.
        _ => Some(
            system.spare().min(
                (system.total / 2)
                    .saturating_sub(CARD_HEADROOM)
                    .max(system.total / 4),
            ),
        ),
    }
}
