//! Zip archives, and their members.

use dihedra_core::pattern::choices_in;

use super::*;

const RLE: &str = "x = 3, y = 3\nbo$2bo$3o!\n";
const BLOCK: &str = "OO\nOO\n";

/// Opens `inner` in an archive on disk.
fn open_in(archive: &[u8], inner: &str) -> Result<Pattern> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("all.zip");
    std::fs::write(&path, archive).unwrap();
    let path = if inner.is_empty() { path } else { path.join(inner) };
    let outcome = pattern::open(&path, &read_options()).and_then(whole);
    assert_eq!(
        folder.path().read_dir().unwrap().count(),
        1,
        "something was unpacked"
    );
    outcome
}

#[test]
fn the_only_pattern_opens_whatever_is_beside_it() {
    let cells = read(RLE).unwrap().cells;
    for (name, contents) in [
        ("ships/glider.RLE", RLE.into()),
        ("glider.txt", ".#.\n..#\n###\n".into()),
        ("glider", RLE.into()),
        ("glider.rle.gz", gzipped(RLE.as_bytes())),
        (
            "../../glider.json",
            written(Format::Json, &Header::default(), &cells),
        ),
        ("glider.png", written(Format::Png, &Header::default(), &cells)),
        (
            "glider.dihedra",
            written(Format::Snapshot, &Header::default(), &cells),
        ),
    ] {
        let archive = zipped(&[
            ("README.txt", BLOCK.into()),
            ("notes.txt", "Found in\n1970.\n".into()),
            ("__MACOSX/._glider.rle", vec![0, 5, 22, 7]),
            ("Drift.rule", "@RULE Drift\n".into()),
            (name, contents),
        ]);
        for outcome in [open_in(&archive, ""), read(&archive), read(gzipped(&archive))] {
            let pattern = outcome.unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(drawn(&pattern), GLIDER, "{name}");
            assert_notices(&pattern, &[], name);
        }
    }
}

#[test]
fn several_patterns_are_listed_and_one_is_named_by_its_path() {
    let archive = zipped(&[
        ("b/same.rle", RLE),
        ("a/same.rle", BLOCK),
        ("a/block\u{1b}.cells", BLOCK),
    ]);
    let list = "\n  a/block_.cells\n  a/same.rle\n  b/same.rle";
    assert_refused(open_in(&archive, ""), "all.zip: the zip archive holds 3 patterns");
    assert_refused(open_in(&archive, ""), list);
    assert_refused(
        open_in(&archive, "other.rle"),
        &format!("no such file; its patterns are:{list}"),
    );
    assert_refused(open_in(&archive, "same.rle"), "several files of that name");
    assert_eq!(drawn(&open_in(&archive, "b/same.rle").unwrap()), GLIDER);
    assert_eq!(drawn(&open_in(&archive, "block_.cells").unwrap()), "OO/OO");
}

#[test]
fn a_script_is_never_run_and_is_mentioned() {
    let script = ("init.lua", "local g = golly()\n");
    let pattern = read(zipped(&[script, ("glider.rle", RLE)])).unwrap();
    assert_notices(
        &pattern,
        &["the archive's script, init.lua, was not run"],
        "a script",
    );
    assert_refused(
        read(zipped(&[script])),
        "no pattern, and its Golly script, init.lua,",
    );
}

/// The archive, with another unpacked size in the record of its last member.
fn with_stated_size(mut archive: Vec<u8>, size: u32) -> Vec<u8> {
    let record = archive
        .windows(4)
        .rposition(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    archive[record + 24..][..4].copy_from_slice(&size.to_le_bytes());
    archive
}

#[test]
fn a_bad_archive_is_refused_with_the_cause() {
    let archive = zipped(&[("a.rle", RLE)]);
    let padded = zipped(&[("a.rle", RLE.to_owned() + &" ".repeat(1 << 20))]);
    let mut altered = archive.clone();
    altered[40] ^= 1;
    for (file, cause) in [
        (
            archive[..archive.len() - 30].to_vec(),
            "the zip archive is damaged or cut short",
        ),
        (altered, "a.rle: the zip archive is damaged"),
        (
            with_stated_size(padded.clone(), 1 << 30),
            "a.rle: it unpacks past the limit of 192 MiB",
        ),
        (with_stated_size(padded, 100), "a.rle: the zip archive is damaged"),
        (
            zipped(&[("a.rle.gz", gzipped(&vec![b' '; 1 << 20]).repeat(300))]),
            "unpacks past the limit",
        ),
        (zipped(&[("a.rle", &archive)]), "a zip archive inside another"),
        (zipped(&[("a.rle", "o$\n?!")]), "sample: a.rle: line 2: `?`"),
        (
            zipped(&[("Drift.rule", "@RULE Drift")]),
            "no pattern, only:\n  Drift.rule",
        ),
        (zipped(&[] as &[(&str, &str)]), "the zip archive is empty"),
    ] {
        assert_refused(read(file), cause);
    }
}

#[test]
fn no_damage_to_an_archive_panics_or_changes_the_cells() {
    let archive = zipped(&[("a.rle", RLE)]);
    for (at, mask) in (0..archive.len()).flat_map(|at| [(at, 1), (at, 0xff)]) {
        let mut damaged = archive.clone();
        damaged[at] ^= mask;
        if let Ok(pattern) = read(damaged) {
            assert_eq!(drawn(&pattern), GLIDER, "byte {at}");
        }
    }
}

#[test]
fn the_archives_of_gollys_collection_give_their_patterns() {
    let collection = Path::new(golly::COLLECTION);
    // A rule with every state stands in for the tables.
    let options = under("/2/256");
    let (mut single, mut listed) = (0, 0);
    for path in golly::files_under(collection)
        .iter()
        .filter(|path| path.extension() == Some("zip".as_ref()))
    {
        let open = |path: &Path| {
            pattern::open(path, &options)
                .and_then(whole)
                .map(|pattern| pattern.cells.population())
        };
        if let Some(names) = choices_in(path) {
            assert!(
                names.iter().all(|name| open(&path.join(name)).unwrap() > 0),
                "{path:?}"
            );
            listed += names.len();
        } else if path.ends_with("unit-fraction-orthogonal-spaceships.zip") {
            assert_refused(open(path), "Golly script");
        } else {
            assert!(open(path).unwrap() > 0, "{path:?}");
            single += 1;
        }
    }
    assert_eq!((single, listed), (8, 10));
}
