//! Von Neumann's automaton of 29 states, and Nobili's and Hutton's versions of it, with Golly's numbers for the states.
//!
//! Arrows carry pulses, and confluent cells join and split them. A pulse into empty space starts a sensitized cell, which
//! reads the next few pulses as the code of what to become. Ordinary and special arrows destroy each other.

use super::Diagram;
use super::diagram::LevelBuilder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VonNeumann {
    JvN29,
    /// Signals can cross in a confluent cell, and one with no way out keeps its pulses.
    Nobili32,
    /// A single line of ordinary arrows can write a cell and retract, facing any way.
    Hutton32,
}

const GROUND: u8 = 0;
/// The sensitized states, by the bits that they have read.
const S: u8 = 1;
const S0: u8 = 2;
const S1: u8 = 3;
const S00: u8 = 4;
const S01: u8 = 5;
const S10: u8 = 6;
const S11: u8 = 7;
const S000: u8 = 8;
/// Four arrows each, which point east, north, west and south.
const ORDINARY: u8 = 9;
const ORDINARY_PULSE: u8 = 13;
const SPECIAL: u8 = 17;
const SPECIAL_PULSE: u8 = 21;
/// Add 1 if it has just had a pulse, and 2 if it is giving one.
const CONFLUENT: u8 = 25;
/// Add 1 for a pulse that crosses along the row, and 2 for one along the column.
const BEFORE_CROSSINGS: u8 = 28;

/// What a neighbour is to a cell. Only the one that an arrow points at can matter in any other way.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    Nothing,
    /// An arrow that does not point at the cell.
    Outlet,
    Ordinary,
    OrdinaryPulse,
    Special,
    SpecialPulse,
    ConfluentPulse,
}

/// The way that a state points, if it is an arrow.
fn way_of(state: u8) -> Option<usize> {
    (ORDINARY..CONFLUENT)
        .contains(&state)
        .then(|| usize::from(state - ORDINARY) % 4)
}

impl Input {
    /// For the neighbour that lies this `way` from the cell.
    fn of(state: u8, way: usize) -> Self {
        match (state, way_of(state)) {
            (_, Some(points)) if points != (way + 2) % 4 => Self::Outlet,
            (ORDINARY..ORDINARY_PULSE, _) => Self::Ordinary,
            (ORDINARY_PULSE..SPECIAL, _) => Self::OrdinaryPulse,
            (SPECIAL..SPECIAL_PULSE, _) => Self::Special,
            (SPECIAL_PULSE..CONFLUENT, _) => Self::SpecialPulse,
            (27 | 28 | 31, _) => Self::ConfluentPulse,
            (29 | 30, _) if usize::from(state - 29) == way % 2 => Self::ConfluentPulse,
            _ => Self::Nothing,
        }
    }
}

/// The four inputs of a cell, from the east, north, west and south.
#[derive(Clone, Copy)]
struct Inputs([Input; 4]);

impl Inputs {
    fn has(self, input: Input) -> bool {
        self.0.contains(&input)
    }

    fn count(self, inputs: &[Input]) -> usize {
        self.0.iter().filter(|input| inputs.contains(input)).count()
    }

    /// An arrow takes no pulse from the cell that it points at.
    fn without(mut self, way: usize) -> Self {
        self.0[way] = Input::Nothing;
        self
    }

    /// The way of the first arrow that brings a pulse, and whether it is special.
    fn writer(self) -> Option<(u8, bool)> {
        (0..4).find_map(|way| match self.0[(way + 2) % 4] {
            Input::OrdinaryPulse => Some((way as u8, false)),
            Input::SpecialPulse => Some((way as u8, true)),
            Input::Nothing | Input::Outlet | Input::Ordinary | Input::Special | Input::ConfluentPulse => None,
        })
    }

    /// The crossing that carries the ordinary pulses straight on.
    fn crossing(self) -> u8 {
        let along = |axis: usize| u8::from([self.0[axis], self.0[axis + 2]].contains(&Input::OrdinaryPulse));
        match along(0) + 2 * along(1) {
            0 => CONFLUENT,
            pulses => BEFORE_CROSSINGS + pulses,
        }
    }
}

impl VonNeumann {
    pub fn states(self) -> usize {
        if self == Self::JvN29 { 29 } else { 32 }
    }

    /// `around` is the neighbours to the east, north, west and south.
    pub fn next(self, cell: u8, around: [u8; 4]) -> u8 {
        let inputs = Inputs(std::array::from_fn(|way| Input::of(around[way], way)));
        match (way_of(cell), self) {
            (Some(way), Self::Hutton32) => {
                arm(cell, way, around[way], inputs).unwrap_or_else(|| arrow(cell, way, inputs))
            }
            (Some(way), _) => arrow(cell, way, inputs),
            (None, _) if cell >= CONFLUENT => self.confluent(cell, inputs),
            (None, Self::Hutton32) => sensitized_by_an_arm(cell, inputs),
            (None, _) => sensitized(cell, inputs.writer().is_some()),
        }
    }

