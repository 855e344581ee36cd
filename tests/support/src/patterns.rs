//! Reads, writes and compares pattern files, with `bgolly` as a second opinion.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Point};
use dihedra_core::pattern::{self, Format, Header, Opened, Pattern, ReadOptions, Target};
use dihedra_core::rule::Rule;
use proptest::test_runner::{Config, RngSeed};

use crate::defaults::read_options;
use crate::repository::repository;

pub const GLIDER: &str = ".O./..O/OOO";

pub const GOLLY_TABLES: &str = "/usr/share/golly/Rules";

pub const FORMATS: [Format; 7] = [
    Format::Rle,
    Format::Plaintext,
    Format::Life106,
    Format::Macrocell,
    Format::Json,
    Format::Png,
    Format::Snapshot,
];

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn fixture(name: &str) -> PathBuf {
    repository("tests/fixtures").join(name)
}

/// Reads a snapshot to its end, so that every format gives a pattern.
pub fn whole(opened: Opened) -> Result<Pattern> {
    let mut snapshot = match opened {
        Opened::Pattern(pattern) => return Ok(pattern),
        Opened::Snapshot(snapshot) => snapshot,
        Opened::Boards(_) => panic!("boards are no pattern"),
    };
    let mut runs = Vec::new();
    while let Some(patch) = snapshot.next_patch()? {
        for y in patch.area().top..patch.area().bottom {
            patch.runs_in_row(y, |run| -> Result<()> {
                runs.push(run);
                Ok(())
            })?;
        }
    }
    Ok(Pattern {
        header: snapshot.header().clone(),
        cells: Cells::from_unordered(runs),
        positioned: true,
        ..Pattern::default()
    })
}

pub fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Pattern> {
    whole(pattern::read(
        Cursor::new(bytes.as_ref().to_vec()),
        "sample",
        options,
    )?)
}

pub fn read(bytes: impl AsRef<[u8]>) -> Result<Pattern> {
    read_with(bytes, &read_options())
}

pub fn under(rule: &str) -> ReadOptions<'static> {
    ReadOptions {
        rule: Some(Box::leak(Box::new(rule.parse().unwrap()))),
        ..read_options()
    }
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, cause: &str) {
    let Err(error) = outcome else {
        panic!("accepted, but should have said: {cause}")
    };
    assert!(
        error.to_string().contains(cause),
        "expected \"{cause}\" in: {error}"
    );
}

/// The pattern has just these notices, each given by a part of its text.
#[track_caller]
pub fn assert_notices(pattern: &Pattern, parts: &[&str], case: &str) {
    let notices: Vec<_> = pattern.notices.iter().map(ToString::to_string).collect();
    let is_expected = notices.len() == parts.len()
        && notices
            .iter()
            .zip(parts)
            .all(|(notice, part)| notice.contains(part));
    assert!(is_expected, "{case}: expected {parts:?}, and found {notices:?}");
}

/// Loads with these rows, and with just these notices.
#[track_caller]
pub fn assert_reads(text: &str, rows: &str, notices: &[&str]) -> Pattern {
    let pattern = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(drawn(&pattern), rows, "{text:?}");
    assert_notices(&pattern, notices, text);
    pattern
}

/// A zip archive of these paths and contents.
pub fn zipped(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in members {
        archive
            .start_file(*path, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(contents.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn written(format: Format, header: &Header, cells: &Cells) -> Vec<u8> {
    let mut out = Vec::new();
    pattern::write(
        &Target { format, gzip: false },
        header,
        &mut cells.clone(),
        &mut out,
    )
    .unwrap();
    out
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// The rows of the bounding box, joined by `/`: `.` dead, `O` alive with two states, else the state.
pub fn drawn(pattern: &Pattern) -> String {
    let area = pattern.cells.bounds().unwrap_or_default();
    let two_states = pattern.header.rule.as_ref().is_none_or(|rule| rule.states() == 2);
    let mut rows = vec![vec![b'.'; area.size().width as usize]; area.size().height as usize];
    for run in pattern.cells.runs() {
        let symbol = if two_states && run.state == 1 {
            b'O'
        } else {
            b'0' + run.state
        };
        rows[(run.y - area.top) as usize][(run.x - area.left) as usize..][..run.len as usize].fill(symbol);
    }
    String::from_utf8(rows.join(&b'/')).unwrap()
}

pub fn corner(pattern: &Pattern) -> Point {
    pattern.cells.bounds().unwrap().corner()
}

/// The one of bgolly's algorithms that runs a rule.
pub fn algorithm_for(rule: &Rule) -> &'static str {
    match rule {
        _ if ["JvN29", "Nobili32", "Hutton32"].contains(&rule.to_string().as_str()) => "JvN",
        Rule::Table(_) | Rule::Marked(_) => "RuleLoader",
        Rule::Wide(_) => "Larger than Life",
        _ if rule.is_born_from_nothing() || rule.is_relative() => "QuickLife",
        _ if rule.states() > 2 => "Generations",
        _ => "HashLife",
    }
}

pub fn at_origin(mut cells: Cells) -> Cells {
    let corner = cells.bounds().unwrap_or_default().corner();
    cells.translate(Point::new(-corner.x, -corner.y));
    cells
}

/// Has bgolly open `file`, run it to `generation`, and write it in the format of `extension`.
pub fn bgolly(file: &[u8], algorithm: &str, generation: u64, extension: &str) -> Vec<u8> {
    bgolly_with_tables(Path::new(GOLLY_TABLES), file, algorithm, generation, extension)
}

pub fn bgolly_with_tables(
    tables: &Path,
    file: &[u8],
    algorithm: &str,
    generation: u64,
    extension: &str,
) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("in");
    let output = folder.path().join(format!("out.{extension}"));
    std::fs::write(&input, file).unwrap();
    let mut command = Command::new("bgolly");
    command.args([
        "-q",
        "-q",
        "-s",
        &format!("{}/", tables.display()),
        "-a",
        algorithm,
        "-m",
        &generation.to_string(),
        "-o",
    ]);
    let run = command
        .arg(&output)
        .arg(&input)
        .output()
        .expect("these tests need bgolly, from the golly package");
    std::fs::read(output).unwrap_or_else(|_| panic!("bgolly wrote nothing: {run:?}"))
}

/// A live cell becomes `next`, and nothing else changes.
pub fn table_text(name: &str, next: u8) -> String {
    format!(
        "@RULE {name}\n@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:none\n\
         var a={{0,1,2,3}}\nvar b={{a}}\n1,a,b,{next}\n"
    )
}

/// A macrocell file of blocks, which fill a square whose side is 2 to the power of `level`.
/// Blocks at every eighth cell, in a square of 2^`level` cells a side.
pub fn lattice_of_blocks(level: u32) -> String {
    let branch = |level: u32| format!("{level} {0} {0} {0} {0}\n", level - 3);
    format!(
        "[M2]\n#R B3/S23\n$.**$.**$\n{}",
        (4..=level).map(branch).collect::<String>()
    )
}
