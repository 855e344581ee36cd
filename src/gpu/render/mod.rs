//! Draws a board through a camera and a palette, into any texture view.
//!
//! Zoomed in, pixels read the board's front texture. Zoomed out, they read a picture of counts. Either way
//! the cost follows the pixels, and nothing is read back.

mod canvas;
mod counts;
mod engine;
mod hexagons;
mod picture;
mod target;
mod visible;

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
pub use canvas::Canvas;
use counts::Counts;
pub use engine::Drawing;
pub use picture::Picture;
pub use target::Target;
use visible::Places;

use super::recorder::Recorder;
use super::shader::Shader;
use super::{Board, Gpu};
use crate::error::Result;
use crate::grid::{Point, Rect};
use crate::view::{Camera, Colour, Palette, PixelRect, Scale, Viewport};

/// From this many pixels a cell, there is room for lines between cells.
const GRID_LINES_FROM: u32 = 8;

/// The `shown` part of a board, to be drawn moved by `offset`.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub board: &'a Board,
    pub shown: Rect,
    pub offset: Point,
}

impl<'a> Layer<'a> {
    pub fn whole(board: &'a Board) -> Self {
        Self {
            board,
            shown: board.space().area(),
            offset: Point::default(),
        }
    }
}

/// The `Frame` of `render/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Frame {
    colours: [[f32; 4]; 4],
    viewport: [f32; 2],
    pixels_a_cell: u32,
    grid_lines: u32,
    counts_corner: [i32; 2],
    counts_width: u32,
    share_per_count: f32,
    slab: u32,
    first_slab: u32,
    padding: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Quad {
    pixels: PixelRect,
    tile_corner: [i32; 2],
}

/// The draw calls for one layer.
struct DrawCalls {
    pipeline: wgpu::RenderPipeline,
    quads: Vec<Quad>,
    /// Zoomed in, the slot of each quad's tile.
    slots: Option<wgpu::Buffer>,
    draws: Vec<(wgpu::BindGroup, Range<u32>)>,
}

pub struct Renderer {
    gpu: Gpu,
    pipelines: HashMap<(Shader, wgpu::TextureFormat), wgpu::RenderPipeline>,
    /// One for each layer of the last frame.
    counts: Vec<Counts>,
    /// What the last frame of hexagons was drawn from.
    squares: Option<Picture>,
}

fn floats([red, green, blue]: Colour) -> [f32; 4] {
    [red, green, blue, 255].map(|channel| f32::from(channel) / 255.0)
}

fn clear_colour(colour: Colour, format: wgpu::TextureFormat) -> wgpu::Color {
    let linear = |value: f64| {
        if value <= 0.04045 {
            value / 12.92
        } else {
            ((value + 0.055) / 1.055).powf(2.4)
        }
    };
    let [r, g, b, _] = floats(colour)
        .map(f64::from)
        .map(|value| if format.is_srgb() { linear(value) } else { value });
    wgpu::Color { r, g, b, a: 1.0 }
}

