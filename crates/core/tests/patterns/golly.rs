//! Golly's installed collection and bgolly, as an outside opinion.

use dihedra_core::grid::{Size, Space};

use super::*;

pub const COLLECTION: &str = "/usr/share/golly/Patterns";

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(folder).expect("these tests need Golly's patterns, from the golly package");
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// bgolly's RLE has no position, so its macrocell is compared instead. The macrocell reader is itself
/// checked through RLE.
fn check_against_bgolly(path: &Path, mut ours: Pattern) {
    let name = path.to_string_lossy();
    ours.place(ours.header.space.unwrap_or(Space::Infinite)).unwrap();
    let file = std::fs::read(path).unwrap();
    let rule = ours.header.rule.unwrap_or(Rule::LIFE);
    let (algorithm, extension) = match () {
        // At range 1 we take it as the Life-like rule that it is.
        () if name.contains("Larger-than-Life") => ("Larger than Life", "rle"),
        () if rule.relative().is_relative() || rule.as_wide().is_some() => (algorithm_for(&rule), "rle"),
        () if name.ends_with(".mc") || name.ends_with(".mc.gz") => (algorithm_for(&rule), "rle"),
        () => (algorithm_for(&rule), "mc"),
    };
    // bgolly writes no RLE of a pattern so wide.
    let extension = match ours.cells.bounds() {
        Some(live) if live.size().width.max(live.size().height) > 1 << 30 => "mc",
        _ => extension,
    };
    let theirs = read(bgolly(&file, algorithm, 0, extension)).unwrap();
    assert_eq!(
        (theirs.header.rule, theirs.header.space),
        (Some(rule), ours.header.space),
        "{name}"
    );
    if extension == "mc" {
        assert_eq!(theirs.header.generation, ours.header.generation, "{name}");
        assert_eq!(theirs.cells.bounds(), ours.cells.bounds(), "{name}");
    }
    assert!(at_origin(theirs.cells) == at_origin(ours.cells), "{name}");
}

#[test]
fn the_collection_reads_as_in_bgolly_or_is_refused_by_name() {
    let options = ReadOptions {
        memory: 8 << 20,
        ..read_options()
    };
    let mut loaded = 0;
    for path in files_under(Path::new(COLLECTION)) {
        let causes: &[&str] = match path.extension().and_then(|extension| extension.to_str()) {
            // bgolly opens no archive, so `archives` has these.
            Some("zip") => continue,
            Some("lua") => &["Golly script"],
            _ => &["von Neumann rules", "too big"],
        };
        match pattern::open(&path, &options).and_then(whole) {
            Ok(pattern) => {
                let notice = path
                    .ends_with("line-puffer-unstable.rle")
                    .then_some("a second pattern");
                assert_notices(&pattern, notice.as_slice(), &path.to_string_lossy());
                check_against_bgolly(&path, pattern);
                loaded += 1;
            }
            Err(error) => assert!(
                causes.iter().any(|cause| error.to_string().contains(cause)),
                "{error}"
            ),
        }
    }
    assert!(loaded >= 315, "only {loaded} loaded");
}

