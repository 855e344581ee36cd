//! Files in Golly's rules and edges run as they do there.

use dihedra::internals::engine::{Engine, PIECE, cells};
use dihedra::internals::grid::Run;
use dihedra::internals::simulation::{Backend, Request, Source};
use serde_json::{Map, Value};

use super::*;
use crate::engines::{gpu, shallow};

#[test]
fn every_sample_runs_as_in_golly() {
    let expected = std::fs::read(fixture("runs/expected.json")).unwrap();
    for (name, expected) in serde_json::from_slice::<Map<String, Value>>(&expected).unwrap() {
        let request = Request {
            source: Some(Source::File(fixture(&format!("runs/{name}")))),
            ..Request::default()
        };
        if let Some(cause) = expected["refused"].as_str() {
            assert_refused(request.resolve(PIECE), cause);
            continue;
        }
        for backend in [Backend::Reference, Backend::on(gpu(), shallow(1))] {
            let mut simulation = request.resolve(PIECE).unwrap().load(&backend).unwrap();
            simulation.step(expected["after"].as_u64().unwrap()).unwrap();
            let mut pattern = Pattern {
                cells: cells(&mut simulation).unwrap(),
                ..Pattern::default()
            };
            match expected.get("only") {
                None => pattern.header.rule = Some(simulation.rule()),
                Some(_) => {
                    let alive = pattern.cells.runs().iter().map(|&run| Run {
                        state: run.state % 2,
                        ..run
                    });
                    pattern.cells = Cells::from_unordered(alive.collect());
                }
            }
            let rows: Vec<String> = serde_json::from_value(expected["rows"].clone()).unwrap();
            assert_eq!(drawn(&pattern), rows.join("/"), "{name}");
        }
    }
}

#[test]
fn marks_are_kept_only_for_a_boundary_or_when_asked_for() {
    let marked = "x = 3, y = 1, rule = LifeHistory\nABC!";
    assert_eq!(
        assert_reads(marked, "O.O", &["marks"]).header.rule,
        Some(Rule::LIFE)
    );
    assert_eq!(drawn(&read_with(marked, &under("LifeHistory")).unwrap()), "123");
    let bounded = assert_reads("x = 3, y = 1, rule = B36/S23History\nABF!", "126", &[]);
    assert_eq!(bounded.header.rule.unwrap().to_string(), "B36/S23History");
}

#[test]
fn a_bounded_b0_file_keeps_its_true_states_and_offers_golly_s_reading() {
    let file = "x = 2, y = 1, rule = B03/S23:T8,8\n2o!";
    assert!(
        !assert_reads(file, "OO", &["true states"])
            .header
            .rule
            .unwrap()
            .is_relative()
    );
    assert_notices(&read_with(file, &under("B03/S23/relative")).unwrap(), &[], file);
}
