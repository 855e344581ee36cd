//! No file of a command overwrites another, and one that cannot be written costs no other result.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

const RUN: &str = "run --size 40 --soup 1 --gens 4 --engine reference";
const SEARCH: &str = "search --soups 3 --seed 1 --size 5 --engine reference";

#[test]
fn one_file_in_two_roles_is_refused_however_it_is_named() {
    let folder = Folder::new();
    folder.write("g.csv", "0,1,0\n0,0,1\n1,1,1\n");
    folder.write(
        "Still.rule",
        "@RULE Still\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n",
    );
    folder.output(&format!("{RUN} --checkpoint c.dihedra"));
    folder.output("catalogue add --pattern block --catalogue c.json");
    std::fs::create_dir(folder.path("sub")).unwrap();
    std::fs::hard_link(folder.path("g.csv"), folder.path("hard.csv")).unwrap();
    for (target, link) in [("g.csv", "soft.csv"), ("new.png", "ahead.png"), (".", "here")] {
        symlink(target, folder.path(link)).unwrap();
    }
    let state = || {
        (
            folder.names(),
            ["g.csv", "c.dihedra", "c.json", "Still.rule"].map(|name| folder.read(name)),
        )
    };
    let before = state();
    for (arguments, roles) in [
        ("run g.csv --gens 4 --series g.csv", "the pattern and --series"),
        ("run g.csv --gens 4 --series soft.csv", "the pattern and --series"),
        ("run g.csv --gens 4 --series hard.csv", "the pattern and --series"),
        (
            "run g.csv --gens 4 --out new.png --series sub/../new.png",
            "--series and --out",
        ),
        (
            "run g.csv --gens 4 --out new.png --series ahead.png",
            "--series and --out",
        ),
        (
            "run g.csv --gens 4 --out new.png --series here/new.png",
            "--series and --out",
        ),
        (
            "run g.csv --gens 4 --out c.dihedra --checkpoint ./c.dihedra",
            "--checkpoint and --out",
        ),
        (
            "run c.dihedra --gens 4 --checkpoint here/c.dihedra",
            "the pattern and --checkpoint",
        ),
        (
            "search --rule Still.rule --log Still.rule",
            "the rule table and --log",
        ),
        (
            "search --soups-from g.csv --log hard.csv",
            "--soups-from and --log",
        ),
        (
            "catalogue show block --catalogue c.json --out c.json",
            "the catalogue and --out",
        ),
    ] {
        folder.refuses(arguments, &[roles]);
    }
    let mut piped = folder.command("run - --gens 4 --series g.csv");
    piped.stdin(std::fs::File::open(folder.path("g.csv")).unwrap());
    assert_fails(&mut piped, 2, &["the pattern and --series"]);
    assert!(state() == before);
}

#[test]
fn a_pattern_can_be_stepped_in_place_and_a_census_can_replace_its_parts() {
    let folder = Folder::new();
    folder.write("g.rle", GLIDER);
    folder.output("run g.rle --gens 4 --out g.rle");
    assert_eq!(folder.json("run g.rle --gens 0")["generation"], 4);
    folder.output(&format!("{SEARCH} --checkpoint c.json --out c.json"));
    assert_eq!(folder.json("search --merge c.json --out c.json")["soups"], 3);
}

#[test]
fn an_output_that_cannot_be_replaced_is_refused_before_the_run() {
    let folder = Folder::new();
    folder.write("kept.rle", GLIDER);
    std::fs::set_permissions(folder.path("kept.rle"), PermissionsExt::from_mode(0o444)).unwrap();
    symlink("nowhere/a.rle", folder.path("astray.rle")).unwrap();
    let long = format!("{}.rle", "a".repeat(300));
    for (name, cause) in [
        ("kept.rle", "read-only"),
        ("astray.rle", "no folder nowhere"),
        (&long, "too long"),
    ] {
        folder.refuses(
            &format!("run --rule D3 --size 64 --soup 1 --gens 1e15 --out {name}"),
            &[cause],
        );
    }
}

/// These names pass the check before the work, and then fail as on a full disk.
fn with_full_files(names: &[&str]) -> Folder {
    let folder = Folder::new();
    names
        .iter()
        .for_each(|name| symlink("/dev/full", folder.path(name)).unwrap());
    folder
}

#[test]
fn a_run_writes_every_result_that_it_can() {
    let folder = with_full_files(&["full.csv", "full.rle"]);
    let summary = folder.output(&format!("{RUN} --out expected.rle --series expected.csv"));
    let fails = |flags: &str, causes: &[&str]| {
        let failed = assert_fails(&mut folder.command(&format!("{RUN} {flags}")), 1, causes);
        assert_eq!(output_of(&failed).lines().next(), summary.lines().next());
    };
    fails("--series full.csv --out a.rle", &["full.csv: No space"]);
    assert_eq!(folder.text("a.rle"), folder.text("expected.rle"));
    fails(
        "--series a.csv --out full.rle",
        &["full.rle: No space", "saved in dihedra.4.dihedra instead"],
    );
    assert_eq!(folder.text("a.csv"), folder.text("expected.csv"));
    assert_eq!(
        folder.output("run dihedra.4.dihedra --gens 0 --out -"),
        folder.text("expected.rle")
    );
    let film = "run --size 256 --soup 1 --gens 300 --engine reference --out a.gif";
    assert_fails(
        &mut folder.command_after("ulimit -f 400", film),
        1,
        &["a.gif: ", "instead"],
    );
    fails(
        "--series full.csv --out full.rle --checkpoint c.dihedra",
        &["full.rle", "full.csv"],
    );
    assert_eq!(folder.json("run c.dihedra --gens 0")["generation"], 4);
}

#[test]
fn a_series_that_fills_its_disk_on_the_way_does_not_stop_the_run() {
    let folder = Folder::new();
    let run = "run --pattern glider --gens 20000 --series a.csv --out a.rle";
    let mut limited = folder.command_after("ulimit -f 8", run);
    assert_fails(&mut limited, 1, &["a.csv", "too large"]);
    assert_eq!(folder.json("run a.rle --gens 0")["generation"], 20_000);
}

#[test]
fn a_search_writes_every_result_that_it_can() {
    let folder = with_full_files(&["full.json", "full.csv"]);
    let expected = folder.json(&format!("{SEARCH} --out expected.json"));
    for (flags, failed) in [
        ("--out full.json --add --catalogue c.sqlite", "full.json"),
        ("--log full.csv --out a.json", "full.csv"),
        (
            "--checkpoint full.json --checkpoint-every 0 --out b.json",
            "full.json",
        ),
    ] {
        let finished = assert_fails(
            &mut folder.command(&format!("{SEARCH} --json {flags}")),
            1,
            &[failed],
        );
        let census: Value = serde_json::from_str(&output_of(&finished)).unwrap();
        assert_eq!(census["objects"], expected["objects"]);
    }
    assert_eq!(
        [folder.text("a.json"), folder.text("b.json")],
        [(); 2].map(|()| folder.text("expected.json"))
    );
    let entries = folder.json("catalogue list --catalogue c.sqlite");
    assert_eq!(
        entries.as_array().unwrap().len(),
        expected["objects"].as_object().unwrap().len()
    );
}
