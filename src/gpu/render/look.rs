//! The window's colours: contrast that is stretched to the densities in view, and what earlier pictures showed.
//!
//! All of it works on pictures. It costs by the pixel, and cannot change a cell.

use dihedra_core::blocking::block_on;
use dihedra_core::error::Result;
use dihedra_core::view::{Camera, Look, LookPart, Palette};

use super::blocks::Drawing;
use super::frame::{Frame, floats};
use super::picture::Picture;
use super::renderer::{DrawCalls, Renderer};
use super::target::{MEMORY, UNCOLOURED};
use crate::gpu::layouts::render::{self, LATTICE_SIDE, Lattice, OLDEST, Range};
use crate::gpu::recorder::Recorder;
use crate::gpu::shader::Shader;
use crate::gpu::{Gpu, RuleWall};

/// What has happened to the cells since the last picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    /// Nothing, or only edits.
    Stood,
    /// They have been stepped.
    Ran,
    /// They are other cells, or an earlier generation.
    Replaced,
}

/// Draws pictures in the window's looks. It remembers each texel's past, for trails, age and activity.
pub struct LookPass {
    pub(crate) renderer: Renderer,
    uncoloured: Option<Picture>,
    range: wgpu::Buffer,
    memory: Option<Picture>,
    /// Whether another pass may still read `memory`.
    is_memory_shared: bool,
    spare_memory: Option<Picture>,
}

/// Where the first block of `camera` lies in a memory, and how many of its texels a block spans. A memory of
/// larger blocks cannot tell which of their cells lived.
fn place_in_memory(camera: &Camera, memory: &Camera) -> Option<([i32; 2], i32)> {
    let (corner, scale) = memory.place_of(camera);
    let is_near = corner.iter().all(|texels| texels.abs() < 1e6);
    (is_near && (1.0..=16.0).contains(&scale)).then(|| (corner.map(|texels| texels as i32), scale as i32))
}

