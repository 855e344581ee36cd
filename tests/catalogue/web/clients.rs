use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Barrier, mpsc};

use dihedra_catalogue::{Added, Client, Filter, LOCAL_LIMITS, Label, Recipe, Tally};
use dihedra_core::error::Result;
use dihedra_core::grid::Size;
use serde_json::json;

use super::super::{by, censuses, classic, numbered};
use super::{Home, Served};
use crate::catalogue::pasted;

fn fill(home: &Home, count: u64) {
    let object = |number| numbered(number, by("first-finder")).verify(LOCAL_LIMITS).unwrap();
    home.open()
        .record(&(0..count).map(object).collect::<Vec<_>>())
        .unwrap();
}

#[test]
fn thirty_two_clients_at_once_lose_and_double_nothing() {
    let home = Home::new();
    let server = Served::new(&home, &[]);
    let together = Barrier::new(32);
    // Each submits four objects that all the others submit too, and four of its own.
    let visit = |visitor: u64| {
        let client = server.client();
        let label = by(&format!("finder-{visitor}"));
        together.wait();
        let numbers = (0..4).flat_map(|round| [round, 4 + 4 * visitor + round]);
        let submit = |number| {
            (
                label.clone(),
                client.submit(&numbered(number, label.clone())).unwrap(),
            )
        };
        numbers.map(submit).collect::<Vec<_>>()
    };
    let answers: Vec<(Label, Added)> = std::thread::scope(|scope| {
        let visitors: Vec<_> = (0..32)
            .map(|visitor| scope.spawn(move || visit(visitor)))
            .collect();
        visitors
            .into_iter()
            .flat_map(|visitor| visitor.join().unwrap())
            .collect()
    });
    let entries = home.entries();
    assert_eq!(
        (
            entries.len(),
            answers.iter().filter(|(_, added)| added.is_new).count()
        ),
        (132, 132)
    );
    for (label, Added { entry, is_new }) in answers {
        assert!(entries.contains(&entry));
        assert_eq!(entry.label == label, is_new);
    }
}

#[test]
fn what_was_acknowledged_survives_a_kill() {
    let home = Home::new();
    let mut acknowledged = Vec::new();
    for round in 0..3 {
        let server = Served::new(&home, &["--rate", "100000"]);
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            for visitor in 0..8 {
                let client = server.client();
                let sender = sender.clone();
                let first = (8 * round + visitor) * 1000;
                scope.spawn(move || {
                    let answers =
                        (first..first + 1000).map(|number| client.submit(&numbered(number, by(""))));
                    answers
                        .map_while(Result::ok)
                        .for_each(|added| sender.send(added.entry).unwrap());
                });
            }
            drop(sender);
            acknowledged.extend(receiver.iter().take(30));
            // The other submissions are in mid-flight.
            drop(server);
            acknowledged.extend(receiver.iter());
        });
    }
    assert!(acknowledged.len() >= 90);
    let server = Served::new(&home, &[]);
    for entry in acknowledged {
        assert_eq!(
            server.get(&format!("/api/v1/entries/{}", entry.id)),
            (200, entry.to_full_json(None).unwrap())
        );
    }
}

#[test]
fn push_and_pull_carry_entries_between_people() {
    let finder = Home::new();
    let operator = Home::new();
    let reader = Home::new();
    let recipe = Some(Recipe {
        seed: u64::MAX,
        size: Size::new(16, 8),
        density: 0.3,
        symmetry: "D2_+2".parse().unwrap(),
    });
    let label = Label {
        name: "snail".into(),
        note: "two\nlines".into(),
        recipe,
        ..by("first-finder")
    };
    finder
        .open()
        .add(&classic("star-wars-ship", label.clone()))
        .unwrap();
    finder.run(&["catalogue", "add", "xs4_0_33", "--rule", "D3"]);
    let server = Served::new(&operator, &["--token", "test-token"]);

    finder.fails(
        &["catalogue", "pull", &server.url.replace("http:", "https:")],
        1,
        "no answer from https:",
    );
    finder.fails(&["catalogue", "push", &server.url], 1, "only with a token");
    let push = ["catalogue", "push", &server.url, "--token", "test-token"];
    assert_eq!(
        finder.run(&[&push[..], &["--kind", "spaceship"]].concat()),
        "1 new, 0 already known\n"
    );
    assert_eq!(finder.run(&push), "1 new, 1 already known\n");
    assert_eq!(
        reader.run(&["catalogue", "pull", &server.url, "--rule", "D3"]),
        "1 new, 0 already known\n"
    );
    assert_eq!(
        reader.run(&["catalogue", "pull", &server.url]),
        "1 new, 1 already known\n"
    );
    assert_eq!(reader.entries()[1].label, label);
    // A reader that knows no symmetry must not take it for a plain soup.
    let listed = server.get("/api/v1/entries/1").1;
    assert_eq!(
        json!([listed["soup"], listed["symmetric_soup"]["symmetry"]]),
        json!([null, "D2_+2"])
    );

    // What is too big for the server is reported, and the rest still goes.
    finder
        .open()
        .add(&pasted("2o2000b2o$2o2000b2o!", None, by("")).unwrap())
        .unwrap();
    finder.open().add(&classic("tub", by(""))).unwrap();
    finder.fails(&push, 1, "entry 3: ");
    assert_eq!(operator.entries().len(), 3);
}

