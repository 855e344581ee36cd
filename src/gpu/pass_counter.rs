//! Detects submitted work that never ran.
//!
//! Metal reports nothing when a command buffer fails, and what it should have written reads as zeros. So every
//! compute pass ends by adding one to a counter on the GPU, and every read-back includes that counter. If it
//! differs from the host's own count, the device is treated as lost.

/// The counter on the GPU, and the kernel that adds one to it.
pub struct PassCounter {
    pub buffer: wgpu::Buffer,
    pub pipeline: wgpu::ComputePipeline,
    pub bindings: wgpu::BindGroup,
}

impl PassCounter {
    pub fn add_one(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }
}
