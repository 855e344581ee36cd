//! A grid's size and edges, for users of the library.

use std::fmt;
use std::str::FromStr;

use dihedra_core::grid::{self, Size};

use crate::{Error, Result};

/// Where cells can be. x grows to the right and y downward, and a bounded grid's top-left cell is at
/// (-⌊width / 2⌋, -⌊height / 2⌋), as in Golly.
///
/// Any space can be parsed from Golly's notation for it.
///
/// ```
/// use dihedra::Space;
///
/// assert_eq!("T64,48".parse::<Space>()?, Space::Torus(64, 48));
/// let Space::Other(klein) = "K30*,20".parse()? else { unreachable!() };
/// assert_eq!((klein.width(), klein.to_string().as_str()), (Some(30), "K30*,20"));
/// # Ok::<(), dihedra::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// A width and a height that wrap. The XOR and elementary rules run on a torus of height 1.
    Torus(u64, u64),
    /// A width and a height, outside which cells are always 0.
    Dead(u64, u64),
    /// The unbounded plane.
    Infinite,
    /// A tube, a strip, a shifted torus, a Klein bottle, a cross-surface or a sphere.
    Other(OtherSpace),
}

/// One of the rarer spaces. It is displayed in Golly's notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OtherSpace(grid::Space);

impl OtherSpace {
    /// How many columns it has, unless they are endless.
    pub fn width(self) -> Option<u64> {
        self.0.sides()[0]
    }

    /// How many rows it has, unless they are endless.
    pub fn height(self) -> Option<u64> {
        self.0.sides()[1]
    }
}

impl fmt::Display for OtherSpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.suffix().trim_start_matches(':'))
    }
}

impl FromStr for Space {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self::from(dihedra_core::pattern::parse_suffix(
            text.strip_prefix(':').unwrap_or(text),
        )?))
    }
}

impl From<grid::Space> for Space {
    fn from(space: grid::Space) -> Self {
        match space {
            grid::Space::Torus(size) => Self::Torus(size.width, size.height),
            grid::Space::Dead(size) => Self::Dead(size.width, size.height),
            grid::Space::Infinite => Self::Infinite,
            grid::Space::Band { .. } | grid::Space::Joined(..) => Self::Other(OtherSpace(space)),
        }
    }
}

impl Space {
    pub(crate) fn checked(self) -> Result<grid::Space> {
        Ok(match self {
            Self::Torus(width, height) => grid::Space::Torus(Size::new(width, height).checked()?),
            Self::Dead(width, height) => grid::Space::Dead(Size::new(width, height).checked()?),
            Self::Infinite => grid::Space::Infinite,
            Self::Other(other) => other.0,
        })
    }
}
