//! What the GPU makes a soup's cells from.

use std::sync::Arc;

use dihedra_core::grid::{Cells, Size};

pub enum SoupSource {
    /// The random fill. Soup 0 has the seed of the plan's pattern, and the others have the seeds after it.
    Seeded,
    /// A square of 16x16 bits: the SHA-256 of `seed` and the soup's number.
    Hashed {
        seed: Arc<str>,
        transposes_square: bool,
        /// Whether the whole soup is mirrored from left to right, and whether it is transposed before that.
        mirrors: bool,
        transposes: bool,
    },
    /// Gives each soup's source, from (0, 0).
    Listed(Box<dyn Fn(u64) -> Cells + Send>),
}

/// The seed's bytes, and then SHA-256's first state and its constants, as `soup_batch/sha256.wgsl` reads them.
pub(super) fn hashing_words(seed: &str) -> Vec<u32> {
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
    let primes = || {
        (2_u32..)
            .filter(|number| (2..*number).all(|divisor| number % divisor != 0))
            .map(f64::from)
    };
    let roots = primes()
        .take(8)
        .map(f64::sqrt)
        .chain(primes().take(64).map(f64::cbrt));
    let constants = roots.map(|root| (root.fract() * 4_294_967_296.0) as u32);
    seed.as_bytes().chunks(4).map(word).chain(constants).collect()
}

/// Adds a listed soup's words, as `soup_batch/fill.wgsl` reads them.
pub(super) fn pack_listed(cells: &Cells, size: Size, planes: usize, words: &mut Vec<u32>) {
    let (first, across) = (words.len(), size.width.div_ceil(32) as usize);
    words.resize(first + across * size.height as usize * planes, 0);
    for run in cells.runs() {
        for x in run.x as usize..run.end() as usize {
            let place = first + (run.y as usize * across + x / 32) * planes;
            for (plane, word) in words[place..][..planes].iter_mut().enumerate() {
                *word |= u32::from(run.state >> plane & 1) << (x % 32);
            }
        }
    }
}
