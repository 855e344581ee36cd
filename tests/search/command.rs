//! Checkpoints, shards, the catalogue, and wrong calls.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::process::{DIHEDRA, program};
use crate::repository::repository;

pub fn dihedra(folder: &Path, arguments: &str) -> Command {
    let mut command = program();
    command.current_dir(folder).args(arguments.split(' '));
    command
}

pub fn succeeded(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output
}

pub fn json_of(folder: &Path, arguments: &str) -> Value {
    serde_json::from_slice(&succeeded(&mut dihedra(folder, arguments)).stdout).unwrap()
}

#[test]
fn a_killed_search_resumes_to_the_same_census() {
    let folder = tempdir().unwrap();
    let (folder, search) = (folder.path(), "search --soups 600 --seed 9 --max-gens 600");
    // One soup at a time, so that most are still to do when the first is saved.
    let slowly = format!("{search} --checkpoint saved.json --checkpoint-every 0 --batch 1");
    let mut child = dihedra(folder, &slowly).stdout(Stdio::null()).spawn().unwrap();
    while !folder.join("saved.json").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let done = json_of(folder, "search --merge saved.json --json")["soups"]
        .as_u64()
        .unwrap();
    assert!((1..600).contains(&done));

    let resumed = succeeded(&mut dihedra(
        folder,
        "search --soups 600 --max-gens 600 --checkpoint saved.json",
    ));
    assert!(String::from_utf8_lossy(&resumed.stderr).contains(&format!("with {done} soups done")));
    succeeded(&mut dihedra(folder, &format!("{search} --out single.json")));
    let [resumed, single] =
        ["saved.json", "single.json"].map(|file| fs::read_to_string(folder.join(file)).unwrap());
    assert_eq!(resumed, single);
}

/// scripts/checks/slurm runs it under Slurm itself.
#[cfg(unix)]
#[test]
fn the_batch_script_makes_shards_that_merge_into_the_single_run() {
    let folder = tempdir().unwrap();
    let (folder, flags) = (folder.path(), "--soups 101 --seed 2 --max-gens 400");
    for task in ["1", "2"] {
        let variables = [
            ("DIHEDRA", DIHEDRA),
            ("SLURM_ARRAY_TASK_ID", task),
            ("SLURM_ARRAY_TASK_COUNT", "2"),
        ];
        let mut script = Command::new(repository("scripts/search.sbatch"));
        succeeded(
            script
                .current_dir(folder)
                .envs(variables)
                .arg("out")
                .args(flags.split(' ')),
        );
    }
    let single = succeeded(&mut dihedra(folder, &format!("search {flags} --json"))).stdout;
    fs::write(folder.join("single.json"), single).unwrap();
    let merged = "search --json --merge out/shard-2-of-2.json out/shard-1-of-2.json out/shard-2-of-2.json";
    assert_eq!(
        json_of(folder, merged),
        json_of(folder, "search --json --merge single.json")
    );
    for (shard, missing) in [(1, 51), (2, 50)] {
        let gap = succeeded(&mut dihedra(
            folder,
            &format!("search --merge out/shard-{shard}-of-2.json"),
        ))
        .stderr;
        assert!(
            String::from_utf8_lossy(&gap)
                .contains(&format!("{missing} of the 101 soups are in none of the files"))
        );
    }
}

#[test]
fn run_reproduces_a_soup_of_the_search() {
    let folder = tempdir().unwrap();
    let flags = "--size 12x20 --density 0.4 --json";
    let census = json_of(
        folder.path(),
        &format!("search --soups 1 --seed 5 --log log.csv {flags}"),
    );
    let log = fs::read_to_string(folder.path().join("log.csv")).unwrap();
    let line: Vec<&str> = log.lines().nth(1).unwrap().split(',').collect();
    let sample = &census["samples"]["xs4_33"];
    let run = format!(
        "run --edges infinite --soup {} --gens {} {flags}",
        sample["soup"], sample["generation"]
    );
    assert_eq!(json_of(folder.path(), &run)["population"].to_string(), line[4]);
}

#[test]
fn the_log_has_exact_lifespans() {
    let folder = tempdir().unwrap();
    // The R-pentomino, a diehard, a block, and a gun.
    let gun =
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
    let starts = format!("b2o$2o$bo!\n6bo$2o$bo3b3o!\n2o$2o!\n{gun}\n");
    fs::write(folder.path().join("starts.rle"), starts).unwrap();
    json_of(
        folder.path(),
        "search --soups-from starts.rle --max-gens 1500 --log log.csv --json",
    );
    let log = fs::read_to_string(folder.path().join("log.csv")).unwrap();
    let mut lines: Vec<_> = (log.lines())
        .map(|line| (line.split(',').next().unwrap(), line.rsplit(',').next().unwrap()))
        .collect();
    lines.sort_unstable();
    assert_eq!(
        lines,
        [
            ("0", "1103"),
            ("1", "130"),
            ("2", "0"),
            ("3", ""),
            ("index", "lifespan")
        ]
    );
}

