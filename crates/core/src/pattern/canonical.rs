//! Canonical paths, spelled as a user would type them.

use std::io;
use std::path::{Path, PathBuf};

/// As `canonicalize`, but without the `\\?\` that Windows puts in front.
pub fn canonical_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().map(without_verbatim_prefix)
}

/// A long path needs no prefix either: the standard library adds it again for each call.
pub fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let Some(rest) = path.to_str().and_then(|text| text.strip_prefix(r"\\?\")) else {
        return path;
    };
    match rest.strip_prefix(r"UNC\") {
        // Without the prefix Windows trims these, and the path would name another file.
        _ if rest.split('\\').any(|name| name.ends_with(['.', ' '])) => path,
        Some(share) => format!(r"\\{share}").into(),
        None if rest.get(1..3) == Some(r":\") => rest.into(),
        // A volume with no drive letter has no other name.
        None => path,
    }
}
