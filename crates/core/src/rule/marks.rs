//! Golly's History and Super rules: a rule of two states whose cells also carry marks. Odd states are alive.

use super::{LifeRule, Neighbours};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MarkedRule {
    pub life: LifeRule,
    pub marks: Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marks {
    History,
    Super,
}

/// Each state's name and colour. History has the first seven.
const STATES: [(&str, [u8; 3]); 26] = [
    ("dead", [0x0b, 0x0e, 0x14]),
    ("alive", [0x5a, 0xe6, 0x64]),
    ("has lived", [0x1a, 0x2c, 0x82]),
    ("marked, alive", [0xff, 0xdc, 0xf0]),
    ("marked, dead", [0xdc, 0x32, 0x32]),
    ("alive from the start", [0xfa, 0xe6, 0x3c]),
    ("boundary", [0x6e, 0x72, 0x7a]),
    ("ends trails, alive", [0xff, 0x69, 0xb4]),
    ("ends trails, dead", [0x82, 0x28, 0xa0]),
    ("alive, trail 2", [0x50, 0xbe, 0xff]),
    ("trail 2", [0x2d, 0x46, 0x69]),
    ("alive, trail 3", [0x46, 0xe1, 0xcd]),
    ("trail 3", [0x14, 0x55, 0x55]),
    ("alive, no trail 1", [0xff, 0xff, 0xff]),
    ("label that vanishes", [0xf0, 0x64, 0x46]),
    ("alive, no trail 2", [0xfa, 0x8c, 0x78]),
    ("label that a touch removes", [0xc8, 0x78, 0x8c]),
    ("alive, no trail 3", [0xff, 0xa5, 0x28]),
    ("label 1", [0xf0, 0xdc, 0xb4]),
    ("alive, no trail 4", [0x00, 0xff, 0xff]),
    ("label 2", [0xbe, 0xbe, 0xc3]),
    ("alive, no trail 5", [0xb4, 0xf0, 0x50]),
    ("label 3", [0xff, 0xb9, 0xc3]),
    ("alive, no trail 6", [0x00, 0xff, 0x8c]),
    ("label that a touch shows", [0x1e, 0x1e, 0x28]),
    ("alive, no trail 7", [0xff, 0x28, 0x8c]),
];

impl MarkedRule {
    /// The one mark that changes how a pattern runs: it is never born, and kills its neighbours.
    pub const BOUNDARY: u8 = 6;

    pub(super) fn new(life: LifeRule, marks: Marks) -> Result<Self> {
        match life.birth.contains(0) {
            true => Err(Error::input(
                "a rule whose background flashes (B0) takes no marks",
            )),
            false => Ok(Self { life, marks }),
        }
    }

    /// What is left of a state without its mark: 1 if it is alive, and otherwise 0.
    pub fn live_state(state: u8) -> u8 {
        state & 1
    }

    /// The rule that the live cells follow, away from any boundary.
    pub fn plain(self) -> LifeRule {
        let neighbours = match self.life.neighbours {
            Neighbours::Moore | Neighbours::VonNeumann => Neighbours::Moore,
            Neighbours::Hexagonal => Neighbours::Hexagonal,
        };
        LifeRule {
            neighbours,
            ..self.life
        }
    }
}

impl Marks {
    pub(super) const ALL: [Self; 2] = [Self::History, Self::Super];

    /// What ends the rule's text.
    pub fn name(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
        }
    }

    pub(super) fn states(self) -> &'static [(&'static str, [u8; 3])] {
        match self {
            Self::History => &STATES[..7],
            Self::Super => &STATES,
        }
    }

    /// The state of History that is most like one of Super's.
    pub(super) fn as_history(state: u8) -> u8 {
        match state {
            0..=6 => state,
            7 | 8 => state - 4,
            10 | 12 => 2,
            _ => state & 1,
        }
    }
}
