//! Brings results back from the GPU, in buffers that are used again and again.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use dihedra_core::error::{Error, Result};
use wgpu::BufferUsages;

use super::Gpu;
use super::device::locked;
use super::recorder::Recorder;
use super::waiting::Ticket;

/// The pool's limits. The frames of the largest film fit.
const MOST_BUFFERS: usize = 32;
const MOST_BYTES: u64 = 80 << 20;

/// Buffers that no read-back is using, the longest unused first. They are still mapped.
#[derive(Default)]
pub(super) struct ReadbackPool(VecDeque<wgpu::Buffer>);

impl ReadbackPool {
    /// `size` rounded up by at most an eighth, so that a read-back that grows seldom needs a new buffer.
    fn rounded(size: u64) -> u64 {
        match size {
            ..=MOST_BYTES => size.next_multiple_of((size.next_power_of_two() / 16).max(256)),
            _ => size,
        }
    }

    /// A browser copies all of a buffer to map it, so one that is far too large is left.
    fn take(&mut self, size: u64) -> Option<wgpu::Buffer> {
        let fits = |buffer: &wgpu::Buffer| (size..=2 * size).contains(&buffer.size());
        let buffer = self.0.remove(self.0.iter().rposition(fits)?)?;
        buffer.unmap();
        Some(buffer)
    }

