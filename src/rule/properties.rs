//! All that the rest of the program asks about a rule.
//!
//! Every match here names every family, so that the compiler makes a new one answer each question.

use super::symmetry::Symmetries;
use super::{GroupRule, LifeRule, Neighbourhoods, RingRule, Rule, XorRule};

/// How a rule's states are told apart in a picture. The colours themselves come from a theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colouring {
    /// State 1 is alive, and the states above it fade as they die.
    AliveAndDying,
    /// The states below `rotations` have one hue, and the reflections have another.
    RotationsAndReflections { rotations: u8 },
    /// Two states: black on white.
    InkOnPaper,
}

/// Which state a soup gives to a cell that it fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoupStates {
    /// Always 1.
    One,
    /// Any of the rule's states with equal chance, including 0.
    Any,
}

impl Rule {
    pub fn states(self) -> u16 {
        match self {
            Self::Life(rule) => rule.states,
            Self::Group(rule) => rule.group.order().into(),
            Self::Ring(_) => 2,
        }
    }

    /// How many bits a cell takes.
    pub fn planes(self) -> u8 {
        crate::grid::planes_for(self.states())
    }

    /// How many cells away a cell can have an effect in one generation. `None` means any distance.
    pub fn range(self) -> Option<u32> {
        match self {
            Self::Life(_) | Self::Group(_) | Self::Ring(RingRule::Elementary(_)) => Some(1),
            // A type 1 sweep carries a change right round the ring.
            Self::Ring(RingRule::Xor(XorRule::OneLeft | XorRule::OneRight)) => None,
            // The last cell that a type 2 sweep updates reads the first, which has changed already.
            Self::Ring(RingRule::Xor(XorRule::TwoLeft | XorRule::TwoRight)) => Some(2),
        }
    }

    /// The one-dimensional rule, if it is one.
    pub fn as_ring(self) -> Option<RingRule> {
        match self {
            Self::Ring(rule) => Some(rule),
            Self::Life(_) | Self::Group(_) => None,
        }
    }

    pub fn is_ring(self) -> bool {
        self.as_ring().is_some()
    }

    /// The group rule, if it is one.
    pub fn as_group(self) -> Option<GroupRule> {
        match self {
            Self::Group(rule) => Some(rule),
            Self::Life(_) | Self::Ring(_) => None,
        }
    }

    /// The Life-like or Generations rule, if it is one.
    pub fn as_life(self) -> Option<LifeRule> {
        match self {
            Self::Life(rule) => Some(rule),
            Self::Group(_) | Self::Ring(_) => None,
        }
    }

    /// Whether a dead cell with no live neighbours is born (B0), which no infinite plane can hold.
    pub fn is_born_from_nothing(self) -> bool {
        match self {
            Self::Life(rule) => rule.birth.contains(0),
            Self::Group(rule) => rule.birth.contains(0),
            Self::Ring(_) => false,
        }
    }

    /// The turns, flips and exchanges of states that commute with a generation.
    pub fn symmetries(self) -> Symmetries {
        match self {
            Self::Life(rule) => Symmetries::of_life(rule),
            Self::Group(rule) => Symmetries::of_group(rule),
            // Rings have no objects to name, so none is claimed.
            Self::Ring(_) => Symmetries::NONE,
        }
    }

    pub fn colouring(self) -> Colouring {
        match self {
            Self::Life(_) => Colouring::AliveAndDying,
            Self::Group(rule) => Colouring::RotationsAndReflections {
                rotations: rule.group.rotations(),
            },
            Self::Ring(_) => Colouring::InkOnPaper,
        }
    }

    /// A zoomed-out pixel mixes two hues. This is the first state that has the second.
    pub fn second_hue(self) -> u16 {
        match self.colouring() {
            Colouring::AliveAndDying | Colouring::InkOnPaper => 2,
            Colouring::RotationsAndReflections { rotations } => rotations.into(),
        }
    }

    /// The share of cells that a soup fills, unless the user gives one.
    pub fn default_density(self) -> f64 {
        match self {
            Self::Life(_) | Self::Ring(_) => 0.5,
            Self::Group(_) => 0.2,
        }
    }

    pub fn soup_states(self) -> SoupStates {
        match self {
            Self::Life(_) | Self::Ring(_) => SoupStates::One,
            Self::Group(_) => SoupStates::Any,
        }
    }

    /// What a click turns a cell into.
    pub fn state_after_click(self, state: u8) -> u8 {
        match self {
            Self::Life(_) | Self::Ring(_) => u8::from(state != 1),
            Self::Group(rule) => (state + 1) % rule.group.order(),
        }
    }

    /// What one of this rule's states becomes when the rule changes to `to`. It is kept if `to` has it.
    pub fn convert_state(self, state: u8, to: Self) -> u8 {
        if u16::from(state) < to.states() {
            return state;
        }
        match self {
            // A dying cell dies.
            Self::Life(_) | Self::Ring(_) => 0,
            // Every element but the identity is alive, and stays so.
            Self::Group(_) => 1,
        }
    }

    pub fn birth_and_survival(self) -> Option<[Neighbourhoods; 2]> {
        match self {
            Self::Life(rule) => Some([*rule.birth, *rule.survival]),
            Self::Group(rule) => Some([rule.birth, rule.survival].map(Neighbourhoods::with)),
            Self::Ring(_) => None,
        }
    }

    /// A group rule only counts its neighbours, so sets that depend on their arrangement leave it unchanged.
    pub fn with_birth_and_survival(self, [birth, survival]: [Neighbourhoods; 2]) -> Self {
        match self {
            Self::Life(rule) => Self::Life(LifeRule {
                birth: birth.interned(),
                survival: survival.interned(),
                ..rule
            }),
            Self::Group(rule) => match birth.as_counts().zip(survival.as_counts()) {
                Some((birth, survival)) => Self::Group(GroupRule {
                    birth,
                    survival,
                    ..rule
                }),
                None => self,
            },
            Self::Ring(_) => self,
        }
    }
}
