//! Lets a test make the device misbehave as real drivers do. Only tests, and the feature `sabotage`, have this.

use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering};

pub struct Sabotage {
    /// Counts down to the submission that is silently dropped.
    until_drop: AtomicI64,
    /// Counts down to the allocation that finds the memory full. It then stays full.
    until_full: AtomicI64,
    /// A texture of more texels is made so large that the driver has no memory for it.
    most_texels: AtomicI64,
    /// A piece of WGSL, and what the compiler is given in its place.
    miscompiled: Mutex<Option<(String, String)>>,
}

/// From `DIHEDRA_TEST_DROP=N`, `DIHEDRA_TEST_MOST_TEXELS=N` and `DIHEDRA_TEST_MISCOMPILE='right=>wrong'`, for tests that
/// run the binary.
impl Default for Sabotage {
    fn default() -> Self {
        let number = |name| std::env::var(name).ok()?.parse().ok();
        let miscompiled = std::env::var("DIHEDRA_TEST_MISCOMPILE").unwrap_or_default();
        let miscompiled = miscompiled
            .split_once("=>")
            .map(|(right, wrong)| (right.into(), wrong.into()));
        Self {
            until_drop: number("DIHEDRA_TEST_DROP").unwrap_or(0).into(),
            until_full: i64::MAX.into(),
            most_texels: number("DIHEDRA_TEST_MOST_TEXELS").unwrap_or(i64::MAX).into(),
            miscompiled: miscompiled.into(),
        }
    }
}

impl Sabotage {
    /// Silently drops a later submission: with `number` 1, the next.
    pub fn drop_submission(&self, number: i64) {
        self.until_drop.store(number, Ordering::Relaxed);
    }

    /// Whether the submission that was to be dropped has come.
    pub fn has_dropped(&self) -> bool {
        self.until_drop.load(Ordering::Relaxed) <= 0
    }

    /// Lets so many more allocations through. After those, only the ones that draw on the reserve succeed.
    pub fn fill_memory_after(&self, allocations: i64) {
        self.until_full.store(allocations, Ordering::Relaxed);
    }

    /// Whether an allocation has found the memory full.
    pub fn has_filled_memory(&self) -> bool {
        self.until_full.load(Ordering::Relaxed) < 0
    }

    /// From now on, the driver itself fails to make any larger texture.
    pub fn limit_textures(&self, texels: i64) {
        self.most_texels.store(texels, Ordering::Relaxed);
    }

    pub(super) fn is_memory_full(&self) -> bool {
        self.until_full.fetch_sub(1, Ordering::Relaxed) <= 0
    }

    pub(super) fn texture_size(&self, size: wgpu::Extent3d, limits: &wgpu::Limits) -> wgpu::Extent3d {
        let texels = i64::from(size.width) * i64::from(size.height) * i64::from(size.depth_or_array_layers);
        if texels <= self.most_texels.load(Ordering::Relaxed) {
            return size;
        }
        wgpu::Extent3d {
            width: limits.max_texture_dimension_2d,
            height: limits.max_texture_dimension_2d,
            depth_or_array_layers: limits.max_texture_array_layers,
        }
    }

    /// From now on, replaces `right` with `wrong` in every shader that is compiled.
    pub fn miscompile(&self, right: &str, wrong: &str) {
        *self.miscompiled.lock().unwrap() = Some((right.into(), wrong.into()));
    }

    pub(super) fn drops_submission(&self) -> bool {
        self.until_drop.fetch_sub(1, Ordering::Relaxed) == 1
    }

    pub(super) fn as_compiled(&self, source: String) -> String {
        match &*self.miscompiled.lock().unwrap() {
            Some((right, wrong)) => source.replace(right, wrong),
            None => source,
        }
    }
}
