//! Canonical paths, spelled as a user would type them.

use std::io;
use std::path::{Path, PathBuf};

/// As `canonicalize`, but without the `\\?\` that Windows puts in front.
pub fn canonical_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().map(without_verbatim_prefix)
}

/// A long path needs no prefix either: the standard library adds it again for each call.
fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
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

#[cfg(test)]
mod tests {
    use super::without_verbatim_prefix;

    #[test]
    fn windows_paths_lose_their_verbatim_prefix_unless_they_need_it() {
        let plain = |path: &str| without_verbatim_prefix(path.into()).display().to_string();
        assert_eq!(plain(r"\\?\C:\Users\me\gun.rle"), r"C:\Users\me\gun.rle");
        assert_eq!(plain(r"\\?\C:\"), r"C:\");
        assert_eq!(plain(r"\\?\UNC\server\share\gun.rle"), r"\\server\share\gun.rle");
        for kept in [
            r"\\?\Volume{0}\gun.rle",
            r"\\?\C:\dotted.\gun.rle",
            r"C:\gun.rle",
            "/home/me/gun.rle",
        ] {
            assert_eq!(plain(kept), kept);
        }
    }
}
