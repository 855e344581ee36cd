//! Finds out how much memory an adapter has free, and allocates within that.

use dihedra_core::blocking::block_on;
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
        block_on(async { Ok(self.memory_async().await) }).unwrap_or(0)
    }

    pub(super) async fn memory_async(&self) -> u64 {
        const MOST_CHUNKS: u64 = 2048;
        match self.known_memory() {
            Some(known) => known,
            None => (self.free_chunks(MOST_CHUNKS).await * CHUNK).saturating_sub(CARD_HEADROOM),
        }
    }

    /// How many chunks can be allocated together, up to `most`.
    async fn free_chunks(&self, most: u64) -> u64 {
        let mut chunks = Vec::new();
        let chunk = || self.buffer("memory probe", CHUNK, wgpu::BufferUsages::STORAGE);
        while (chunks.len() as u64) < most
            && let Some(chunk) = self.try_allocating(chunk).await
        {
            chunks.push(chunk);
        }
        chunks.len() as u64
    }

    /// Runs `allocate`, which takes about `bytes`. Returns `None` if that fails or leaves too little memory
    /// free.
    pub(super) async fn allocate_with_headroom<T>(&self, bytes: u64, allocate: impl Fn() -> T) -> Option<T> {
        // Small allocations may use a card's headroom, and so may a user who has set a limit.
        if bytes < CHUNK || self.capacity.memory.is_some() {
            return self.allocate_within_budget(bytes, allocate).await;
        }
        self.allocate_if_spare(bytes, allocate).await
    }

    /// As [`Self::allocate_with_headroom`], for what can be done without. It never uses the headroom.
    pub(super) async fn allocate_if_spare<T>(&self, bytes: u64, allocate: impl Fn() -> T) -> Option<T> {
        let wanted = if self.is_software() {
            0
        } else {
            CARD_HEADROOM / CHUNK
        };
        let allocated = self.allocate_within_budget(bytes, allocate).await?;
        (self.free_chunks(wanted).await == wanted).then_some(allocated)
    }

    /// Where the adapter's memory is the system's, too large an allocation succeeds, and the process is killed when
    /// it uses it. So the budget is asked first.
    pub(super) async fn allocate_within_budget<T>(&self, bytes: u64, allocate: impl Fn() -> T) -> Option<T> {
        if self.known_memory().is_some_and(|spare| bytes > spare) {
            // The run may have to be saved now, and the driver's compiler needs the same memory for that.
            self.free_reserve();
            return None;
        }
        self.try_allocating(allocate).await
    }

    /// The largest square grid of cells with this many bits that fits in `memory`.
    pub fn largest_square(memory: u64, planes: u8) -> Size {
        // A slab's last layer can be partly empty.
        let tiles = u128::from(memory / tile_bytes(planes)) * 31 / 32;
        let side = (tiles * TILE.cells()).isqrt() as u64 / TILE.height * TILE.height;
        Size::new(side, side)
    }
}
