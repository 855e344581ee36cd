//! The texture that a frame is drawn into.

/// The texture view to draw into. It must be as large as the camera's viewport.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub view: &'a wgpu::TextureView,
    pub format: wgpu::TextureFormat,
}

impl Target<'_> {
    pub fn begin_pass(
        self,
        encoder: &mut wgpu::CommandEncoder,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPass<'static> {
        let ops = wgpu::Operations {
            load,
            store: wgpu::StoreOp::Store,
        };
        let attachment = wgpu::RenderPassColorAttachment {
            view: self.view,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some("draw"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };
        encoder.begin_render_pass(&descriptor).forget_lifetime()
    }
}