    pub(super) fn diagram(self) -> Diagram {
        let mut levels: [LevelBuilder; 5] = Default::default();
        self.add_node(&mut Vec::new(), &mut levels);
        Diagram::new(
            self.states(),
            vec![4, 5, 1, 3, 7],
            levels.map(|level| level.entries).into(),
        )
    }

    /// The node after the cell and its first neighbours are `known`. Of the neighbours that act alike, it tries only one.
    fn add_node(self, known: &mut Vec<u8>, levels: &mut [LevelBuilder; 5]) -> u32 {
        if let [cell, east, north, west, south] = known[..] {
            return self.next(cell, [east, north, west, south]).into();
        }
        let way = (known.len().checked_sub(1)).filter(|&way| way_of(known[0]) != Some(way));
        let mut children = Vec::new();
        for state in 0..self.states() as u8 {
            let alike =
                way.and_then(|way| (0..state).find(|&other| Input::of(other, way) == Input::of(state, way)));
            known.push(state);
            children.push(alike.map_or_else(
                || self.add_node(known, levels),
                |other| children[usize::from(other)],
            ));
            known.pop();
        }
        levels[known.len()].add(&children)
    }

    fn confluent(self, cell: u8, inputs: Inputs) -> u8 {
        use Input::{Ordinary, OrdinaryPulse, Outlet, Special, SpecialPulse};
        let is_ordinary = |way: usize| [Ordinary, OrdinaryPulse].contains(&inputs.0[way]);
        let outlets = inputs.count(&[Outlet]);
        let is_crossing = match self {
            Self::JvN29 => false,
            Self::Nobili32 => outlets == 2 && (0..2).all(|axis| is_ordinary(axis) != is_ordinary(axis + 2)),
            Self::Hutton32 if cell == CONFLUENT => {
                outlets == 2 && inputs.count(&[Ordinary, OrdinaryPulse, Special]) == 2
            }
            Self::Hutton32 => cell > BEFORE_CROSSINGS,
        };
        let all_bring_pulses = inputs.has(OrdinaryPulse) && !inputs.has(Ordinary);
        let pulses = if cell > BEFORE_CROSSINGS {
            0
        } else {
            cell - CONFLUENT
        };
        if inputs.has(SpecialPulse) {
            GROUND
        } else if is_crossing {
            inputs.crossing()
        } else if self == Self::Nobili32 && outlets == 0 && !all_bring_pulses {
            CONFLUENT + pulses
        } else {
            CONFLUENT + 2 * (pulses % 2) + u8::from(all_bring_pulses)
        }
    }

    pub(super) fn name_of(state: u8) -> String {
        const SENSITIZED: [&str; 8] = ["", "0", "1", "00", "01", "10", "11", "000"];
        let kind = |first: u8| {
            let way = ["east", "north", "west", "south"][usize::from(state - first) % 4];
            format!("{way}{}", if state - first >= 4 { ", excited" } else { "" })
        };
        match state {
            GROUND => "ground".into(),
            S..ORDINARY => format!("sensitized S{}", SENSITIZED[usize::from(state - S)]),
            ORDINARY..SPECIAL => format!("ordinary {}", kind(ORDINARY)),
            SPECIAL..CONFLUENT => format!("special {}", kind(SPECIAL)),
            CONFLUENT..=BEFORE_CROSSINGS => format!("confluent C{:02b}", state - CONFLUENT),
            29 => "crossing, excited along the row".into(),
            30 => "crossing, excited along the column".into(),
            _ => "crossing, excited both ways".into(),
        }
    }

    /// Each kind has a hue, in which pulses are bright. The states of a kind differ a little.
    pub(super) fn colour_of(state: u8) -> [u8; 3] {
        let (first, colour) = match state {
            GROUND => return [0x0b, 0x0e, 0x14],
            S..ORDINARY => (S, [0xf0, 0x78, 0x28]),
            ORDINARY..ORDINARY_PULSE => (ORDINARY, [0x46, 0x5a, 0xc8]),
            ORDINARY_PULSE..SPECIAL => (ORDINARY_PULSE, [0x50, 0xc8, 0x78]),
            SPECIAL..SPECIAL_PULSE => (SPECIAL, [0xc8, 0x32, 0x46]),
            SPECIAL_PULSE..CONFLUENT => (SPECIAL_PULSE, [0xe6, 0x6e, 0xf0]),
            CONFLUENT => (CONFLUENT, [0xb4, 0x8c, 0x28]),
            _ => (CONFLUENT, [0xff, 0xaa, 0x50]),
        };
        [colour[0], colour[1] + 14 * (state - first), colour[2]]
    }
}

