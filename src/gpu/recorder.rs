//! Records commands, and submits them.

use dihedra_core::error::Result;
use wgpu::BindingResource;

use super::Gpu;
use super::device::locked;
use super::pass_counter::PassCounter;
use super::readback::Mapping;
use super::shader::Shader;
use super::stopwatch::Stopwatch;
use super::waiting::{Callbacks, Submission};

impl Gpu {
    fn pass_counter(&self) -> &PassCounter {
        self.shared.pass_counter.get_or_init(|| {
            let buffer = self.work_buffer("pass counter", 4);
            let pipeline = self.pipeline(Shader::new("common/count_pass.wgsl"));
            let bindings = self.bind("pass counter", &pipeline, &[buffer.as_entire_binding()]);
            PassCounter {
                buffer,
                pipeline,
                bindings,
            }
        })
    }

    /// Submits commands that hold this many `passes`. Also returns how many were submitted before them.
    fn submit_counted(&self, commands: wgpu::CommandBuffer, passes: u32) -> (wgpu::SubmissionIndex, u32) {
        let mut submitted = locked(&self.shared.submitted_passes);
        let before = *submitted;
        *submitted = before.wrapping_add(passes);
        #[cfg(any(test, feature = "sabotage"))]
        if self.shared.sabotage.drops_submission() {
            return (self.queue.submit([]), before);
        }
        (self.queue.submit([commands]), before)
    }

    /// Runs `work` while no other thread submits through a `Recorder`. wgpu refuses to configure a surface
    /// unless the queue stays empty.
    pub fn without_submissions<T>(&self, work: impl FnOnce() -> T) -> T {
        let _submitted = locked(&self.shared.submitted_passes);
        work()
    }
}

/// The most dispatches in a submission. Recording more would delay the host's next look at the results for
/// too long.
const MOST_DISPATCHES: u32 = 1024;

/// Commands for one submission. Consecutive dispatches share a compute pass, because beginning one is
/// expensive.
pub struct Recorder {
    pub gpu: Gpu,
    /// Names the encoder, its passes and the bindings of [`Self::run`].
    label: &'static str,
    // Declared before the encoder, which it must not outlive.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    stopwatch: Option<Stopwatch>,
    dispatches: u32,
    /// How many passes have ended, each adding one to the [`PassCounter`].
    passes: u32,
    /// Whether any command was recorded after the last of those passes.
    has_uncounted_commands: bool,
    /// The buffers to map once this is submitted, each with the `passes` that came before its copy.
    readbacks: Vec<(Mapping, u32)>,
    /// The work that this submission may hold, and holds so far, in the units of the [pacer](super::pacer).
    pub allowance: f64,
    pub spent: f64,
    /// The part of `spent` that is work on cells, without the dispatches' overhead.
    pub spent_on_cells: f64,
    /// Whether a round that exceeds the allowance must be split over several submissions.
    pub cuts_rounds: bool,
}

