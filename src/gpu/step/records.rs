//! What has been learnt about one adapter and driver: the kernels that passed their check, and the fastest ones.
//!
//! The command line keeps it in a file. That is only a cache, so one that cannot be read or written is ignored.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Tuning;
use crate::gpu::Gpu;
use crate::grid::Space;
use crate::pattern::replace_file;
use crate::rule::Rule;

const KEPT_CHECKS: usize = 1024;

#[derive(Default, Serialize, Deserialize)]
struct Learnt {
    adapter: Value,
    /// Hashes of WGSL, the latest last.
    passed: VecDeque<u64>,
    /// By rule and size of grid.
    fastest: BTreeMap<String, Tuning>,
}

#[derive(Default)]
pub struct Records {
    learnt: Learnt,
    file: Option<PathBuf>,
    say: Option<fn(&str)>,
    /// The latest that the window has not shown.
    notice: Option<String>,
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Records {
    fn reload(&mut self) {
        let read = |file: &PathBuf| serde_json::from_slice::<Learnt>(&std::fs::read(file).ok()?).ok();
        if let Some(learnt) = self
            .file
            .as_ref()
            .and_then(read)
            .filter(|found| found.adapter == self.learnt.adapter)
        {
            self.learnt = learnt;
        }
    }

    /// Starts from the file, which another process may have added to. Returns the file if it was written.
    fn change(&mut self, change: impl FnOnce(&mut Learnt)) -> Option<PathBuf> {
        self.reload();
        change(&mut self.learnt);
        let file = self.file.clone()?;
        let text = serde_json::to_vec_pretty(&self.learnt).ok()?;
        let is_written = std::fs::create_dir_all(file.parent()?).is_ok()
            && replace_file(&file, |out| Ok(out.write_all(&text)?)).is_ok();
        if !is_written {
            // The next reload must not undo what is now known only here.
            self.file = None;
        }
        is_written.then_some(file)
    }
}

impl Gpu {
    fn records(&self) -> MutexGuard<'_, Records> {
        self.shared.records.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// From now on, what is learnt about this adapter and driver is kept in a file in `folder`.
    pub fn keep_records(&self, folder: &Path) {
        let (adapter, mut records) = (json!(self.report()), self.records());
        records.file = Some(folder.join(format!("kernels-{:016x}.json", hash_of(adapter.to_string()))));
        records.learnt.adapter = adapter;
        records.reload();
    }

    /// Has `say` told at once of each kernel that fails its check.
    pub fn on_notice(&self, say: fn(&str)) {
        self.records().say = Some(say);
    }

    pub fn take_notice(&self) -> Option<String> {
        self.records().notice.take()
    }

    pub(super) fn give_notice(&self, notice: String) {
        let mut records = self.records();
        records.say.iter().for_each(|say| say(&notice));
        records.notice = Some(notice);
    }

    pub(super) fn has_passed(&self, wgsl: &str) -> bool {
        self.records().learnt.passed.contains(&hash_of(wgsl))
    }

    pub(super) fn note_passed(&self, wgsl: &str) {
        self.records().change(|learnt| {
            learnt.passed.push_back(hash_of(wgsl));
            learnt
                .passed
                .drain(..learnt.passed.len().saturating_sub(KEPT_CHECKS));
        });
    }

    /// A grid with a side of 2 to this power keeps the adapter busy.
    pub(super) fn filling_side_bits(&self) -> u32 {
        if self.is_software() { 12 } else { 13 }
    }

    /// Grids whose sides are within a factor of two share a key, and so do all that fill the adapter.
    fn tuning_key(&self, rule: Rule, space: Space) -> String {
        let filling = self.filling_side_bits();
        match space.size().map_or(filling, |size| size.cells().ilog2() / 2) {
            bits if bits >= filling => format!("{rule} from {}", 1 << filling),
            bits => format!("{rule} at {}", 1 << bits),
        }
    }

    /// The fastest kernel that a long run or a sweep has found for such a grid.
    pub fn fastest(&self, rule: Rule, space: Space) -> Option<Tuning> {
        let found = self
            .records()
            .learnt
            .fastest
            .get(&self.tuning_key(rule, space))
            .copied();
        found.filter(|tuning| tuning.check(self, rule).is_ok())
    }

    /// Returns the file that now holds it, if there is one.
    pub fn note_fastest(&self, rule: Rule, space: Space, tuning: Tuning) -> Option<PathBuf> {
        self.records().change(|learnt| {
            learnt.fastest.insert(self.tuning_key(rule, space), tuning);
        })
    }
}
