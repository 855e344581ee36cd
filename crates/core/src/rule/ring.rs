//! The one-dimensional rules.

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