#[test]
fn a_pull_goes_through_every_page() {
    let operator = Home::new();
    let reader = Home::new();
    fill(&operator, 1001);
    let server = Served::new(&operator, &[]);
    let tally = server
        .client()
        .pull(&mut reader.open(), &Filter::default(), |_, _| {})
        .unwrap();
    assert_eq!(
        tally,
        Tally {
            new: 1001,
            ..Tally::default()
        }
    );
    assert_eq!(reader.entries(), operator.entries());
}

#[test]
fn a_push_waits_out_the_rate_limit() {
    let finder = Home::new();
    let operator = Home::new();
    fill(&finder, 62);
    let server = Served::new(&operator, &["--rate", "60"]);
    let tally = server
        .client()
        .push(&finder.open(), &Filter::default(), |_, _| {})
        .unwrap();
    assert_eq!(
        tally,
        Tally {
            new: 62,
            ..Tally::default()
        }
    );
    let names = |home: &Home| {
        home.entries()
            .into_iter()
            .map(|entry| entry.object.apgcode)
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(names(&operator), names(&finder));
}

/// A client of a mock that gives these answers, one to a request.
fn client_of_mock(answers: Vec<(&'static str, String)>) -> Client {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = Client::new(&format!("http://{}", listener.local_addr().unwrap()), None).unwrap();
    std::thread::spawn(move || {
        for (status, body) in answers {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream)
                .lines()
                .take(100)
                .find(|line| line.as_ref().unwrap().is_empty());
            let length = body.len();
            write!(
                stream,
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
            )
            .unwrap();
        }
    });
    client
}

fn pull_from_mock(home: &Home, answers: Vec<(&'static str, String)>) -> Result<Tally> {
    client_of_mock(answers).pull(&mut home.open(), &Filter::default(), |_, _| {})
}

#[test]
fn a_server_that_has_no_route_for_censuses_still_exchanges_entries() {
    let [finder, reader] = [(); 2].map(|()| Home::new());
    censuses::add(&finder, "a", &[0..5, 7..9]);
    let answers = vec![
        (
            "200 OK",
            json!({ "total": 1, "entries": [finder.entries()[0].to_json()] }).to_string(),
        ),
        (
            "404 Not Found",
            json!({ "error": "there is nothing at this address" }).to_string(),
        ),
    ];
    let pushed = client_of_mock(answers.clone()).push(&finder.open(), &Filter::default(), |_, _| {});
    for tally in [pushed, pull_from_mock(&reader, answers)].map(Result::unwrap) {
        assert!(tally.total() == 1 && tally.refused.is_empty());
        assert!(tally.notices[0].contains("no sightings were carried"));
    }
    assert_eq!(reader.entries(), finder.entries());
}

#[test]
fn a_server_is_not_believed_either() {
    let home = Home::new();
    let entry = |id: u8, apgcode: &str| {
        json!({
            "id": id, "rule": "B3/S23", "apgcode": apgcode, "kind": "spaceship", "period": 9, "dx": 1, "dy": 0,
            "population": 1, "date": "2026-01-01T00:00:00.000Z", "name": "\u{1b}[2J",
        })
    };
    let page = json!({ "total": 2, "entries": [entry(1, "xq9_1"), entry(2, "xq9_33")] }).to_string();
    let census = json!({
        "id": 1, "rule": "B3/S23", "source": "a", "soups": [[0, 9]], "anonymous": false, "objects": { "xs4_33": -1 },
    });
    let censuses = json!({ "total": 1, "censuses": [census] }).to_string();
    let answers = [page, censuses, census.to_string()].map(|body| ("200 OK", body));
    let tally = pull_from_mock(&home, answers.into()).unwrap();
    assert_eq!(tally.to_string(), "1 new, 0 already known, 2 refused");
    assert_eq!(
        (&*home.entries()[0].object.apgcode, home.entries()[0].title()),
        ("xs4_33", "\u{fffd}[2J")
    );

    let endless = (
        "200 OK",
        json!({ "total": u64::MAX, "entries": [entry(1, "xs4_33")] }).to_string(),
    );
    for (answers, why) in [
        (
            vec![endless.clone(), endless],
            "does not answer as a Dihedra catalogue does",
        ),
        (
            vec![("200 OK", "<html>".into())],
            "does not answer as a Dihedra catalogue does",
        ),
        (
            vec![("302 Found\r\nLocation: /moved", String::new())],
            "302 Found",
        ),
        (
            vec![("500 Oops", json!({ "error": "\u{1b}[2J" }).to_string())],
            r"refused: \u{1b}[2J",
        ),
    ] {
        let error = pull_from_mock(&home, answers).unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
}
