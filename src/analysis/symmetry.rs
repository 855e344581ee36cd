//! The changes to a pattern that its rule cannot tell from no change. Names rest on these, so they are fixed.

use crate::rule::{Group, GroupRule, Rule};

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
}

/// Any of the orientations, combined with any of the recolourings.
#[derive(Clone, Copy, Debug)]
pub struct Symmetries {
    pub orientations: &'static [Orientation],
    /// How many recolourings there are. Number 0 changes nothing.
    pub recolourings: u8,
}

impl Symmetries {
    pub fn of(rule: Rule) -> Self {
        let Rule::Group(rule) = rule else {
            return Self {
                orientations: &Orientation::ALL,
                recolourings: 1,
            };
        };
        Self {
            orientations: &Orientation::ALL[..if order_matters(rule) { 1 } else { 8 }],
            // An automorphism must fix state 1, which births give. That fixes every rotation, and leaves
            // only the ones that turn all the reflections alike.
            recolourings: if let Group::Dihedral(rotations) = rule.group {
                rotations
            } else {
                1
            },
        }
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
