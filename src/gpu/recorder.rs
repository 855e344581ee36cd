//! Records commands, submits them, and reads their results back.

use std::sync::{Arc, OnceLock, PoisonError};

use bytemuck::Pod;
use dihedra_core::error::{Error, Result};
use wgpu::{BindingResource, BufferUsages};

use super::Gpu;
use super::pass_counter::PassCounter;
use super::shader::Shader;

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
        let mut submitted = self
            .shared
            .submitted_passes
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

    /// Runs `work` while no other thread submits through a [`Recorder`]. wgpu refuses to configure a surface
    /// unless the queue stays empty.
    pub fn without_submissions<T>(&self, work: impl FnOnce() -> T) -> T {
        let _submitted = self
            .shared
            .submitted_passes
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// Fetches a rectangle of texels, row by row with no padding.
    pub(super) fn read_texture(
        &self,
        from: wgpu::TexelCopyTextureInfo,
        size: wgpu::Extent3d,
    ) -> Result<Vec<u8>> {
        let row = size.width * from.texture.format().block_copy_size(None).unwrap_or(4);
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch),
            rows_per_image: None,
        };
        let mut recorder = Recorder::new(self, "read a texture");
        let readback = Readback::new(
            u64::from(pitch) * u64::from(size.height),
            &mut recorder,
            |encoder, buffer| {
                encoder.copy_texture_to_buffer(from, wgpu::TexelCopyBufferInfo { buffer, layout }, size);
            },
        );
        self.wait(Some(&recorder.submit()), None)?;
        readback.read(|bytes: &[u8]| {
            bytes
                .chunks(pitch as usize)
                .map(|line| &line[..row as usize])
                .collect::<Vec<_>>()
                .concat()
        })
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
    dispatches: u32,
    /// How many passes have ended, each adding one to the [`PassCounter`].
    passes: u32,
    /// Whether any command was recorded after the last of those passes.
    has_uncounted_commands: bool,
    /// The buffers to map once this is submitted.
    readbacks: Vec<wgpu::Buffer>,
    /// How many passes were submitted before this one. It is set on submission.
    earlier_passes: Arc<OnceLock<u32>>,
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
            dispatches: 0,
            passes: 0,
            has_uncounted_commands: true,
            readbacks: Vec::new(),
            earlier_passes: Arc::default(),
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
            self.encoder
                .begin_compute_pass(&wgpu::ComputePassDescriptor {
                    label: Some(self.label),
                    timestamp_writes: None,
                })
                .forget_lifetime()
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

    fn pass_with(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
    ) -> &mut wgpu::ComputePass<'static> {
        self.dispatches += 1;
        let pass = self.pass();
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass
    }

    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
        groups: [u32; 2],
    ) {
        self.pass_with(pipeline, bindings)
            .dispatch_workgroups(groups[0], groups[1], 1);
    }

    /// Dispatches as many workgroups as an earlier kernel has put at `offset` in `launches`.
    pub fn dispatch_indirect(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
        launches: &wgpu::Buffer,
        offset: u64,
    ) {
        self.pass_with(pipeline, bindings)
            .dispatch_workgroups_indirect(launches, offset);
    }

    /// Dispatches with bindings that are used this once.
    pub fn run(&mut self, pipeline: &wgpu::ComputePipeline, resources: &[BindingResource], groups: u32) {
        let bindings = self.gpu.bind(self.label, pipeline, resources);
        self.dispatch(pipeline, &bindings, [groups, 1]);
    }

    pub fn submit(mut self) -> wgpu::SubmissionIndex {
        self.count_commands();
        let (submission, earlier_passes) = self.gpu.submit_counted(self.encoder.finish(), self.passes);
        self.earlier_passes.get_or_init(|| earlier_passes);
        // The callback ignores errors, because [`Readback::read`] fails on a buffer that is not mapped.
        self.readbacks
            .iter()
            .for_each(|buffer| buffer.map_async(wgpu::MapMode::Read, .., drop));
        submission
    }
}

/// A buffer that the host can read once the submission that requested it is done.
pub struct Readback {
    gpu: Gpu,
    /// The data, followed by a copy of the GPU's pass counter.
    buffer: wgpu::Buffer,
    earlier_passes: Arc<OnceLock<u32>>,
    own_passes: u32,
}

impl Readback {
    fn new(
        size: u64,
        recorder: &mut Recorder,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Self {
        let gpu = recorder.gpu.clone();
        let buffer = gpu.buffer(
            "read-back",
            size + 4,
            BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        );
        recorder.count_commands();
        copy(&mut recorder.encoder, &buffer);
        recorder
            .encoder
            .copy_buffer_to_buffer(&gpu.pass_counter().buffer, 0, &buffer, size, 4);
        recorder.readbacks.push(buffer.clone());
        Self {
            gpu,
            buffer,
            earlier_passes: recorder.earlier_passes.clone(),
            own_passes: recorder.passes,
        }
    }

    pub fn of(source: &wgpu::Buffer, recorder: &mut Recorder) -> Self {
        Self::of_start(source, source.size(), recorder)
    }

    /// A read-back with no data. Reading it only checks that the earlier work has run.
    pub fn of_nothing(recorder: &mut Recorder) -> Self {
        Self::new(0, recorder, |_, _| {})
    }

    pub fn of_start(source: &wgpu::Buffer, size: u64, recorder: &mut Recorder) -> Self {
        Self::new(size, recorder, |encoder, buffer| {
            encoder.copy_buffer_to_buffer(source, 0, buffer, 0, size)
        })
    }

    /// Reads back the first `size` bytes of `source`, and waits for them.
    pub fn fetch(gpu: &Gpu, source: &wgpu::Buffer, size: u64) -> Result<Self> {
        let mut recorder = Recorder::new(gpu, "read a buffer");
        let readback = Self::of_start(source, size, &mut recorder);
        gpu.wait(Some(&recorder.submit()), None).map(|_| readback)
    }

    /// Fails if any work that was submitted before it did not run.
    pub fn read<T: Pod, R>(&self, with: impl FnOnce(&[T]) -> R) -> Result<R> {
        let mapped = self.buffer.get_mapped_range(..);
        let mapped =
            mapped.map_err(|cause| Error::failed(format!("could not read from the GPU: {cause}")))?;
        let (data, counted_passes) = mapped.split_at(mapped.len() - 4);
        let expected = self
            .earlier_passes
            .get()
            .map(|earlier| earlier.wrapping_add(self.own_passes));
        if Some(bytemuck::pod_read_unaligned(counted_passes)) != expected {
            return Err(self.gpu.lose("some of the work that it was given did not run"));
        }
        Ok(with(bytemuck::cast_slice(data)))
    }
}
