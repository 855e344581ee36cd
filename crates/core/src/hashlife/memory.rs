//! Zeroed memory straight from the system, which threads can share as atomic words.

use zerocopy::{FromBytes, IntoBytes, KnownLayout};

/// It all goes back to the system when it is dropped.
#[cfg(not(target_family = "wasm"))]
pub struct Pages(memmap2::MmapMut);

#[cfg(not(target_family = "wasm"))]
impl Pages {
    /// Whether pages that are never touched take no memory.
    pub const ARE_LAZY: bool = true;

    pub fn new(bytes: usize) -> Option<Self> {
        let pages = memmap2::MmapMut::map_anon(bytes.max(1).next_multiple_of(8)).ok()?;
        // Lookups land all over the memory. With small pages, most would also miss the cache of addresses.
        #[cfg(target_os = "linux")]
        if bytes >= 8 << 20 {
            // A small pattern touches only the start, and would wait for a whole huge page to be zeroed.
            let start = 256 << 10;
            pages
                .advise_range(memmap2::Advice::HugePage, start, bytes - start)
                .ok();
        }
        Some(Self(pages))
    }
}

/// WebAssembly maps no pages.
#[cfg(target_family = "wasm")]
pub struct Pages(Vec<u64>);

#[cfg(target_family = "wasm")]
impl Pages {
    pub const ARE_LAZY: bool = false;

    pub fn new(bytes: usize) -> Option<Self> {
        bytemuck::try_zeroed_vec(bytes.max(1).div_ceil(8)).ok().map(Self)
    }
}

impl Pages {
    pub fn words(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }

    pub fn as_mut<T: FromBytes + IntoBytes + KnownLayout>(&mut self) -> &mut [T] {
        <[T]>::mut_from_bytes(self.0.as_mut_bytes())
            .expect("pages are aligned, and a whole number of words long")
    }
}
