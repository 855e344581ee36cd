//! What a ring's kernels share with the host.

use super::{array, atomic};

shared! {
    /// A ring is stored in rows of this many texels.
    const FOLD: u32 = 1024;

    /// Where each level of the scan's tree starts, and then where the last ends. A word of level 0 holds the parities
    /// of 32 texels, a word of level 1 those of 32 words of level 0, and so on. Four levels cover the longest ring.
    const LEVEL_STARTS: [u32; 5] = [0, 4096, 4224, 4228, 4229];

    /// The texels that a lane keeps of its window.
    const OWN_TEXELS: u32 = 4;

    const SAMPLES_BINDING: u32 = 4;

    struct Ring {
        cells: u32,
        texels: u32,
        /// An elementary rule's number.
        number: u32,
        /// For kernels that run several generations: how many.
        generations: u32,
        /// If generations are copied to a page: the row for the first one.
        row: u32,
        /// The shape of the page's slabs, and the slab that is bound.
        shape: array<u32, 3>,
        slab: u32,
        /// If samples are taken: where the first goes, the generations until it, and those between two.
        first_sample: u32,
        to_sample: u32,
        between_samples: u32,
    }

    /// What is counted of a generation.
    struct Sample {
        ones: atomic<u32>,
        /// The first one's place, inverted so that it too only rises from 0, and the last one's.
        first: atomic<u32>,
        last: atomic<u32>,
    }
}