impl Frame {
    fn new(camera: &Camera, palette: &Palette) -> Self {
        let colours = [
            palette.states[0],
            palette.grid_line,
            palette.hues[0],
            palette.hues[1],
        ]
        .map(floats);
        Self {
            colours,
            viewport: camera.viewport.map(|side| side as f32),
            ..Self::zeroed()
        }
    }
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            pipelines: HashMap::new(),
            counts: Vec::new(),
            squares: None,
        }
    }

    /// Submits one frame of one board, and does not wait for it.
    pub fn draw(&mut self, board: &Board, camera: &Camera, palette: &Palette, target: Target) -> Result<()> {
        self.draw_layers(&[Layer::whole(board)], camera, palette, target)
    }

    pub fn draw_layers(
        &mut self,
        layers: &[Layer],
        camera: &Camera,
        palette: &Palette,
        target: Target,
    ) -> Result<()> {
        if let Some(layer) = layers.first().filter(|_| camera.is_hexagonal()) {
            return self.draw_hexagons(
                layer.shown,
                camera,
                palette,
                target,
                |renderer, camera, target| renderer.draw_layers(layers, camera, palette, target),
            );
        }
        let mut recorder = Recorder::new(&self.gpu, "draw a board");
        let mut drawings = Vec::new();
        let mut earlier_counts = std::mem::take(&mut self.counts).into_iter();
        for Layer { board, shown, offset } in layers {
            let camera = &camera.onto(*offset, board.anchor());
            let Some(pixels) = camera.pixels_of(*shown) else {
                continue;
            };
            drawings.push(match camera.scale() {
                Scale::PixelsACell(pixels_a_cell) => {
                    let frame = Frame {
                        pixels_a_cell,
                        grid_lines: (pixels_a_cell >= GRID_LINES_FROM).into(),
                        ..Frame::new(camera, palette)
                    };
                    let pipeline = board
                        .cell_shader("render/cells.wgsl")
                        .with("MANY_STATES", palette.states.len() > 2);
                    cells(
                        board,
                        camera,
                        palette,
                        pixels,
                        frame,
                        self.pipeline(pipeline, target),
                        &mut recorder,
                    )
                }
                Scale::CellsAPixel { shift } => {
                    let counts =
                        Counts::refreshed(earlier_counts.next(), board, camera, pixels, shift, &mut recorder);
                    let drawing = self.densities(&counts, camera, palette, pixels, target);
                    self.counts.push(counts);
                    drawing
                }
            });
        }
        self.submit(
            recorder,
            drawings,
            wgpu::LoadOp::Clear(clear_colour(palette.outside, target.format)),
            target,
        )
    }

    /// Fills `area` of the viewport with a picture, as seen through a camera of that size. The first of the
    /// `colours` is for what the picture does not reach, and the second for the rest of the viewport.
    pub fn show_picture(
        &mut self,
        picture: Option<(&Picture, Camera)>,
        area: PixelRect,
        viewport: Viewport,
        [beyond, around]: [Colour; 2],
        target: Target,
    ) -> Result<()> {
        let drawing = picture.map(|(picture, camera)| {
            let (corner, scale) = camera.within(&picture.camera);
            let [x, y] = [0, 1].map(|axis| (corner[axis] - f64::from(area[axis]) * scale) as f32);
            let placement = self.gpu.upload("placement", &[x, y, scale as f32, 0.0]);
            let frame = Frame {
                colours: [floats(beyond); 4],
                viewport: viewport.map(|side| side as f32),
                ..Frame::zeroed()
            };
            let frame = self.gpu.upload("frame", &[frame]);
            let resources = [
                frame.as_entire_binding(),
                placement.as_entire_binding(),
                wgpu::BindingResource::TextureView(&picture.view),
            ];
            let pipeline = self.pipeline(Shader::new("render/picture.wgsl"), target);
            let draws = vec![(self.gpu.bind("show a picture", &pipeline, &resources), 0..1)];
            DrawCalls {
                pipeline,
                quads: vec![Quad {
                    pixels: area,
                    ..Quad::zeroed()
                }],
                slots: None,
                draws,
            }
        });
        let clear = wgpu::LoadOp::Clear(clear_colour(around, target.format));
        self.submit(
            Recorder::new(&self.gpu, "show a picture"),
            drawing.into_iter().collect(),
            clear,
            target,
        )
    }

    fn submit(
        &self,
        mut recorder: Recorder,
        drawings: Vec<DrawCalls>,
        load: wgpu::LoadOp<wgpu::Color>,
        target: Target,
    ) -> Result<()> {
        let mut pass = target.begin_pass(recorder.encoder(), load);
        for drawing in drawings {
            pass.set_pipeline(&drawing.pipeline);
            pass.set_vertex_buffer(0, self.gpu.upload("quads", &drawing.quads).slice(..));
            if let Some(slots) = &drawing.slots {
                pass.set_vertex_buffer(1, slots.slice(..));
            }
            for (bindings, quads) in drawing.draws {
                pass.set_bind_group(0, &bindings, &[]);
                pass.draw(0..4, quads);
            }
        }
        drop(pass);
        recorder.submit();
        self.gpu.check()
    }

    fn densities(
        &mut self,
        counts: &Counts,
        camera: &Camera,
        palette: &Palette,
        pixels: PixelRect,
        target: Target,
    ) -> DrawCalls {
        let pipeline = self.pipeline(
            Shader::new("render/density.wgsl").with("WIDE", counts.is_wide()),
            target,
        );
        let frame = self.gpu.upload(
            "frame",
            &[Frame {
                counts_corner: counts.corner_in(camera),
                counts_width: counts.width(),
                share_per_count: counts.share_per_count(),
                ..Frame::new(camera, palette)
            }],
        );
        let resources = [frame.as_entire_binding(), counts.buffer().as_entire_binding()];
        let bindings = self.gpu.bind("draw densities", &pipeline, &resources);
        DrawCalls {
            pipeline,
            quads: vec![Quad {
                pixels,
                ..Quad::zeroed()
            }],
            slots: None,
            draws: vec![(bindings, 0..1)],
        }
    }

    fn pipeline(&mut self, shader: Shader, target: Target) -> wgpu::RenderPipeline {
        let key = (shader.with("SRGB", target.format.is_srgb()), target.format);
        let compile = |(shader, format): &(Shader, wgpu::TextureFormat)| {
            let module = &self.gpu.module(shader);
            let quads = wgpu::VertexBufferLayout {
                array_stride: size_of::<Quad>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Sint32x4, 1 => Sint32x2],
            };
            let slots = wgpu::VertexBufferLayout {
                array_stride: 4,
                attributes: &wgpu::vertex_attr_array![2 => Uint32],
                ..quads
            };
            let buffers = [Some(quads), Some(slots)];
            self.gpu
                .device
                .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some(&shader.label()),
                    layout: None,
                    vertex: wgpu::VertexState {
                        module,
                        entry_point: Some("vertex"),
                        compilation_options: Default::default(),
                        buffers: &buffers[..if shader.file() == "render/cells.wgsl" {
                            2
                        } else {
                            1
                        }],
                    },
                    fragment: Some(wgpu::FragmentState {
                        module,
                        entry_point: Some("fragment"),
                        compilation_options: Default::default(),
                        targets: &[Some((*format).into())],
                    }),
                    primitive: wgpu::PrimitiveState {
                        topology: wgpu::PrimitiveTopology::TriangleStrip,
                        ..Default::default()
                    },
                    depth_stencil: None,
                    multisample: wgpu::MultisampleState::default(),
                    multiview_mask: None,
                    cache: None,
                })
        };
        self.pipelines.entry(key).or_insert_with_key(compile).clone()
    }
}

