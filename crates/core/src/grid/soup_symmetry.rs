//! The sixteen symmetries of apgsearch's soups. docs/search.md describes them.

use std::fmt;
use std::str::FromStr;

use super::{Point, Rect, Size};
use crate::error::{Error, Result};

/// How the copies of a soup's random part, its source, are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    Plain,
    HalfTurn,
    QuarterTurn,
    Mirror,
    Diagonal,
    TwoMirrors,
    TwoDiagonals,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoupSymmetry {
    name: &'static str,
    pub arrangement: Arrangement,
    /// For x and y, if the soup extends to both sides of the source's corner: 0 if the sides share their first
    /// cells, and 1 if the axis lies between cells. So the mirror image of x is `-x - gap`.
    pub gaps: [Option<i64>; 2],
}

impl SoupSymmetry {
    pub const NONE: Self = Self::ALL[0];
    pub const C2_2: Self = Self::ALL[2];

    pub const ALL: [Self; 16] = {
        use Arrangement::*;
        const fn of(name: &'static str, arrangement: Arrangement, gaps: [Option<i64>; 2]) -> SoupSymmetry {
            SoupSymmetry {
                name,
                arrangement,
                gaps,
            }
        }
        let (cell, edge, corner) = ([Some(0); 2], [Some(1), Some(0)], [Some(1); 2]);
        [
            of("C1", Plain, [None; 2]),
            of("C2_1", HalfTurn, cell),
            of("C2_2", HalfTurn, [Some(0), Some(1)]),
            of("C2_4", HalfTurn, corner),
            of("C4_1", QuarterTurn, cell),
            of("C4_4", QuarterTurn, corner),
            of("D2_+1", Mirror, [None, Some(0)]),
            of("D2_+2", Mirror, [None, Some(1)]),
            of("D2_x", Diagonal, [None; 2]),
            of("D4_+1", TwoMirrors, cell),
            of("D4_+2", TwoMirrors, edge),
            of("D4_+4", TwoMirrors, corner),
            of("D4_x1", TwoDiagonals, cell),
            of("D4_x4", TwoDiagonals, corner),
            of("D8_1", Full, cell),
            of("D8_4", Full, corner),
        ]
    };

    pub fn description(self) -> String {
        let motions = match self.arrangement {
            Arrangement::Plain => "no symmetry",
            Arrangement::HalfTurn => "a half turn",
            Arrangement::QuarterTurn => "quarter turns",
            Arrangement::Mirror => "a mirror",
            Arrangement::Diagonal => "a diagonal mirror",
            Arrangement::TwoMirrors => "two mirrors",
            Arrangement::TwoDiagonals => "two diagonal mirrors",
            Arrangement::Full => "all turns and mirrors",
        };
        let place = match self.gaps {
            [_, None] => "",
            [None, Some(0)] => " along a row",
            [None, Some(_)] => " between two rows",
            [Some(0), Some(0)] => " about a cell",
            [Some(1), Some(1)] => " about a cell's corner",
            [Some(_), Some(_)] => " about a cell's edge",
        };
        format!("{motions}{place}")
    }

    /// Whether it swaps rows with columns.
    pub fn needs_square(self) -> bool {
        use Arrangement::*;
        match self.arrangement {
            Plain | HalfTurn | Mirror | TwoMirrors => false,
            QuarterTurn | Diagonal | TwoDiagonals | Full => true,
        }
    }

    /// The size of the whole soup.
    pub fn extent(self, source: Size) -> Size {
        let side =
            |side: u64, gap: Option<i64>| gap.map_or(side, |gap| (2 * side + gap as u64).saturating_sub(1));
        Size::new(
            side(source.width, self.gaps[0]),
            side(source.height, self.gaps[1]),
        )
    }

    /// The source of the largest soup that fits in the middle of `area`, from the corner of that.
    pub fn source_within(self, area: Size) -> Rect {
        let side = |side: u64, gap: Option<i64>| gap.map_or(side, |gap| (side + 1 - gap as u64) / 2);
        let mut source = Size::new(side(area.width, self.gaps[0]), side(area.height, self.gaps[1]));
        if self.needs_square() {
            let side = source.width.min(source.height);
            source = Size::new(side, side);
        }
        let whole = self.extent(source);
        let start = |area: u64, whole: u64, source: u64| ((area - whole) / 2 + whole - source) as i64;
        let corner = Point::new(
            start(area.width, whole.width, source.width),
            start(area.height, whole.height, source.height),
        );
        Rect::at(corner, source)
    }
}

impl Default for SoupSymmetry {
    fn default() -> Self {
        Self::NONE
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::ALL
            .into_iter()
            .find(|known| known.name.eq_ignore_ascii_case(text));
        found.ok_or_else(|| {
            Error::input(format!(
                "a symmetry is one of {}",
                Self::ALL.map(|known| known.name).join(", ")
            ))
        })
    }
}
