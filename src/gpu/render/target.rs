//! The texture that a frame is drawn into.

/// A target of this format gets the cells as `render/look.wgsl` reads them.
pub const UNCOLOURED: wgpu::TextureFormat = wgpu::TextureFormat::Rg32Uint;

/// A texel is the `Past` of `render/past.wgsl`.
pub(super) const MEMORY: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Uint;

/// The texture view to draw into. It must be as large as the camera's viewport.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// The view.
    pub view: &'a wgpu::TextureView,
    /// Its format.
    pub format: wgpu::TextureFormat,
}

impl Target<'_> {
    /// Begins a render pass into all the targets.
    pub fn begin_pass(
        targets: &[Self],
        encoder: &mut wgpu::CommandEncoder,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPass<'static> {
        let attachment = |target: &Self| {
            Some(wgpu::RenderPassColorAttachment {
                view: target.view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load,
                    store: wgpu::StoreOp::Store,
                },
            })
        };
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some("draw"),
            color_attachments: &targets.iter().map(attachment).collect::<Vec<_>>(),
            ..Default::default()
        };
        encoder.begin_render_pass(&descriptor).forget_lifetime()
    }
}
