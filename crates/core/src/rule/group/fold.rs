//! The order in which a group rule multiplies a cell's neighbours.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::rule::Neighbours;

/// Each of a neighbourhood's places once, as its index in [`NEIGHBOURS`](crate::rule::NEIGHBOURS).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FoldOrder {
    neighbours: Neighbours,
    /// Those past the neighbourhood's size are 0.
    places: [u8; 8],
}

impl FoldOrder {
    pub const NAMES: [&str; 8] = ["NW", "N", "NE", "W", "E", "SW", "S", "SE"];

    pub const STANDARD: Self = Self {
        neighbours: Neighbours::Moore,
        places: [0, 1, 2, 3, 4, 5, 6, 7],
    };

    fn listing(neighbours: Neighbours, listed: impl IntoIterator<Item = u8>) -> Self {
        let mut places = [0; 8];
        places
            .iter_mut()
            .zip(listed)
            .for_each(|(place, listed)| *place = listed);
        Self { neighbours, places }
    }

    pub fn reading(neighbours: Neighbours) -> Self {
        Self::listing(
            neighbours,
            (0..8).filter(|place| neighbours.mask() >> place & 1 == 1),
        )
    }

    pub fn neighbours(self) -> Neighbours {
        self.neighbours
    }

    pub fn places(&self) -> &[u8] {
        &self.places[..self.neighbours.mask().count_ones() as usize]
    }

    /// With the factor at one index moved to another.
    pub fn moved(self, from: usize, to: usize) -> Self {
        let mut places = self.places().to_vec();
        let place = places.remove(from);
        places.insert(to, place);
        Self::listing(self.neighbours, places)
    }
}

impl FromStr for FoldOrder {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut places = Vec::new();
        for name in text.split([',', '-', ' ']).filter(|name| !name.is_empty()) {
            let place = Self::NAMES
                .iter()
                .position(|known| known.eq_ignore_ascii_case(name));
            let place = place.ok_or_else(|| {
                Error::input(format!(
                    "the fold has `{name:.20}`, which is none of {}",
                    Self::NAMES.join(", ")
                ))
            })?;
            if places.contains(&(place as u8)) {
                return Err(Error::input(format!("the fold has {} twice", Self::NAMES[place])));
            }
            places.push(place as u8);
        }
        let mask = places.iter().map(|place| 1 << place).sum::<u8>();
        let mut known = [Neighbours::Moore, Neighbours::Hexagonal, Neighbours::VonNeumann].into_iter();
        let neighbours = known
            .find(|neighbours| neighbours.mask() == mask)
            .ok_or_else(|| {
                Error::input(
                    "a fold lists all eight neighbours, the four sides, or for hexagons all but NE and SW",
                )
            })?;
        Ok(Self::listing(neighbours, places))
    }
}

impl fmt::Display for FoldOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self
            .places()
            .iter()
            .map(|&place| Self::NAMES[usize::from(place)])
            .collect();
        f.pad(&names.join("-"))
    }
}
