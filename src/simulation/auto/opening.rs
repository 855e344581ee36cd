//! Opens the GPU and compiles a rule's kernels on another thread, while HashLife goes on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{Builder, JoinHandle};

use dihedra_core::blocking::block_on;
use dihedra_core::error::Result;
use dihedra_core::rule::Rule;

use super::side::Side;
use crate::gpu::Pace;
use crate::simulation::lazy_gpu::LazyGpu;

/// The [`LazyGpu`] keeps the device and the kernels. A failure shows when the trial meets it again.
pub struct Opening {
    /// None where there are no threads. Then the trial does the work itself.
    thread: Option<JoinHandle<Result<()>>>,
    is_unwanted: Arc<AtomicBool>,
}

impl Opening {
    pub fn begin(gpu: &Arc<LazyGpu>, rule: &Rule) -> Self {
        let is_unwanted = Arc::<AtomicBool>::default();
        let may_block = gpu.if_open().is_none_or(|gpu| !gpu.profile.is_in_browser);
        let (gpu, rule, flag) = (gpu.clone(), rule.clone(), is_unwanted.clone());
        let open = async move {
            let is_wanted = || !flag.load(Ordering::Relaxed);
            let gpu = gpu.get()?;
            if is_wanted() {
                let mut side = Side::gpu(&rule, gpu, Pace::default()).await?;
                if is_wanted() {
                    side.warm_up_for_trial().await?;
                }
            }
            Ok(())
        };
        Self {
            thread: may_block
                .then(|| Builder::new().spawn(|| block_on(open)).ok())
                .flatten(),
            is_unwanted,
        }
    }

    pub fn is_done(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }
}

/// A process that ends while a thread is inside the driver can crash.
impl Drop for Opening {
    fn drop(&mut self) {
        self.is_unwanted.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}
