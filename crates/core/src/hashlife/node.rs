//! How a node lies in the store: a header word, and then its children or its cells.
//!
//! The store is counted in units of three words, and a node's number is that of its first unit. A branch takes one
//! unit. A unit whose header is 0 is free.

use crate::grid::tree::{LeafShape, NodeId};

pub const UNIT_WORDS: usize = 3;

/// The low half of a branch's header is its result: its middle, some generations later. The low half of a leaf's
/// is its hash.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Header(pub u64);

impl Header {
    /// One more than the result's key, which says what generations it is for. 0 if there is no result.
    const KEY: u64 = 0xff << 32;
    /// A thread is working on the result.
    pub const CLAIMED: u64 = 1 << 40;
    /// The result has been looked up since the last collection.
    pub const REUSED: u64 = 1 << 41;
    pub const BRANCH: u64 = 1 << 42;
    pub const LEAF: u64 = 1 << 43;
    /// A thread sleeps until the claim ends.
    pub const AWAITED: u64 = 1 << 44;

    pub fn with_result(result: NodeId, key: u32) -> Self {
        Self(Self::BRANCH | u64::from(key + 1) << 32 | u64::from(result))
    }

    pub fn has(self, flag: u64) -> bool {
        self.0 & flag != 0
    }

    pub fn result_for(self, key: u32) -> Option<NodeId> {
        (self.0 & Self::KEY == u64::from(key + 1) << 32).then_some(self.0 as NodeId)
    }

    /// With its key.
    pub fn any_result(self) -> Option<(NodeId, u32)> {
        Some((self.0 as NodeId, u32::from((self.0 >> 32) as u8).checked_sub(1)?))
    }
}

pub fn leaf_units(shape: LeafShape) -> usize {
    (1 + shape.words()).div_ceil(UNIT_WORDS)
}

#[inline]
pub fn pack(children: [NodeId; 4]) -> [u64; 2] {
    let [nw, ne, sw, se] = children.map(u64::from);
    [nw | ne << 32, sw | se << 32]
}

#[inline]
pub fn unpack([north, south]: [u64; 2]) -> [NodeId; 4] {
    [north, north >> 32, south, south >> 32].map(|half| half as NodeId)
}

#[inline]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd6e8_feb8_6659_fd93);
    product as u64 ^ (product >> 64) as u64
}

#[inline]
pub fn branch_hash([north, south]: [u64; 2]) -> u64 {
    mix(north, south).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// It has only 32 bits of its own, so that it fits the header.
#[inline]
pub fn leaf_digest(words: &[u64]) -> u32 {
    let mut sum = 0_u64;
    let mut salt = 0_u64;
    for pair in words.chunks(2) {
        salt = salt.wrapping_add(0x2545_f491_4f6c_dd1d);
        sum = sum.wrapping_add(mix(pair[0] ^ salt, pair.get(1).map_or(0, |&word| word)));
    }
    (sum ^ sum >> 32) as u32
}

#[inline]
pub fn leaf_hash(digest: u32) -> u64 {
    u64::from(digest).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The places of the bits that are set, from the lowest.
#[inline]
pub fn places(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
