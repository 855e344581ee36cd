//! Draws a board into pixels, and saves them as a PNG.

use std::path::Path;

use dihedra_core::engine::{Contents, Engine, anchor};
use dihedra_core::error::Result;
use dihedra_core::grid::{Point, Rect, Space};
use dihedra_core::pattern::{CellSource, Header, picture, replace_file};
use dihedra_core::rule::Rule;
use dihedra_core::view::{Camera, Look, Palette, Position, Theme, Viewport};

use crate::gpu::{Board, Canvas, Drawing, Gpu, LookPass, Passage, Picture, Renderer};
use crate::simulation::Simulation;

const LARGEST_CELL: u32 = 16;

/// A picture carries its pattern, so that it opens again, if that has at most this many live cells.
const MOST_EMBEDDED: u128 = 16 << 20;

/// What a picture shows.
#[derive(Clone, Copy)]
pub enum Framing {
    /// All of a bounded grid, or these cells and a margin on the plane. The picture is cropped to that.
    Around(Rect),
    /// What a camera at this position sees.
    At(Position),
}

/// Takes pictures from one place.
pub struct PictureMaker {
    renderer: Renderer,
    canvas: Canvas,
    pub(super) camera: Camera,
    pub(super) palette: Palette,
    /// For the window's colours. The picture is the last one that was taken.
    look: Option<(LookPass, Look, Option<Picture>)>,
}

impl PictureMaker {
    /// For all that `camera` sees.
    pub fn new(gpu: &Gpu, camera: Camera, palette: Palette) -> Result<Self> {
        Ok(Self {
            renderer: Renderer::new(gpu),
            canvas: Canvas::new(gpu, camera.viewport)?,
            camera,
            palette,
            look: None,
        })
    }

    /// The width and the height of its pictures.
    pub fn size(&self) -> Viewport {
        self.camera.viewport
    }

    /// Colours the cells as the window does. They are taken to have run from each picture to the next.
    pub fn with_look(self, pass: LookPass, look: Look) -> Self {
        Self {
            look: Some((pass, look, None)),
            ..self
        }
    }

    /// All of a bounded board, or `live` and a margin on the plane, in at most `largest` pixels.
    #[cfg(test)]
    pub(crate) fn framing(gpu: &Gpu, board: &Board, live: Rect, largest: Viewport) -> Result<Self> {
        Self::framing_space(
            gpu,
            board.rule(),
            board.space(),
            board.anchor(),
            Framing::Around(live),
            largest,
            Theme::default(),
        )
    }

    /// For a simulation, in at most `largest` pixels.
    pub fn framing_simulation(
        gpu: &Gpu,
        simulation: &Simulation,
        framing: Framing,
        largest: Viewport,
        theme: Theme,
    ) -> Result<Self> {
        let (space, anchor) = match simulation.board() {
            Some(board) => (board.space(), board.anchor()),
            None => (simulation.space(), anchor(simulation.space())),
        };
        Self::framing_space(gpu, simulation.rule(), space, anchor, framing, largest, theme)
    }

    pub(super) fn framing_space(
        gpu: &Gpu,
        rule: &Rule,
        space: Space,
        anchor: Point,
        framing: Framing,
        largest: Viewport,
        theme: Theme,
    ) -> Result<Self> {
        let mut camera = Camera::new(largest, anchor).with_lattice(rule.lattice());
        match framing {
            Framing::Around(live) => {
                let area = space.between_edges(live.grown(2));
                camera.fit(area, LARGEST_CELL);
                camera.crop_to(area);
            }
            Framing::At(position) => camera.place(position),
        }
        Self::new(gpu, camera, Palette::themed(rule, theme))
    }

    pub(crate) fn render(&mut self, board: &Board) -> Result<Vec<u8>> {
        self.renderer
            .draw_board(board, &self.camera, &self.palette, self.canvas.target())?;
        self.canvas.pixels()
    }

    /// Waits for the picture, and returns it as RGBA, row by row.
    pub fn render_drawing(&mut self, mut drawing: Drawing) -> Result<Vec<u8>> {
        let Self {
            renderer,
            canvas,
            camera,
            palette,
            ..
        } = self;
        match &mut self.look {
            None => renderer.draw_any(&mut drawing, camera, palette, canvas.target())?,
            Some((pass, look, last)) => {
                let passage = if last.is_some() {
                    Passage::Ran
                } else {
                    Passage::Stood
                };
                let picture = pass.draw(&mut drawing, camera, palette, *look, passage, last.take())?;
                let [width, height] = camera.viewport.map(|side| side as i32);
                let shown = Some((&*last.insert(picture), *camera));
                renderer.show_picture(
                    shown,
                    [0, 0, width, height],
                    camera.viewport,
                    palette,
                    None,
                    canvas.target(),
                )?;
            }
        }
        canvas.pixels()
    }

    /// Saves what [`Self::render_drawing`] gave as a PNG, along with the pattern that it shows.
    pub fn save(&self, path: &Path, pixels: &[u8], header: &Header, cells: &mut dyn Engine) -> Result<()> {
        let [width, height] = self.camera.viewport;
        let is_embedded = cells.exact_population()? <= MOST_EMBEDDED;
        let cells: &mut dyn CellSource = &mut Contents(cells);
        replace_file(path, |out| {
            picture::write_picture(out, width, height, pixels, is_embedded.then_some((header, cells)))
        })
    }
}
