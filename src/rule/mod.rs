//! What a rule is: text in, a canonical rule out.

// A new family must not fall into an arm that was written for the others.
#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod hensel;
mod interned;
mod presets;
mod properties;
mod symmetry;
mod text;

#[cfg(any(feature = "server", feature = "internals"))]
pub use interned::with_table_limit;
use interned::{Interned, Interner};
pub use presets::{FAMILIES, PRESETS};
pub use properties::{Colouring, SoupStates};
#[cfg(feature = "internals")]
pub use symmetry::Orientation;
pub use symmetry::Symmetries;
pub use text::RuleName;

use crate::error::Result;

/// The eight neighbours as (dx, dy), in the order that the rules name them: NW, N, NE, W, E, SW, S, SE.
pub const NEIGHBOURS: [(i64, i64); 8] = [
    (-1, -1),
    (0, -1),
    (1, -1),
    (-1, 0),
    (1, 0),
    (-1, 1),
    (0, 1),
    (1, 1),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Life(LifeRule),
    Group(GroupRule),
    Ring(RingRule),
}

/// Life and its relatives: totalistic or isotropic, with two states or as Generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LifeRule {
    pub birth: Interned<Neighbourhoods>,
    pub survival: Interned<Neighbourhoods>,
    /// 2 to 256. A cell that fails to survive ages through the states above 1, and then dies.
    pub states: u16,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RingRule {
    Xor(XorRule),
    /// Wolfram's number.
    Elementary(u8),
}

/// The four XOR rings. A generation updates the cells one by one, in place. Type 1 reads a neighbour that has
/// already been updated, and type 2 one that has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum XorRule {
    OneLeft,
    OneRight,
    TwoLeft,
    TwoRight,
}

/// A set of live-neighbour counts, 0 to 8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts(u16);

/// A set of arrangements of live neighbours. Bit i of an arrangement stands for `NEIGHBOURS[i]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Neighbourhoods([u64; 4]);

static NEIGHBOURHOODS: Interner<Neighbourhoods> = Interner::new();

impl Rule {
    pub const LIFE: Self = Self::Life(LifeRule {
        birth: Interned::constant(&Neighbourhoods::with(Counts::of(&[3]))),
        survival: Interned::constant(&Neighbourhoods::with(Counts::of(&[2, 3]))),
        states: 2,
    });
    pub const D3: Self = Self::Group(GroupRule::standard(Group::Dihedral(3)));
}

impl LifeRule {
    /// Whether only the number of live neighbours matters, and not their arrangement.
    pub fn is_totalistic(&self) -> bool {
        self.birth.as_counts().and(self.survival.as_counts()).is_some()
    }

    pub fn totalistic(birth: Counts, survival: Counts) -> Self {
        Self {
            birth: Neighbourhoods::with(birth).interned(),
            survival: Neighbourhoods::with(survival).interned(),
            states: 2,
        }
    }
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

    pub fn order(self) -> u8 {
        match self {
            Self::Dihedral(rotations) => 2 * rotations,
            Self::Cyclic(rotations) => rotations,
        }
    }
}

impl RingRule {
    /// How many of a ring's first cells are 1 in generation 0, unless bits are given.
    pub fn first_ones(self, cells: u32) -> u32 {
        match self {
            Self::Xor(_) => cells,
            Self::Elementary(_) => 1,
        }
    }
}

impl XorRule {
    pub const ALL: [Self; 4] = [Self::OneLeft, Self::OneRight, Self::TwoLeft, Self::TwoRight];
}

impl Counts {
    pub const fn of(counts: &[u8]) -> Self {
        match counts {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first | Self::of(rest).0),
        }
    }

    pub const fn contains(self, count: u32) -> bool {
        count <= 8 && self.0 >> count & 1 == 1
    }
}

impl FromIterator<u32> for Counts {
    fn from_iter<T: IntoIterator<Item = u32>>(counts: T) -> Self {
        Self(counts.into_iter().fold(0, |set, count| set | 1 << count))
    }
}

impl Neighbourhoods {
    /// Every arrangement with one of these counts.
    pub const fn with(counts: Counts) -> Self {
        let mut set = Self([0; 4]);
        let mut arrangement = 0_u32;
        while arrangement < 256 {
            if counts.contains(arrangement.count_ones()) {
                set.insert(arrangement as u8);
            }
            arrangement += 1;
        }
        set
    }

    fn interned(self) -> Interned<Self> {
        NEIGHBOURHOODS.intern(self)
    }

    /// Only 512 sets depend on nothing but the count, so those are never refused.
    fn interned_within_limit(self) -> Result<Interned<Self>> {
        match self.as_counts() {
            Some(_) => Ok(self.interned()),
            None => NEIGHBOURHOODS.intern_within_limit(self),
        }
    }

    pub const fn insert(&mut self, arrangement: u8) {
        self.0[arrangement as usize / 64] |= 1 << (arrangement % 64);
    }

    pub fn contains(&self, arrangement: u8) -> bool {
        self.0[usize::from(arrangement) / 64] >> (arrangement % 64) & 1 == 1
    }

    /// The counts, if the set depends on nothing else.
    pub fn as_counts(self) -> Option<Counts> {
        let counts = (0..=255)
            .filter(|&a| self.contains(a))
            .map(u8::count_ones)
            .collect();
        (Self::with(counts) == self).then_some(counts)
    }
}

impl FromIterator<u8> for Neighbourhoods {
    fn from_iter<T: IntoIterator<Item = u8>>(arrangements: T) -> Self {
        let mut set = Self::default();
        arrangements
            .into_iter()
            .for_each(|arrangement| set.insert(arrangement));
        set
    }
}
