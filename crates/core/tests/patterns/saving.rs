//! Choosing a format, and replacing a file whole or not at all.

use std::fs;

use dihedra_core::error::Error;
use dihedra_core::pattern::replace_file;

use super::*;

fn put(path: &Path, text: &str) -> Result<()> {
    replace_file(path, |out| Ok(out.write_all(text.as_bytes())?))
}

fn file_count(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn the_extension_picks_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let mut glider = read("bo$2bo$3o!").unwrap();
    for (extension, format) in ["RLE", "cells", "lif", "mc", "json", "png", "dihedra"]
        .into_iter()
        .zip(FORMATS)
    {
        for (ending, gzip) in [("", false), (".gz", true)] {
            let path = folder.path().join(format!("a.b.{extension}{ending}"));
            assert_eq!(Target::for_path(&path), Ok(Target { format, gzip }));
            pattern::save(&path, &glider.header, &mut glider.cells).unwrap();
            assert_eq!(fs::read(&path).unwrap().starts_with(&[0x1f, 0x8b]), gzip);
            assert_eq!(
                drawn(&whole(pattern::open(&path, &read_options()).unwrap()).unwrap()),
                GLIDER
            );
        }
    }
    assert_eq!(
        Target::for_path(Path::new("-")),
        Ok(Target {
            format: Format::Rle,
            gzip: false
        })
    );
    for name in ["a.bmp", "a", "a.gz"] {
        assert_refused(
            Target::for_path(Path::new(name)),
            ".rle, .cells, .lif, .mc, .json, .npy, .png or .dihedra",
        );
    }
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.rle");
    put(&path, "old").unwrap();
    let failing = replace_file(&path, |out| {
        out.write_all(&[0; 100_000])?;
        Err(Error::failed("no more"))
    });
    assert_refused(failing, "kept.rle: no more");
    assert_eq!(
        (
            fs::read_to_string(&path).unwrap().as_str(),
            file_count(folder.path())
        ),
        ("old", 1)
    );
    assert_refused(
        put(&folder.path().join("missing/a.rle"), ""),
        "there is no folder",
    );
    assert_refused(put(folder.path(), ""), "it is a folder");
}

/// The name of the one draft in `folder`.
fn draft_in(folder: &Path) -> String {
    let mut names = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.find(|name| name.ends_with(".part")).unwrap()
}

/// None of these drafts is locked, which is how another node's looks where locks are local.
#[test]
fn only_a_draft_that_is_known_to_be_abandoned_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    let mut own = String::new();
    replace_file(&folder.path().join("first"), |_| {
        own = draft_in(folder.path());
        Ok(())
    })
    .unwrap();
    let mut ended = std::process::Command::new(std::env::current_exe().unwrap())
        .arg("--list")
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    ended.wait().unwrap();
    let of_ended = own.replacen(&std::process::id().to_string(), &ended.id().to_string(), 1);
    let elsewhere = |name: &str| format!(".dihedra-{}@other-node-{name}.part", ended.id());
    let drafts = [
        (own, 0, true),
        (of_ended, 0, false),
        (elsewhere("recent"), 2, true),
        (elsewhere("old"), 8, false),
        (".dihedra-unnamed.part".to_owned(), 0, true),
        ("other.part".to_owned(), 8, true),
    ];
    for (name, days, _) in &drafts {
        let written = std::time::SystemTime::now() - std::time::Duration::from_secs(days * 86_400);
        fs::write(folder.path().join(name), "half").unwrap();
        let file = fs::File::options().write(true).open(folder.path().join(name));
        file.unwrap().set_modified(written).unwrap();
    }
    put(&folder.path().join("second"), "whole").unwrap();
    for (name, _, stays) in drafts {
        assert_eq!(folder.path().join(&name).exists(), stays, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, file, ordinary] = ["link", "file", "ordinary"].map(|name| folder.path().join(name));
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("file", &link).unwrap();
    fs::write(&ordinary, "").unwrap();
    put(&link, "first").unwrap();
    assert_eq!(mode(&file), mode(&ordinary));

    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    put(&link, "second").unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (fs::read_to_string(&file).unwrap().as_str(), mode(&file)),
        ("second", 0o640)
    );

    fs::set_permissions(&file, fs::Permissions::from_mode(0o440)).unwrap();
    assert_refused(put(&file, "third"), "read-only");
}

#[cfg(target_os = "linux")]
#[test]
fn a_device_is_written_directly_and_a_full_one_is_reported() {
    put(Path::new("/dev/null"), "gone").unwrap();
    assert_refused(put(Path::new("/dev/full"), "stuck"), "/dev/full: No space left");
}
