//! How much an adapter holds: in one texture, and in all.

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
    pub(super) fn of(adapter: &wgpu::Adapter, device: &wgpu::Device) -> Self {
        let limits = device.limits();
        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Self {
            // One column for each lane of a subgroup. A wider layer would put a strip's next row further away
            // in memory.
            columns: if is_software { 8 } else { 32 },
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

/// The system's memory in bytes. `free` respects a container's limit.
#[derive(Clone, Copy, Debug)]
pub struct SystemMemory {
    pub total: u64,
    pub free: u64,
}

impl SystemMemory {
    pub(super) fn now() -> Self {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        let container = system
            .cgroup_limits()
            .map(|limits| limits.total_memory.saturating_sub(limits.rss));
        Self {
            total: system.total_memory(),
            free: system.available_memory().min(container.unwrap_or(u64::MAX)),
        }
    }

    /// The free memory less a margin. Running out would make the system swap or kill the process, not fail an
    /// allocation.
    pub fn spare(self) -> u64 {
        self.free - (self.free / 10).max((self.free / 4).min(CARD_HEADROOM))
    }

    /// The bytes that an adapter of this kind may take, if its memory is the system's.
    pub fn for_adapter(self, kind: wgpu::DeviceType) -> Option<u64> {
        match kind {
            wgpu::DeviceType::DiscreteGpu => None,
            wgpu::DeviceType::Cpu => Some(self.spare()),
            // Windows and Linux let an integrated GPU map half of the memory, and the desktop shares that.
            _ => Some(
                self.spare()
                    .min((self.total / 2).saturating_sub(CARD_HEADROOM).max(self.total / 4)),
            ),
        }
    }
}

pub fn spare_system_memory() -> u64 {
    SystemMemory::now().spare()
}

pub fn bytes_text(bytes: u128) -> String {
    match u64::try_from(bytes) {
        Ok(bytes) => bytesize::ByteSize(bytes).display().si().to_string(),
        Err(_) => format!("over {}", bytes_text(u64::MAX.into())),
    }
}
