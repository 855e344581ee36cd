//! How large a pixel is.

use std::fmt;
use std::str::FromStr;

/// Places and sizes are kept in this fraction of a cell, which every entry of [`PIXELS_A_CELL`] divides.
pub(super) const UNITS_A_CELL: i128 = 3 << 15;

/// The zooms that the keys step through, from one pixel a cell inwards. Outwards they are the powers of two.
const PIXELS_A_CELL: [i128; 14] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128];
const FURTHEST_SHIFT: u32 = 60;

/// A zoom has only this many bits, so that a few digits give it exactly.
const SIGNIFICANT_BITS: u32 = 16;

/// The side of a pixel in units, so a greater one is further out. It is written `4` or `2.5` for the pixels
/// across a cell, or `1/8` for eight cells a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Zoom(i128);

impl Zoom {
    pub const ONE: Self = Self(UNITS_A_CELL);
    pub const NEAREST: Self = Self(UNITS_A_CELL / PIXELS_A_CELL[PIXELS_A_CELL.len() - 1]);
    pub const FURTHEST: Self = Self::of_shift(FURTHEST_SHIFT);

    /// A pixel is 2^`shift` cells a side.
    pub const fn of_shift(shift: u32) -> Self {
        Self(UNITS_A_CELL << shift)
    }

    /// The nearest zoom that can be represented.
    pub fn of(pixels_a_cell: f64) -> Self {
        let units =
            ((UNITS_A_CELL as f64 / pixels_a_cell).round() as i128).clamp(Self::NEAREST.0, Self::FURTHEST.0);
        let step = 1 << (units.ilog2() + 1).saturating_sub(SIGNIFICANT_BITS);
        Self((units + step / 2) / step * step)
    }

    /// The zooms at which every cell or block is a whole number of pixels, from the closest outwards.
    pub fn steps() -> impl DoubleEndedIterator<Item = Self> {
        let near = PIXELS_A_CELL
            .into_iter()
            .rev()
            .map(|pixels| Self(UNITS_A_CELL / pixels));
        near.chain((1..=FURTHEST_SHIFT).map(Self::of_shift))
    }

    /// So many of [`Self::steps`] further in.
    pub fn stepped(self, steps: i32) -> Self {
        let count = steps.unsigned_abs() as usize;
        let reached = match steps > 0 {
            true => Self::steps().rev().filter(|&step| step < self).take(count).last(),
            false => Self::steps().filter(|&step| step > self).take(count).last(),
        };
        reached.unwrap_or(self)
    }

    pub fn pixels_a_cell(self) -> f64 {
        UNITS_A_CELL as f64 / self.0 as f64
    }

    /// Cells are drawn in blocks of 2^this a side: the smallest that are no smaller than a pixel.
    pub fn shift(self) -> u32 {
        ((self.0 - 1) / UNITS_A_CELL)
            .checked_ilog2()
            .map_or(0, |bits| bits + 1)
    }

    pub fn pixels_a_block(self) -> f64 {
        Self::of_shift(self.shift()).0 as f64 / self.0 as f64
    }

    pub(super) fn units(self) -> i128 {
        self.0
    }
}

/// The precision is the significant digits.
impl fmt::Display for Zoom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (start, ratio) = match *self <= Self::ONE {
            true => ("", self.pixels_a_cell()),
            false => ("1/", self.0 as f64 / UNITS_A_CELL as f64),
        };
        let decimals = f
            .precision()
            .unwrap_or(7)
            .saturating_sub(ratio.log10() as usize + 1);
        let digits = format!("{ratio:.decimals$}");
        let digits = if decimals > 0 {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            &digits
        };
        write!(f, "{start}{digits}")
    }
}

impl FromStr for Zoom {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (pixels, cells) = text.split_once('/').unwrap_or((text, "1"));
        let number = |text: &str| {
            text.trim()
                .parse::<f64>()
                .ok()
                .filter(|&number| number > 0.0)
                .ok_or(())
        };
        let pixels_a_cell = number(pixels)? / number(cells)?;
        let range = Self::FURTHEST.pixels_a_cell()..=Self::NEAREST.pixels_a_cell();
        range
            .contains(&pixels_a_cell)
            .then(|| Self::of(pixels_a_cell))
            .ok_or(())
    }
}
