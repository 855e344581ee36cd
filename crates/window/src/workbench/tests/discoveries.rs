//! The catalogue's part by itself, against a real server on loopback.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;

use crate::workbench::discoveries::Discoveries;
use crate::workbench::identification::Identification;
use crate::workbench::{Event, Events};
use dihedra_catalogue::server::{Hosts, Options, Server};
use dihedra_catalogue::{Catalogue, Counts, Entry, Filter, LOCAL_LIMITS, Label, Soups, Submission};

use super::*;

/// A server with a catalogue of its own. It stops when this is dropped.
struct Served {
    url: String,
    catalogue: Catalogue,
    stop: Arc<AtomicBool>,
    _home: TempDir,
}

impl Served {
    fn new(token: Option<&str>) -> Self {
        let (home, stop) = (TempDir::new().unwrap(), Arc::new(AtomicBool::new(false)));
        let file = home.path().join(Catalogue::FILE_NAME);
        let address = SocketAddr::from(([127, 0, 0, 1], 0));
        let options = Options {
            catalogue: file.clone(),
            address,
            hosts: Hosts::new(address.ip(), Vec::new(), ""),
            token: token.map(String::from),
            rate: 60,
            build: None,
        };
        let server = Server::bind(options).unwrap();
        let url = format!("http://{}", server.address().unwrap());
        let stopped = stop.clone();
        std::thread::spawn(move || server.run(&stopped).unwrap());
        Self {
            url,
            catalogue: Catalogue::open(&file).unwrap(),
            stop,
            _home: home,
        }
    }

