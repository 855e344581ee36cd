//! Where a camera looks.

use std::fmt;
use std::str::FromStr;

use super::zoom::{UNITS_A_CELL, Zoom};
use crate::error::{Error, Result};
use crate::grid::Point;

/// It is written `x,y,zoom`, where the cell may have a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) centre: [i128; 2],
    pub(super) zoom: Zoom,
}

impl Position {
    /// The middle of `cell`, at the one of [`Zoom::steps`] that is nearest to `pixels_a_cell`.
    pub fn near(cell: Point, pixels_a_cell: f64) -> Result<Self> {
        if !(pixels_a_cell.is_finite() && pixels_a_cell > 0.0) {
            return Err(Error::input(format!(
                "a cell takes more than 0 pixels, not {pixels_a_cell}"
            )));
        }
        let distance = |zoom: &Zoom| (zoom.pixels_a_cell().log2() - pixels_a_cell.log2()).abs();
        let zoom = Zoom::steps()
            .rev()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let centre = [cell.x, cell.y].map(|cells| i128::from(cells) * UNITS_A_CELL + UNITS_A_CELL / 2);
        Ok(Self {
            centre,
            zoom: zoom.unwrap_or(Zoom::ONE),
        })
    }

    /// The same place, with cells that are `factor` times as large.
    pub fn magnified(self, factor: f64) -> Self {
        Self {
            zoom: Zoom::of(self.zoom.pixels_a_cell() * factor),
            ..self
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for units in self.centre {
            let (cells, rest) = (units.abs() / UNITS_A_CELL, units.abs() % UNITS_A_CELL);
            // Five decimal places are enough to read back the exact number of units.
            let fraction = format!(".{:05}", (rest * 100_000 + UNITS_A_CELL / 2) / UNITS_A_CELL);
            write!(
                f,
                "{}{cells}{},",
                if units < 0 { "-" } else { "" },
                fraction.trim_end_matches(['0', '.'])
            )?;
        }
        write!(f, "{}", self.zoom)
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let units = |number: &str| {
            let (cells, fraction) = number.split_once('.').unwrap_or((number, "0"));
            let fraction = format!("0.{fraction}")
                .parse::<f64>()
                .ok()
                .filter(|&fraction| fraction <= 1.0)?;
            let sign = if cells.starts_with('-') { -1 } else { 1 };
            Some(
                i128::from(cells.parse::<i64>().ok()?) * UNITS_A_CELL
                    + sign * (fraction * UNITS_A_CELL as f64).round() as i128,
            )
        };
        let parsed = || {
            let [x, y, zoom] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
                return None;
            };
            Some(Self {
                centre: [units(x)?, units(y)?],
                zoom: zoom.parse().ok()?,
            })
        };
        parsed().ok_or_else(|| {
            Error::input(
                "a view is X,Y,ZOOM; the zoom is the pixels across a cell, up to 128, such as 4, 2.5 or 1/8",
            )
        })
    }
}
