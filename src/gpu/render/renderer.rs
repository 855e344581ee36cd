//! What all the passes share: the compiled pipelines, and drawing rectangles with them.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use dihedra_core::view::PixelRect;

use super::counts::Counts;
use super::picture::Picture;
use super::target::{MEMORY, Target, UNCOLOURED};
use crate::gpu::Gpu;
use crate::gpu::recorder::Recorder;
use crate::gpu::shader::Shader;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Quad {
    pub pixels: PixelRect,
    pub tile_corner: [i32; 2],
}

/// The draw calls for one layer.
pub(super) struct DrawCalls {
    pub pipeline: wgpu::RenderPipeline,
    pub quads: Vec<Quad>,
    /// For cells, the slot of each quad's tile.
    pub slots: Option<wgpu::Buffer>,
    /// All the quads are drawn with each.
    pub draws: Vec<wgpu::BindGroup>,
}

impl DrawCalls {
    pub fn of_rectangle(
        bindings: wgpu::BindGroup,
        pipeline: wgpu::RenderPipeline,
        pixels: PixelRect,
    ) -> Self {
        Self {
            pipeline,
            quads: vec![Quad {
                pixels,
                ..Quad::zeroed()
            }],
            slots: None,
            draws: vec![bindings],
        }
    }
}

/// The window's render pass, for any texture. Keep one from frame to frame: it holds the compiled shaders.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pipelines: HashMap<(Shader, wgpu::TextureFormat), wgpu::RenderPipeline>,
    pub(super) blending: wgpu::Sampler,
    /// One for each layer of the last frame.
    pub(super) counts: Vec<Counts>,
    /// What the last frame was enlarged from.
    pub(super) blocks: Option<Picture>,
}

impl Renderer {
    /// A renderer for the grids and textures on this device.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            pipelines: HashMap::new(),
            blending: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("blending"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            counts: Vec::new(),
            blocks: None,
        }
    }

    pub(super) fn submit(
        &self,
        mut recorder: Recorder,
        drawings: impl IntoIterator<Item = DrawCalls>,
        load: wgpu::LoadOp<wgpu::Color>,
        targets: &[Target],
    ) {
        let mut pass = Target::begin_pass(targets, recorder.encoder(), load);
        for drawing in drawings {
            pass.set_pipeline(&drawing.pipeline);
            pass.set_vertex_buffer(0, self.gpu.upload("quads", &drawing.quads).slice(..));
            if let Some(slots) = &drawing.slots {
                pass.set_vertex_buffer(1, slots.slice(..));
            }
            for bindings in drawing.draws {
                pass.set_bind_group(0, &bindings, &[]);
                pass.draw(0..4, 0..drawing.quads.len() as u32);
            }
        }
        drop(pass);
        recorder.submit();
    }

    pub(super) fn pipeline(&mut self, shader: Shader, target: Target) -> wgpu::RenderPipeline {
        let shader = shader
            .with("SRGB", target.format.is_srgb())
            .with("UNCOLOURED", target.format == UNCOLOURED);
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
            let has_slots = shader.file() == "render/cells.wgsl";
            let targets = [*format, MEMORY].map(|format| Some(format.into()));
            self.gpu
                .device
                .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some(&shader.label()),
                    layout: None,
                    vertex: wgpu::VertexState {
                        module,
                        entry_point: Some("vertex"),
                        compilation_options: Default::default(),
                        buffers: &buffers[..=usize::from(has_slots)],
                    },
                    fragment: Some(wgpu::FragmentState {
                        module,
                        entry_point: Some("fragment"),
                        compilation_options: Default::default(),
                        targets: &targets[..=usize::from(shader.is("REMEMBERS"))],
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
        self.pipelines
            .entry((shader, target.format))
            .or_insert_with_key(compile)
            .clone()
    }
}