    fn entries(&self) -> Vec<Entry> {
        self.catalogue.list(&Filter::default(), 0..u64::MAX).unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}

fn by(discoverer: &str) -> Label {
    Label {
        discoverer: discoverer.into(),
        ..Label::default()
    }
}

fn classic(name: &str, label: Label) -> Submission {
    Submission {
        rule: Rule::LIFE,
        cells: pattern_at(name, Point::default()),
        label,
    }
}

fn part(home: &TempDir) -> (Discoveries, Receiver<Event>) {
    let (events, received) = Events::channel(|| {});
    (
        Discoveries::new(home.path().join(Catalogue::FILE_NAME), &events),
        received,
    )
}

#[test]
fn only_the_latest_question_is_answered() {
    let (sender, events) = Events::channel(|| {});
    let mut naming = Identification::new(&sender);
    let cells = |name| pattern_at(name, Point::default());
    assert!(!naming.identify(&Rule::LIFE, cells("glider")), "nobody asked");

    let answers = ["glider", "block"].map(|name| {
        naming.expect_cells();
        assert!(naming.identify(&Rule::LIFE, cells(name)));
        events.recv().unwrap()
    });
    let names = answers.map(|answer| {
        let Event::Identified { number, found } = answer else {
            panic!("another event came")
        };
        let found = naming.receive_identity(number, found).unwrap();
        found.and_then(|found| found.common_name)
    });
    assert_eq!(names, [None, Some("block")]);
}

#[test]
fn an_answer_has_the_lifespan_the_heat_and_the_objects() {
    let (sender, events) = Events::channel(|| {});
    let mut naming = Identification::new(&sender);
    naming.expect_cells();
    naming.identify(&Rule::LIFE, pattern_at("pi-heptomino", Point::default()));
    let Event::Identified { found, .. } = events.recv().unwrap() else {
        panic!("another event came")
    };
    let found = found.unwrap();
    assert_eq!(found.headline, "settles at generation 173 into 13 objects");
    assert!(found.activity.unwrap().starts_with("heat 20,"));
    assert_eq!(found.census[1], (5, "xp2_7 (blinker)".to_string()));
}

#[test]
fn a_page_that_is_no_longer_wanted_is_dropped() {
    let home = TempDir::new().unwrap();
    let mut catalogue = Catalogue::open(&home.path().join(Catalogue::FILE_NAME)).unwrap();
    catalogue.add(&classic("glider", by("a tester"))).unwrap();
    let (mut discoveries, events) = part(&home);
    let [first, second] = [0, 1].map(|number| {
        discoveries.browse_again(number);
        let Event::CataloguePage(page) = events.recv().unwrap() else {
            panic!("another event came")
        };
        page
    });
    assert_eq!(first.entries.len(), 1);
    discoveries.receive_page(second);
    discoveries.receive_page(first);
    let page = discoveries.page();
    assert_eq!((page.number, page.entries.len(), page.matching), (1, 0, 1));
}

#[test]
fn an_identified_object_is_submitted_to_a_server() {
    let server = Served::new(Some("test-token"));
    let submit = |token: &str| Submit(by("a tester"), server.url.clone(), token.to_owned());
    let mut desk = Desk::open("--pattern lwss --paused");
    desk.refuses(submit("test-token"), "Identify an object first");
    desk.does([Identify]).refuses(submit(""), "token");
    assert!(server.entries().is_empty());

    assert!(desk.does([submit("test-token")]).notice().starts_with("Added"));
    let [entry] = &server.entries()[..] else {
        panic!("one entry was submitted")
    };
    assert_eq!(
        (&*entry.object.apgcode, &*entry.label.discoverer),
        ("xq4_6frc", "a tester")
    );
    assert!(desk.does([submit("test-token")]).notice().contains("was known"));

    let settings = std::fs::read_to_string(desk.path("config/settings.json")).unwrap();
    assert!(
        settings.contains(&server.url) && !settings.contains("test-token"),
        "{settings}"
    );
}

#[test]
fn a_pull_brings_a_servers_entries_into_the_open_list() {
    let mut server = Served::new(None);
    for name in ["glider", "beehive"] {
        server.catalogue.add(&classic(name, by("a tester"))).unwrap();
    }
    let counts = Counts {
        soups: Soups {
            rule: "B3/S23".into(),
            source: "a".into(),
            numbers: vec![0..5, 7..9],
        },
        objects: [("xs4_33".into(), 14)].into(),
    };
    let block = classic("block", by("")).verify(LOCAL_LIMITS).unwrap();
    server.catalogue.add_census(&[block], &counts).unwrap();
    let mut desk = Desk::open(BLANK);
    desk.does([Show(Dialog::Catalogue)]);
    for tally in [
        "3 new, 0 already known, and the sightings of 1 census.",
        "0 new, 3 already known.",
    ] {
        assert!(desk.does([Pull(server.url.clone())]).notice().contains(tally));
        assert_eq!(desk.bench.discoveries().page().entries.len(), 3);
    }
    desk.refuses(Pull(format!("{}/nothing-here", server.url)), "127.0.0.1");
    assert_eq!(desk.bench.discoveries().page().entries.len(), 3);
}

#[test]
fn a_selection_too_crowded_to_be_an_object_is_not_identified() {
    let mut desk = Desk::open("--size 512 --soup 1 --paused");
    desk.refuses(Identify, "Select the object");
    desk.does([SelectAll]).refuses(Identify, "at most 100000");
}

#[test]
fn a_marked_object_is_identified_and_recorded_by_its_live_cells() {
    let home = TempDir::new().unwrap();
    let (mut discoveries, recorded) = part(&home);
    let (sender, events) = Events::channel(|| {});
    let mut naming = Identification::new(&sender);
    let eater =
        dihedra_test_support::patterns::read(include_str!("../../../../../tests/fixtures/runs/marks.rle"))
            .unwrap();
    naming.expect_cells();
    naming.identify(&eater.header.rule.unwrap(), eater.cells);
    let Event::Identified { number, found } = events.recv().unwrap() else {
        panic!("another event came")
    };
    let found = naming.receive_identity(number, found).unwrap().unwrap();
    assert_eq!(found.headline, "still life: xs7_178c (eater)");
    discoveries.record(Some(found), by("me")).unwrap();
    recorded.recv().unwrap();
    let catalogue = Catalogue::to_read(&home.path().join(Catalogue::FILE_NAME)).unwrap();
    assert!(catalogue.find(&Rule::LIFE, "xs7_178c").unwrap().is_some());
}
