//! apgsearch's soups, as lifelib's `hashsoup` makes them.

use std::sync::Arc;

use dihedra_core::grid::{Cells, Point, Rect, Run, Size, SoupSymmetry};
use dihedra_core::reference::symmetric_cell;
use dihedra_core::rule::Rule;
use sha2::{Digest, Sha256};

use crate::gpu::soup_batch::SoupSource;

/// The soups of one seed. Each is a square of the hash's bits, repeated by a symmetry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ApgsearchSoups {
    /// The text that is hashed with each number.
    pub seed: Arc<str>,
    exceptions: Exceptions,
}

/// Where a soup is more than the usual square, repeated in the usual way. Censuses of version 2 had none of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Exceptions {
    /// An `@` before the seed is not hashed.
    skips_at_sign: bool,
    /// Under `C2_2`, a seed that starts with `l_` has its square transposed.
    transposes_square: bool,
    /// lifelib's soups are mirror images of ours, and under `C2_2` transposed too. They are turned to face its way only
    /// under a rule that can tell.
    is_turned: bool,
}

impl ApgsearchSoups {
    /// The size of the square.
    pub const SIZE: Size = Size::new(16, 16);

    /// The rule and the symmetry decide which way the soups face.
    pub fn new(seed: &str, rule: &Rule, symmetry: SoupSymmetry) -> Self {
        let hashed = seed.strip_prefix('@').unwrap_or(seed);
        Self {
            seed: seed.into(),
            exceptions: Exceptions {
                skips_at_sign: hashed != seed,
                transposes_square: symmetry == SoupSymmetry::C2_2 && hashed.starts_with("l_"),
                is_turned: !rule.symmetries().has_all_of_the_square(),
            },
        }
    }

    /// The soups that a census of version 2 counted.
    pub fn of_version_2(seed: &str) -> Self {
        Self {
            seed: seed.into(),
            exceptions: Exceptions::default(),
        }
    }

    /// Whether these differ from [`Self::of_version_2`].
    pub fn has_exceptions(&self) -> bool {
        self.exceptions != Exceptions::default()
    }

    /// The size of [`Self::source_cells`], and the symmetry that is still to be applied to them.
    pub fn source_layout(&self, symmetry: SoupSymmetry) -> (Size, SoupSymmetry) {
        let whole = symmetry.extent(Self::SIZE);
        match self.exceptions.is_turned {
            true if symmetry == SoupSymmetry::C2_2 => {
                (Size::new(whole.height, whole.width), SoupSymmetry::NONE)
            }
            true => (whole, SoupSymmetry::NONE),
            false => (Self::SIZE, symmetry),
        }
    }

    /// The square, or the whole soup if that is turned, from (0, 0).
    pub fn source_cells(&self, index: u64, symmetry: SoupSymmetry) -> Cells {
        let rows = self.square(index);
        let cell = |x: u32, y: u32| (rows[y as usize] >> (15 - x) & 1) as u8;
        if !self.exceptions.is_turned {
            return runs_of(rows);
        }
        let ours = Rect::at(Point::default(), symmetry.extent(Self::SIZE));
        let theirs = Rect::at(Point::default(), self.source_layout(symmetry).0);
        let state = |Point { x, y }| {
            let x = theirs.right - 1 - x;
            let at = if symmetry == SoupSymmetry::C2_2 {
                Point::new(y, x)
            } else {
                Point::new(x, y)
            };
            symmetric_cell(symmetry, ours, at, cell)
        };
        theirs.points().map(|at| (at, state(at))).collect()
    }

    fn hashed_seed(&self) -> &str {
        &self.seed[usize::from(self.exceptions.skips_at_sign)..]
    }

    /// None if the seed is so long that the host should hash it.
    pub(super) fn on_gpu(&self, symmetry: SoupSymmetry) -> Option<SoupSource> {
        (self.seed.len() <= 256).then(|| SoupSource::Hashed {
            seed: self.hashed_seed().into(),
            transposes_square: self.exceptions.transposes_square,
            mirrors: self.exceptions.is_turned,
            transposes: self.exceptions.is_turned && symmetry == SoupSymmetry::C2_2,
        })
    }

    /// The SHA-256 of the seed and the number, as two bytes a row with the high bit on the left.
    fn square(&self, index: u64) -> [u16; 16] {
        let digest = Sha256::digest(format!("{}{index}", self.hashed_seed()));
        let rows: [u16; 16] = std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]));
        let column = |x: usize| {
            rows.iter()
                .fold(0, |column, row| column << 1 | row >> (15 - x) & 1)
        };
        if self.exceptions.transposes_square {
            std::array::from_fn(column)
        } else {
            rows
        }
    }
}

fn runs_of(rows: [u16; 16]) -> Cells {
    let mut cells = Cells::default();
    for (y, row) in (0..).zip(rows) {
        let mut row = u32::from(row) << 16;
        while row != 0 {
            let x = row.leading_zeros();
            let len = (row << x).leading_ones();
            cells.push(Run {
                x: x.into(),
                y,
                len,
                state: 1,
            });
            row &= u32::MAX >> (x + len);
        }
    }
    cells
}
