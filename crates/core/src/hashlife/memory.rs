//! Zeroed memory straight from the system, which threads can share as atomic words.

use memmap2::MmapMut;
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

/// Pages that are never touched take no memory, and all go back to the system when it is dropped.
pub struct Pages(MmapMut);

impl Pages {
    pub fn new(bytes: usize) -> Option<Self> {
        let pages = MmapMut::map_anon(bytes.max(1).next_multiple_of(8)).ok()?;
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

    pub fn words(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }

    pub fn as_mut<T: FromBytes + IntoBytes + KnownLayout>(&mut self) -> &mut [T] {
        <[T]>::mut_from_bytes(&mut self.0).expect("pages are aligned, and a whole number of words long")
    }
}
