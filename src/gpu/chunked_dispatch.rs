//! Runs one kernel over a long list of items, split into as many dispatches and submissions as the pacer
//! needs.

use std::num::NonZeroU64;
use std::ops::Range;

use bytemuck::Pod;

use super::Gpu;
use super::recorder::Recorder;

/// A dispatch starts at a multiple of this many items, so that its buffer offset is aligned on any adapter.
const ALIGNMENT: u32 = 64;
const MOST_GROUPS: u32 = 65_535;

/// Items that use the same textures. `context` is whatever the caller needs to bind those.
pub struct Batch<T> {
    items: wgpu::Buffer,
    count: u32,
    cost_each: f64,
    pub context: T,
}

impl<T> Batch<T> {
    pub fn new<I: Pod>(gpu: &Gpu, items: &[I], cost_each: f64, context: T) -> Self {
        Self {
            items: gpu.upload("items of a chunked dispatch", items),
            count: items.len() as u32,
            cost_each,
            context,
        }
    }
}

/// The items of one dispatch.
pub struct Part<'a> {
    items: &'a wgpu::Buffer,
    range: Range<u32>,
    total_items: u32,
}

impl<'a> Part<'a> {
    pub fn items(&self) -> wgpu::BindingResource<'a> {
        let item_bytes = self.items.size() / u64::from(self.total_items);
        let offset = u64::from(self.range.start) * item_bytes;
        let size = self.range.len() as u64 * item_bytes;
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: self.items,
            offset,
            size: NonZeroU64::new(size),
        })
    }
}

/// The batches to run, and how far the recording has got: to `item` of `batch`.
pub struct ChunkedDispatch<T> {
    pipeline: wgpu::ComputePipeline,

    items_per_group: u32,
    batches: Vec<Batch<T>>,
    batch: usize,
    item: u32,
}

impl<T> ChunkedDispatch<T> {
    pub fn new(pipeline: wgpu::ComputePipeline, items_per_group: u32, batches: Vec<Batch<T>>) -> Self {
        Self {
            pipeline,
            items_per_group,
            batches,
            batch: 0,
            item: 0,
        }
    }

    /// Records dispatches until the recorder is full. Returns true once all items are recorded.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        mut bind: impl FnMut(&mut Recorder, &wgpu::ComputePipeline, &Part, &mut T) -> wgpu::BindGroup,
    ) -> bool {
        while let Some(batch) = self.batches.get_mut(self.batch) {
            if recorder.is_full() {
                return false;
            }
            // Go up to a fifth over the allowance, to avoid a last dispatch too small to fill the GPU.
            let affordable = ((recorder.allowance - recorder.spent) / batch.cost_each) as u32;
            let left = batch.count - self.item;
            let most = MOST_GROUPS * self.items_per_group;
            let count = match left <= affordable.saturating_add(affordable / 5).min(most) {
                true => left,
                false => (affordable.min(most) / ALIGNMENT * ALIGNMENT)
                    .max(ALIGNMENT)
                    .min(left),
            };
            let part = Part {
                items: &batch.items,
                range: self.item..self.item + count,
                total_items: batch.count,
            };
            let bindings = bind(recorder, &self.pipeline, &part, &mut batch.context);
            recorder.dispatch(
                &self.pipeline,
                &bindings,
                [count.div_ceil(self.items_per_group), 1],
            );
            recorder.spent += recorder.gpu.profile.dispatch_cost + f64::from(count) * batch.cost_each;
            if count == left {
                self.batch += 1;
                self.item = 0;
            } else {
                self.item += count;
                recorder.spent = recorder.spent.max(recorder.allowance);
            }
        }
        true
    }
}
