//! Draws one pixel for each cell or block.
//!
//! A cell is read from the board's front texture, and a block from a picture of counts. Either way the cost
//! follows the pixels, and nothing is read back.

use dihedra_core::engine::{BlockCounts, Engine, anchor};
use dihedra_core::error::Result;
use dihedra_core::grid::{Point, Rect, Space};
use dihedra_core::rule::Rule;
use dihedra_core::view::{Camera, Palette, PixelRect};

use super::counts::Counts;
use super::frame::{Frame, clear_colour};
use super::renderer::{DrawCalls, Quad, Renderer};
use super::target::{Target, UNCOLOURED};
use super::visible::Places;
use crate::gpu::Board;
use crate::gpu::recorder::Recorder;
use crate::gpu::shader::Shader;

/// The `shown` part of a board, to be drawn moved by `offset`.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub(crate) board: &'a Board,
    /// The cells that are drawn.
    pub shown: Rect,
    /// How far they are moved.
    pub offset: Point,
}

impl<'a> Layer<'a> {
    /// A picture of it stays the same until this number changes. Any change gives the highest number yet.
    pub fn version(&self) -> u64 {
        self.board.version()
    }

    /// The part `shown` of the same board, moved by `offset`.
    pub fn part(self, shown: Rect, offset: Point) -> Self {
        Self {
            shown,
            offset,
            ..self
        }
    }

    pub(crate) fn whole(board: &'a Board) -> Self {
        Self {
            board,
            shown: board.space().area(),
            offset: Point::default(),
        }
    }
}

/// What a frame shows.
pub enum Drawing<'a> {
    /// Parts of boards, the last on top.
    Layers(Vec<Layer<'a>>),
    /// All of a space, counted at the camera's zoom.
    Counted(Space, &'a BlockCounts),
    /// One that has no board. It is asked for one cell or one count for each pixel, however many cells it has.
    Engine(&'a mut dyn Engine),
}

impl Drawing<'_> {
    /// The rule of the cells, if it has any cells to draw.
    pub fn rule(&self) -> Option<Rule> {
        match self {
            Self::Layers(layers) => layers.first().map(|layer| layer.board.rule()).cloned(),
            Self::Counted(..) => None,
            Self::Engine(engine) => Some(engine.rule().clone()),
        }
    }
}

/// All that one pass draws with.
#[derive(Clone, Copy)]
pub(super) struct BlockPass<'a> {
    /// It has a pixel for each block.
    pub camera: &'a Camera,
    pub palette: &'a Palette,
    pub target: Target<'a>,
    /// That of the pixels off the grid.
    pub outside_alpha: f64,
}

impl BlockPass<'_> {
    fn background(&self) -> wgpu::LoadOp<wgpu::Color> {
        wgpu::LoadOp::Clear(match self.target.format {
            UNCOLOURED => wgpu::Color::TRANSPARENT,
            format => wgpu::Color {
                a: self.outside_alpha,
                ..clear_colour(self.palette.outside, format)
            },
        })
    }
}

impl Renderer {
    pub(super) async fn draw_blocks(&mut self, drawing: &mut Drawing<'_>, pass: BlockPass<'_>) -> Result<()> {
        match drawing {
            Drawing::Layers(layers) => self.draw_layers(layers, pass),
            Drawing::Counted(space, counts) => {
                let camera = &pass.camera.onto(Point::default(), anchor(*space));
                let pixels = camera.pixels_of(space.area()).unwrap_or_default();
                self.draw_counts(counts, pixels, BlockPass { camera, ..pass })
            }
            Drawing::Engine(engine) => self.draw_without_board(*engine, pass).await,
        }?;
        self.gpu.check_async().await
    }

    fn draw_layers(&mut self, layers: &[Layer], pass: BlockPass) -> Result<()> {
        let mut recorder = Recorder::new(&self.gpu, "draw a board");
        let mut drawings = Vec::new();
        let mut earlier_counts = std::mem::take(&mut self.counts).into_iter();
        for Layer { board, shown, offset } in layers {
            let camera = &pass.camera.onto(*offset, board.anchor());
            let Some(pixels) = camera.pixels_of(*shown) else {
                continue;
            };
            let pass = BlockPass { camera, ..pass };
            drawings.push(match camera.zoom().shift() {
                0 => self.cells(board, pixels, pass, &mut recorder),
                shift => {
                    let counts = Counts::refreshed(
                        earlier_counts.next(),
                        board,
                        camera,
                        pixels,
                        shift,
                        &mut recorder,
                    )?;
                    let drawing = self.densities(&counts, pixels, pass);
                    self.counts.push(counts);
                    drawing
                }
            });
        }
        self.submit(recorder, drawings, pass.background(), &[pass.target]);
        Ok(())
    }

