//! Censuses that are pushed and pulled.

#![allow(clippy::single_range_in_vec_init, reason = "a census has a list of ranges")]

use dihedra_catalogue::{Counts, Filter, Soups};
use serde_json::{Value, json};

use super::super::censuses::{add, seen};
use super::{Home, Served, agent, status_and_json};

const CENSUSES: &str = "/api/v1/censuses";

fn post(server: &Served, body: impl ToString) -> (u16, Value) {
    status_and_json(agent().post(server.at(CENSUSES)).send(body.to_string()))
}

fn carry(home: &Home, verb: &str, server: &Served) -> String {
    home.run(&["catalogue", verb, &server.url])
}

#[test]
fn push_and_pull_carry_sightings_and_count_no_soup_twice() {
    let [finder, operator, reader] = [(); 3].map(|()| Home::new());
    let server = Served::new(&operator, &[]);
    let sightings = |count, soups, searches| json!({ "count": count, "soups": soups, "searches": searches });
    add(&finder, "a", &[0..10]);
    add(&finder, "a", &[20..25, 30..35]);
    add(&reader, "b", &[0..5]);
    assert_eq!(
        carry(&finder, "push", &server),
        "1 new, 0 already known, and the sightings of 2 censuses\n"
    );
    assert_eq!(
        carry(&reader, "pull", &server),
        "0 new, 1 already known, and the sightings of 2 censuses\n"
    );
    assert_eq!(seen(&operator, "block"), sightings(40, 20, 1));
    assert_eq!(seen(&reader, "block"), sightings(50, 25, 2));

    // The search goes on, and its census replaces both of its parts everywhere.
    add(&finder, "a", &[0..100]);
    for (home, verb) in [
        (&finder, "push"),
        (&reader, "push"),
        (&reader, "pull"),
        (&finder, "pull"),
    ] {
        assert!(carry(home, verb, &server).ends_with("the sightings of 1 census\n"));
        assert_eq!(carry(home, verb, &server), "0 new, 1 already known\n");
    }
    for home in [&finder, &operator, &reader] {
        assert_eq!(seen(home, "block"), sightings(210, 105, 2));
    }
}

#[test]
fn only_the_censuses_of_the_chosen_entries_rules_are_carried() {
    let [finder, operator, reader] = [(); 3].map(|()| Home::new());
    let server = Served::new(&operator, &[]);
    add(&finder, "a", &[0..10]);
    finder.run(&["catalogue", "add", "xq4_153", "--rule", "HighLife"]);
    let ships = |home: &Home, verb| home.run(&["catalogue", verb, &server.url, "--kind", "spaceship"]);
    assert_eq!(ships(&finder, "push"), "1 new, 0 already known\n");
    assert!(carry(&finder, "push", &server).contains("1 census"));
    assert_eq!(ships(&reader, "pull"), "1 new, 0 already known\n");
    assert_eq!(server.get(&format!("{CENSUSES}?rule=HighLife")).1["total"], 0);
    assert_eq!(
        server.get(&format!("{CENSUSES}?rule=Life")).1["censuses"],
        json!([{ "id": 1, "rule": "B3/S23", "source": "a", "soups": [[0, 10]], "anonymous": true }])
    );
}

#[test]
fn only_a_holder_of_the_token_replaces_the_operators_census() {
    let [finder, operator] = [(); 2].map(|()| Home::new());
    add(&operator, "a", &[0..10]);
    add(&finder, "a", &[0..20]);
    add(&finder, "b", &[0..1]);
    let open = Served::new(&operator, &[]);
    finder.fails(
        &["catalogue", "push", &open.url],
        1,
        "only the operator can replace",
    );
    assert_eq!(seen(&operator, "block")["soups"], 11);

    let guarded = Served::new(&operator, &["--token", "test-token"]);
    finder.fails(&["catalogue", "push", &guarded.url], 1, "only with a token");
    finder.run(&["catalogue", "push", &guarded.url, "--token", "test-token"]);
    assert_eq!(seen(&operator, "block")["soups"], 21);
}

#[test]
fn a_census_that_is_malformed_or_too_long_is_refused() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let sound = json!({ "rule": "23/3", "source": "a", "soups": [[0, 10]], "objects": { "xs4_33": 7 } });
    for (key, value, status, why) in [
        ("rule", json!("Lfie"), 400, "Lfie"),
        ("soups", json!([[0, 10], [5, 20]]), 400, "out of order"),
        ("soups", json!([[-1, 10]]), 400, "out of order"),
        ("soups", json!([[0, u64::MAX]]), 400, "soups[0][1]"),
        ("objects", json!({ "xs4_33": -1 }), 400, "below 0"),
        ("source", json!("a".repeat(1001)), 400, "1000 characters"),
        ("source", json!("a".repeat(8 << 20)), 413, "8 MiB"),
    ] {
        let mut body = sound.clone();
        body[key] = value;
        let answer = post(&server, body);
        assert!(
            answer.0 == status && answer.1["error"].as_str().unwrap().contains(why),
            "{answer:?}"
        );
    }
    assert_eq!(server.get(&format!("{CENSUSES}/1")).0, 404);
    assert_eq!(post(&server, &sound), (201, json!({ "new": true })));
    assert_eq!(post(&server, &sound), (200, json!({ "new": false })));
    let stored = server.get(&format!("{CENSUSES}/1")).1;
    assert_eq!(
        (&stored["rule"], &stored["objects"]),
        (&json!("B3/S23"), &sound["objects"])
    );
}

#[test]
fn a_pull_goes_through_every_page_of_censuses() {
    let [operator, reader] = [(); 2].map(|()| Home::new());
    let scattered: Vec<_> = (0..100_000).map(|soup| 2 * soup..2 * soup + 1).collect();
    add(&operator, "a", &scattered);
    add(&operator, "b", &[0..1]);
    let server = Served::new(&operator, &[]);
    assert_eq!(server.get(CENSUSES).1["censuses"].as_array().unwrap().len(), 1);
    assert!(carry(&reader, "pull", &server).contains("2 censuses"));
    assert_eq!(seen(&reader, "block"), seen(&operator, "block"));
}

#[test]
fn a_census_past_the_limit_is_named_and_the_rest_still_go() {
    let [finder, operator] = [(); 2].map(|()| Home::new());
    let vast = Counts {
        soups: Soups {
            rule: "B3/S23".into(),
            source: "a".into(),
            numbers: vec![0..1],
        },
        objects: [("x".repeat(8 << 20), 1)].into(),
    };
    finder.open().record_census(&vast, false).unwrap();
    add(&finder, "b", &[0..1]);
    let server = Served::new(&operator, &[]);
    let tally = (server
        .client()
        .push(&finder.open(), &Filter::default(), |_, _| {}))
    .unwrap();
    assert_eq!((tally.censuses, tally.refused.len()), (1, 1));
    assert!(
        tally.refused[0]
            .to_string()
            .starts_with("census 1: it is past the 8 MiB")
    );
}
