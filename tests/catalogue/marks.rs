//! History and Super patterns are identified and catalogued by their live cells.

use super::*;

const EATER: &str = include_str!("../fixtures/runs/marks.rle");

fn home_with(pattern: &str) -> Home {
    let home = Home::new();
    std::fs::write(home.0.path().join("p.rle"), pattern).unwrap();
    home
}

#[test]
fn the_marked_eater_is_the_eater() {
    let home = home_with(EATER);
    for command in [&["identify", "p.rle"][..], &["catalogue", "add", "p.rle"]] {
        let answer = home.json(command).to_string();
        assert!(
            answer.contains(r#""apgcode":"xs7_178c""#) && answer.contains(r#""rule":"B3/S23""#),
            "{answer}"
        );
    }
    assert_eq!(
        home.json(&["identify", "p.rle"])["without_marks"],
        "still life: xs7_178c"
    );
    let pasted = pasted(EATER, None, by("me")).unwrap();
    assert!(!home.open().add(&pasted).unwrap().is_new);
}

#[test]
fn boundary_cells_count_only_if_they_may_change_how_the_live_cells_run() {
    for (cells, rule, summary) in [
        ("2A.F$2A!", "B3/S23", "still life: xs4_33"),
        // The one cell that touches it dies then anyway.
        ("3A2$2.F!", "B3/S23", "oscillator, period 2: xp2_7"),
        ("3A$.F!", "LifeHistory", "settles at generation"),
        ("2AF$2A!", "LifeHistory", "settles at generation"),
        // The glider is bound to hit it.
        (".A$2.A$3A8$10.F!", "LifeHistory", "settles at generation"),
    ] {
        let found =
            home_with(&format!("x = 0, y = 0, rule = LifeHistory\n{cells}")).json(&["identify", "p.rle"]);
        assert_eq!(found["rule"], rule, "{cells}");
        assert!(found["summary"].as_str().unwrap().starts_with(summary), "{found}");
    }
}

#[test]
fn a_bounded_b0_file_is_named_under_the_rule_of_the_plane() {
    let home = home_with("x = 3, y = 1, rule = B0123478/S01234678:T20,20\n3o!");
    let found = home.json(&["identify", "p.rle"]);
    assert_eq!(
        [&found["rule"], &found["apgcode"]],
        ["B0123478/S01234678", "xp2_7"]
    );
}

#[test]
fn entries_that_were_stored_with_their_marks_open_and_merge_as_they_are() {
    let old = Home::with(include_bytes!("../fixtures/catalogue-2-marked.sqlite"));
    let new = Home::new();
    new.run(&["catalogue", "merge", old.file().to_str().unwrap()]);
    for home in [old, new] {
        let named = |entry: Entry| format!("{} {}", entry.rule, entry.object.apgcode);
        let names: Vec<_> = home.entries().into_iter().map(named).collect();
        assert_eq!(names, ["LifeHistory xs4_33_33", "LifeHistory xs4_33"]);
    }
}

#[test]
fn an_entry_is_found_by_the_rule_that_it_was_added_under() {
    let home = home_with(EATER);
    home.run(&["catalogue", "add", "p.rle"]);
    assert_eq!(
        home.json(&["catalogue", "show", "xs7_178c", "--rule", "LifeHistory"])["rule"],
        "B3/S23"
    );
    let listed = |home: &Home, rule| {
        home.json(&["catalogue", "list", "--rule", rule])
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        ["LifeHistory", "LifeSuper", "B36/S23History"].map(|rule| listed(&home, rule)),
        [1, 1, 0]
    );
    let old = Home::with(include_bytes!("../fixtures/catalogue-2-marked.sqlite"));
    old.open().add(&classic("block", by(""))).unwrap();
    assert_eq!(["LifeHistory", "Life"].map(|rule| listed(&old, rule)), [3, 1]);
    assert_eq!(
        old.json(&["catalogue", "show", "xs4_33", "--rule", "LifeHistory"])["rule"],
        "LifeHistory"
    );

    let relative = "B0123478/S01234678/relative";
    home.run(&["catalogue", "add", "xs4_33", "--rule", relative]);
    home.run(&[
        "search",
        "--rule",
        relative,
        "--soups",
        "2",
        "--seed",
        "1",
        "--engine",
        "reference",
        "--add",
    ]);
    let blocks = home.json(&["catalogue", "list", "--rule", relative, "--search", "xs4_33"]);
    assert_eq!(blocks.as_array().unwrap().len(), 1, "{blocks}");
    assert_eq!(
        home.json(&["catalogue", "show", "xs4_33", "--rule", relative])["seen"]["soups"],
        2
    );
}

#[test]
fn a_growing_trail_is_called_one() {
    let home = home_with("x = 0, y = 0, rule = LifeHistory\n.A$2.A$3A5$20.F!");
    let said = home.command(&["identify", "p.rle"]).output().unwrap().stdout;
    assert!(String::from_utf8(said).unwrap().contains("if trails count"));
}

#[cfg(feature = "server")]
#[test]
fn a_push_names_the_marked_entries_that_the_server_takes_by_their_live_cells() {
    let (old, server) = (
        Home::with(include_bytes!("../fixtures/catalogue-2-marked.sqlite")),
        Home::new(),
    );
    let served = super::web::Served::new(&server, &[]);
    let pushed = old.command(&["catalogue", "push", &served.url]).output().unwrap();
    let said = String::from_utf8(pushed.stderr).unwrap();
    assert!(
        pushed.status.success() && said.contains("entry 2 is xs4_33 of B3/S23 on the server, and keeps"),
        "{said}"
    );
}

#[cfg(feature = "server")]
#[test]
fn a_push_and_a_pull_under_a_history_rule_carry_the_plain_rules_entries_and_sightings() {
    let (ours, server, theirs) = (Home::new(), Home::new(), Home::new());
    super::censuses::add(&ours, "a", &[0..5, 7..9]);
    let served = super::web::Served::new(&server, &[]);
    ours.run(&["catalogue", "push", &served.url, "--rule", "LifeHistory"]);
    theirs.run(&["catalogue", "pull", &served.url, "--rule", "LifeHistory"]);
    assert_eq!(super::censuses::seen(&theirs, "block")["count"], 14);
}