    async fn draw_without_board(&mut self, engine: &mut dyn Engine, pass: BlockPass<'_>) -> Result<()> {
        let space = engine.space();
        let camera = &pass.camera.onto(Point::default(), anchor(space));
        let pass = BlockPass { camera, ..pass };
        let Some(pixels) = camera.pixels_of(space.area()) else {
            return self.draw_layers(&[], pass);
        };
        let visible = camera
            .cells_under(pixels)
            .intersection(space.area())
            .unwrap_or_default();
        match camera.zoom().shift() {
            0 => {
                let mut board = Board::new(&self.gpu, engine.rule(), Space::Dead(visible.size())).await?;
                let shown = board.space().area();
                let cells = engine.read_async(&[visible]).await?.remove(0);
                board.write(&[cells.moved_to(shown.corner())]).await?;
                let offset = Point::new(visible.left - shown.left, visible.top - shown.top);
                self.draw_layers(
                    &[Layer {
                        board: &board,
                        shown,
                        offset,
                    }],
                    pass,
                )
            }
            shift => self.draw_counts(&engine.counts_async(visible, shift).await?, pixels, pass),
        }
    }

    fn draw_counts(&mut self, counts: &BlockCounts, pixels: PixelRect, pass: BlockPass) -> Result<()> {
        let drawing = self.densities(&Counts::uploaded(&self.gpu, counts)?, pixels, pass);
        self.submit(
            Recorder::new(&self.gpu, "draw an engine"),
            [drawing],
            pass.background(),
            &[pass.target],
        );
        Ok(())
    }

    fn densities(&mut self, counts: &Counts, pixels: PixelRect, pass: BlockPass) -> DrawCalls {
        let pipeline = self.pipeline(
            Shader::new("render/density.wgsl").with("WIDE", counts.is_wide()),
            pass.target,
        );
        let frame = Frame {
            counts_corner: counts.corner_in(pass.camera),
            counts_width: counts.width(),
            share_per_count: counts.share_per_count(),
            ..Frame::new(pass.camera.viewport, pass.palette)
        };
        let frame = self.gpu.upload("frame", &[frame]);
        let resources = [frame.as_entire_binding(), counts.buffer().as_entire_binding()];
        DrawCalls::of_rectangle(
            self.gpu.bind("draw densities", &pipeline, &resources),
            pipeline,
            pixels,
        )
    }

    /// There is a quad for each place in view. Only the GPU knows which tile lies there, so every slab draws all
    /// the quads, and the vertex shader drops those of other slabs.
    fn cells(
        &mut self,
        board: &Board,
        pixels: PixelRect,
        pass: BlockPass,
        recorder: &mut Recorder,
    ) -> DrawCalls {
        let BlockPass {
            camera,
            palette,
            target,
            ..
        } = pass;
        let has_many_states = palette.states.len() > 2;
        let pipeline = self.pipeline(
            board
                .cell_shader("render/cells.wgsl")
                .with("MANY_STATES", has_many_states),
            target,
        );
        let gpu = &board.gpu;
        let visible = camera.cells_under(pixels);
        let places = Places::under(board, visible, [0, 0]);
        let quad = |key| Quad {
            pixels: board
                .map
                .frame(key)
                .intersection(visible)
                .and_then(|cells| camera.pixels_of(cells))
                .unwrap_or_default(),
            tile_corner: camera.pixel_of(board.map.corner(key)).map(|pixel| pixel as i32),
        };
        let quads: Vec<Quad> = board.map.keys_touching(visible).map(quad).collect();
        let colours = gpu.upload("palette", &palette.rgba());
        let slabs: Vec<usize> = places.slabs(board).map(|(slab, _)| slab).collect();
        let draw = |&slab: &usize| {
            let frame = Frame {
                slab: slab as u32,
                first_slab: slabs[0] as u32,
                ..Frame::new(camera.viewport, palette)
            };
            let frame = gpu.upload("frame", &[frame]);
            let resources = [
                frame.as_entire_binding(),
                board.pool.front(slab),
                colours.as_entire_binding(),
            ];
            gpu.bind(
                "draw cells",
                &pipeline,
                &resources[..if has_many_states { 3 } else { 2 }],
            )
        };
        DrawCalls {
            draws: slabs.iter().map(draw).collect(),
            pipeline,
            quads,
            slots: Some(places.slots(board, recorder)),
        }
    }
}
