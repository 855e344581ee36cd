//! Proof that submitted work has run.
//!
//! Metal reports nothing when a command buffer fails, and what it should have written reads as zeros. So every
//! pass ends by adding one to a counter on the GPU, and every read-back brings that counter along. If it is not
//! what the host has counted, the device is taken for lost.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::Gpu;
use super::shader::Shader;

#[derive(Default)]
pub struct Receipts {
    counter: OnceLock<Counter>,
    /// The passes that have been submitted. Holding the lock keeps submissions in the order of their numbers.
    submitted: Mutex<u32>,
}

pub struct Counter {
    pub buffer: wgpu::Buffer,
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
}

impl Counter {
    pub fn add_one(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }
}

impl Gpu {
    pub(super) fn pass_counter(&self) -> &Counter {
        self.shared.receipts.counter.get_or_init(|| {
            let (buffer, pipeline) = (
                self.work_buffer(4),
                self.pipeline(Shader::new("common/receipt.wgsl")),
            );
            let bindings = self.bind(&pipeline.get_bind_group_layout(0), &[buffer.as_entire_binding()]);
            Counter {
                buffer,
                pipeline,
                bindings,
            }
        })
    }

    /// Submits commands that hold this many `passes`. Also returns the count before them.
    pub(super) fn submit_counted(
        &self,
        commands: wgpu::CommandBuffer,
        passes: u32,
    ) -> (wgpu::SubmissionIndex, u32) {
        let mut submitted = self
            .shared
            .receipts
            .submitted
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let before = *submitted;
        *submitted = before.wrapping_add(passes);
        #[cfg(feature = "internals")]
        if self.shared.sabotage.drops_submission() {
            return (self.queue.submit([]), before);
        }
        (self.queue.submit([commands]), before)
    }
}
