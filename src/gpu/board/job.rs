//! What the host works out from a job's work, and from a plan.

use bytemuck::Zeroable;

use crate::gpu::layouts::board::{CLASSES, Plan, Purpose, SHORT_CLASSES, Work};
use crate::gpu::tile::{BAND_ROWS, BLOCKS, TILE};

/// The height of the tallest strip, in tiles.
pub const TALLEST_STACK: u32 = (CLASSES - SHORT_CLASSES) as u32 + 1;

/// The distance between two `vec3` in an array.
pub const LAUNCH_BYTES: u64 = 16;

impl Work {
    /// Defaults for a kernel that steps nothing and runs in one part.
    pub fn new(purpose: Purpose) -> Self {
        Self {
            purpose: purpose as u32,
            span: 1,
            stack: 1,
            wanted_lanes: 1,
            group_lanes: 1,
            parts: 1,
            ..Self::zeroed()
        }
    }

    /// Whether a strip can be more than one tile.
    pub(super) fn joins_tiles(&self) -> bool {
        self.span * self.stack > 1
    }
}

/// The strips of one length: how many there are, the rows in each, and the lanes that they take in all.
pub struct Class {
    pub strips: u32,
    pub rows: u32,
    pub lanes: u32,
}

impl Plan {
    /// The classes that have any strips, in the order of their lanes.
    pub fn classes(&self) -> impl Iterator<Item = Class> {
        let class = |(class, lanes): (usize, &[u32])| Class {
            strips: self.strips[class],
            rows: match class.checked_sub(SHORT_CLASSES) {
                Some(tall) => (tall as u32 + 2) * TILE.height as u32,
                None => (class as u32 + 1) * BAND_ROWS,
            },
            lanes: lanes[1] - lanes[0],
        };
        (0..CLASSES)
            .rev()
            .zip(self.first_lanes.windows(2))
            .map(class)
            .filter(|class| class.strips > 0)
    }
}

/// Where each class of strips starts in the lists of a slab, and then where the last ends.
pub fn class_starts(tiles: u32) -> [u32; CLASSES + 1] {
    // Strips of one tile are at least five bands apart, because `plan/list.wgsl` joins closer ones. That
    // limits their number.
    let most_strips = |class: usize| match class.checked_sub(SHORT_CLASSES) {
        Some(tall) => tiles / (tall as u32 + 2),
        None => tiles * ((32 + 5) / (class as u32 + 1 + 5)),
    };
    let mut starts = [tiles * (1 + BLOCKS as u32); CLASSES + 1];
    (0..CLASSES).for_each(|class| starts[class + 1] = starts[class] + most_strips(class));
    starts
}

pub fn plan_bytes(tiles: u32) -> u64 {
    size_of::<Plan>() as u64 + 4 * u64::from(class_starts(tiles)[CLASSES])
}
