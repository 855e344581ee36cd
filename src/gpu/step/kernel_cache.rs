//! What is known about one adapter and driver: the kernels that passed their self-check, the fastest ones, and its speed.
//!
//! The command line keeps this in a file. It is only a cache, so a file that cannot be read or written is ignored.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use dihedra_core::pattern::replace_file;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Tuning;

/// The most passed self-checks that are remembered, and the most fastest kernels.
const KEPT_ENTRIES: usize = 1024;

/// The contents of the file.
#[derive(Default, Serialize, Deserialize)]
struct Entries {
    /// The report of the adapter that the entries are about.
    adapter: Value,
    /// Hashes of the WGSL that passed, oldest first.
    passed: VecDeque<u64>,
    /// The key names a rule and a size of grid.
    fastest: BTreeMap<String, Tuning>,
    /// The most cells a second that it has stepped of a large pattern on the plane, by rule.
    #[serde(default)]
    speeds: BTreeMap<String, f64>,
}

#[derive(Default)]
pub struct KernelCache {
    entries: Entries,
    file: Option<PathBuf>,
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn insert_within_limit<T>(entries: &mut BTreeMap<String, T>, key: String, value: T) {
    // The file does not say which is the oldest.
    if entries.len() >= KEPT_ENTRIES {
        entries.pop_first();
    }
    entries.insert(key, value);
}

impl KernelCache {
    /// Loads the file that `folder` has for this adapter, and saves all later changes to it.
    pub fn use_folder(&mut self, folder: &Path, adapter: Value) {
        let file = folder.join(format!("kernels-{:016x}.json", hash_of(adapter.to_string())));
        log::debug!("the kernel cache is {}", file.display());
        self.file = Some(file);
        self.entries.adapter = adapter;
        self.reload();
    }

    pub fn has_passed(&self, wgsl: &str) -> bool {
        self.entries.passed.contains(&hash_of(wgsl))
    }

    pub fn note_passed(&mut self, wgsl: &str) {
        self.change(|Entries { passed, .. }| {
            passed.push_back(hash_of(wgsl));
            passed.drain(..passed.len().saturating_sub(KEPT_ENTRIES));
        });
    }

    pub fn fastest(&self, key: &str) -> Option<Tuning> {
        self.entries.fastest.get(key).copied()
    }

    /// Returns the file, if it was written.
    pub fn note_fastest(&mut self, key: String, tuning: Tuning) -> Option<PathBuf> {
        self.change(|entries| insert_within_limit(&mut entries.fastest, key, tuning))
    }

    pub fn speed(&self, rule: &str) -> Option<f64> {
        self.entries.speeds.get(rule).copied()
    }

    /// Keeps the better of this and the known one, because a busy machine only ever measures too little.
    pub fn note_speed(&mut self, rule: String, cells_per_second: f64) {
        if self.speed(&rule).is_none_or(|known| known < cells_per_second) {
            self.change(|entries| insert_within_limit(&mut entries.speeds, rule, cells_per_second));
        }
    }

    fn reload(&mut self) {
        let read = |file: &PathBuf| serde_json::from_slice::<Entries>(&std::fs::read(file).ok()?).ok();
        let found = self.file.as_ref().and_then(read);
        if let Some(entries) = found.filter(|found| found.adapter == self.entries.adapter) {
            self.entries = entries;
        }
    }

    /// Reloads the file first, because another process may have added to it. Returns the file if it was written.
    fn change(&mut self, change: impl FnOnce(&mut Entries)) -> Option<PathBuf> {
        self.reload();
        change(&mut self.entries);
        let file = self.file.clone()?;
        let text = serde_json::to_vec_pretty(&self.entries).ok()?;
        let is_written = std::fs::create_dir_all(file.parent()?).is_ok()
            && replace_file(&file, |out| Ok(out.write_all(&text)?)).is_ok();
        if !is_written {
            log::warn!("cannot write the kernel cache {}", file.display());
            // Stop using the file, or the next reload would undo this change.
            self.file = None;
        }
        is_written.then_some(file)
    }
}
