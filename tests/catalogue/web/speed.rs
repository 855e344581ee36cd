//! The page times in docs/performance.md. This measures, so it runs only when asked for.

use std::time::Instant;

use dihedra_catalogue::{LOCAL_LIMITS, Label};

use super::super::{by, classic, numbered};
use super::{Home, Served};

const ENTRIES: u64 = 100_000;
const REQUESTS: usize = 21;

#[test]
#[ignore = "a benchmark"]
fn page_times() {
    let home = Home::new();
    let mut catalogue = home.open();
    catalogue
        .add(&classic("queen-bee-shuttle", by("first-finder")))
        .unwrap();
    let object = |number| {
        let note = format!("Blocks that spell {number} in binary, with a note of about the usual length.");
        let label = Label {
            name: format!("row {number}"),
            note,
            ..by(&format!("finder-{}", number % 500))
        };
        numbered(number, label).verify(LOCAL_LIMITS).unwrap()
    };
    catalogue
        .record(&(1..ENTRIES).map(object).collect::<Vec<_>>())
        .unwrap();
    drop(catalogue);
    println!(
        "{ENTRIES} entries, {} MB",
        home.file().metadata().unwrap().len() / 1_000_000
    );

    let server = Served::new(&home, &[]);
    let report = |what: &str, request: &dyn Fn(u64)| {
        let mut times: [f64; REQUESTS] = std::array::from_fn(|round| {
            let start = Instant::now();
            request(round as u64);
            start.elapsed().as_secs_f64() * 1e3
        });
        times.sort_by(f64::total_cmp);
        println!(
            "| `{what}` | {:.1} | {:.1} |",
            times[REQUESTS / 2],
            times[REQUESTS - 1]
        );
    };
    for path in [
        "/",
        "/?page=4000",
        "/?rule=Life",
        "/?kind=oscillator",
        "/?rule=Life&kind=still-life&order=largest&page=2000",
        "/?q=queen",
        "/entries/50000",
        "/entries/1/picture.gif",
        "/api/v1/entries?order=oldest&after=50000&limit=500",
    ] {
        report(path, &|_| drop(server.bytes(path)));
    }
    report("POST, refused at a limit", &|_| {
        drop(server.client().submit(&classic("acorn", by(""))).unwrap_err())
    });
    report("POST, accepted", &|round| {
        drop(
            server
                .client()
                .submit(&numbered(ENTRIES + round, by("")))
                .unwrap(),
        )
    });
}
