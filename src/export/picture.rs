//! Draws a board into pixels, and saves them as a PNG.

use std::path::Path;

use crate::engine::{Engine, anchor};
use crate::error::Result;
use crate::gpu::{Board, Canvas, Drawing, Gpu, Renderer};
use crate::grid::{Point, Rect, Space};
use crate::pattern::{CellSource, Header, picture, replace_file};
use crate::rule::Rule;
use crate::simulation::Simulation;
use crate::view::{Camera, Palette, Viewport};

const LARGEST_CELL: u32 = 16;

/// A picture carries its pattern, so that it opens again, if that has at most this many live cells.
const MOST_EMBEDDED: u128 = 16 << 20;

/// Takes pictures of boards from one place.
pub struct PictureMaker {
    renderer: Renderer,
    canvas: Canvas,
    pub(super) camera: Camera,
    palette: Palette,
}

impl PictureMaker {
    pub fn new(gpu: &Gpu, camera: Camera, palette: Palette) -> Result<Self> {
        Ok(Self {
            renderer: Renderer::new(gpu),
            canvas: Canvas::new(gpu, camera.viewport)?,
            camera,
            palette,
        })
    }

    /// All of a bounded board, or `live` and a margin on the plane, in at most `largest` pixels.
    pub fn framing(gpu: &Gpu, board: &Board, live: Rect, largest: Viewport) -> Result<Self> {
        Self::framing_space(gpu, board.rule(), board.space(), board.anchor(), live, largest)
    }

    /// As [`Self::framing`], for a simulation that need not have a board.
    pub fn framing_simulation(
        gpu: &Gpu,
        simulation: &Simulation,
        live: Rect,
        largest: Viewport,
    ) -> Result<Self> {
        let space = simulation.space();
        match simulation.board() {
            Some(board) => Self::framing(gpu, board, live, largest),
            None => Self::framing_space(gpu, simulation.rule(), space, anchor(space), live, largest),
        }
    }

    fn framing_space(
        gpu: &Gpu,
        rule: Rule,
        space: Space,
        anchor: Point,
        live: Rect,
        largest: Viewport,
    ) -> Result<Self> {
        let area = space.between_edges(live.grown(2));
        let mut camera = Camera::new(largest, anchor).with_hexagons(rule.is_hexagonal());
        camera.fit(area, LARGEST_CELL);
        camera.crop_to(area);
        Self::new(gpu, camera, Palette::for_rule(rule))
    }

    /// RGBA, row by row.
    pub fn render(&mut self, board: &Board) -> Result<Vec<u8>> {
        self.renderer
            .draw(board, &self.camera, &self.palette, self.canvas.target())?;
        self.canvas.pixels()
    }

    pub fn render_drawing(&mut self, mut drawing: Drawing) -> Result<Vec<u8>> {
        self.renderer
            .draw_any(&mut drawing, &self.camera, &self.palette, self.canvas.target())?;
        self.canvas.pixels()
    }

    /// Saves what [`Self::render`] gave as a PNG, along with the pattern that it shows.
    pub fn save(&self, path: &Path, pixels: &[u8], shown: Shown) -> Result<()> {
        let [width, height] = self.camera.viewport;
        let embedded = (shown.population <= MOST_EMBEDDED).then_some((shown.header, shown.cells));
        replace_file(path, |out| {
            picture::write_picture(out, width, height, pixels, embedded)
        })
    }
}

/// The pattern in a picture.
pub struct Shown<'a> {
    pub header: &'a Header,
    pub cells: &'a mut dyn CellSource,
    pub population: u128,
}
