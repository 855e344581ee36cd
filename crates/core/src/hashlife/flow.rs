//! Which lanes of a node have cells that move forward, and which have cells that move back. `streams.rs` uses that.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::base::SHIP_PERIOD;
use super::node::places;
use crate::grid::tree::NodeId;

/// Cells with so many empty lanes between them share no neighbour within a period.
pub const GAP: i32 = 4 * SHIP_PERIOD as i32;

/// How far a ship moves forward in a period: along each diagonal as a glider does, and along each axis twice as far.
pub const COURSES: [[i32; 2]; 4] = [[1, 1], [1, -1], [2, 0], [0, 2]];

const NARROWEST_BIN_BITS: u32 = 3;
const MEMO_BITS: u32 = 19;

/// A number that stays the same along the course.
pub fn lane(course: usize, x: i32, y: i32) -> i32 {
    let [across, down] = COURSES[course].map(i32::signum);
    down * x - across * y
}

/// The lanes are counted in 32 bins, which are as narrow as they can be.
#[derive(Clone, Copy)]
pub struct Flow {
    first_bin: i32,
    /// A bin has 2^`bin_bits` lanes.
    bin_bits: u32,
    /// A bit for each bin with a cell that is not moving forward, and for each with one that is not moving back.
    misfits: [u32; 2],
}

impl Flow {
    pub const NONE: Self = Self::of_square([0; 2]);

    /// The lanes of a square of 64x64, from -128 on.
    pub const fn of_square(misfits: [u32; 2]) -> Self {
        Self {
            first_bin: -16,
            bin_bits: NARROWEST_BIN_BITS,
            misfits,
        }
    }

    /// For [`Self::of_square`].
    pub fn bit_of(lane: i32) -> u32 {
        1 << ((lane >> NARROWEST_BIN_BITS) + 16)
    }

    fn used(self) -> u32 {
        self.misfits[0] | self.misfits[1]
    }

    fn first_lane_of(self, bit: u32) -> i32 {
        (self.first_bin + bit as i32) << self.bin_bits
    }

    /// Both, with the other's lanes moved by `offset`, which is a whole number of its bins.
    pub fn with(self, mut other: Self, offset: i32) -> Self {
        other.first_bin += offset >> other.bin_bits;
        if self.used() == 0 || other.used() == 0 {
            return if self.used() == 0 { other } else { self };
        }
        let [own, others] = [self, other].map(|flow| {
            [flow.used().trailing_zeros(), flow.used().ilog2()].map(|bit| flow.first_lane_of(bit))
        });
        let (first, last) = (own[0].min(others[0]), own[1].max(others[1]));
        let mut bin_bits = self.bin_bits.max(other.bin_bits);
        while (last >> bin_bits) - (first >> bin_bits) >= 32 {
            bin_bits += 1;
        }
        let first_bin = first >> bin_bits;
        let moved = |flow: Self, way: usize| {
            let bit = |old: usize| 1 << ((flow.first_lane_of(old as u32) >> bin_bits) - first_bin);
            places(flow.misfits[way]).fold(0, |bits, old| bits | bit(old))
        };
        Self {
            first_bin,
            bin_bits,
            misfits: [0, 1].map(|way| moved(self, way) | moved(other, way)),
        }
    }

    pub fn is_one_way(self) -> bool {
        self.misfits.contains(&0)
    }

    /// Whether there is room for a gap wherever the way changes.
    pub fn has_gaps(self) -> bool {
        let widened = |bits: u32| bits | bits << 1 | bits >> 1;
        let gap_bins = (GAP as u32).div_ceil(1 << self.bin_bits);
        (0..gap_bins).fold(self.misfits[0], |bits, _| widened(bits)) & self.misfits[1] == 0
    }

    /// The first lane of each gap, in order. Each is in the middle of its room.
    pub fn gaps(self) -> Vec<i32> {
        let bits = || places(self.used()).map(|bit| bit as u32);
        let way = |bit: u32| self.misfits[0] >> bit & 1;
        let changes = bits()
            .zip(bits().skip(1))
            .filter(|&(last, next)| way(last) != way(next));
        let middle = |(last, next)| (self.first_lane_of(last + 1) + self.first_lane_of(next) - GAP) >> 1;
        changes.map(middle).collect()
    }
}

/// The flows of the nodes that were looked at last.
pub struct FlowMemo(Box<[[AtomicU64; 3]]>);

impl FlowMemo {
    pub const BYTES: u64 = 24 << MEMO_BITS;

    pub fn new() -> Self {
        Self((0..1 << MEMO_BITS).map(|_| Default::default()).collect())
    }

    /// For when the nodes have new numbers.
    pub fn forget(&mut self) {
        self.0.fill_with(Default::default);
    }

    fn entry(&self, id: NodeId, course: usize) -> &[AtomicU64; 3] {
        &self.0[(id as usize * COURSES.len() + course) % (1 << MEMO_BITS)]
    }

    pub fn get(&self, id: NodeId, course: usize) -> Option<Flow> {
        let words = self.entry(id, course).each_ref().map(|word| word.load(Relaxed));
        let [bins, forward, back] = words.map(|word| word as u32);
        (words.iter().all(|word| (word >> 32) as NodeId == id)).then_some(Flow {
            first_bin: bins as i32 >> 5,
            bin_bits: bins % 32,
            misfits: [forward, back],
        })
    }

    /// Threads write the words one at a time, so each names the node. A node's flow is the same whoever finds it.
    pub fn put(&self, id: NodeId, course: usize, flow: Flow) {
        let halves = [
            (flow.first_bin << 5) as u32 | flow.bin_bits,
            flow.misfits[0],
            flow.misfits[1],
        ];
        for (word, half) in self.entry(id, course).iter().zip(halves) {
            word.store(u64::from(id) << 32 | u64::from(half), Relaxed);
        }
    }
}
