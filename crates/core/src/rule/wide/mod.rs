//! Larger than Life: birth and survival by the number of live cells in a wide neighbourhood.

mod catagolue;
mod shape;
mod text;
mod triangles;

use std::sync::Arc;

pub use shape::NeighbourRun;
use shape::Shape;
pub(super) use text::parse;

use super::{Lattice, LifeRule, NEIGHBOURS, Neighbours, Symmetries};

/// A rule that can be a [`LifeRule`] is always kept as one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WideRule {
    pub definition: Arc<WideDefinition>,
    /// As a [`LifeRule`]'s.
    pub is_relative: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct WideDefinition {
    /// How many rows or columns away a neighbour can be.
    pub range: u32,
    /// As in Generations.
    pub states: u16,
    shape: Shape,
    /// The [counts](Self::count) at which a cell lives next. Each pair is a first and a last number. The pairs
    /// are in order, and do not touch.
    pub birth: Vec<(u32, u32)>,
    pub survival: Vec<(u32, u32)>,
    /// The neighbours and the cell itself, in reading order.
    pub runs: Vec<NeighbourRun>,
    /// The highest count. With no weights, that is how many neighbours a cell has.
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

fn holds(counts: &[(u32, u32)], count: i64) -> bool {
    let reaching = counts.get(counts.partition_point(|&(_, last)| i64::from(last) < count));
    reaching.is_some_and(|&(first, _)| i64::from(first) <= count)
}

impl WideDefinition {
    /// What a cell of this state adds to a sum, for each unit of its place's weight.
    pub fn value(&self, state: u8) -> i64 {
        let weights = self.shape.state_weights();
        weights.map_or((state == 1).into(), |weights| weights[usize::from(state)].into())
    }

    pub fn is_weighted(&self) -> bool {
        self.shape.is_weighted()
    }

    /// The sum over a neighbourhood whose cells all have this state.
    pub fn uniform_sum(&self, state: u8) -> i64 {
        self.value(state) * self.runs.iter().map(|run| run.total_weight()).sum::<i64>()
    }

    /// A cell's count is the sum over its neighbourhood, less the cell itself unless that has a weight.
    fn count(&self, is_alive: bool, sum: i64) -> i64 {
        sum - i64::from(is_alive && !self.is_weighted())
    }

    /// Whether a dead cell is born, or a live one survives, with this sum over its neighbourhood.
    pub fn lives_next(&self, is_alive: bool, sum: i64) -> bool {
        holds(
            if is_alive { &self.survival } else { &self.birth },
            self.count(is_alive, sum),
        )
    }

    /// The same among cells that are all as it is.
    pub(super) fn lives_among_its_like(&self, is_alive: bool) -> bool {
        self.lives_next(is_alive, self.uniform_sum(is_alive.into()))
    }

    pub fn lattice(&self) -> Lattice {
        self.shape.lattice()
    }

    pub(super) fn symmetries(&self) -> Symmetries {
        self.shape.symmetries(self.range)
    }

    pub(super) fn as_range_one(&self) -> Option<LifeRule> {
        let weighs_the_dying = (2..self.states).any(|state| self.value(state as u8) != self.value(0));
        if self.range > 1 || self.lattice() == Lattice::Triangles || weighs_the_dying {
            return None;
        }
        let weight = |(dx, dy): (i64, i64)| i64::from(self.shape.weight(1, (dx as i32, dy as i32)));
        let set = |is_alive: bool| {
            let sum = |around: u8| {
                let neighbours = (0..8).map(|bit| weight(NEIGHBOURS[bit]) * self.value(around >> bit & 1));
                neighbours.sum::<i64>() + weight((0, 0)) * self.value(is_alive.into())
            };
            (0..=u8::MAX)
                .filter(|&around| self.lives_next(is_alive, sum(around)))
                .collect()
        };
        let neighbours =
            match self.lattice() == Lattice::Hexagons && [weight((1, -1)), weight((-1, 1))] == [0, 0] {
                true => Neighbours::Hexagonal,
                false => Neighbours::Moore,
            };
        Some(LifeRule::new(neighbours, [set(false), set(true)], self.states))
    }
}
