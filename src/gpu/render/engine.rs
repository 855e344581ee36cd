//! Draws an engine that has no board, by asking it only for what the camera sees.

use super::counts::Counts;
use super::{Layer, Renderer, Target, clear_colour};
use crate::engine::{Engine, anchor};
use crate::error::Result;
use crate::gpu::Board;
use crate::gpu::recorder::Recorder;
use crate::grid::{Point, Space};
use crate::rule::Rule;
use crate::view::{Camera, Palette, Scale};

/// What a frame shows.
pub enum Drawing<'a> {
    Layers(Vec<Layer<'a>>),
    Engine(&'a mut dyn Engine),
}

impl Drawing<'_> {
    pub fn rule(&self) -> Option<Rule> {
        match self {
            Self::Layers(layers) => layers.first().map(|layer| layer.board.rule()),
            Self::Engine(engine) => Some(engine.rule()),
        }
    }
}

impl Renderer {
    /// Submits one frame, and does not wait for it.
    pub fn draw_any(
        &mut self,
        drawing: &mut Drawing,
        camera: &Camera,
        palette: &Palette,
        target: Target,
    ) -> Result<()> {
        match drawing {
            Drawing::Layers(layers) => self.draw_layers(layers, camera, palette, target),
            Drawing::Engine(engine) => self.draw_engine(*engine, camera, palette, target),
        }
    }

    /// Submits the same frame as [`Self::draw`] would for a board of the engine's cells. What it takes from the
    /// engine is one cell or one count for each pixel at most, however many cells there are.
    pub fn draw_engine(
        &mut self,
        engine: &mut dyn Engine,
        camera: &Camera,
        palette: &Palette,
        target: Target,
    ) -> Result<()> {
        let space = engine.space();
        if camera.is_hexagonal() {
            return self.draw_hexagons(
                space.area(),
                camera,
                palette,
                target,
                |renderer, camera, target| renderer.draw_engine(engine, camera, palette, target),
            );
        }
        let camera = &camera.onto(Point::default(), anchor(space));
        let Some(pixels) = camera.pixels_of(space.area()) else {
            return self.draw_layers(&[], camera, palette, target);
        };
        let visible = camera
            .cells_under(pixels)
            .intersection(space.area())
            .unwrap_or_default();
        match camera.scale() {
            Scale::PixelsACell(_) => {
                let mut board = Board::new(&self.gpu, engine.rule(), Space::Dead(visible.size()))?;
                let shown = board.space().area();
                board.write(&[engine.read(&[visible])?.remove(0).moved_to(shown.corner())])?;
                let offset = Point::new(visible.left - shown.left, visible.top - shown.top);
                self.draw_layers(
                    &[Layer {
                        board: &board,
                        shown,
                        offset,
                    }],
                    camera,
                    palette,
                    target,
                )
            }
            Scale::CellsAPixel { shift } => {
                let counts = Counts::uploaded(&self.gpu, &engine.counts(visible, shift)?);
                let drawing = self.densities(&counts, camera, palette, pixels, target);
                let background = wgpu::LoadOp::Clear(clear_colour(palette.outside, target.format));
                self.submit(
                    Recorder::new(&self.gpu, "draw an engine"),
                    vec![drawing],
                    background,
                    target,
                )
            }
        }
    }
}
