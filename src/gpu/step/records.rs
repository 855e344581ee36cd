//! Gives access to a device's [`KernelCache`], and to its notices about kernels that failed their self-check.

use std::path::{Path, PathBuf};
use std::sync::MutexGuard;

use dihedra_core::grid::Space;
use dihedra_core::rule::Rule;
use serde_json::json;

use super::Tuning;
use super::kernel_cache::KernelCache;
use crate::gpu::Gpu;
use crate::gpu::device::{Notices, locked};

impl Gpu {
    pub(in crate::gpu) fn kernel_cache(&self) -> MutexGuard<'_, KernelCache> {
        locked(&self.shared.kernel_cache)
    }

    fn notices(&self) -> MutexGuard<'_, Notices> {
        locked(&self.shared.notices)
    }

    /// From now on, the kernel cache is loaded from and saved to a file in `folder`.
    pub fn keep_records(&self, folder: &Path) {
        self.kernel_cache().use_folder(folder, json!(self.report()));
    }

    /// From now on, `listener` is called whenever a kernel fails its self-check and is replaced.
    pub fn on_notice(&self, listener: fn(&str)) {
        self.notices().listener = Some(listener);
    }

    /// The latest such message, once.
    pub fn take_notice(&self) -> Option<String> {
        self.notices().latest.take()
    }

    pub(super) fn give_notice(&self, notice: String) {
        let mut notices = self.notices();
        notices.listener.iter().for_each(|listener| listener(&notice));
        notices.latest = Some(notice);
    }

    /// The cache's key. Grids of about the same size share one, and so do all large grids.
    fn tuning_key(&self, rule: &Rule, space: Space) -> String {
        let filling = self.profile.large_side_bits;
        match space.size().map_or(filling, |size| size.cells().ilog2() / 2) {
            bits if bits >= filling => format!("{rule} from {}", 1 << filling),
            bits => format!("{rule} at {}", 1 << bits),
        }
    }

    /// The fastest kernel that a long run or a sweep has found for such a grid.
    pub fn fastest(&self, rule: &Rule, space: Space) -> Option<Tuning> {
        let found = self.kernel_cache().fastest(&self.tuning_key(rule, space));
        found.filter(|tuning| tuning.check(self, rule).is_ok())
    }

    /// The cells a second that it has been measured to step of a large pattern on the plane.
    pub(crate) fn known_speed(&self, rule: &Rule) -> Option<f64> {
        self.kernel_cache().speed(&rule.to_string())
    }

    /// Remembers that it stepped so many `cells` at this rate, if they are enough to keep it busy.
    pub(crate) fn note_speed(&self, rule: &Rule, cells: f64, generations_per_second: f64) {
        if cells >= f64::from(1 << (2 * self.profile.large_side_bits)) && generations_per_second > 0.0 {
            (self.kernel_cache()).note_speed(rule.to_string(), cells * generations_per_second);
        }
    }

    /// Remembers the fastest kernel for such a grid. Returns the file that it was saved to, if any.
    pub(crate) fn note_fastest(&self, rule: &Rule, space: Space, tuning: Tuning) -> Option<PathBuf> {
        let key = self.tuning_key(rule, space);
        log::info!("the fastest kernel for {key} is {tuning}");
        self.kernel_cache().note_fastest(key, tuning)
    }
}
