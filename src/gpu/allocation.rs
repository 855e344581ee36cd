//! Keeps a device working when its memory is full.
//!
//! An allocation that grows with the job, such as a grid's or a picture's, is *tried*, and its caller deals with a
//! refusal. The small ones that stepping and saving need cannot be refused. For those the device holds a reserve,
//! which the first failure frees. A try succeeds only if the reserve is held afterwards.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use dihedra_core::error::{Error, ErrorKind, Result};
use wgpu::{BufferUsages, ErrorFilter};

use super::Gpu;
use super::device::{BLOCK_SIZES, locked};

/// Room for one more block of each kind.
const RESERVE: u64 = BLOCK_SIZES.end * 3 / 2;

/// A smaller write nearly always fits a block that exists.
const LARGE_WRITE: usize = 256 << 10;

impl Gpu {
    /// The pool of read-backs goes with it.
    pub(super) fn free_reserve(&self) {
        *locked(&self.shared.reserve) = None;
        locked(&self.shared.readback_pool).clear();
    }

    /// Runs `allocate` now. The future gives `None` if the device had no memory for some part of it.
    fn unless_out_of_memory<T>(&self, allocate: impl FnOnce() -> T) -> impl Future<Output = Option<T>> {
        // Any use of a resource that was not made, even a view of it, is a validation error too.
        let invalid = self.device.push_error_scope(ErrorFilter::Validation);
        let out_of_memory = self.device.push_error_scope(ErrorFilter::OutOfMemory);
        let allocated = allocate();
        let (out_of_memory, invalid) = (out_of_memory.pop(), invalid.pop());
        async move {
            let out_of_memory = out_of_memory.await;
            if let (Some(mistake), None) = (invalid.await, &out_of_memory) {
                self.refuse(mistake);
            }
            #[cfg(any(test, feature = "sabotage"))]
            if self.shared.sabotage.is_memory_full() {
                return None;
            }
            out_of_memory.is_none().then_some(allocated)
        }
    }

    /// As [`Self::unless_out_of_memory`], for a caller that cannot wait. A browser would answer too late, so there a
    /// failure is left to [`Self::try_allocating`], and outside of that it loses the device.
    fn unless_known_to_fail<T>(&self, allocate: impl FnOnce() -> T) -> Option<T> {
        if self.profile.is_in_browser {
            return Some(allocate());
        }
        match pin!(self.unless_out_of_memory(allocate)).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(allocated) => allocated,
            Poll::Pending => None,
        }
    }

    /// Makes one resource with `create`. If that fails, frees what can be freed and calls it again. A second failure
    /// is left to [`Self::try_allocating`], and outside of that it loses the device.
    pub(super) fn create<T>(&self, create: impl Fn() -> T) -> T {
        self.unless_known_to_fail(&create).unwrap_or_else(|| {
            self.free_reserve();
            // A lost device is reported by the next call.
            self.collect_finished().ok();
            create()
        })
    }

    /// Runs `allocate`, and returns `None` if the device had no memory for it. It must submit nothing.
    pub(super) async fn try_allocating<T>(&self, allocate: impl Fn() -> T) -> Option<T> {
        if let Some(allocated) = self.beside_reserve(&allocate).await {
            return Some(allocated);
        }
        // The submissions under way hold buffers and textures that nothing else needs.
        locked(&self.shared.readback_pool).clear();
        self.wait_async(None, None).await.ok()?;
        self.beside_reserve(&allocate).await
    }

    async fn beside_reserve<T>(&self, allocate: impl FnOnce() -> T) -> Option<T> {
        let allocated = self.unless_out_of_memory(allocate).await?;
        if locked(&self.shared.reserve).is_none() {
            let reserve = self.unless_out_of_memory(|| {
                self.device.create_buffer(&wgpu::BufferDescriptor {
                    label: Some("reserve"),
                    size: RESERVE,
                    usage: BufferUsages::STORAGE,
                    mapped_at_creation: false,
                })
            });
            let reserve = reserve.await?;
            *locked(&self.shared.reserve) = Some(reserve);
        }
        Some(allocated)
    }

    /// As [`Self::try_allocating`], for a picture or its counts. These may use the reserve, because a picture can be
    /// how a run that has filled the memory is saved. It does not wait, because a frame must not.
    pub(super) fn allocate_picture<T>(&self, allocate: impl FnOnce() -> T) -> Result<T> {
        self.unless_known_to_fail(allocate).ok_or_else(|| {
            let problem = format!("out of memory: {} has no room for the picture", self.info().name);
            Error::new(ErrorKind::OutOfMemory, problem)
        })
    }

    /// Call this before the queue is given `bytes` to write. wgpu copies them to a buffer of its own, and loses the
    /// device if it cannot make that. Making one like it first frees the reserve in time.
    pub(super) fn make_room_to_write(&self, bytes: &[u8]) {
        if bytes.len() >= LARGE_WRITE {
            let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
            self.buffer("room for a write", bytes.len() as u64, usage);
        }
    }
}
