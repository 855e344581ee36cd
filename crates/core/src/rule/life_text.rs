//! The spellings of Life's relatives: counts, Hensel's letters, hexagons, MAP, and Wolfram's rules on the plane.

use std::fmt;

use super::symmetry::Orientation;
use super::{Counts, LifeRule, Neighbourhoods, Neighbours, hensel, hexagonal, map};
use crate::error::{Error, Result};

/// How a hexagonal MAP with no number of states lists its rows. Golly's algorithms differ in this.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MapOrder {
    /// From the bottom up, as for a plain rule of two states.
    OfLife,
    /// From the top down, as under History and Super.
    Reading,
}

impl LifeRule {
    pub(super) fn new(neighbours: Neighbours, [birth, survival]: [Neighbourhoods; 2], states: u16) -> Self {
        Self {
            birth,
            survival,
            states,
            neighbours,
            is_relative: false,
        }
    }

    /// The form in which a rule without marks is kept.
    pub(super) fn plain(self) -> Self {
        match self.neighbours {
            Neighbours::VonNeumann => Self {
                neighbours: Neighbours::Moore,
                ..self
            },
            Neighbours::Moore | Neighbours::Hexagonal => self,
        }
    }

    /// An elementary rule as Golly runs it: a live cell stays, and a dead one follows the three above it.
    pub(super) fn wolfram(number: u8) -> Result<Self> {
        if number % 2 == 1 {
            return Err(Error::input(
                "an odd elementary rule fills empty space, so it runs only on a ring",
            ));
        }
        let above = |around: u8| (around << 5).reverse_bits();
        let birth = (0..=u8::MAX).filter(|&around| number >> above(around) & 1 == 1);
        Ok(Self::new(
            Neighbours::Moore,
            [birth.collect(), (0..=u8::MAX).collect()],
            2,
        ))
    }

    pub(super) fn as_wolfram(self) -> Option<u8> {
        let bit = |case: u8| u8::from(self.birth.contains((case << 5).reverse_bits())) << case;
        // W0 is also B/S012345678, which is its canonical text.
        Some((0..8).map(bit).sum()).filter(|&number| number != 0 && Self::wolfram(number) == Ok(self))
    }

    /// Reads what follows `MAP`. A number of states, even 2, makes it a Generations rule, which is in reading order.
    pub(super) fn from_map(text: &str, order: MapOrder) -> Result<Self> {
        let (neighbours, sets, rest) = map::parse(text)?;
        let states = rest
            .strip_prefix('/')
            .unwrap_or("2")
            .trim_start_matches(['c', 'C']);
        let tables = Self::new(neighbours, sets, parse_states(states)?);
        Ok(match order {
            MapOrder::OfLife if rest.is_empty() => tables.mirrored_for_map(),
            MapOrder::OfLife | MapOrder::Reading => tables,
        })
    }

    /// If empty space fills and stays full, the rule that the cells which differ from that background follow.
    /// Otherwise this rule.
    pub(super) fn against_a_full_background(self) -> Self {
        if !self.birth.contains(0) || !self.survival.contains(u8::MAX) {
            return self;
        }
        let [birth, survival] = [self.survival, self.birth]
            .map(|set| (0..=u8::MAX).filter(|&around| !set.contains(!around)).collect());
        Self {
            birth,
            survival,
            ..self
        }
    }

    /// Turns a hexagonal rule of two states from one [`MapOrder`] to the other, and leaves any other rule as it is.
    pub(super) fn mirrored_for_map(self) -> Self {
        if self.neighbours != Neighbours::Hexagonal || self.states != 2 {
            return self;
        }
        // NW and N, the two lowest bits, change places with S and SE, the two highest.
        let mirror = |around: u8| around << 6 | around >> 6 | around & 0b0011_1100;
        let [birth, survival] = [self.birth, self.survival].map(|set| {
            (0..=u8::MAX)
                .filter(|&around| set.contains(mirror(around)))
                .collect()
        });
        Self {
            birth,
            survival,
            ..self
        }
    }

    /// Reads birth and survival counts, in lower case and without spaces.
    pub(super) fn from_counts(text: &str) -> Result<Self> {
        let (text, neighbours) = split_neighbours(text)?;
        let (halves, states) = split_states(&text);
        let states = parse_states(states)?;
        let (birth, survival) = split_halves(halves)?;
        let half = match neighbours {
            Neighbours::Moore => hensel::parse,
            Neighbours::Hexagonal => hexagonal::parse,
            Neighbours::VonNeumann => parse_side_counts,
        };
        Ok(Self::new(neighbours, [half(birth)?, half(survival)?], states))
    }

    /// The texts for birth and for survival, and the neighbourhood's letter. `None` if the rule is not the same in
    /// every orientation.
    fn counts(self) -> Option<([String; 2], &'static str)> {
        let (half, letter): (fn(Neighbourhoods) -> Option<String>, _) = match self.neighbours {
            Neighbours::Moore => (|set| is_isotropic(set).then(|| set.to_string()), ""),
            Neighbours::Hexagonal => (hexagonal::text, "H"),
            Neighbours::VonNeumann => (side_counts_text, "V"),
        };
        Some(([half(self.birth)?, half(self.survival)?], letter))
    }