fn arrow(cell: u8, way: usize, inputs: Inputs) -> u8 {
    let (quiet, own_pulse, other_pulse) = match cell < SPECIAL {
        true => (ORDINARY, Input::OrdinaryPulse, Input::SpecialPulse),
        false => (SPECIAL, Input::SpecialPulse, Input::OrdinaryPulse),
    };
    let has_pulse = inputs.without(way).count(&[own_pulse, Input::ConfluentPulse]) > 0;
    match inputs.has(other_pulse) {
        true => GROUND,
        false => quiet + 4 * u8::from(has_pulse) + way as u8,
    }
}

fn sensitized(cell: u8, has_pulse: bool) -> u8 {
    let without_and_with = match cell {
        GROUND => [GROUND, S],
        S => [S0, S1],
        S0 => [S00, S01],
        S1 => [S10, S11],
        S00 => [S000, ORDINARY + 2],
        S01 => [ORDINARY + 3, SPECIAL],
        S10 => [SPECIAL + 1, SPECIAL + 2],
        S11 => [SPECIAL + 3, CONFLUENT],
        _ => [ORDINARY, ORDINARY + 1],
    };
    without_and_with[usize::from(has_pulse)]
}

/// Hutton's writer shows a 1 as an ordinary pulse and a 0 as a special one, and arrows are written relative to it.
fn sensitized_by_an_arm(cell: u8, inputs: Inputs) -> u8 {
    let is_one = inputs.has(Input::OrdinaryPulse);
    let next = sensitized(cell, is_one);
    match (inputs.writer(), way_of(next)) {
        (Some((way, _)), _) if next == GROUND => ORDINARY + way,
        // No machine meets the next two cases: a code that two writers end, or none. These are Golly's answers.
        (Some((way, true)), _) if cell == S01 && is_one => CONFLUENT + way,
        (None, Some(_)) => [S11, SPECIAL, ORDINARY_PULSE + 2, S000][usize::from(cell - S01)],
        (Some((way, _)), Some(turn)) => next - turn as u8 + (way + turn as u8) % 4,
        (_, None) => next,
    }
}

/// The next state of an arrow at the end of Hutton's arm, where that is not an ordinary arrow's.
fn arm(cell: u8, way: usize, ahead: u8, inputs: Inputs) -> Option<u8> {
    use Input::{ConfluentPulse, Ordinary, OrdinaryPulse, SpecialPulse};
    let (kind, behind) = (cell - way as u8, inputs.without(way));
    let pointing = |kind: u8| kind + way as u8;
    if kind < SPECIAL {
        let has_pulse = behind.count(&[OrdinaryPulse, ConfluentPulse]) > 0;
        return match (kind, ahead, has_pulse) {
            _ if inputs.has(SpecialPulse) => None,
            // A last pulse after a code retracts the arm.
            (_, S000 | SPECIAL..SPECIAL_PULSE, true) | (ORDINARY, S01, true) => Some(GROUND),
            (ORDINARY_PULSE, S00, true) | (ORDINARY_PULSE, S11, false) => Some(GROUND),
            (ORDINARY_PULSE, S11, true) => Some(S),
            (ORDINARY_PULSE, GROUND..=S1, false) => Some(pointing(SPECIAL_PULSE)),
            _ => None,
        };
    }
    match (kind, ahead) {
        (SPECIAL_PULSE, GROUND) if behind.has(SpecialPulse) => Some(cell),
        (SPECIAL_PULSE, GROUND) => Some(pointing(SPECIAL)),
        (SPECIAL_PULSE, S..=S00) if behind.has(OrdinaryPulse) => Some(pointing(ORDINARY_PULSE)),
        (SPECIAL_PULSE, S..=S00) if behind.has(Ordinary) => Some(cell),
        (SPECIAL_PULSE, S01..=S000) if behind.has(Ordinary) && !behind.has(OrdinaryPulse) => {
            Some(pointing(ORDINARY))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sums are those of Golly 5's answers.
    #[test]
    fn every_neighbourhood_has_the_successor_that_golly_gives_it() {
        use VonNeumann::*;
        for (rule, expected) in [
            (JvN29, 0x4b01_4227),
            (Nobili32, 0x5e9e_e828),
            (Hutton32, 0x5bc4_1bb5),
        ] {
            let states = rule.states() as u32;
            let sum = (0..states.pow(5)).fold(0_u32, |sum, case| {
                let [cell, north, east, south, west] =
                    [4, 3, 2, 1, 0].map(|place| (case / states.pow(place) % states) as u8);
                sum.wrapping_mul(31)
                    .wrapping_add(rule.next(cell, [east, north, west, south]).into())
            });
            assert_eq!(sum, expected);
        }
    }
}
