//! Enlarges a picture to any zoom, as squares, hexagons or triangles, and draws the grid lines.

use dihedra_core::error::Result;
use dihedra_core::rule::Lattice;
use dihedra_core::view::{Camera, Colour, Palette, PixelRect, Viewport};

use super::frame::{Frame, clear_colour, floats};
use super::picture::Picture;
use super::renderer::{DrawCalls, Renderer};
use super::target::Target;
use crate::gpu::layouts::render::Placement;
use crate::gpu::recorder::Recorder;
use crate::gpu::shader::Shader;

/// Between these pixels a cell, the lines between cells fade in.
const GRID_LINES: [f64; 2] = [6.0, 8.0];

impl Renderer {
    /// Fills `area` of the viewport with a picture, as seen through a camera of that size. The rest of the viewport
    /// gets the colour `around`, or else stays as it is.
    pub fn show_picture(
        &mut self,
        picture: Option<(&Picture, Camera)>,
        area: PixelRect,
        viewport: Viewport,
        palette: &Palette,
        around: Option<Colour>,
        target: Target,
    ) -> Result<()> {
        self.enlarge(picture, area, viewport, palette, around, target);
        self.gpu.check()
    }

    pub(super) fn enlarge(
        &mut self,
        picture: Option<(&Picture, Camera)>,
        area: PixelRect,
        viewport: Viewport,
        palette: &Palette,
        around: Option<Colour>,
        target: Target,
    ) {
        let drawing = picture.map(|(picture, camera)| {
            let (corner, side) = camera.place_of(&picture.camera);
            let first_cell = picture.camera.cell_at([0, 0]);
            let has_lines = side > GRID_LINES[0] && picture.camera.zoom().shift() == 0;
            let is_ragged = [side, corner[0], corner[1]]
                .iter()
                .any(|pixels| pixels.fract() != 0.0);
            let is_square = !matches!(camera.lattice(), Lattice::Hexagons | Lattice::Triangles);
            let is_blended = is_square && (is_ragged || picture.glows);
            let placement = Placement {
                ground: floats(palette.states[0]),
                tenth_line: floats(palette.tenth_line),
                corner: [0, 1].map(|axis| (corner[axis] + f64::from(area[axis])) as f32),
                first_cell: [first_cell.x, first_cell.y].map(|cell| cell.rem_euclid(10) as f32),
                side: side as f32,
                line_strength: ((side - GRID_LINES[0]) / (GRID_LINES[1] - GRID_LINES[0])).min(1.0) as f32,
                first_is_odd: (picture.camera.corner().iter().sum::<i128>() & 1) as f32,
                padding: 0.0,
            };
            let mut frame = Frame::new(viewport, palette);
            frame.dead = floats(palette.outside);
            let buffers = [
                self.gpu.upload("frame", &[frame]),
                self.gpu.upload("placement", &[placement]),
            ];
            let shader = Shader::new("render/picture.wgsl")
                .with("SHAPES", !is_square)
                .with("GLOWS", picture.glows)
                .with("TRIANGLES", camera.lattice() == Lattice::Triangles)
                .with("BLENDED", is_blended)
                .with("LINES", has_lines);
            let pipeline = self.pipeline(shader, target);
            let mut resources = buffers.each_ref().map(wgpu::Buffer::as_entire_binding).to_vec();
            resources.push(wgpu::BindingResource::TextureView(&picture.view));
            resources.extend(is_blended.then_some(wgpu::BindingResource::Sampler(&self.blending)));
            DrawCalls::of_rectangle(
                self.gpu.bind("show a picture", &pipeline, &resources),
                pipeline,
                area,
            )
        });
        let load = around.map_or(wgpu::LoadOp::Load, |colour| {
            wgpu::LoadOp::Clear(clear_colour(colour, target.format))
        });
        self.submit(
            Recorder::new(&self.gpu, "show a picture"),
            drawing,
            load,
            &[target],
        );
    }
}
