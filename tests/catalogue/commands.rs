//! `identify`, `catalogue`, and the parts of `ring` that need no engine, as a user types them.

use serde_json::json;

use super::{AWKWARD, Home};

const GLIDER: &str = "#N walker\n#O first-finder\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn with_glider() -> Home {
    let home = Home::new();
    std::fs::write(home.0.path().join("glider.rle"), GLIDER).unwrap();
    home
}

#[test]
fn identify_takes_files_apgcodes_and_library_names() {
    let home = with_glider();
    assert_eq!(
        home.run(&["identify", "glider.rle"]),
        "spaceship, period 4, moves (1, 1): xq4_153 (glider)\n"
    );
    let found = home.json(&["identify", "glider.rle"]);
    let keys = ["kind", "period", "dx", "dy", "apgcode", "name", "transient"];
    assert_eq!(
        json!(keys.map(|key| &found[key])),
        json!(["spaceship", 4, 1, 1, "xq4_153", "glider", 0])
    );

    assert_eq!(
        home.run(&["identify", "xs4_0_33", "--rule", "D3"]),
        "still life: xs4_0_33 (coral-block)\n"
    );
    let dead = home.json(&["identify", "--pattern", "diehard"]);
    assert_eq!(
        json!([dead["kind"], dead["generation"], dead["apgcode"]]),
        json!(["dies", 130, null])
    );
    let gun = home.run(&["identify", "--pattern", "glider-gun", "--gens", "99"]);
    assert_eq!(gun, "not periodic within 99 generations\n");
    home.fails(&["identify", "missing.rle"], 2, "missing.rle");
    home.fails(&["identify", "glider.rle", "--rule", "W30"], 2, "ring --period");
    assert!(!home.file().exists());
}

#[test]
fn identify_tells_lifespans_growth_and_heat() {
    let home = Home::new();
    let identify = |name, gens| ["identify", "--pattern", name, "--gens", gens];
    assert_eq!(
        home.run(&identify("b-heptomino", "2^8")),
        "settles at generation 148 into 6 objects\n     3  xs4_33 (block)\n     2  xq4_153 (glider)\n     1  xs6_356 (ship)\n"
    );
    assert_eq!(
        home.run(&identify("glider-gun", "3e2")),
        "grows for ever: period 30, gains 5 cells in each\n"
    );
    assert_eq!(
        home.run(&identify("blinker", "1_000")),
        "oscillator, period 2: xp2_7 (blinker)\nheat 4, volatility 0.8, a rotor of 4 cells\n"
    );
    let keys = [
        "summary",
        "lifespan",
        "census",
        "growth",
        "heat",
        "volatility",
        "rotor",
        "without_marks",
    ];
    let fields = |name| {
        let found = home.json(&identify(name, "300"));
        json!(keys.map(|key| found.get(key).unwrap()))
    };
    assert_eq!(
        fields("glider-gun"),
        json!(["not periodic within 300 generations", null, null, {"period": 30, "cells": 5}, null, null, null, null])
    );
    assert_eq!(
        fields("blinker"),
        json!(["oscillator, period 2: xp2_7", 0, {"xp2_7": 1}, null, 4.0, 0.8, 4, null])
    );
    assert_eq!(
        fields("diehard"),
        json!(["dies at generation 130", 130, {}, null, null, null, null, null])
    );
    home.fails(&identify("glider", "0"), 2, "from 1 to 10000000");
    home.fails(&identify("glider", "1e8"), 2, "from 1 to 10000000");
}

