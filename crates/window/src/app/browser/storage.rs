//! Joins the files in memory to the page: the settings and the unsaved drawings are stored, and the rest downloaded.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dihedra::export::has_extension;
use dihedra_core::files;
use web_time::SystemTime;

use super::page::Page;
use crate::workbench::Folders;

const KEPT: &str = "/kept";

thread_local! {
    static PAGE: OnceCell<Page> = const { OnceCell::new() };
}

fn pass_on(path: &Path, bytes: Option<&[u8]>) {
    let Some(page) = PAGE.with(|page| page.get().cloned()) else {
        return;
    };
    let bytes = bytes.map(<[u8]>::to_vec);
    if path.starts_with(KEPT) {
        page.keep(&path.to_string_lossy(), bytes);
    } else if let Some(bytes) = bytes {
        files::forget(path);
        page.download(&path.to_string_lossy(), bytes);
    }
}

pub fn connect(page: &Page) -> Folders {
    PAGE.with(|own| _ = own.set(page.clone()));
    files::LISTENER.get_or_init(|| pass_on);
    Folders {
        config: KEPT.into(),
        data: KEPT.into(),
    }
}

/// `written` is in milliseconds since 1970.
pub fn add(path: &Path, bytes: Vec<u8>, written: f64) {
    files::put(
        path,
        bytes.into(),
        SystemTime::UNIX_EPOCH + Duration::from_millis(written as u64),
    );
}

fn is_table(path: &Path) -> bool {
    ["rule", "table", "tree"]
        .iter()
        .any(|kind| has_extension(path, kind))
}

/// Frees the patterns that were picked before. Rule tables stay, because a later pattern may name them.
pub fn forget_patterns() {
    files::paths_in(Path::new("."))
        .iter()
        .filter(|path| !is_table(path))
        .for_each(|path| files::forget(path));
}

/// Of files that came together, the patterns. If there are none, the rule tables.
pub fn to_open(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let (tables, patterns): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_table(path));
    if patterns.is_empty() { tables } else { patterns }
}
