//! Which cells are under which pixels. All of it is whole numbers, so it is exact at any coordinate.
//!
//! Cells are drawn in blocks on a fixed lattice, and the view moves by whole pixels. So panning moves the
//! picture and changes nothing in it.

use super::position::Position;
use super::zoom::{UNITS_A_CELL, Zoom};
use super::{hexagons, triangles};
use crate::grid::{COORDINATE_LIMIT, Point, Rect};
use crate::rule::Lattice;

pub type Pixel = [i32; 2];
pub type Viewport = [u32; 2];

/// Left, top, right and bottom.
pub type PixelRect = [i32; 4];

/// A picture of blocks has sides that are a multiple of this, so that its texture lasts through small changes.
const BLOCKS_STEP: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Camera {
    pub viewport: Viewport,
    /// The cell that pixels are laid out from. It lies at the corner of a pixel and of a block at every zoom.
    anchor: Point,
    /// From the anchor, in units.
    centre: [i128; 2],
    zoom: Zoom,
    /// Blocks are drawn as squares, and are kept as those.
    lattice: Lattice,
}

impl Camera {
    /// One pixel a cell, with the origin in the middle.
    pub fn new(viewport: Viewport, anchor: Point) -> Self {
        let mut camera = Self {
            viewport,
            anchor,
            centre: [0; 2],
            zoom: Zoom::ONE,
            lattice: Lattice::Squares,
        };
        camera.centre = camera.units(Point::default());
        camera
    }

    /// With the cells laid out in these shapes. The same one stays in the middle.
    pub fn with_lattice(self, lattice: Lattice) -> Self {
        let lattice = if lattice == Lattice::Blocks {
            Lattice::Squares
        } else {
            lattice
        };
        let mut camera = Self { lattice, ..self };
        camera.place(self.position());
        camera
    }

    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    pub fn zoom(&self) -> Zoom {
        self.zoom
    }

    fn block_units(&self) -> i128 {
        UNITS_A_CELL << self.zoom.shift()
    }

    /// Whether each pixel is just one square cell or block.
    pub fn has_a_pixel_for_each_block(&self) -> bool {
        self.lattice == Lattice::Squares && self.zoom.units() == self.block_units()
    }

    /// A camera with one pixel for each block, which sees all that this one does. Its sides are at least those of
    /// `least`, and at most `longest`.
    pub fn blocks_behind(&self, least: Viewport, longest: u32) -> Self {
        let first = self.block_at([0, 0]);
        let last = self.block_at(self.viewport.map(|side| side as i32));
        let side = |axis: usize| {
            let needed = (last[axis] - first[axis] + 6) as u32;
            needed.max(least[axis]).next_multiple_of(BLOCKS_STEP).min(longest)
        };
        Self {
            viewport: [0, 1].map(side),
            centre: [0, 1].map(|axis| (first[axis] + last[axis] + 1).div_euclid(2) * self.block_units()),
            zoom: Zoom::of_shift(self.zoom.shift()),
            lattice: Lattice::Squares,
            ..*self
        }
    }

    /// Where the top left of a picture of `blocks` lies among this view's pixels, and how many of those a block spans.
    pub fn place_of(&self, blocks: &Self) -> ([f64; 2], f64) {
        let pixel = self.zoom.units();
        let anchor = self.offset_of(blocks.anchor);
        let start = self.slanted(
            [0, 1].map(|axis| anchor[axis] * UNITS_A_CELL + blocks.corner()[axis] * blocks.zoom.units()),
        );
        let corner = [0, 1].map(|axis| (start[axis] - self.corner()[axis] * pixel) as f64 / pixel as f64);
        (corner, blocks.zoom.units() as f64 / pixel as f64)
    }

    /// Where a corner of a square lies when the rows are shifted as hexagons' are, or halved as triangles' are.
    fn slanted(&self, [across, down]: [i128; 2]) -> [i128; 2] {
        match self.lattice {
            Lattice::Squares | Lattice::Blocks => [across, down],
            Lattice::Hexagons => [across - down.div_euclid(2), down],
            Lattice::Triangles => [across.div_euclid(2), down],
        }
    }