#[test]
fn entries_are_added_listed_shown_saved_and_removed() {
    let home = with_glider();
    let added = home.run(&["catalogue", "add", "glider.rle"]);
    assert!(
        added.starts_with("added entry 1: xq4_153 (walker)") && added.contains("by first-finder"),
        "{added}"
    );
    let again = home.run(&["catalogue", "add", "xq4_153", "--by", "second-finder"]);
    assert_eq!(again, added.replace("added", "already known as"));
    home.run(&["catalogue", "add", "glider.rle", "--rule", "HighLife"]);
    home.run(&["catalogue", "add", "--pattern", "pulsar"]);

    assert_eq!(home.run(&["catalogue", "list"]).lines().count(), 4);
    let listed = home.json(&[
        "catalogue",
        "list",
        "--kind",
        "spaceship",
        "--order",
        "oldest",
        "--limit",
        "1",
    ]);
    assert_eq!(
        json!([listed[0]["name"], listed[0]["rule"], listed[1]]),
        json!(["walker", "B3/S23", null])
    );

    home.fails(&["catalogue", "show", "walker"], 2, "1 (B3/S23), 2 (B36/S23)");
    assert_eq!(
        home.json(&["catalogue", "show", "xq4_153", "--rule", "HighLife"])["id"],
        2
    );
    home.run(&["catalogue", "show", "Pulsar", "--out", "saved.mc"]);
    assert_eq!(home.json(&["identify", "saved.mc"])["name"], "pulsar");

    assert!(
        home.run(&["catalogue", "remove", "3"])
            .starts_with("removed entry 3")
    );
    home.fails(&["catalogue", "show", "3"], 2, "no entry");
    home.fails(
        &["catalogue", "add", "--pattern", "diehard"],
        2,
        "dies at generation 130",
    );
    assert_eq!(home.entries().len(), 2);
}

#[test]
fn add_says_what_it_passed_over_and_edit_changes_it() {
    use assert_cmd::assert::OutputAssertExt;
    let home = Home::new();
    let first = home.json(&["catalogue", "add", "xs4_33", "--note", "old"])["entry"].clone();
    let again = home
        .command(&["catalogue", "add", "xs4_33", "--name", "block", "--note", "new"])
        .assert()
        .success();
    assert!(String::from_utf8_lossy(&again.get_output().stderr).contains("keeps its own note;"));
    home.run(&[
        "catalogue",
        "edit",
        "block",
        "--note",
        "new",
        "--by",
        "first-finder",
    ]);
    let edited = home.json(&["catalogue", "show", "1"]);
    let keys = ["name", "note", "discoverer", "date"];
    assert_eq!(
        json!(keys.map(|key| &edited[key])),
        json!(["block", "new", "first-finder", first["date"]])
    );
    home.fails(&["catalogue", "edit", "1"], 2, "--name");
    home.fails(
        &["catalogue", "edit", "1", "--name", &"x".repeat(81)],
        2,
        "the limit is 80",
    );
}

#[test]
fn a_saved_entry_is_added_elsewhere_with_its_note() {
    let [home, other] = [(); 2].map(|()| Home::new());
    home.run(&[
        "catalogue",
        "add",
        "xq4_153",
        "--note",
        "two\nlines",
        "--by",
        "me",
    ]);
    let file = home.0.path().join("saved.rle");
    home.run(&["catalogue", "show", "1", "--out", file.to_str().unwrap()]);
    other.run(&["catalogue", "add", file.to_str().unwrap()]);
    assert_eq!(other.entries()[0].label, home.entries()[0].label);
    assert_eq!(
        home.json(&["catalogue", "add", "--pattern", "tub"])["entry"]["note"],
        ""
    );
}

#[test]
fn the_flag_names_another_catalogue_and_merge_takes_it_in() {
    let home = with_glider();
    home.run(&[
        "catalogue",
        "add",
        "glider.rle",
        "--catalogue",
        "deep/other.sqlite",
    ]);
    assert!(!home.file().exists());
    assert_eq!(
        home.run(&["catalogue", "merge", "deep/other.sqlite"]),
        "1 new, 0 already known\n"
    );
    home.fails(
        &["catalogue", "--catalogue", "typo.sqlite", "list"],
        2,
        "no such file",
    );
    home.fails(&["catalogue", "merge", "typo.sqlite"], 2, "no such file");
    home.fails(
        &["catalogue", "merge", "glider.rle"],
        2,
        "not a Dihedra catalogue",
    );
    home.fails(&["catalogue", "push"], 2, "<SERVER>");
    home.fails(&["catalogue", "pull", "localhost"], 2, "http://");
}

