use super::{Rect, SoupSymmetry};

/// A random fill. Each cell of `area` is drawn from the seed and its offset from the corner alone, so a
/// seed gives the same cells on every engine. docs/rules.md states the function, which never changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    pub seed: u64,
    /// The chance, from 0 to 1, that a cell is drawn at all.
    pub density: f64,
    pub area: Rect,
    pub symmetry: SoupSymmetry,
}

impl Soup {
    /// With no symmetry.
    pub fn new(seed: u64, density: f64, area: Rect) -> Self {
        Self {
            seed,
            density,
            area,
            symmetry: SoupSymmetry::NONE,
        }
    }
}
