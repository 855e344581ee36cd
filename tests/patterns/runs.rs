//! Files in Golly's rules and edges run as they do there.

use dihedra::simulation::{Backend, Request, Source};
use dihedra_core::engine::{Engine, PIECE, cells};
use dihedra_core::grid::Run;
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
        for backend in [Backend::REFERENCE, Backend::on(gpu(), shallow(1))] {
            let mut simulation = request.resolve(PIECE).unwrap().load(&backend).unwrap();
            simulation.step(expected["after"].as_u64().unwrap()).unwrap();
            let mut pattern = Pattern {
                cells: cells(&mut simulation).unwrap(),
                ..Pattern::default()
            };
            match expected.get("only") {
                None => pattern.header.rule = Some(simulation.rule().clone()),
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