impl Recorder {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        Self {
            gpu: gpu.clone(),
            label,
            pass: None,
            encoder: gpu
                .device
                .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) }),
            stopwatch: Stopwatch::if_wanted(gpu),
            dispatches: 0,
            passes: 0,
            has_uncounted_commands: true,
            readbacks: Vec::new(),
            allowance: f64::INFINITY,
            spent: 0.0,
            spent_on_cells: 0.0,
            cuts_rounds: true,
        }
    }

    pub fn spend_on_cells(&mut self, cost: f64) {
        self.spent += cost;
        self.spent_on_cells += cost;
    }

    pub fn is_full(&self) -> bool {
        self.spent >= self.allowance || self.dispatches >= MOST_DISPATCHES
    }

    /// Whether at least half of `cost` fits. Anything fits a submission that is less than half full, so that
    /// work always advances.
    pub fn can_afford(&self, cost: f64) -> bool {
        cost == 0.0
            || !self.is_full()
                && (self.spent < self.allowance / 2.0 || self.spent + cost / 2.0 < self.allowance)
    }

    fn pass(&mut self) -> &mut wgpu::ComputePass<'static> {
        self.pass.get_or_insert_with(|| {
            let mut pass = self
                .encoder
                .begin_compute_pass(&wgpu::ComputePassDescriptor {
                    label: Some(self.label),
                    timestamp_writes: None,
                })
                .forget_lifetime();
            if let Some(stopwatch) = &mut self.stopwatch {
                stopwatch.read(&mut pass, None);
            }
            pass
        })
    }

    fn end_pass(&mut self) {
        if let Some(mut pass) = self.pass.take() {
            self.gpu.pass_counter().add_one(&mut pass);
            self.passes += 1;
            self.has_uncounted_commands = false;
        }
    }

    /// Ends the pass, or adds an empty one, so that the pass counter covers all the commands so far.
    fn count_commands(&mut self) {
        if self.has_uncounted_commands {
            self.pass();
        }
        self.end_pass();
    }

    /// The encoder, for commands that cannot be in a compute pass.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.end_pass();
        self.has_uncounted_commands = true;
        &mut self.encoder
    }

    pub fn copy_whole(&mut self, from: &wgpu::Buffer, to: &wgpu::Buffer) {
        self.encoder().copy_buffer_to_buffer(from, 0, to, 0, from.size());
    }

    /// Call this between two kernels that write the same texels with no read between. DX12 gives a texture a
    /// barrier only when its use changes.
    pub fn order_writes(&mut self, texture: &wgpu::Texture) {
        let transition = wgpu::TextureTransition {
            texture,
            selector: None,
            state: wgpu::TextureUses::RESOURCE,
        };
        self.encoder()
            .transition_resources(std::iter::empty(), std::iter::once(transition));
    }

    fn launch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
        start: impl FnOnce(&mut wgpu::ComputePass),
    ) {
        self.dispatches += 1;
        let pass = self.pass();
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        start(pass);
        if let (Some(stopwatch), Some(pass)) = (&mut self.stopwatch, &mut self.pass) {
            stopwatch.read(pass, Some(pipeline));
        }
    }

    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
        groups: [u32; 2],
    ) {
        self.launch(pipeline, bindings, |pass| {
            pass.dispatch_workgroups(groups[0], groups[1], 1)
        });
    }

    /// Dispatches as many workgroups as an earlier kernel has put at `offset` in `launches`.
    pub fn dispatch_indirect(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
        launches: &wgpu::Buffer,
        offset: u64,
    ) {
        self.launch(pipeline, bindings, |pass| {
            pass.dispatch_workgroups_indirect(launches, offset)
        });
    }

    /// Dispatches with bindings that are used this once.
    pub fn run(&mut self, pipeline: &wgpu::ComputePipeline, resources: &[BindingResource], groups: u32) {
        let bindings = self.gpu.bind(self.label, pipeline, resources);
        self.dispatch(pipeline, &bindings, [groups, 1]);
    }

    /// Records a `copy` into the mapping's buffer, and one of the pass counter into its last word. The buffer is
    /// mapped once this is submitted.
    pub(super) fn read_back(&mut self, mapping: Mapping, copy: impl FnOnce(&mut wgpu::CommandEncoder)) {
        self.count_commands();
        copy(&mut self.encoder);
        let (counter, buffer) = (&self.gpu.pass_counter().buffer, &mapping.buffer);
        self.encoder
            .copy_buffer_to_buffer(counter, 0, buffer, buffer.size() - 4, 4);
        self.readbacks.push((mapping, self.passes));
    }

    pub fn submit(mut self) -> Submission {
        self.count_commands();
        if let Some(stopwatch) = self.stopwatch {
            stopwatch.log_after(&mut self.encoder);
        }
        let (index, earlier_passes) = self.gpu.submit_counted(self.encoder.finish(), self.passes);
        let mut readbacks = None;
        for (mapping, own_passes) in self.readbacks {
            let ticket = readbacks.get_or_insert_with(Callbacks::default).ticket();
            mapping.begin(earlier_passes.wrapping_add(own_passes), ticket);
        }
        Submission { index, readbacks }
    }

    /// Submits the commands, and waits for them. Their read-backs can then be read.
    pub async fn finish(self) -> Result<()> {
        let gpu = self.gpu.clone();
        let submission = self.submit();
        gpu.wait_async(Some(&submission), None).await.map(drop)
    }
}