impl LookPass {
    /// One that remembers nothing yet.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            renderer: Renderer::new(gpu),
            uncoloured: None,
            range: gpu.buffer(
                "range in view",
                size_of::<Range>().next_multiple_of(16) as u64,
                wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::UNIFORM,
            ),
            memory: None,
            is_memory_shared: false,
            spare_memory: None,
        }
    }

    /// Another that remembers the same, and goes on by itself.
    pub fn branch(&mut self) -> Self {
        self.is_memory_shared = true;
        Self {
            memory: self.memory.clone(),
            is_memory_shared: true,
            ..Self::new(&self.renderer.gpu)
        }
    }

    /// A picture for all that `camera` sees. It may take the texture of the `old` one.
    pub fn draw(
        &mut self,
        drawing: &mut Drawing<'_>,
        camera: &Camera,
        palette: &Palette,
        look: Look,
        passage: Passage,
        old: Option<Picture>,
    ) -> Result<Picture> {
        block_on(self.draw_async(drawing, camera, palette, look, passage, old))
    }

    /// As [`Self::draw`], without blocking.
    pub async fn draw_async(
        &mut self,
        drawing: &mut Drawing<'_>,
        camera: &Camera,
        palette: &Palette,
        look: Look,
        passage: Passage,
        old: Option<Picture>,
    ) -> Result<Picture> {
        let gpu = self.renderer.gpu.clone();
        // With a texel for every pixel, the envelope outlasts zooming in and moving about.
        let least = if look.has(LookPart::Envelope) {
            camera.viewport
        } else {
            [0; 2]
        };
        let mut picture = Picture::behind(&gpu, camera, least, old)?;
        // A ring's page is its past already.
        let is_grid = drawing.rule().is_some_and(|rule| !rule.is_ring());
        picture.glows = is_grid && look.has(LookPart::Glow);
        if !is_grid || !look.remembers() && camera.zoom().shift() == 0 {
            self.memory = None;
            return self
                .renderer
                .draw_picture_async(drawing, &picture, palette)
                .await
                .map(|()| picture);
        }
        let uncoloured = Picture::in_format(&gpu, picture.camera, self.uncoloured.take(), UNCOLOURED)?;
        self.renderer
            .draw_picture_async(drawing, &uncoloured, palette)
            .await?;
        self.colour(&uncoloured.view, &picture, palette, look, passage)?;
        self.uncoloured = Some(uncoloured);
        gpu.check_async().await.map(|()| picture)
    }

    /// As [`Self::draw`], for a whole wall of rules.
    pub fn draw_wall(
        &mut self,
        wall: &mut RuleWall,
        palette: &Palette,
        look: Look,
        passage: Passage,
        old: Option<Picture>,
    ) -> Result<Picture> {
        let picture = Picture::new(&self.renderer.gpu, wall.layout().camera(), old)?;
        self.colour(&wall.blocks(palette), &picture, palette, look, passage)?;
        self.renderer.gpu.check().map(|()| picture)
    }

    fn find_range(&self, blocks: &wgpu::TextureView, camera: &Camera, recorder: &mut Recorder) {
        let gpu = &self.renderer.gpu;
        let step = camera.viewport.map(|side| side.div_ceil(LATTICE_SIDE));
        // The samples keep to the same blocks as the view is panned, so the contrast does not flicker.
        let first = [0, 1].map(|axis| (-camera.corner()[axis]).rem_euclid(step[axis].into()) as u32);
        let lattice = gpu.upload("samples", &[Lattice { first, step }]);
        let resources = [
            lattice.as_entire_binding(),
            wgpu::BindingResource::TextureView(blocks),
            self.range.as_entire_binding(),
        ];
        recorder.run(&gpu.pipeline(Shader::new("render/contrast.wgsl")), &resources, 1);
    }

    fn colour(
        &mut self,
        blocks: &wgpu::TextureView,
        picture: &Picture,
        palette: &Palette,
        look: Look,
        passage: Passage,
    ) -> Result<()> {
        let gpu = self.renderer.gpu.clone();
        let camera = picture.camera;
        let is_zoomed_out = camera.zoom().shift() > 0;
        let mut recorder = Recorder::new(&gpu, "colour a picture");
        if is_zoomed_out {
            self.find_range(blocks, &camera, &mut recorder);
        }

        let remembers = look.remembers();
        let new_memory = |old| Picture::in_format(&gpu, camera, old, MEMORY);
        let has_past = self.memory.is_some() && passage != Passage::Replaced;
        let memories = match remembers {
            true => Some([
                self.memory.take().map_or_else(|| new_memory(None), Ok)?,
                new_memory(self.spare_memory.take())?,
            ]),
            false => None,
        };
        let place = memories
            .as_ref()
            .filter(|_| has_past)
            .and_then(|[old, _]| place_in_memory(&camera, &old.camera));
        let (memory_corner, memory_scale) = place.unwrap_or_default();
        let keeps_hues = palette.states.len() > 2;
        let shades = palette.past;
        let strength = |part| f32::from(look.has(part));
        let parameters = render::Look {
            outside: floats(palette.outside),
            ages: shades.ages.map(floats),
            trails: shades.trails.map(floats),
            glows: shades.glows.map(floats),
            middling: palette.middling.map_or([0.0; 4], floats),
            memory_corner,
            memory_scale,
            steps: (passage == Passage::Ran).into(),
            unknown_age: if has_past || look.has(LookPart::Activity) {
                OLDEST
            } else {
                0
            },
            counts_from_birth: (!is_zoomed_out && !look.has(LookPart::Activity)).into(),
            // Where the states have colours of their own, age would hide those.
            age: if keeps_hues { 0.0 } else { strength(LookPart::Age) },
            activity: strength(LookPart::Activity),
            trail: strength(LookPart::Trails),
            envelope: strength(LookPart::Envelope),
            keeps_hues: keeps_hues.into(),
            padding: 0,
        };

        let shader = Shader::new("render/look.wgsl")
            .with("REMEMBERS", remembers)
            .with("ZOOMED_OUT", is_zoomed_out);
        let pipeline = self.renderer.pipeline(shader, picture.target());
        let frame = gpu.upload("frame", &[Frame::new(camera.viewport, palette)]);
        let parameters = gpu.upload("look", &[parameters]);
        let resources = [
            Some(frame.as_entire_binding()),
            Some(parameters.as_entire_binding()),
            Some(wgpu::BindingResource::TextureView(blocks)),
            memories
                .as_ref()
                .map(|[old, _]| wgpu::BindingResource::TextureView(&old.view)),
            is_zoomed_out.then(|| self.range.as_entire_binding()),
        ];
        let numbered = (0..)
            .zip(resources)
            .filter_map(|(number, resource)| Some((number, resource?)));
        let bindings = gpu.bind_numbered("colour a picture", &pipeline, numbered);
        let [width, height] = camera.viewport.map(|side| side as i32);
        let drawing = DrawCalls::of_rectangle(bindings, pipeline, [0, 0, width, height]);
        let mut targets = vec![picture.target()];
        targets.extend(memories.as_ref().map(|[_, new]| new.target()));
        self.renderer.submit(
            recorder,
            [drawing],
            wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
            &targets,
        );

        let (old, new) = memories.map(|[old, new]| (old, new)).unzip();
        self.spare_memory = old.filter(|_| !self.is_memory_shared);
        self.memory = new;
        self.is_memory_shared = false;
        Ok(())
    }
}
