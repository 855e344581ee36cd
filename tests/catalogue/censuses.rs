//! How often the searches that were added have seen an entry.

use std::ops::Range;

use dihedra_catalogue::{Counts, LOCAL_LIMITS, Soups};
use serde_json::{Value, json};

use super::{Home, by, classic};

pub fn seen(home: &Home, name: &str) -> Value {
    home.json(&["catalogue", "show", name])["seen"].take()
}

/// Adds a census that saw two blocks in each soup, and gives the block's count, soups and searches.
pub fn add(home: &Home, source: &str, soups: &[Range<i64>]) -> [u64; 3] {
    let counts = Counts {
        soups: Soups {
            rule: "B3/S23".into(),
            source: source.into(),
            numbers: soups.to_vec(),
        },
        objects: [(
            "xs4_33".into(),
            soups.iter().map(|soups| 2 * (soups.end - soups.start)).sum(),
        )]
        .into(),
    };
    let mut catalogue = home.open();
    let block = classic("block", by("")).verify(LOCAL_LIMITS).unwrap();
    let entry = catalogue.add_census(&[block], &counts).unwrap().remove(0).entry;
    let seen = catalogue.sightings(&entry).unwrap().unwrap();
    [seen.count, seen.soups, seen.searches]
}

#[test]
#[allow(clippy::single_range_in_vec_init, reason = "a census has a list of ranges")]
fn no_soup_counts_twice() {
    let home = Home::new();
    for (what, source, soups, expected) in [
        ("a shard", "a", &[0..10][..], [20, 10, 1]),
        ("the same again", "a", &[0..10], [20, 10, 1]),
        ("the next shard", "a", &[10..20], [40, 20, 1]),
        ("both, and one more", "a", &[0..20, 30..40], [60, 30, 1]),
        ("the gap in that", "a", &[20..30], [80, 40, 1]),
        ("an old checkpoint", "a", &[0..5], [80, 40, 1]),
        ("a few that overlap", "a", &[39..50], [80, 40, 1]),
        ("many that overlap", "a", &[39..139], [220, 110, 1]),
        ("another search", "b", &[0..10], [240, 120, 2]),
    ] {
        assert_eq!(add(&home, source, soups), expected, "{what}");
    }

    let other = Home::new();
    add(&other, "b", &[0..30]);
    for _ in 0..2 {
        other.run(&["catalogue", "merge", home.file().to_str().unwrap()]);
        assert_eq!(
            seen(&other, "block"),
            json!({ "count": 280, "soups": 140, "searches": 2 })
        );
    }
    other.run(&["catalogue", "add", "--pattern", "tub"]);
    assert!(
        other
            .run(&["catalogue", "show", "tub"])
            .contains("seen: never in 140 soups, from 2 searches")
    );
    other.run(&["catalogue", "add", "--pattern", "star-wars-ship"]);
    assert_eq!(seen(&other, "star-wars-ship"), Value::Null);

    home.sql("UPDATE census_soups SET stop = -1 WHERE start = 39");
    Home::new().fails(
        &["catalogue", "merge", home.file().to_str().unwrap()],
        1,
        "is damaged",
    );
}

#[test]
fn a_search_adds_its_counts_and_a_soup_that_has_the_object() {
    let home = Home::new();
    let search = |flags: &str| {
        let line = format!("search --engine reference --size 4 --symmetry D2_+1 --add {flags}");
        home.json(&line.split(' ').collect::<Vec<_>>())["objects"]["xs4_33"]
            .as_u64()
            .unwrap_or(0)
    };
    search("--seed 1 --soups 10");
    let longer = search("--seed 1 --soups 20 --max-gens 2000");
    assert_eq!(longer, 8);
    let count = longer + search("--seed 2 --soups 20");
    assert_eq!(
        seen(&home, "block"),
        json!({ "count": count, "soups": 40, "searches": 2 })
    );

    let shown = home.run(&["catalogue", "show", "block"]);
    let flags = shown
        .lines()
        .find_map(|line| line.strip_prefix("soup: dihedra "))
        .unwrap();
    let run = format!("run {flags} --engine reference --gens 0 --out soup.rle");
    home.run(&run.split(' ').collect::<Vec<_>>());
    assert!(home.json(&["identify", "soup.rle"])["census"]["xs4_33"].is_u64());
}