#[test]
fn a_command_that_fails_or_only_reads_makes_no_catalogue() {
    let liar = Home::new();
    liar.run(&["catalogue", "add", "xs4_33"]);
    liar.sql("UPDATE entries SET apgcode = 'xs1_1'");
    let lies = liar.file();
    let home = with_glider();
    // This is a server that hangs up on everyone.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let (url, port) = (format!("http://{address}"), address.port().to_string());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    for (arguments, status, why) in [
        (&["catalogue", "list"][..], 0, "no entries"),
        (&["catalogue", "show", "1"], 2, "no entry"),
        (&["catalogue", "edit", "1", "--name", "x"], 2, "no entry"),
        (&["catalogue", "remove", "1"], 2, "no entry"),
        (&["catalogue", "add", "--pattern", "diehard"], 2, "dies"),
        (&["catalogue", "merge", "glider.rle"], 2, "not a Dihedra"),
        (&["catalogue", "merge", lies.to_str().unwrap()], 1, "left out"),
        (&["catalogue", "push", &url], 1, "no answer"),
        (&["catalogue", "pull", &url], 1, "no answer"),
        (
            &["catalogue", "pull", &url, "--catalogue", "deep/new.sqlite"],
            1,
            "no answer",
        ),
        (&["search", "--add", "--merge", "missing.json"], 2, "missing.json"),
        (
            &["search", "--add", "--catalogue", "glider.rle/new.sqlite"],
            1,
            "no file can be made",
        ),
        #[cfg(feature = "server")]
        (&["serve", "--port", &port], 1, "cannot listen"),
    ] {
        home.fails(arguments, status, why);
        assert_eq!(std::fs::read_dir(&home.0).unwrap().count(), 1, "{arguments:?}");
    }
    // Taking in nothing is no failure.
    liar.run(&["catalogue", "remove", "1"]);
    home.run(&["catalogue", "merge", lies.to_str().unwrap()]);
    assert!(home.file().exists());
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let home = with_glider();
    let mut printed = home.run(&[
        "catalogue",
        "add",
        "glider.rle",
        "--name",
        AWKWARD,
        "--note",
        AWKWARD,
    ]);
    home.sql("UPDATE entries SET discoverer = 'from another' || char(27, 10, 155) || 'program'");
    let listed = home.run(&["catalogue", "list"]);
    assert_eq!(listed.lines().count(), 2);
    printed.extend([listed, home.run(&["catalogue", "show", "1"])]);
    assert!(printed.contains("DROP TABLE") && printed.contains("from another"));
    assert!(
        !printed.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
        "{printed:?}"
    );
}

#[test]
fn a_ring_starts_from_any_generation() {
    let home = Home::new();
    let rows = |rule: &str, from: &str, rows: &str| {
        home.run(&[
            "ring",
            "--engine",
            "reference",
            "--size",
            "7",
            "--rule",
            rule,
            "--from",
            from,
            "--rows",
            rows,
        ])
    };
    let stepped = rows("XOR-1R", "0", "128");
    let row = |generation: usize| &stepped[8 * generation..][..16];
    // The period is 127, and 10^100 is 122 more than a multiple of it.
    assert_eq!(rows("XOR-1R", "10^100", "2"), row(122));
    assert_eq!(rows("XOR-1R", "-1", "2"), row(126));
    assert_eq!(rows("W15", "1e100", "1"), rows("W15", "4", "1"));
    let chaos = [
        "ring",
        "--engine",
        "reference",
        "--rule",
        "W30",
        "--budget",
        "0",
        "--from",
    ];
    home.fails(&[&chaos[..], &["1e30"]].concat(), 1, "can only be stepped");
    home.fails(&[&chaos[..], &["-1"]].concat(), 2, "cannot go back");
}

#[test]
fn a_rings_period_is_exact_or_says_that_it_is_not() {
    let home = Home::new();
    let found = home.json(&["ring", "--rule", "XOR-2L", "--period"]);
    let period = "252406723539769189940470967141728550053717827861540678334409587853847991";
    assert_eq!(
        json!([found["transient"], found["period"], found["exact"]]),
        json!(["0", period, true])
    );
    assert_eq!(
        home.run(&["ring", "--rule", "W90", "--bits", "100000", "--period"]),
        "transient 1, period 2\n"
    );
    let unknown = home.json(&["ring", "--rule", "W30", "--period", "--budget", "0"]);
    assert_eq!(json!([unknown["period"], unknown["exact"]]), json!([null, false]));
    assert!(unknown["no_repeat_within"].is_string());
}