    fn put(&mut self, buffer: wgpu::Buffer) {
        if buffer.size() <= MOST_BYTES {
            self.0.push_back(buffer);
        }
        while self.0.len() > MOST_BUFFERS || self.0.iter().map(wgpu::Buffer::size).sum::<u64>() > MOST_BYTES {
            self.0.pop_front();
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// A buffer on its way to the host. Its last word is a copy of the GPU's pass counter. What an earlier use has left
/// there is a lower count, so old data is never taken for new.
#[derive(Clone)]
pub(super) struct Mapping {
    pub buffer: wgpu::Buffer,
    /// `map_async`'s callback sets it, to the passes that should have been counted.
    arrival: Arc<OnceLock<Result<u32, wgpu::BufferAsyncError>>>,
}

impl Mapping {
    /// Call this once the copy is submitted.
    pub fn begin(self, expected_passes: u32, ticket: Ticket) {
        let Self { buffer, arrival } = self;
        buffer.map_async(wgpu::MapMode::Read, .., move |mapped| {
            arrival.get_or_init(|| mapped.map(|()| expected_passes));
            drop(ticket);
        });
    }
}

/// Bytes that the host can read once a wait has found their submission done.
pub struct Readback {
    gpu: Gpu,
    mapping: Mapping,
    size: u64,
}

impl Readback {
    fn new(
        size: u64,
        recorder: &mut Recorder,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Self {
        let gpu = recorder.gpu.clone();
        let capacity = ReadbackPool::rounded(size + 4);
        let pooled = locked(&gpu.shared.readback_pool).take(capacity);
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let mapping = Mapping {
            buffer: pooled.unwrap_or_else(|| gpu.buffer("read-back", capacity, usage)),
            arrival: Arc::default(),
        };
        recorder.read_back(mapping.clone(), |encoder| copy(encoder, &mapping.buffer));
        Self { gpu, mapping, size }
    }

    pub fn of(source: &wgpu::Buffer, recorder: &mut Recorder) -> Self {
        Self::of_start(source, source.size(), recorder)
    }

    /// A read-back with no data. Reading it only checks that the earlier work has run.
    pub fn of_nothing(recorder: &mut Recorder) -> Self {
        Self::new(0, recorder, |_, _| {})
    }

    pub fn of_start(source: &wgpu::Buffer, size: u64, recorder: &mut Recorder) -> Self {
        Self::of_part(source, 0, size, recorder)
    }

    pub fn of_part(source: &wgpu::Buffer, offset: u64, size: u64, recorder: &mut Recorder) -> Self {
        Self::new(size, recorder, |encoder, buffer| {
            encoder.copy_buffer_to_buffer(source, offset, buffer, 0, size)
        })
    }

    /// Reads back the first `size` bytes of `source`, and waits for them.
    pub async fn fetch(gpu: &Gpu, source: &wgpu::Buffer, size: u64) -> Result<Self> {
        let mut recorder = Recorder::new(gpu, "read a buffer");
        let readback = Self::of_start(source, size, &mut recorder);
        recorder.finish().await.map(|()| readback)
    }

    /// Fails if any work that was submitted before it did not run.
    pub fn read<T: Pod, R>(&self, with: impl FnOnce(&[T]) -> R) -> Result<R> {
        let failure =
            |cause: &dyn std::fmt::Display| Error::failed(format!("could not read from the GPU: {cause}"));
        let expected_passes = match self.mapping.arrival.get() {
            Some(Ok(passes)) => *passes,
            Some(Err(_)) => return Err(self.gpu.lose("its results could not be fetched")),
            None => return Err(failure(&"the work is not done")),
        };
        let mapped = (self.mapping.buffer.get_mapped_range(..)).map_err(|cause| failure(&cause))?;
        if bytemuck::pod_read_unaligned::<u32>(&mapped[mapped.len() - 4..]) != expected_passes {
            return Err(self.gpu.lose("some of the work that it was given did not run"));
        }
        Ok(with(bytemuck::cast_slice(&mapped[..self.size as usize])))
    }
}

impl Drop for Readback {
    /// A buffer that has not arrived may still be written and mapped, so it cannot be used again.
    fn drop(&mut self) {
        if let Some(Ok(_)) = self.mapping.arrival.get() {
            locked(&self.gpu.shared.readback_pool).put(self.mapping.buffer.clone());
        }
    }
}

impl Gpu {
    /// Fetches a rectangle of texels, row by row with no padding.
    pub(super) async fn read_texture(
        &self,
        from: wgpu::TexelCopyTextureInfo<'_>,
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
        recorder.finish().await?;
        readback.read(|bytes: &[u8]| {
            bytes
                .chunks(pitch as usize)
                .map(|line| &line[..row as usize])
                .collect::<Vec<_>>()
                .concat()
        })
    }
}

#[cfg(test)]
mod tests {
    use dihedra_core::blocking::block_on;

    use super::*;
    use crate::testing::own_gpu;

    fn fetched(gpu: &Gpu, words: &[u32]) -> Readback {
        let source = gpu.work_buffer("words", size_of_val(words) as u64);
        gpu.write_buffer(&source, 0, bytemuck::cast_slice(words));
        block_on(Readback::fetch(gpu, &source, source.size())).unwrap()
    }

    fn pooled_bytes(gpu: &Gpu) -> Vec<u64> {
        locked(&gpu.shared.readback_pool)
            .0
            .iter()
            .map(wgpu::Buffer::size)
            .collect()
    }

    #[test]
    fn a_buffer_is_used_again_and_never_shows_its_old_data() {
        let gpu = own_gpu();
        let first = fetched(&gpu, &[1, 2, 3]).mapping.buffer.clone();
        let second = fetched(&gpu, &[4, 5]);
        assert!(second.mapping.buffer == first);
        assert_eq!(second.read(<[u32]>::to_vec), Ok(vec![4, 5]));
        drop(second);
        gpu.sabotage().drop_submission(1);
        let error = fetched(&gpu, &[6, 7]).read(<[u32]>::to_vec).unwrap_err();
        assert!(error.to_string().contains("did not run"), "{error}");
    }

    #[test]
    fn one_that_is_not_submitted_is_neither_read_nor_pooled() {
        let gpu = own_gpu();
        let mut recorder = Recorder::new(&gpu, "test");
        assert!(Readback::of_nothing(&mut recorder).read(<[u32]>::len).is_err());
        block_on(recorder.finish()).unwrap();
        assert!(pooled_bytes(&gpu).is_empty());
    }

    #[test]
    fn the_pool_is_bounded_and_is_emptied_when_memory_is_short() {
        let gpu = own_gpu();
        drop(
            (0..2 * MOST_BUFFERS)
                .map(|_| fetched(&gpu, &[1]))
                .collect::<Vec<_>>(),
        );
        assert_eq!(pooled_bytes(&gpu).len(), MOST_BUFFERS);
        let large = vec![0; MOST_BYTES as usize / 8];
        drop([fetched(&gpu, &large), fetched(&gpu, &large)]);
        assert!((MOST_BYTES / 2..=MOST_BYTES).contains(&pooled_bytes(&gpu).iter().sum()));
        gpu.sabotage().fill_memory_after(0);
        gpu.work_buffer("one too many", 4);
        assert!(pooled_bytes(&gpu).is_empty());
    }
}