/// Draws zoomed-in cells, with a quad for each place in view. Only the GPU knows which tile lies there, so
/// every slab draws all the quads, and the vertex shader drops those of other slabs.
fn cells(
    board: &Board,
    camera: &Camera,
    palette: &Palette,
    pixels: PixelRect,
    frame: Frame,
    pipeline: wgpu::RenderPipeline,
    recorder: &mut Recorder,
) -> DrawCalls {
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
    let colours: Vec<[u8; 4]> = palette
        .states
        .iter()
        .map(|&[red, green, blue]| [red, green, blue, 255])
        .collect();
    let colours = gpu.upload("palette", &colours);
    let slabs: Vec<usize> = places.slabs(board).map(|(slab, _)| slab).collect();
    let draw = |&slab: &usize| {
        let frame = gpu.upload(
            "frame",
            &[Frame {
                slab: slab as u32,
                first_slab: slabs[0] as u32,
                ..frame
            }],
        );
        let resources = [
            frame.as_entire_binding(),
            board.pool.front(slab),
            colours.as_entire_binding(),
        ];
        (
            gpu.bind(
                "draw cells",
                &pipeline,
                &resources[..if palette.states.len() > 2 { 3 } else { 2 }],
            ),
            0..quads.len() as u32,
        )
    };
    let draws = slabs.iter().map(draw).collect();
    DrawCalls {
        pipeline,
        draws,
        quads,
        slots: Some(places.slots(board, recorder)),
    }
}