#[test]
fn golly_opens_what_we_write_in_the_same_place_with_the_same_rule() {
    let size = Size::new(67, 46);
    for (rule, space, body) in [
        ("B3/S23", None, "#CXRLE Pos=-1000,77 Gen=12\nbo$2bo$3o9$20b3o!"),
        ("B3/S23", None, "o!"),
        (
            "B2-a/S12",
            Some(Space::Torus(size)),
            "#CXRLE Pos=-33,-23\no45$66bo!",
        ),
        ("B36/S23", Some(Space::Dead(size)), "#CXRLE Pos=5,-7\n2o$o!"),
        (
            "B2/S345/C4",
            Some(Space::Torus(size)),
            "#CXRLE Pos=-9,3 Gen=5\nABC$.A!",
        ),
        ("B2-a/S/C256", None, "#CXRLE Pos=16,17\nApA$yO!"),
        ("B2o/S2m34H", None, "#CXRLE Pos=-3,2\n2o$obo!"),
        ("LifeHistory", None, "#CXRLE Pos=-3,2\nABC$DEF!"),
        ("WireWorld", None, "#CXRLE Pos=-3,2\nABC!"),
        ("Banks-I", None, "#CXRLE Pos=-3,2\n2o$obo9$20bo!"),
    ] {
        let Pattern {
            mut header, cells, ..
        } = read_with(body, &under(rule)).unwrap();
        header.space = space;
        header.notes.name = Some("R is for name".into());
        header.notes.comments = vec!["Good words".into(), "3o$".repeat(10_000)];
        for format in [Format::Rle, Format::Macrocell, Format::Life106, Format::Plaintext] {
            if (Target { format, gzip: false }).check(&header).is_err() {
                continue;
            }
            let theirs = read(bgolly(
                &written(format, &header, &cells),
                algorithm_for(header.rule.as_ref().unwrap()),
                0,
                "mc",
            ))
            .unwrap();
            assert_eq!(
                (theirs.header.rule, theirs.header.space),
                (header.rule.clone(), space),
                "{format:?}"
            );
            if format == Format::Plaintext {
                assert_eq!(at_origin(theirs.cells), at_origin(cells.clone()));
                continue;
            }
            assert_eq!(theirs.cells, cells, "{rule}, {format:?}");
            if format != Format::Life106 {
                assert_eq!(theirs.header.generation, header.generation);
            }
        }
    }
}

#[test]
fn golly_opens_a_tree_under_a_table_of_two_states() {
    let Pattern { header, cells, .. } =
        read_with("#CXRLE Pos=-3,2\n2o$obo9$20bo!", &under("Banks-I")).unwrap();
    let target = Target {
        format: Format::Macrocell,
        gzip: false,
    };
    let (mut tree, mut file) = (pattern::tree_of(&cells, 1, 1 << 20).unwrap(), Vec::new());
    pattern::write(&target, &header, &mut tree, &mut file).unwrap();
    assert_eq!(read(bgolly(&file, "RuleLoader", 0, "mc")).unwrap().cells, cells);
}

/// Golly 5 runs each of these spellings as the rule, and refuses or miscounts the canonical text.
#[test]
fn larger_than_life_is_written_as_golly_5_runs_it() {
    for (text, spelling) in [
        ("R2,C2,S,B3-4", "R2,C2,S,B3-4"),
        ("R2,C5,S,B,NN", "R2,C5,S,B,NN"),
        ("R2,C0,M1,S4..10,B0..4,NM", "R2,C0,M0,S3..9,B0..4,NM"),
    ] {
        let Pattern { header, cells, .. } = read_with("o!", &under(text)).unwrap();
        let file = String::from_utf8(written(Format::Rle, &header, &cells)).unwrap();
        assert!(file.contains(&format!("rule = {spelling}\n")), "{file}");
        assert_eq!(read(file).unwrap().header.rule, header.rule);
    }
}

#[test]
fn a_pattern_with_no_position_is_centred_as_in_golly() {
    for (stated, board) in [(3, 7), (3, 8), (4, 7), (4, 8), (7, 7), (8, 8)] {
        for file in [
            format!("x = {stated}, y = 3, rule = B3/S23:T{board},9\nbo$2bo$3o!\n"),
            format!("#MCell 4.20\n#RULE 23/3\n#BOARD {board}x{board}\n#WRAP 1\n#L {stated}A$A\n"),
        ] {
            let mut ours = read(&file).unwrap();
            ours.place(ours.header.space.unwrap()).unwrap();
            assert_eq!(
                ours.cells,
                read(bgolly(file.as_bytes(), "HashLife", 0, "mc")).unwrap().cells,
                "{file}"
            );
        }
    }
}
