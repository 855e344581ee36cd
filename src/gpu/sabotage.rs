//! Lets a test make the device misbehave as real drivers do. Only the test suite's build has this.

use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering};

pub struct Sabotage {
    /// Counts down to the submission that is silently dropped.
    until_drop: AtomicI64,
    /// A piece of WGSL, and what the compiler is given in its place.
    miscompiled: Mutex<Option<(String, String)>>,
}

/// From `DIHEDRA_TEST_DROP=N` and `DIHEDRA_TEST_MISCOMPILE='right=>wrong'`, for tests that run the binary.
impl Default for Sabotage {
    fn default() -> Self {
        let until_drop = std::env::var("DIHEDRA_TEST_DROP")
            .ok()
            .and_then(|number| number.parse().ok());
        let miscompiled = std::env::var("DIHEDRA_TEST_MISCOMPILE").unwrap_or_default();
        let miscompiled = miscompiled
            .split_once("=>")
            .map(|(right, wrong)| (right.into(), wrong.into()));
        Self {
            until_drop: until_drop.unwrap_or(0).into(),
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