    pub(super) fn map_text(self) -> String {
        let Self { birth, survival, .. } = self.mirrored_for_map();
        let map = map::text(self.neighbours, [birth, survival]);
        match self.states {
            2 => map,
            states => format!("{map}/{states}"),
        }
    }

    /// The spelling that every Golly from 3 on reads. It cannot say whether the cells are relative.
    pub(super) fn golly_text(self) -> String {
        let has_letters = |halves: &[String; 2]| halves.concat().contains(char::is_alphabetic);
        let counts = self
            .counts()
            .filter(|(halves, letter)| letter.is_empty() || !has_letters(halves));
        match (counts, self.states) {
            (Some(([birth, survival], letter)), 2) => format!("B{birth}/S{survival}{letter}"),
            (Some(([birth, survival], letter)), states) => format!("{survival}/{birth}/{states}{letter}"),
            (None, _) => self.map_text(),
        }
    }
}

impl fmt::Display for LifeRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.counts(), self.states) {
            (Some(([birth, survival], letter)), 2) => write!(f, "B{birth}/S{survival}{letter}")?,
            (Some(([birth, survival], letter)), states) => {
                write!(f, "B{birth}/S{survival}/C{states}{letter}")?
            }
            (None, _) => match self.as_wolfram() {
                Some(number) => write!(f, "W{number}/plane")?,
                None => f.write_str(&self.map_text())?,
            },
        }
        f.write_str(if self.is_relative { "/relative" } else { "" })
    }
}

fn is_isotropic(set: Neighbourhoods) -> bool {
    let is_preserved = |orientation: &Orientation| orientation.preserves(set, Neighbours::Moore);
    set.as_counts().is_some() || Orientation::ALL.iter().all(is_preserved)
}

pub(super) fn parse_states(text: &str) -> Result<u16> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| Error::input("the number of states goes from 2 to 256, as in B2/S/C3"))
}

/// Takes off the neighbourhood's letter, which ends the rule or comes just before its number of states.
fn split_neighbours(text: &str) -> Result<(String, Neighbours)> {
    let Some(at) = text.rfind(['h', 'v']) else {
        return Ok((text.into(), Neighbours::Moore));
    };
    let (before, after) = (&text[..at], &text[at + 1..]);
    let neighbours = match (&text[at..=at], after) {
        ("h", "t") => {
            return Err(Error::input(
                "it has a tripod neighbourhood; write it as R1,C2,S..,B..,N3",
            ));
        }
        _ if !after.is_empty() && !after.starts_with(['/', '_']) => {
            return Ok((text.into(), Neighbours::Moore));
        }
        ("h", _) => Neighbours::Hexagonal,
        _ => Neighbours::VonNeumann,
    };
    Ok(([before, after].concat(), neighbours))
}

/// Takes the number of states off `b2/s/c3`, `/2/3` or `g3b2s`.
pub(super) fn split_states(text: &str) -> (&str, &str) {
    if let Some(rest) = text.strip_prefix('g') {
        let (states, halves) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        return (halves.strip_prefix(['/', '_']).unwrap_or(halves), states);
    }
    match text.rsplit_once(['/', '_']) {
        Some((halves, last))
            if halves.contains(['/', '_']) || halves.contains('b') && halves.contains('s') =>
        {
            (halves, last.strip_prefix(['c', 'g']).unwrap_or(last))
        }
        _ => (text, "2"),
    }
}

/// Birth and survival. With neither marked by its letter, survival comes first.
pub(super) fn split_halves(text: &str) -> Result<(&str, &str)> {
    let second_mark = text.rfind(['b', 's']).filter(|&at| at > 0);
    let (first, second) = match (text.split_once(['/', '_']), second_mark) {
        (Some(halves), _) => halves,
        (None, Some(at)) => text.split_at(at),
        (None, None) if text.starts_with(['b', 's']) => (text, ""),
        (None, None) => return Err(Error::input("it needs birth and survival counts, as in B3/S23")),
    };
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first {
        (first, second)
    } else {
        (second, first)
    };
    let (birth, survival) = (
        birth.strip_prefix('b').unwrap_or(birth),
        survival.strip_prefix('s').unwrap_or(survival),
    );
    if [birth, survival]
        .iter()
        .any(|half| half.contains(['b', 's', '/', '_']))
    {
        return Err(Error::input("it needs one B part and one S part, as in B3/S23"));
    }
    Ok((birth, survival))
}

fn parse_side_counts(text: &str) -> Result<Neighbourhoods> {
    let counts: Option<Counts> = text.chars().map(|digit| digit.to_digit(5)).collect();
    let counts = counts.ok_or_else(|| Error::input("von Neumann counts go from 0 to 4, with no letters"))?;
    Ok(Neighbourhoods::among(Neighbours::VonNeumann, counts))
}

fn side_counts_text(set: Neighbourhoods) -> Option<String> {
    Some(set.counts_among(Neighbours::VonNeumann)?.to_string())
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts = (0..=8).filter(|&count| self.contains(count));
        counts.try_for_each(|count| write!(f, "{count}"))
    }
}