#[test]
fn objects_reach_the_catalogue_once_and_with_their_soups() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::copy(
        repository("tests/fixtures/census-1.json"),
        folder.join("saved.json"),
    )
    .unwrap();
    let add = |flags: &str| {
        json_of(
            folder,
            &format!("search {flags} --json --add --catalogue finds.sqlite"),
        )
    };
    json_of(
        folder,
        "catalogue add xq4_153 --by first --json --catalogue finds.sqlite",
    );
    let census = add("--merge saved.json --by first");
    add("--merge saved.json --by second");
    let entries = json_of(folder, "catalogue list --json --catalogue finds.sqlite");
    assert_eq!(
        entries.as_array().unwrap().len(),
        census["objects"].as_object().unwrap().len()
    );
    let glider = json_of(folder, "catalogue show glider --json --catalogue finds.sqlite");
    assert_eq!(glider["discoverer"], "first");
    assert!(
        glider
            .to_string()
            .contains(&census["samples"]["xq4_153"]["soup"].to_string())
    );

    let d3 = add("--rule D3 --soups 20 --seed 1 --max-population 100");
    let entries = json_of(folder, "catalogue list --rule D3 --json --catalogue finds.sqlite");
    assert_eq!(
        entries.as_array().unwrap().len(),
        d3["objects"].as_object().unwrap().len().max(1)
    );
}

#[test]
fn a_false_object_is_named_and_keeps_no_other_from_the_catalogue() {
    let folder = tempdir().unwrap();
    let saved = fs::read_to_string(repository("tests/fixtures/census-1.json")).unwrap();
    fs::write(
        folder.path().join("lie.json"),
        saved.replace("\"xq4_153\"", "\"xs1_1\""),
    )
    .unwrap();
    let output = dihedra(
        folder.path(),
        "search --merge lie.json --add --catalogue c.sqlite",
    )
    .output()
    .unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("xs1_1: "));
    assert_eq!(
        json_of(folder.path(), "catalogue show block --json --catalogue c.sqlite")["apgcode"],
        "xs4_33"
    );
}

#[test]
fn bgolly_ends_with_the_same_populations() {
    let mut script = Command::new("python3");
    script.arg(repository("scripts/benchmark.py")).args([
        "search_vs_bgolly",
        "--dihedra",
        DIHEDRA,
        "--soups",
        "60",
    ]);
    assert!(String::from_utf8_lossy(&succeeded(&mut script).stdout).contains("all final populations agree"));
}

#[test]
fn wrong_calls_are_refused_and_spoil_no_file() {
    let folder = tempdir().unwrap();
    let saved = fs::read_to_string(repository("tests/fixtures/census-1.json")).unwrap();
    let changed = |field: &str, value: Value| {
        let mut census: Value = serde_json::from_str(&saved).unwrap();
        census[field] = value;
        census.to_string()
    };
    let files = [
        ("saved.json", saved.clone()),
        ("cut.json", saved[..200].to_owned()),
        ("later.json", changed("version", json!(99))),
        ("miscounted.json", changed("soups", json!(7))),
        ("misnamed.json", changed("objects", json!({ "xs4_\u{1b}[2J": 1 }))),
    ];
    files
        .iter()
        .for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    for (flags, message) in [
        ("--rule XOR-1L", "has no objects"),
        ("--rule B03/S23/C3", "has B0"),
        ("--rule R17,C2,S9,B9", "16"),
        ("--soups 0", "--soups"),
        ("--size 5000", "side is 1 to 1024"),
        ("--max-gens 0", "generations is 1 to"),
        ("--seed 1 --shard 5/4", "a shard is I/N"),
        ("--shard 1/4", "--seed"),
        ("--symmetry C3", "one of C1, C2_1"),
        ("--symmetry D8_1 --size 16x8", "needs a square, not 16x8"),
        ("--apgsearch a --seed 1", "cannot be used with"),
        ("--soups-from missing.rle", "missing.rle: cannot open it"),
        (
            "--soups-from saved.json --out saved.json",
            "both --soups-from and --out",
        ),
        ("--out nowhere/census.json", "there is no folder nowhere"),
        (
            "--out new.sqlite --add --catalogue ./new.sqlite",
            "both the catalogue and --out",
        ),
        ("--out saved.json --log saved.json", "both --log and --out"),
        ("--merge saved.json --seed 1", "cannot be used with"),
        ("--merge missing.json", "missing.json: cannot open it"),
        ("--merge later.json", "has version 99"),
        ("--merge miscounted.json", "do not match"),
        ("--merge misnamed.json", "is not an apgcode"),
        ("--checkpoint cut.json", "not a census"),
        (
            "--checkpoint saved.json --rule D3",
            "checkpoint of another search",
        ),
        (
            "--checkpoint saved.json --max-gens 1000 --soups 150",
            "leaves out",
        ),
    ] {
        let output = dihedra(folder.path(), &format!("search {flags}"))
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && said.contains(message),
            "{flags}: {said}"
        );
    }
    files
        .iter()
        .for_each(|(name, text)| assert_eq!(&fs::read_to_string(folder.path().join(name)).unwrap(), text));
}

/// So many of these soups are found settled in the same generation that the census cannot keep them all.
#[test]
fn the_report_lists_only_lifespans_that_no_other_soup_beats() {
    let folder = tempdir().unwrap();
    let flags = "search --rule D3 --soups 300 --seed 11 --max-population 300 --log log.csv";
    let report = String::from_utf8(succeeded(&mut dihedra(folder.path(), flags)).stdout).unwrap();
    let rows = report
        .lines()
        .skip_while(|line| !line.starts_with("longest"))
        .skip(1)
        .take(10);
    let listed: Vec<u64> = rows
        .filter_map(|row| row.split(' ').next()?.parse().ok())
        .collect();
    let log = fs::read_to_string(folder.path().join("log.csv")).unwrap();
    let mut all: Vec<u64> = log
        .lines()
        .filter_map(|line| line.rsplit(',').next()?.parse().ok())
        .collect();
    all.sort_unstable_by(|a, b| b.cmp(a));
    assert!(
        (1..10).contains(&listed.len()) && all.starts_with(&listed),
        "{listed:?} of {all:?}"
    );
}
