//! Finds out how much memory an adapter has free, and allocates within that.

use dihedra_core::grid::Size;
use dihedra_core::memory::{MemoryLimit, SystemMemory};

use super::Gpu;
use super::capacity::{CARD_HEADROOM, memory_for_adapter};
use super::tile::{TILE, tile_bytes};

/// Free memory is measured by allocating buffers of this size.
const CHUNK: u64 = 128 << 20;

impl Gpu {
    /// The bytes that a grid may take, if that can be known without trying.
    pub(super) fn known_memory(&self) -> Option<u64> {
        match (self.capacity.memory, self.info().device_type) {
            (given, wgpu::DeviceType::DiscreteGpu) => given,
            (None, kind) => memory_for_adapter(SystemMemory::now(), kind),
            (given, _) => Some(MemoryLimit(given).budget()),
        }
    }

    /// The bytes that a grid may take. wgpu cannot report a card's memory, so this allocates until that
    /// fails.
    pub fn memory(&self) -> u64 {
        const MOST_CHUNKS: usize = 2048;
        self.known_memory()
            .unwrap_or_else(|| (self.chunks(MOST_CHUNKS).len() as u64 * CHUNK).saturating_sub(CARD_HEADROOM))
    }

    /// Allocates up to `most` chunks, and stops at the first failure.
    fn chunks(&self, most: usize) -> Vec<wgpu::Buffer> {
        let chunk =
            || self.try_allocating(|| self.buffer("memory probe", CHUNK, wgpu::BufferUsages::STORAGE));
        std::iter::from_fn(chunk).take(most).collect()
    }

    /// Runs `allocate`, which takes about `bytes`. Returns `None` if that fails or leaves too little memory
    /// free.
    pub(super) fn allocate_with_headroom<T>(&self, bytes: u64, allocate: impl FnOnce() -> T) -> Option<T> {
        // Small allocations may use a card's headroom, and so may a user who has set a limit.
        if bytes < CHUNK || self.capacity.memory.is_some() {
            return self.allocate_within_budget(bytes, allocate);
        }
        self.allocate_if_spare(bytes, allocate)
    }

    /// As [`Self::allocate_with_headroom`], for what can be done without. It never uses the headroom.
    pub(super) fn allocate_if_spare<T>(&self, bytes: u64, allocate: impl FnOnce() -> T) -> Option<T> {
        let wanted = if self.is_software() {
            0
        } else {
            (CARD_HEADROOM / CHUNK) as usize
        };
        self.allocate_within_budget(bytes, allocate)
            .filter(|_| self.chunks(wanted).len() == wanted)
    }

    /// Where the adapter's memory is the system's, too large an allocation succeeds, and the process is killed when
    /// it uses it. So the budget is asked first.
    pub(super) fn allocate_within_budget<T>(&self, bytes: u64, allocate: impl FnOnce() -> T) -> Option<T> {
        if self.known_memory().is_some_and(|spare| bytes > spare) {
            // The run may have to be saved now, and the driver's compiler needs the same memory for that.
            self.free_reserve();
            return None;
        }
        self.try_allocating(allocate)
    }

    /// The largest square grid of cells with this many bits that fits in `memory`.
    pub fn largest_square(memory: u64, planes: u8) -> Size {
        // A slab's last layer can be partly empty.
        let tiles = u128::from(memory / tile_bytes(planes)) * 31 / 32;
        let side = (tiles * TILE.cells()).isqrt() as u64 / TILE.height * TILE.height;
        Size::new(side, side)
    }
}
