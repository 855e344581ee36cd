//! The changes to a pattern that make no difference to how it runs. Objects' names depend on these, so a rule's
//! symmetries never change.

use super::{Group, GroupRule, LifeRule, NEIGHBOURS, Neighbourhoods, Neighbours};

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

/// Any of the orientations, combined with any of the recolourings.
#[derive(Clone, Copy, Debug)]
pub struct Symmetries {
    candidates: &'static [Orientation],
    /// A bit for each of the candidates that the rule has.
    held: u16,
    /// How many recolourings there are. Number 0 changes nothing.
    pub recolourings: u8,
}

impl Symmetries {
    /// No symmetry but the identity.
    pub(super) const NONE: Self = Self {
        candidates: &Orientation::ALL,
        held: 1,
        recolourings: 1,
    };

    /// Those of the grid's orientations that pass a test.
    pub(super) fn passing(is_hexagonal: bool, has: impl Fn(Orientation) -> bool) -> Self {
        let candidates: &[_] = match is_hexagonal {
            true => &Orientation::HEXAGONAL,
            false => &Orientation::ALL,
        };
        Self {
            candidates,
            held: candidates
                .iter()
                .rfold(0, |held, &turn| held << 1 | u16::from(has(turn))),
            recolourings: 1,
        }
    }

    /// They are read from the rule's tables, which need not be the same in every orientation.
    pub(super) fn of_life(rule: LifeRule) -> Self {
        let is_totalistic = rule.is_totalistic() && rule.neighbours == Neighbours::Moore;
        Self::passing(rule.neighbours == Neighbours::Hexagonal, |turn| {
            is_totalistic
                || [rule.birth, rule.survival]
                    .iter()
                    .all(|&set| turn.preserves(set, rule.neighbours))
        })
    }

    pub(super) fn of_group(rule: GroupRule) -> Self {
        Self {
            held: if order_matters(rule) { 1 } else { 0xff },
            // A recolouring must keep state 1, because births give it. So it keeps every rotation, and can only
            // turn all the reflections by the same amount.
            recolourings: match rule.group {
                Group::Dihedral(rotations) => rotations,
                Group::Cyclic(_) => 1,
            },
            ..Self::NONE
        }
    }

    /// Whether no turn or mirror of the square grid changes how a pattern runs.
    pub fn has_all_of_the_square(self) -> bool {
        self.orientations().eq(Orientation::ALL)
    }

    pub fn orientations(self) -> impl Iterator<Item = Orientation> {
        let numbered = self.candidates.iter().enumerate();
        numbered.filter_map(move |(bit, &turn)| (self.held >> bit & 1 == 1).then_some(turn))
    }

    pub fn recolour(self, state: u8, recolouring: u8) -> u8 {
        let rotations = self.recolourings;
        if recolouring == 0 || state < rotations {
            state
        } else {
            rotations + (state + recolouring) % rotations
        }
    }
}

/// Whether a survivor can have two neighbours that do not commute.
fn order_matters(rule: GroupRule) -> bool {
    matches!(rule.group, Group::Dihedral(3..)) && (2..=8).any(|count| rule.survival.contains(count))
}
