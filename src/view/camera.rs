//! Which cells are under which pixels. All of it is whole numbers, so it is exact at any coordinate.
//!
//! A cell is a whole number of pixels, or a pixel a power of two of cells, and the view moves by whole
//! pixels. So cells stay crisp, and a zoomed-out pixel covers the same cells wherever it is panned to.

use super::hexagons;
use super::position::{FURTHEST_ZOOM, PIXELS_A_CELL, Position, Scale, UNITS_A_CELL, scale_of};
use crate::grid::{COORDINATE_LIMIT, Point, Rect};

pub type Pixel = [i32; 2];
pub type Viewport = [u32; 2];

/// Left, top, right and bottom.
pub type PixelRect = [i32; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Camera {
    pub viewport: Viewport,
    /// The cell that pixels are laid out from. It lies at the corner of a pixel at every zoom.
    anchor: Point,
    /// From the anchor, in units.
    centre: [i128; 2],
    /// An index of [`PIXELS_A_CELL`], or minus the shift.
    zoom: i32,
    is_hexagonal: bool,
}

impl Camera {
    /// One pixel a cell, with the origin in the middle.
    pub fn new(viewport: Viewport, anchor: Point) -> Self {
        let mut camera = Self {
            viewport,
            anchor,
            centre: [0; 2],
            zoom: 0,
            is_hexagonal: false,
        };
        camera.centre = camera.units(Point::default());
        camera
    }

    /// With the cells laid out as hexagons, or as squares. The same one stays in the middle.
    pub fn with_hexagons(self, is_hexagonal: bool) -> Self {
        let mut camera = Self { is_hexagonal, ..self };
        camera.place(self.position());
        camera
    }

    pub fn is_hexagonal(&self) -> bool {
        self.is_hexagonal
    }

    /// Hexagons are drawn from a picture of squares, with one pixel for each cell or block. This gives the camera
    /// for that picture, and where this view's top left lies from its first hexagon, in this view's pixels.
    pub fn squares_behind(&self) -> (Self, Pixel) {
        let (side, shift) = self.side_and_shift();
        let corner = self.corner();
        let [width, height] = self.viewport.map(i128::from);
        let first = hexagons::under(corner, side);
        let last = hexagons::under([corner[0] + width, corner[1] + height], side);
        // From an even row, the rows are shifted just as they are from the anchor.
        let first = [first[0] - 3, (first[1] - 2) & !1];
        let size = [0, 1].map(|axis| last[axis] + 3 - first[axis]);
        let squares = Self {
            viewport: size.map(|side| side as u32),
            centre: [0, 1].map(|axis| (first[axis] + size[axis] / 2) * (UNITS_A_CELL << shift)),
            zoom: self.zoom.min(0),
            is_hexagonal: false,
            ..*self
        };
        let start = hexagons::first_pixel(first, side);
        (squares, [0, 1].map(|axis| (corner[axis] - start[axis]) as i32))
    }

    /// The pixels across a block, which is 2^shift cells a side. One of the two is 1.
    pub fn side_and_shift(&self) -> (i128, u32) {
        match self.scale() {
            Scale::PixelsACell(pixels) => (pixels.into(), 0),
            Scale::CellsAPixel { shift } => (1, shift),
        }
    }

    /// By how many units a place at this height lies to the left of where it would among squares.
    fn slant(&self, down: i128) -> i128 {
        if self.is_hexagonal {
            (down - UNITS_A_CELL / 2).div_euclid(2)
        } else {
            0
        }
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
        let [across, down] = [0, 1].map(|axis| self.centre[axis] - origin[axis]);
        Position {
            centre: [across + self.slant(down), down],
            zoom: self.zoom,
        }
    }

    pub fn place(&mut self, position: Position) {
        let origin = self.units(Point::default());
        let [across, down] = position.centre;
        self.zoom = position.zoom.clamp(FURTHEST_ZOOM, PIXELS_A_CELL.len() as i32 - 1);
        self.move_to([across - self.slant(down) + origin[0], down + origin[1]]);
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

    fn offset_of(&self, cell: Point) -> [i128; 2] {
        [(cell.x, self.anchor.x), (cell.y, self.anchor.y)]
            .map(|(cell, anchor)| i128::from(cell) - i128::from(anchor))
    }

    /// From the anchor's corner to a cell's.
    fn units(&self, cell: Point) -> [i128; 2] {
        let [across, down] = self.offset_of(cell).map(|cells| cells * UNITS_A_CELL);
        [across - self.slant(down + UNITS_A_CELL / 2), down]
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
        let (side, shift) = self.side_and_shift();
        let pixel = [0, 1].map(|axis| self.corner()[axis] + i128::from(pixel[axis]));
        let block = match self.is_hexagonal {
            true => hexagons::under(pixel, side),
            false => pixel.map(|pixel| pixel.div_euclid(side)),
        };
        let cell = |block: i128, anchor: i64| {
            ((block << shift) + i128::from(anchor)).clamp(i64::MIN.into(), i64::MAX.into()) as i64
        };
        Point::new(cell(block[0], self.anchor.x), cell(block[1], self.anchor.y))
    }

    /// The first pixel of a cell, counted from the anchor.
    fn first_pixel(&self, cell: Point) -> [i128; 2] {
        let (side, shift) = self.side_and_shift();
        let block = self.offset_of(cell).map(|cells| cells >> shift);
        match self.is_hexagonal {
            true => hexagons::first_pixel(block, side),
            false => block.map(|block| block * side),
        }
    }

    /// The first pixel of a cell, which may be far outside the viewport.
    pub fn pixel_of(&self, cell: Point) -> [i128; 2] {
        let first = self.first_pixel(cell);
        [0, 1].map(|axis| first[axis] - self.corner()[axis])
    }

    /// The box of the pixels that show `area`, counted from the anchor.
    fn span_from_anchor(&self, area: Rect) -> [i128; 4] {
        let side = self.side_and_shift().0;
        let tip = if self.is_hexagonal { hexagons::tip(side) } else { 0 };
        let [left, bottom] = self.first_pixel(Point::new(area.left, area.bottom - 1));
        let [right, top] = self.first_pixel(Point::new(area.right - 1, area.top));
        [left, top - tip, right + side, bottom + side + tip]
    }

    /// The box of the pixels that show `area`, in the viewport or not.
    pub fn span_of(&self, area: Rect) -> [i128; 4] {
        let span = self.span_from_anchor(area);
        std::array::from_fn(|side| span[side] - self.corner()[side % 2])
    }

    /// The four corners of `area` in pixels, clockwise from the top left. Among hexagons, its sides are slanted.
    pub fn outline_of(&self, area: Rect) -> [[i128; 2]; 4] {
        let side = self.side_and_shift().0;
        let slant = if self.is_hexagonal { side / 4 } else { 0 };
        let corner = |x: i64, y: i64, [across, down]: [i128; 2]| {
            let [left, top] = self.pixel_of(Point::new(x, y));
            [left + across, top + down]
        };
        [
            corner(area.left, area.top, [slant, 0]),
            corner(area.right - 1, area.top, [side + slant, 0]),
            corner(area.right - 1, area.bottom - 1, [side - slant, side]),
            corner(area.left, area.bottom - 1, [-slant, side]),
        ]
    }

    /// The pixels of the viewport that show any of `area`.
    pub fn pixels_of(&self, area: Rect) -> Option<PixelRect> {
        let span = self.span_of(area);
        let pixels: PixelRect =
            std::array::from_fn(|side| span[side].clamp(0, self.viewport[side % 2].into()) as i32);
        (pixels[0] < pixels[2] && pixels[1] < pixels[3]).then_some(pixels)
    }

    /// The cells under some pixels. Among hexagons, those that the first and the last pixel span.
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
        self.zoom = PIXELS_A_CELL.partition_point(|&pixels| pixels <= largest).max(1) as i32;
        while self.zoom > FURTHEST_ZOOM {
            self.zoom -= 1;
            // Centre the pixels that the area touches. Zoomed out, their middle is not exactly the area's.
            let pixel = self.units_a_pixel();
            let [left, top, right, bottom] = self.span_from_anchor(area);
            let span = [(left, right), (top, bottom)];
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
