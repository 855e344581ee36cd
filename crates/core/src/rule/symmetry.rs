//! The changes to a pattern that make no difference to how it runs. Objects' names depend on these, so a rule's
//! symmetries never change.

use super::{Lattice, LifeRule, NEIGHBOURS, Neighbourhoods, Neighbours};

/// A turn or a flip of the grid, as the rows of its matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation([[i32; 2]; 2]);

impl Orientation {
    /// The square's eight. The first one changes nothing.
    pub const ALL: [Self; 8] = [
        Self([[1, 0], [0, 1]]),
        Self([[-1, 0], [0, 1]]),
        Self([[1, 0], [0, -1]]),
        Self([[-1, 0], [0, -1]]),
        Self([[0, 1], [1, 0]]),
        Self([[0, 1], [-1, 0]]),
        Self([[0, -1], [1, 0]]),
        Self([[0, -1], [-1, 0]]),
    ];

    /// The hexagon's twelve: six turns, and then each of them flipped.
    pub const HEXAGONAL: [Self; 12] = [
        Self([[1, 0], [0, 1]]),
        Self([[1, -1], [1, 0]]),
        Self([[0, -1], [1, -1]]),
        Self([[-1, 0], [0, -1]]),
        Self([[-1, 1], [-1, 0]]),
        Self([[0, 1], [-1, 1]]),
        Self([[0, 1], [1, 0]]),
        Self([[1, 0], [1, -1]]),
        Self([[1, -1], [0, -1]]),
        Self([[0, -1], [-1, 0]]),
        Self([[-1, 0], [-1, 1]]),
        Self([[-1, 1], [0, 1]]),
    ];

    /// Where a cell goes. The origin stays.
    pub fn apply(self, (x, y): (i32, i32)) -> (i32, i32) {
        let [across, down] = self.0;
        (across[0] * x + across[1] * y, down[0] * x + down[1] * y)
    }

    /// An arrangement of live neighbours, turned or flipped in this way, if they all stay neighbours.
    pub(super) fn rearrange(self, arrangement: u8) -> Option<u8> {
        let moved = |bit: usize| {
            let (x, y) = self.apply((NEIGHBOURS[bit].0 as i32, NEIGHBOURS[bit].1 as i32));
            Some(1 << NEIGHBOURS.iter().position(|&at| at == (x.into(), y.into()))?)
        };
        (0..8).filter(|bit| arrangement >> bit & 1 == 1).map(moved).sum()
    }

    pub(super) fn preserves(self, set: Neighbourhoods, neighbours: Neighbours) -> bool {
        let is_kept = |around: u8| {
            self.rearrange(around & neighbours.mask())
                .is_some_and(|turned| set.contains(turned))
        };
        (0..=u8::MAX).filter(|&around| set.contains(around)).all(is_kept)
    }
}

/// The turns and flips of its lattice that a rule has.
#[derive(Clone, Copy, Debug)]
pub struct Symmetries {
    pub lattice: Lattice,
    /// A bit for each of the lattice's orientations.
    held: u16,
}

impl Symmetries {
    /// Those of the lattice's orientations that pass a test.
    pub(super) fn passing(lattice: Lattice, has: impl Fn(Orientation) -> bool) -> Self {
        let held = (lattice.orientations().iter()).rfold(0, |held, &turn| held << 1 | u16::from(has(turn)));
        Self { lattice, held }
    }

    /// No symmetry but the identity.
    pub(super) fn none(lattice: Lattice) -> Self {
        Self { lattice, held: 1 }
    }

    /// They are read from the rule's tables, which need not be the same in every orientation.
    pub(super) fn of_life(rule: LifeRule) -> Self {
        let is_totalistic = rule.is_totalistic() && rule.neighbours == Neighbours::Moore;
        Self::passing(rule.neighbours.lattice(), |turn| {
            is_totalistic
                || [rule.birth, rule.survival]
                    .iter()
                    .all(|&set| turn.preserves(set, rule.neighbours))
        })
    }

    /// Whether no turn or mirror of the square grid changes how a pattern runs.
    pub fn has_all_of_the_square(self) -> bool {
        self.lattice == Lattice::Squares && self.orientations().eq(Orientation::ALL)
    }

    pub fn orientations(self) -> impl Iterator<Item = Orientation> {
        let numbered = self.lattice.orientations().iter().enumerate();
        numbered.filter_map(move |(bit, &turn)| (self.held >> bit & 1 == 1).then_some(turn))
    }
}
