//! Truth tables of up to nine input bits.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A set of the 512 cases of nine input bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cases([u64; 8]);

impl Cases {
    pub const NONE: Self = Self([0; 8]);
    pub const ALL: Self = Self([u64::MAX; 8]);

    pub fn matching(test: impl Fn(u32) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64)
                .map(|bit| u64::from(test(word as u32 * 64 + bit)) << bit)
                .sum()
        }))
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// A 64-bit hash that is linear: the digest of `a ^ b` is the XOR of their digests.
    pub fn digest(self) -> u64 {
        self.0
            .iter()
            .fold(0, |digest: u64, word| digest.rotate_left(11) ^ digest >> 3 ^ word)
    }
}

macro_rules! bitwise {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Cases {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Cases {
    type Output = Self;

    fn not(self) -> Self {
        self ^ Self::ALL
    }
}
