//! Rules on the eight neighbours, and the sets that they are made of.

use super::Lattice;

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

/// Life and its relatives: any births and survivals among the eight neighbours, with two states or as Generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LifeRule {
    pub birth: Neighbourhoods,
    pub survival: Neighbourhoods,
    /// 2 to 256. A cell that fails to survive ages through the states above 1, and then dies.
    pub states: u16,
    pub neighbours: Neighbours,
    /// Only with B0 and two states: a cell is 1 where it differs from the background, as in Golly.
    pub is_relative: bool,
}

/// Which of the eight neighbours a rule is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbours {
    Moore,
    /// All but NE and SW, which makes the grid one of hexagons.
    Hexagonal,
    /// The four sides. Only marks tell this from a Moore rule that ignores its corners, so a plain rule is never
    /// kept in this form.
    VonNeumann,
}

impl Neighbours {
    pub fn lattice(self) -> Lattice {
        match self {
            Self::Hexagonal => Lattice::Hexagons,
            Self::Moore | Self::VonNeumann => Lattice::Squares,
        }
    }

    /// Bit i stands for `NEIGHBOURS[i]`.
    pub fn mask(self) -> u8 {
        match self {
            Self::Moore => 0b1111_1111,
            Self::Hexagonal => 0b1101_1011,
            Self::VonNeumann => 0b0101_1010,
        }
    }
}

/// A set of live-neighbour counts, 0 to 8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts(u16);

/// A set of arrangements of live neighbours. Bit i of an arrangement stands for `NEIGHBOURS[i]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Neighbourhoods([u64; 4]);

impl LifeRule {
    /// Whether only the number of live neighbours matters, and not their arrangement.
    pub fn is_totalistic(&self) -> bool {
        self.birth.as_counts().and(self.survival.as_counts()).is_some()
    }

    pub const fn totalistic(birth: Counts, survival: Counts) -> Self {
        Self {
            birth: Neighbourhoods::with(birth),
            survival: Neighbourhoods::with(survival),
            states: 2,
            neighbours: Neighbours::Moore,
            is_relative: false,
        }
    }

    /// Whether a dead cell is born, or a live one survives, among this arrangement of live neighbours.
    pub fn lives_next(&self, is_alive: bool, arrangement: u8) -> bool {
        if is_alive { &self.survival } else { &self.birth }.contains(arrangement)
    }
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

/// The arrangements of each count. A batch reads a rule for each of a million boards, so sets are made from these.
const BY_COUNT: [Neighbourhoods; 9] = {
    let mut sets = [Neighbourhoods([0; 4]); 9];
    let mut arrangement = 0_u32;
    while arrangement < 256 {
        sets[arrangement.count_ones() as usize].insert(arrangement as u8);
        arrangement += 1;
    }
    sets
};

impl Neighbourhoods {
    /// Every arrangement with one of these counts.
    pub const fn with(counts: Counts) -> Self {
        let mut set = Self([0; 4]);
        let mut count = 0;
        while count <= 8 {
            if counts.contains(count) {
                set = set.union(BY_COUNT[count as usize]);
            }
            count += 1;
        }
        set
    }

    pub const fn union(self, other: Self) -> Self {
        let (Self(a), Self(b)) = (self, other);
        Self([a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]])
    }

    pub const fn insert(&mut self, arrangement: u8) {
        self.0[arrangement as usize / 64] |= 1 << (arrangement % 64);
    }

    pub fn contains(&self, arrangement: u8) -> bool {
        self.0[usize::from(arrangement) / 64] >> (arrangement % 64) & 1 == 1
    }

    /// Every arrangement that has one of these counts among some of the neighbours.
    pub fn among(neighbours: Neighbours, counts: Counts) -> Self {
        let is_held = |around: &u8| counts.contains((around & neighbours.mask()).count_ones());
        (0..=u8::MAX).filter(is_held).collect()
    }

    /// Undoes [`Self::among`].
    pub fn counts_among(self, neighbours: Neighbours) -> Option<Counts> {
        let held = (0..=u8::MAX).filter(|&around| self.contains(around));
        let counts = held
            .map(|around| (around & neighbours.mask()).count_ones())
            .collect();
        (Self::among(neighbours, counts) == self).then_some(counts)
    }

    /// The counts, if the set depends on nothing else.
    pub fn as_counts(self) -> Option<Counts> {
        let lowest_with = |count: u32| ((1_u32 << count) - 1) as u8;
        let counts = (0..=8)
            .filter(|&count| self.contains(lowest_with(count)))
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
