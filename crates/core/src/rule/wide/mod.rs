//! Larger than Life: birth and survival by the number of live cells in a wide neighbourhood.

mod catagolue;
mod shape;
mod text;

use std::sync::Arc;

pub use shape::NeighbourRun;
use shape::Shape;
pub(super) use text::parse;

use super::{LifeRule, NEIGHBOURS, Neighbours, Symmetries};

/// Its range is at least 2. A rule of range 1 is a [`LifeRule`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WideRule {
    pub definition: Arc<WideDefinition>,
    /// As a [`LifeRule`]'s.
    pub is_relative: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct WideDefinition {
    pub range: u32,
    /// As in Generations.
    pub states: u16,
    shape: Shape,
    /// The numbers of live neighbours, without the cell itself. Each pair is a first and a last number. The pairs
    /// are in order, and do not touch.
    pub birth: Vec<(u32, u32)>,
    pub survival: Vec<(u32, u32)>,
    /// The neighbours and the cell itself, in reading order.
    pub runs: Vec<NeighbourRun>,
    /// How many neighbours a cell has.
    pub neighbours: u32,
}

impl WideRule {
    pub(super) fn new(definition: WideDefinition) -> Self {
        Self {
            definition: Arc::new(definition),
            is_relative: false,
        }
    }
}

fn holds(counts: &[(u32, u32)], count: u32) -> bool {
    counts
        .iter()
        .any(|&(first, last)| (first..=last).contains(&count))
}

impl WideDefinition {
    pub fn is_born(&self, live_neighbours: u32) -> bool {
        holds(&self.birth, live_neighbours)
    }

    pub fn survives(&self, live_neighbours: u32) -> bool {
        holds(&self.survival, live_neighbours)
    }

    pub(super) fn is_hexagonal(&self) -> bool {
        self.shape.is_hexagonal()
    }

    pub(super) fn symmetries(&self) -> Symmetries {
        self.shape.symmetries(self.range)
    }

    pub(super) fn as_range_one(&self) -> Option<LifeRule> {
        let is_counted = |&(dx, dy): &(i64, i64)| self.shape.contains(1, (dx as i32, dy as i32));
        (self.range == 1).then(|| {
            let mask = NEIGHBOURS
                .iter()
                .rfold(0, |mask, at| mask << 1 | u8::from(is_counted(at)));
            let set = |counts| {
                (0..=u8::MAX)
                    .filter(|around| holds(counts, (around & mask).count_ones()))
                    .collect()
            };
            let neighbours = match self.is_hexagonal() && mask & !Neighbours::Hexagonal.mask() == 0 {
                true => Neighbours::Hexagonal,
                false => Neighbours::Moore,
            };
            LifeRule::new(neighbours, [set(&self.birth), set(&self.survival)], self.states)
        })
    }
}
