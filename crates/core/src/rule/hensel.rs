//! Hensel's notation: a count, then letters that pick shapes of that many neighbours, as in `2-a3ij`.

use std::fmt;

use super::symmetry::Orientation;
use super::{Counts, Neighbourhoods};
use crate::error::{Error, Result};

const NW: u8 = 1 << 0;
const N: u8 = 1 << 1;
const NE: u8 = 1 << 2;
const W: u8 = 1 << 3;
const E: u8 = 1 << 4;
const SW: u8 = 1 << 5;
const S: u8 = 1 << 6;
const SE: u8 = 1 << 7;

/// One arrangement of each shape of up to four neighbours, letters in alphabetical order. A shape of five
/// or more has the letter of its complement.
const SHAPES: [&[(char, u8)]; 5] = [
    &[],
    &[('c', NW), ('e', N)],
    &[
        ('a', NW | N),
        ('c', NW | NE),
        ('e', N | W),
        ('i', W | E),
        ('k', NW | E),
        ('n', NW | SE),
    ],
    &[
        ('a', NW | N | W),
        ('c', NW | NE | SW),
        ('e', N | W | E),
        ('i', NW | N | NE),
        ('j', N | NE | W),
        ('k', N | E | SW),
        ('n', NW | NE | W),
        ('q', N | NE | SW),
        ('r', NW | W | E),
        ('y', NW | NE | S),
    ],
    &[
        ('a', NW | N | NE | W),
        ('c', NW | NE | SW | SE),
        ('e', N | W | E | S),
        ('i', NW | NE | W | E),
        ('j', N | W | E | SW),
        ('k', NW | N | E | SW),
        ('n', NW | N | NE | SW),
        ('q', N | NE | E | SW),
        ('r', NW | N | W | E),
        ('t', NW | N | NE | S),
        ('w', N | NE | W | SW),
        ('y', NW | NE | E | SW),
        ('z', NE | W | E | SW),
    ],
];

fn shapes(count: u32) -> impl Iterator<Item = (char, u8)> {
    let complement = if count > 4 { u8::MAX } else { 0 };
    SHAPES[count.min(8 - count) as usize]
        .iter()
        .map(move |&(letter, shape)| (letter, shape ^ complement))
}

/// The arrangements that one of Hensel's letters stands for.
#[derive(Clone, Copy, Debug)]
pub struct HenselShape {
    pub letter: char,
    /// One of the arrangements. The others are its turns and flips.
    pub example: u8,
}

impl HenselShape {
    /// The counts 0 and 8 have none.
    pub fn with_count(count: u32) -> impl Iterator<Item = Self> {
        shapes(count).map(|(letter, example)| Self { letter, example })
    }

    pub fn arrangements(self) -> impl Iterator<Item = u8> {
        (Orientation::ALL.into_iter()).filter_map(move |orientation| orientation.rearrange(self.example))
    }
}

impl Neighbourhoods {
    /// With all of `arrangements` taken out if they are all in it, and otherwise with all of them put in.
    pub fn toggled(self, arrangements: impl Iterator<Item = u8>) -> Self {
        let part: Self = arrangements.collect();
        let has_all = (0..=u8::MAX).all(|each| self.contains(each) || !part.contains(each));
        (0..=u8::MAX)
            .filter(|&each| {
                if part.contains(each) {
                    !has_all
                } else {
                    self.contains(each)
                }
            })
            .collect()
    }

    pub fn with_count_toggled(self, count: u32) -> Self {
        self.toggled(arrangements_of(count))
    }
}

/// The arrangements of so many live neighbours.
pub fn arrangements_of(count: u32) -> impl Iterator<Item = u8> {
    (0..=u8::MAX).filter(move |arrangement| arrangement.count_ones() == count)
}

/// Reads one half of a rule, in lower case and without its `b` or `s`.
pub(super) fn parse(mut text: &str) -> Result<Neighbourhoods> {
    let mut set = Neighbourhoods::default();
    while let Some(digit) = text.chars().next() {
        let count = match digit.to_digit(10) {
            Some(9) => return Err(Error::input("a cell has 8 neighbours, so counts go from 0 to 8")),
            Some(count) => count,
            None => {
                return Err(Error::input(format!(
                    "expected a count from 0 to 8 before `{digit}`"
                )));
            }
        };
        let rest = &text[1..];
        let (letters, next) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        let (excluded, letters) = letters
            .strip_prefix('-')
            .map_or((letters.is_empty(), letters), |l| (true, l));
        let mut named = Neighbourhoods::default();
        for letter in letters.chars() {
            HenselShape::with_count(count)
                .find(|shape| shape.letter == letter)
                .ok_or_else(|| no_shape(count, letter))?
                .arrangements()
                .for_each(|turned| named.insert(turned));
        }
        set = set.union(match excluded {
            false => named,
            true if letters.is_empty() => Neighbourhoods::with(Counts::of(&[count as u8])),
            true => arrangements_of(count).filter(|&a| !named.contains(a)).collect(),
        });
        text = next;
    }
    Ok(set)
}

fn no_shape(count: u32, letter: char) -> Error {
    let letters: String = shapes(count).map(|(letter, _)| letter).collect();
    let choice = if letters.is_empty() {
        "no letters".into()
    } else {
        format!("the letters {letters}")
    };
    Error::input(format!(
        "`{count}{letter}` is not in Hensel's notation, where {count} takes {choice}"
    ))
}

/// The shortest text of a set that is the same in every orientation.
impl fmt::Display for Neighbourhoods {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for count in (0..=8).filter(|&count| arrangements_of(count).any(|a| self.contains(a))) {
            let letters = |held| -> String {
                shapes(count)
                    .filter(|&(_, shape)| self.contains(shape) == held)
                    .map(|(l, _)| l)
                    .collect()
            };
            match (letters(true), letters(false)) {
                (_, absent) if absent.is_empty() => write!(f, "{count}")?,
                (present, absent) if absent.len() + 1 < present.len() => write!(f, "{count}-{absent}")?,
                (present, _) => write!(f, "{count}{present}")?,
            }
        }
        Ok(())
    }
}
