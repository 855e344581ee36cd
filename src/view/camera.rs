//! Which cells are under which pixels. All of it is whole numbers, so it is exact at any coordinate.
//!
//! A cell is a whole number of pixels, or a pixel a power of two of cells, and the view moves by whole
//! pixels. So cells stay crisp, and a zoomed-out pixel covers the same cells wherever it is panned to.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::grid::{COORDINATE_LIMIT, Point, Rect};

const PIXELS_A_CELL: [u32; 14] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128];
const FURTHEST_ZOOM: i32 = -60;
const ZOOMS: Range<i32> = FURTHEST_ZOOM..PIXELS_A_CELL.len() as i32;

/// Positions are kept in this fraction of a cell, which every entry of [`PIXELS_A_CELL`] divides.
const UNITS_A_CELL: i128 = 384;

pub type Pixel = [i32; 2];
pub type Viewport = [u32; 2];

/// Left, top, right and bottom.
pub type PixelRect = [i32; 4];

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
    centre: [i128; 2],
    zoom: i32,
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

fn scale_of(zoom: i32) -> Scale {
    match usize::try_from(zoom) {
        Ok(index) => Scale::PixelsACell(PIXELS_A_CELL[index]),
        Err(_) => Scale::CellsAPixel {
            shift: zoom.unsigned_abs(),
        },
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Camera {
    pub viewport: Viewport,
    /// The cell that pixels are laid out from. It lies at the corner of a pixel at every zoom.
    anchor: Point,
    /// From the anchor, in units.
    centre: [i128; 2],
    /// An index of [`PIXELS_A_CELL`], or minus the shift.
    zoom: i32,
}

impl Camera {
    /// One pixel a cell, with the origin in the middle.
    pub fn new(viewport: Viewport, anchor: Point) -> Self {
        let mut camera = Self {
            viewport,
            anchor,
            centre: [0; 2],
            zoom: 0,
        };
        camera.centre = camera.units(Point::default());
        camera
    }

    /// The same view, in the coordinates of a board that is drawn moved by `offset` and has this anchor.
    pub fn onto(&self, offset: Point, anchor: Point) -> Self {
        let moved = self.units(Point::new(anchor.x + offset.x, anchor.y + offset.y));
        Self {
            anchor,
            centre: [0, 1].map(|axis| self.centre[axis] - moved[axis]),
            ..*self
        }
    }

    /// The cell in the middle, to within a fraction of one, and the zoom: all that [`Self::place`] needs.
    pub fn position(&self) -> Position {
        let origin = self.units(Point::default());
        Position {
            centre: [0, 1].map(|axis| self.centre[axis] - origin[axis]),
            zoom: self.zoom,
        }
    }

    pub fn place(&mut self, position: Position) {
        let origin = self.units(Point::default());
        self.zoom = position.zoom.clamp(FURTHEST_ZOOM, PIXELS_A_CELL.len() as i32 - 1);
        self.move_to([0, 1].map(|axis| position.centre[axis].saturating_add(origin[axis])));
    }

    pub fn scale(&self) -> Scale {
        scale_of(self.zoom)
    }

    /// The size of a pixel. It grows as the camera zooms out.
    pub fn units_a_pixel(&self) -> i128 {
        match self.scale() {
            Scale::PixelsACell(pixels) => UNITS_A_CELL / i128::from(pixels),
            Scale::CellsAPixel { shift } => UNITS_A_CELL << shift,
        }
    }

    fn units(&self, cell: Point) -> [i128; 2] {
        [(cell.x, self.anchor.x), (cell.y, self.anchor.y)]
            .map(|(cell, anchor)| (i128::from(cell) - i128::from(anchor)) * UNITS_A_CELL)
    }

    /// The viewport's top left, in pixels from the anchor.
    pub fn corner(&self) -> [i128; 2] {
        [0, 1].map(|axis| {
            self.centre[axis].div_euclid(self.units_a_pixel()) - i128::from(self.viewport[axis] / 2)
        })
    }

    /// Where this view's top left lies among the pixels of `other`, and how many of those one of its own spans.
    pub fn within(&self, other: &Self) -> ([f64; 2], f64) {
        let anchor = other.units(self.anchor);
        let corner = [0, 1].map(|axis| {
            let units = anchor[axis] + self.corner()[axis] * self.units_a_pixel()
                - other.corner()[axis] * other.units_a_pixel();
            units as f64 / other.units_a_pixel() as f64
        });
        (corner, self.units_a_pixel() as f64 / other.units_a_pixel() as f64)
    }

    /// The first cell under a pixel.
    pub fn cell_at(&self, pixel: Pixel) -> Point {
        let cell = |axis: usize, anchor: i64| {
            let units = (self.corner()[axis] + i128::from(pixel[axis])) * self.units_a_pixel();
            (units.div_euclid(UNITS_A_CELL) + i128::from(anchor)).clamp(i64::MIN.into(), i64::MAX.into())
                as i64
        };
        Point::new(cell(0, self.anchor.x), cell(1, self.anchor.y))
    }

    /// The first pixel of a cell, which may be far outside the viewport.
    pub fn pixel_of(&self, cell: Point) -> [i128; 2] {
        let units = self.units(cell);
        let corner = self.corner();
        [0, 1].map(|axis| units[axis].div_euclid(self.units_a_pixel()) - corner[axis])
    }

    /// The pixels that show `area`, in the viewport or not.
    pub fn span_of(&self, area: Rect) -> [i128; 4] {
        let [left, top] = self.pixel_of(area.corner());
        let corner = self.corner();
        let end = self.units(Point::new(area.right, area.bottom));
        let [right, bottom] =
            [0, 1].map(|axis| (end[axis] - 1).div_euclid(self.units_a_pixel()) + 1 - corner[axis]);
        [left, top, right, bottom]
    }

    /// The pixels of the viewport that show any of `area`.
    pub fn pixels_of(&self, area: Rect) -> Option<PixelRect> {
        let span = self.span_of(area);
        let pixels: PixelRect =
            std::array::from_fn(|side| span[side].clamp(0, self.viewport[side % 2].into()) as i32);
        (pixels[0] < pixels[2] && pixels[1] < pixels[3]).then_some(pixels)
    }

    /// The cells under some pixels.
    pub fn cells_under(&self, [left, top, right, bottom]: PixelRect) -> Rect {
        let (first, last) = (self.cell_at([left, top]), self.cell_at([right - 1, bottom - 1]));
        let after = self.cell_at([right, bottom]);
        let end = |last: i64, after: i64| after.max(last.saturating_add(1));
        Rect {
            left: first.x,
            top: first.y,
            right: end(last.x, after.x),
            bottom: end(last.y, after.y),
        }
    }

    /// Moves the view right and down.
    pub fn pan(&mut self, by: Pixel) {
        self.move_to([0, 1].map(|axis| self.centre[axis] + i128::from(by[axis]) * self.units_a_pixel()));
    }

    fn move_to(&mut self, centre: [i128; 2]) {
        let limit = i128::from(COORDINATE_LIMIT) * UNITS_A_CELL;
        self.centre = centre.map(|units| units.clamp(-limit, limit));
    }

    /// Zooms in by `steps`, and keeps what is under `pixel` there.
    pub fn zoom_at(&mut self, pixel: Pixel, steps: i32) {
        let before = self.units_a_pixel();
        self.zoom = self
            .zoom
            .saturating_add(steps)
            .clamp(FURTHEST_ZOOM, PIXELS_A_CELL.len() as i32 - 1);
        let from_centre = |axis: usize| i128::from(pixel[axis]) - i128::from(self.viewport[axis] / 2);
        self.move_to(
            [0, 1].map(|axis| self.centre[axis] + from_centre(axis) * (before - self.units_a_pixel())),
        );
    }

    /// Centres `area`, as large as it fits with cells of at most `largest` pixels.
    pub fn fit(&mut self, area: Rect, largest: u32) {
        let (start, end) = (
            self.units(area.corner()),
            self.units(Point::new(area.right, area.bottom)),
        );
        self.zoom = PIXELS_A_CELL.partition_point(|&pixels| pixels <= largest).max(1) as i32;
        while self.zoom > FURTHEST_ZOOM {
            self.zoom -= 1;
            // Centre the pixels that the area touches. Zoomed out, their middle is not exactly the area's.
            let pixel = self.units_a_pixel();
            let span = [0, 1].map(|axis| {
                (
                    start[axis].div_euclid(pixel),
                    (end[axis] - 1).div_euclid(pixel) + 1,
                )
            });
            self.centre = span.map(|(first, after)| (first + after) * pixel / 2);
            if (0..2).all(|axis| span[axis].1 - span[axis].0 <= self.viewport[axis].into()) {
                break;
            }
        }
    }

    /// As [`Self::fit`], in part of the viewport.
    pub fn fit_within(&mut self, area: Rect, largest: u32, [left, top, right, bottom]: PixelRect) {
        let whole = self.viewport;
        self.viewport = [right - left, bottom - top].map(|side| side.max(1) as u32);
        self.fit(area, largest);
        let off_centre =
            |axis: usize, start: i32| (whole[axis] / 2) as i32 - start - (self.viewport[axis] / 2) as i32;
        self.pan([off_centre(0, left), off_centre(1, top)]);
        self.viewport = whole;
    }

    /// Shrinks the viewport to some of its pixels, or to the first `most` of them in each direction.
    pub fn crop_to_pixels(&mut self, [left, top, right, bottom]: PixelRect, most: u32) {
        let size = [right - left, bottom - top].map(|side| (side.max(1) as u32).min(most));
        let moved =
            |axis: usize, start: i32| start + (size[axis] / 2) as i32 - (self.viewport[axis] / 2) as i32;
        self.pan([moved(0, left), moved(1, top)]);
        self.viewport = size;
    }

    /// Shrinks the viewport to the pixels of `area`, after a [`Self::fit`].
    pub fn crop_to(&mut self, area: Rect) {
        let [left, top, right, bottom] = self.span_of(area);
        self.viewport = [(right - left) as u32, (bottom - top) as u32];
    }
}
