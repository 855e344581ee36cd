//! Rules whose cells are the elements of a group.

use super::Counts;

/// A cell holds an element of a group, and a survivor is multiplied by its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GroupRule {
    pub group: Group,
    pub birth: Counts,
    pub survival: Counts,
}

/// Named by its number of rotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// `D2`..`D8`: state = turn + rotations * flip.
    Dihedral(u8),
    /// `Z2`..`Z16`.
    Cyclic(u8),
}

impl GroupRule {
    /// The group with the counts that its bare name stands for: B3/S234.
    pub const fn standard(group: Group) -> Self {
        Self {
            group,
            birth: Counts::of(&[3]),
            survival: Counts::of(&[2, 3, 4]),
        }
    }
}

impl Group {
    /// The states below this are the identity and the rotations; the rest are reflections.
    pub fn rotations(self) -> u8 {
        let (Self::Dihedral(rotations) | Self::Cyclic(rotations)) = self;
        rotations
    }

    /// `table[a][b]` is `a * b`. The engines' products are derived from it.
    ///
    /// Each element turns or flips a circle that has four marks for each rotation. A product is the element that
    /// moves mark 1 to where the two factors together move it. The reference uses a formula instead, so each
    /// checks the other.
    pub fn cayley_table(self) -> Vec<Vec<u8>> {
        let rotations = i32::from(self.rotations());
        let act = |element: u8, mark: i32| {
            let turn = i32::from(element) % rotations;
            let flips = i32::from(element) >= rotations;
            (4 * turn + if flips { -mark } else { mark }).rem_euclid(4 * rotations)
        };
        let elements = 0..self.order();
        let product = |a, b| {
            elements
                .clone()
                .find(|&c| act(c, 1) == act(a, act(b, 1)))
                .expect("a group is closed")
        };
        elements
            .clone()
            .map(|a| elements.clone().map(|b| product(a, b)).collect())
            .collect()
    }

    pub fn order(self) -> u8 {
        match self {
            Self::Dihedral(rotations) => 2 * rotations,
            Self::Cyclic(rotations) => rotations,
        }
    }
}
