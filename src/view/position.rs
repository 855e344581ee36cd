//! The zooms that there are, and where a camera looks.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::grid::Point;

pub(super) const PIXELS_A_CELL: [u32; 14] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128];
pub(super) const FURTHEST_ZOOM: i32 = -60;
const ZOOMS: Range<i32> = FURTHEST_ZOOM..PIXELS_A_CELL.len() as i32;

/// Positions are kept in this fraction of a cell, which every entry of [`PIXELS_A_CELL`] divides.
pub(super) const UNITS_A_CELL: i128 = 384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    PixelsACell(u32),
    /// A pixel is 2^shift cells a side, with a shift of at least 1.
    CellsAPixel {
        shift: u32,
    },
}

/// Where a camera looks, written `x,y,zoom`: a cell, maybe with a fraction, and `4` for four pixels a cell
/// or `1/8` for eight cells a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) centre: [i128; 2],
    pub(super) zoom: i32,
}

impl Position {
    /// The middle of `cell`, at the zoom that is nearest to `pixels_a_cell`.
    pub fn near(cell: Point, pixels_a_cell: f64) -> Result<Self> {
        if !(pixels_a_cell.is_finite() && pixels_a_cell > 0.0) {
            return Err(Error::input(format!(
                "a cell takes more than 0 pixels, not {pixels_a_cell}"
            )));
        }
        let distance = |&zoom: &i32| match scale_of(zoom) {
            Scale::PixelsACell(pixels) => (f64::from(pixels).log2() - pixels_a_cell.log2()).abs(),
            Scale::CellsAPixel { shift } => (f64::from(shift) + pixels_a_cell.log2()).abs(),
        };
        let zoom = ZOOMS
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(0);
        let centre = [cell.x, cell.y].map(|cells| i128::from(cells) * UNITS_A_CELL + UNITS_A_CELL / 2);
        Ok(Self { centre, zoom })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for units in self.centre {
            let (cells, rest) = (units.abs() / UNITS_A_CELL, units.abs() % UNITS_A_CELL);
            // Three decimal places are enough to read back the exact number of units.
            let fraction = format!(".{:03}", (rest * 1000 + UNITS_A_CELL / 2) / UNITS_A_CELL);
            write!(
                f,
                "{}{cells}{},",
                if units < 0 { "-" } else { "" },
                fraction.trim_end_matches(['0', '.'])
            )?;
        }
        write!(f, "{}", scale_of(self.zoom))
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let units = |number: &str| {
            let (cells, fraction) = number.split_once('.').unwrap_or((number, "0"));
            let fraction =
                (format!("0.{fraction}").parse::<f64>().ok()? * UNITS_A_CELL as f64).round() as i128;
            let sign = if cells.starts_with('-') { -1 } else { 1 };
            Some(i128::from(cells.parse::<i64>().ok()?) * UNITS_A_CELL + sign * fraction)
        };
        let parsed = || {
            let [x, y, scale] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
                return None;
            };
            let zoom = ZOOMS
                .into_iter()
                .find(|&zoom| scale_of(zoom).to_string() == scale)?;
            Some(Self {
                centre: [units(x)?, units(y)?],
                zoom,
            })
        };
        parsed().ok_or_else(|| {
            Error::input(format!(
                "a view is X,Y,ZOOM; the zoom is one of {PIXELS_A_CELL:?}, or 1/2, 1/4, 1/8 and so on"
            ))
        })
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PixelsACell(pixels) => write!(f, "{pixels}"),
            Self::CellsAPixel { shift } => write!(f, "1/{}", 1_u64 << shift),
        }
    }
}

pub(super) fn scale_of(zoom: i32) -> Scale {
    match usize::try_from(zoom) {
        Ok(index) => Scale::PixelsACell(PIXELS_A_CELL[index]),
        Err(_) => Scale::CellsAPixel {
            shift: zoom.unsigned_abs(),
        },
    }
}
