//! Where a search's soups come from.

use std::fmt::Write;
use std::sync::Arc;

use dihedra_core::grid::{Cells, Point, Size};
use dihedra_core::rule::Rule;
use sha2::{Digest, Sha256};

use super::ApgsearchSoups;

/// Where a search's soups come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// Dihedra's own random fill, from the recipe's seed and density.
    Seeded,
    /// The hashes of a seed and a number.
    Apgsearch(ApgsearchSoups),
    /// Patterns from a file.
    Given(GivenSoups),
}

/// The user's own starts.
#[derive(Clone, Debug)]
pub struct GivenSoups {
    /// Stands for them in a census, which does not hold their cells.
    pub digest: String,
    /// Each is centred. There are none if this was read from a census.
    pub cells: Arc<[Cells]>,
}

impl PartialEq for GivenSoups {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl GivenSoups {
    /// Also returns the size that holds any of them.
    pub fn new(rule: &Rule, mut starts: Vec<Cells>) -> (Self, Size) {
        let mut size = Size::new(1, 1);
        let mut hasher = Sha256::new();
        for cells in &mut starts {
            let bounds = cells.bounds().unwrap_or_default();
            let centred = bounds.size().centred();
            let to_middle = Point::new(centred.left - bounds.left, centred.top - bounds.top);
            cells.translate(rule.lattice().aligned(to_middle));
            size = Size::new(
                size.width.max(bounds.size().width),
                size.height.max(bounds.size().height),
            );
            let numbers = cells
                .runs()
                .iter()
                .flat_map(|run| [run.x, run.y, run.len.into(), run.state.into()]);
            let count = cells.runs().len() as i64;
            [count]
                .into_iter()
                .chain(numbers)
                .for_each(|number| hasher.update(number.to_le_bytes()));
        }
        let mut digest = String::new();
        for byte in &hasher.finalize()[..16] {
            let _ = write!(digest, "{byte:02x}");
        }
        (
            Self {
                digest,
                cells: starts.into(),
            },
            size,
        )
    }
}
