//! Times each dispatch on the GPU's own clock, and logs it. It runs only if that log is on when the device is opened.

use std::collections::BTreeMap;

use wgpu::{BufferUsages, Features, QUERY_SIZE};

use super::Gpu;

/// The `log` target, whose level must be `trace`. It lies outside `dihedra`, because timing slows the work a little.
const TARGET: &str = "kernel_times";

/// The features to ask an adapter for.
pub fn wanted_features() -> Features {
    match log::log_enabled!(target: TARGET, log::Level::Trace) {
        true => Features::TIMESTAMP_QUERY | Features::TIMESTAMP_QUERY_INSIDE_PASSES,
        false => Features::empty(),
    }
}

/// The times of one submission.
pub struct Stopwatch {
    gpu: Gpu,
    queries: wgpu::QuerySet,
    /// For each reading of the clock: the kernel that it ends, or nothing at the start of a pass.
    readings: Vec<Option<&'static str>>,
}

impl Stopwatch {
    pub fn if_wanted(gpu: &Gpu) -> Option<Self> {
        let wanted = wanted_features();
        (!wanted.is_empty() && gpu.device.features().contains(wanted)).then(|| Self {
            gpu: gpu.clone(),
            queries: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some(TARGET),
                ty: wgpu::QueryType::Timestamp,
                count: wgpu::QUERY_SET_MAX_QUERIES,
            }),
            readings: Vec::new(),
        })
    }

    /// Reads the clock at the start of a pass, or after a dispatch of this `pipeline`.
    pub fn read(&mut self, pass: &mut wgpu::ComputePass, pipeline: Option<&wgpu::ComputePipeline>) {
        if self.readings.len() < wgpu::QUERY_SET_MAX_QUERIES as usize {
            pass.write_timestamp(&self.queries, self.readings.len() as u32);
            (self.readings).push(pipeline.map(|pipeline| self.gpu.file_of(pipeline)));
        }
    }

    /// Once the commands have run, a line for each kernel gives its dispatches and their nanoseconds.
    pub fn log_after(self, encoder: &mut wgpu::CommandEncoder) {
        let Self { gpu, readings, .. } = self;
        let bytes = u64::from(QUERY_SIZE) * readings.len() as u64;
        let [resolved, mapped] = [
            BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        ]
        .map(|usage| gpu.buffer(TARGET, bytes, usage));
        encoder.resolve_query_set(&self.queries, 0..readings.len() as u32, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &mapped, 0, bytes);
        let tick = f64::from(gpu.queue.get_timestamp_period());
        encoder.map_buffer_on_submit(&mapped.clone(), wgpu::MapMode::Read, .., move |_| {
            let Ok(bytes) = mapped.get_mapped_range(..) else {
                return;
            };
            let clock: &[u64] = bytemuck::cast_slice(&bytes);
            let mut totals = BTreeMap::<_, (u32, u64)>::new();
            for (file, times) in readings[1..].iter().zip(clock.windows(2)) {
                if let Some(file) = file {
                    let (dispatches, ticks) = totals.entry(file).or_default();
                    *dispatches += 1;
                    *ticks += times[1].saturating_sub(times[0]);
                }
            }
            for (file, (dispatches, ticks)) in totals {
                log::trace!(target: TARGET, "{file} {dispatches} {:.0}", ticks as f64 * tick);
            }
        });
    }
}
