//! The changes to a pattern that make no difference to how it runs. Objects' names depend on these, so a rule's
//! symmetries never change.

use super::{Group, GroupRule, LifeRule, NEIGHBOURS, Neighbourhoods};

/// One of the square's eight symmetries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation(u8);

impl Orientation {
    /// The first one changes nothing.
    pub const ALL: [Self; 8] = [
        Self(0),
        Self(1),
        Self(2),
        Self(3),
        Self(4),
        Self(5),
        Self(6),
        Self(7),
    ];

    /// Where the cell at (`x`, `y`) of a `width` x `height` box goes. The box keeps its corner.
    pub fn place(self, (x, y): (i32, i32), (width, height): (i32, i32)) -> (i32, i32) {
        let x = if self.0 & 1 == 0 { x } else { width - 1 - x };
        let y = if self.0 & 2 == 0 { y } else { height - 1 - y };
        if self.0 & 4 == 0 { (x, y) } else { (y, x) }
    }

    /// An arrangement of live neighbours, turned or flipped in this way.
    pub(super) fn rearrange(self, arrangement: u8) -> u8 {
        let moved = |bit: usize| {
            let (x, y) = NEIGHBOURS[bit];
            let (x, y) = self.place((x as i32 + 1, y as i32 + 1), (3, 3));
            // The neighbours are the 3x3 box in reading order, without its middle.
            let index = 3 * y + x;
            1 << (index - i32::from(index > 4))
        };
        (0..8).filter(|bit| arrangement >> bit & 1 == 1).map(moved).sum()
    }

    fn preserves(self, set: Neighbourhoods) -> bool {
        (0..=u8::MAX)
            .all(|arrangement| !set.contains(arrangement) || set.contains(self.rearrange(arrangement)))
    }
}

/// Any of the orientations, combined with any of the recolourings.
#[derive(Clone, Copy, Debug)]
pub struct Symmetries {
    /// For each of [`Orientation::ALL`], whether the rule has it.
    orientations: [bool; 8],
    /// How many recolourings there are. Number 0 changes nothing.
    pub recolourings: u8,
}

impl Symmetries {
    /// Only the change that changes nothing.
    pub(super) const NONE: Self = Self {
        orientations: [true, false, false, false, false, false, false, false],
        recolourings: 1,
    };

    /// They are read from the rule's tables, which need not be the same in every orientation.
    pub(super) fn of_life(rule: LifeRule) -> Self {
        let is_totalistic = rule.is_totalistic();
        let has = |turn: Orientation| {
            is_totalistic || turn.preserves(*rule.birth) && turn.preserves(*rule.survival)
        };
        Self {
            orientations: Orientation::ALL.map(has),
            recolourings: 1,
        }
    }

    pub(super) fn of_group(rule: GroupRule) -> Self {
        Self {
            orientations: if order_matters(rule) {
                Self::NONE.orientations
            } else {
                [true; 8]
            },
            // A recolouring must keep state 1, because births give it. So it keeps every rotation, and can only
            // turn all the reflections by the same amount.
            recolourings: match rule.group {
                Group::Dihedral(rotations) => rotations,
                Group::Cyclic(_) => 1,
            },
        }
    }

    pub fn orientations(self) -> impl Iterator<Item = Orientation> {
        let marked = Orientation::ALL.into_iter().zip(self.orientations);
        marked.filter_map(|(orientation, has)| has.then_some(orientation))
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