    /// How many cells of a row take the width of one square.
    fn crowding(&self) -> i128 {
        if self.lattice == Lattice::Triangles { 2 } else { 1 }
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

    /// By how many units the middle of the view lies to the left of where it would among squares.
    fn slant(&self, down: i128) -> i128 {
        -self.slanted([0, down - UNITS_A_CELL / 2])[0]
    }

    /// The cell in the middle, to within a fraction of one, and the zoom: all that [`Self::place`] needs.
    pub fn position(&self) -> Position {
        let origin = self.units(Point::default());
        let [across, down] = [0, 1].map(|axis| self.centre[axis] - origin[axis]);
        Position {
            centre: [across * self.crowding() + self.slant(down), down],
            zoom: self.zoom,
        }
    }

    pub fn place(&mut self, position: Position) {
        let origin = self.units(Point::default());
        let [across, down] = position.centre;
        self.zoom = position.zoom;
        self.move_to([
            across.div_euclid(self.crowding()) - self.slant(down) + origin[0],
            down + origin[1],
        ]);
    }

    fn offset_of(&self, cell: Point) -> [i128; 2] {
        [(cell.x, self.anchor.x), (cell.y, self.anchor.y)]
            .map(|(cell, anchor)| i128::from(cell) - i128::from(anchor))
    }

    /// From the anchor's corner to a cell's.
    fn units(&self, cell: Point) -> [i128; 2] {
        self.slanted(self.offset_of(cell).map(|cells| cells * UNITS_A_CELL))
    }

    /// The viewport's top left, in pixels from the anchor.
    pub fn corner(&self) -> [i128; 2] {
        [0, 1]
            .map(|axis| self.centre[axis].div_euclid(self.zoom.units()) - i128::from(self.viewport[axis] / 2))
    }

    /// The block under a pixel's middle, counted from the anchor.
    fn block_at(&self, pixel: Pixel) -> [i128; 2] {
        let middle =
            |axis: usize| (2 * (self.corner()[axis] + i128::from(pixel[axis])) + 1) * self.zoom.units();
        let halves = [0, 1].map(|axis| middle(axis) >> self.zoom.shift());
        match self.lattice {
            Lattice::Hexagons => hexagons::under(halves, UNITS_A_CELL),
            Lattice::Triangles => triangles::under(halves, UNITS_A_CELL),
            Lattice::Squares | Lattice::Blocks => halves.map(|halves| halves.div_euclid(2 * UNITS_A_CELL)),
        }
    }

    /// The first cell under a pixel.
    pub fn cell_at(&self, pixel: Pixel) -> Point {
        let block = self.block_at(pixel);
        let cell = |block: i128, anchor: i64| {
            ((block << self.zoom.shift()) + i128::from(anchor)).clamp(i64::MIN.into(), i64::MAX.into()) as i64
        };
        Point::new(cell(block[0], self.anchor.x), cell(block[1], self.anchor.y))
    }

    /// The first pixel of a cell's block and the one after its last, counted from the anchor.
    fn block_pixels(&self, cell: Point) -> [[i128; 2]; 2] {
        let (pixel, block) = (self.zoom.units(), self.block_units());
        let start = self.slanted(
            self.offset_of(cell)
                .map(|cells| (cells >> self.zoom.shift()) * block),
        );
        let end = [start[0] + block / self.crowding(), start[1] + block];
        [start, end].map(|corner| corner.map(|units| (2 * units + pixel - 1).div_euclid(2 * pixel)))
    }

    /// The first pixel of a cell, which may be far outside the viewport.
    pub fn pixel_of(&self, cell: Point) -> [i128; 2] {
        let [first, _] = self.block_pixels(cell);
        [0, 1].map(|axis| first[axis] - self.corner()[axis])
    }

    /// The box of the pixels that show `area`, counted from the anchor.
    fn span_from_anchor(&self, area: Rect) -> [i128; 4] {
        let [beside, tip] = match self.lattice {
            Lattice::Squares | Lattice::Blocks => [0, 0],
            Lattice::Hexagons => [0, hexagons::tip(self.zoom.pixels_a_block())],
            Lattice::Triangles => [(self.zoom.pixels_a_block() / 4.0).ceil() as i128, 0],
        };
        let [[left, _], [_, bottom]] = self.block_pixels(Point::new(area.left, area.bottom - 1));
        let [[_, top], [right, _]] = self.block_pixels(Point::new(area.right - 1, area.top));
        [left - beside, top - tip, right + beside, bottom + tip]
    }

    /// The box of the pixels that show `area`, in the viewport or not.
    pub fn span_of(&self, area: Rect) -> [i128; 4] {
        let span = self.span_from_anchor(area);
        std::array::from_fn(|side| span[side] - self.corner()[side % 2])
    }

    /// The four corners of `area` in pixels, clockwise from the top left. Among hexagons, its sides are slanted.
    pub fn outline_of(&self, area: Rect) -> [[i128; 2]; 4] {
        let slant = if self.lattice == Lattice::Hexagons {
            self.zoom.pixels_a_block() as i128 / 4
        } else {
            0
        };
        [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[across, down]| {
            let cell = Point::new(
                [area.left, area.right - 1][across],
                [area.top, area.bottom - 1][down],
            );
            let pixels = self.block_pixels(cell);
            [
                pixels[across][0] + [slant, -slant][down] - self.corner()[0],
                pixels[down][1] - self.corner()[1],
            ]
        })
    }

    /// The pixels of the viewport that show any of `area`.
    pub fn pixels_of(&self, area: Rect) -> Option<PixelRect> {
        let span = self.span_of(area);
        let pixels: PixelRect =
            std::array::from_fn(|side| span[side].clamp(0, self.viewport[side % 2].into()) as i32);
        (pixels[0] < pixels[2] && pixels[1] < pixels[3]).then_some(pixels)
    }

    /// Whether all of `area` lies within some pixels.
    pub fn shows_within(&self, area: Rect, pixels: PixelRect) -> bool {
        let (span, pixels) = (self.span_of(area), pixels.map(i128::from));
        (0..2).all(|axis| pixels[axis] <= span[axis] && span[axis + 2] <= pixels[axis + 2])
    }

    /// The cells under some pixels. Among hexagons, those that the first and the last pixel span.
    pub fn cells_under(&self, [left, top, right, bottom]: PixelRect) -> Rect {
        let (first, last) = (self.cell_at([left, top]), self.cell_at([right - 1, bottom - 1]));
        let block = 1 << self.zoom.shift();
        Rect {
            left: first.x,
            top: first.y,
            right: last.x.saturating_add(block),
            bottom: last.y.saturating_add(block),
        }
    }

    /// Moves the view right and down.
    pub fn pan(&mut self, by: Pixel) {
        self.move_to([0, 1].map(|axis| self.centre[axis] + i128::from(by[axis]) * self.zoom.units()));
    }

    fn move_to(&mut self, centre: [i128; 2]) {
        let limit = i128::from(COORDINATE_LIMIT) * UNITS_A_CELL;
        self.centre = centre.map(|units| units.clamp(-limit, limit));
    }

    /// Zooms in by `steps`, and keeps what is under `pixel` there.
    pub fn zoom_at(&mut self, pixel: Pixel, steps: i32) {
        self.zoom_to(self.zoom.stepped(steps), pixel);
    }

    /// Keeps what is under `pixel` there.
    pub fn zoom_to(&mut self, zoom: Zoom, pixel: Pixel) {
        let shrinking = std::mem::replace(&mut self.zoom, zoom).units() - zoom.units();
        let from_centre = |axis: usize| i128::from(pixel[axis]) - i128::from(self.viewport[axis] / 2);
        self.move_to([0, 1].map(|axis| self.centre[axis] + from_centre(axis) * shrinking));
    }

    /// The camera a `share` of the way to `goal`. If both show one cell at the same pixel, it stays there. Once the
    /// difference is too small to see, this is `goal`.
    pub fn towards(&self, goal: &Self, share: f64) -> Self {
        let [from, to] = [self, goal].map(|camera| camera.zoom.units() as f64);
        let gap = [0, 1].map(|axis| (goal.centre[axis] - self.centre[axis]) as f64);
        let is_near = (to / from).ln().abs() < 0.01 && gap[0].hypot(gap[1]) < 3.0 * to;
        if is_near || (self.anchor, self.lattice) != (goal.anchor, goal.lattice) {
            return *goal;
        }
        let zoom = Zoom::of(self.zoom.pixels_a_cell() * (from / to).powf(share));
        let left = match (to / from).ln().abs() < 0.01 {
            true => 1.0 - share,
            false => (to - zoom.units() as f64) / (to - from),
        };
        Self {
            centre: [0, 1].map(|axis| goal.centre[axis] - (gap[axis] * left) as i128),
            zoom,
            ..*goal
        }
    }

    /// How many pixels its middle is from another camera's.
    pub fn distance_from(&self, other: &Self) -> f64 {
        let [across, down] = [0, 1].map(|axis| (self.centre[axis] - other.centre[axis]) as f64);
        across.hypot(down) / self.zoom.units() as f64
    }

    /// Puts the middle of `area` in the middle of some pixels, and says whether it fits them.
    pub fn centre_on(&mut self, area: Rect, pixels: PixelRect) -> bool {
        // The pixels that the area touches are centred. Zoomed out, their middle is not exactly the area's.
        let span = self.span_from_anchor(area);
        self.centre = [0, 1].map(|axis| (span[axis] + span[axis + 2]) * self.zoom.units() / 2);
        let room = [0, 1].map(|axis| (pixels[axis + 2] - pixels[axis]).max(1));
        self.pan([0, 1].map(|axis| (self.viewport[axis] / 2) as i32 - pixels[axis] - room[axis] / 2));
        (0..2).all(|axis| span[axis + 2] - span[axis] <= room[axis].into())
    }

    /// Centres `area` at the nearest of [`Zoom::steps`] that it fits at, with cells of at most `largest` pixels.
    pub fn fit(&mut self, area: Rect, largest: u32) {
        let [width, height] = self.viewport.map(|side| side as i32);
        for zoom in Zoom::steps().filter(|zoom| zoom.pixels_a_cell() <= largest.max(1).into()) {
            self.zoom = zoom;
            if self.centre_on(area, [0, 0, width, height]) {
                break;
            }
        }
    }

    /// Makes `area` as large as it fits some pixels, with cells of at most `largest` pixels.
    pub fn fill(&mut self, area: Rect, largest: u32, pixels: PixelRect) {
        let [width, height] =
            [area.right.abs_diff(area.left), area.bottom.abs_diff(area.top)].map(|side| side.max(1) as f64);
        let width = match self.lattice {
            Lattice::Squares | Lattice::Blocks => width,
            Lattice::Hexagons => width + (height - 1.0) / 2.0,
            Lattice::Triangles => (width + 1.0) / 2.0,
        };
        let room = |axis: usize| f64::from((pixels[axis + 2] - pixels[axis]).max(1));
        let most = (room(0) / width).min(room(1) / height).min(largest.max(1).into());
        // Whole pixels are crisper, which is worth a little of the room.
        let step = Zoom::steps().map(Zoom::pixels_a_cell).find(|&step| step <= most);
        let crisp = step.unwrap_or(most).max(most.floor());
        self.zoom = Zoom::of(if crisp > 0.96 * most { crisp } else { most });
        // Whole blocks and hexagons' tips take a little more room.
        while !self.centre_on(area, pixels) && self.zoom < Zoom::FURTHEST && room(0).min(room(1)) > 8.0 {
            self.zoom = Zoom::of(self.zoom.pixels_a_cell() * 0.997);
        }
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
