//! From a file to a running simulation.

use dihedra::kernels::KernelChoice;
use dihedra::simulation::{Request, Source};
use dihedra::{Backend, Gpu};
use dihedra_core::engine::{Engine, PIECE, cells};
use dihedra_core::grid::{Cells, Edges, Run};
use dihedra_core::pattern::Pattern;
use dihedra_core::rule::Rule;
use serde_json::{Map, Value};

use crate::patterns::{assert_refused, drawn, fixture};

#[test]
fn every_sample_runs_as_in_golly() {
    // A shallow kernel compiles quickly.
    let shallow = KernelChoice {
        depth: Some(1),
        unroll: Some(1),
        ..KernelChoice::default()
    };
    let on_gpu = Backend::on(&Gpu::open().unwrap(), shallow);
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
        for backend in [Backend::reference(), on_gpu.clone()] {
            let mut grid = backend.load(&mut request.resolve(PIECE).unwrap()).unwrap();
            let simulation = grid.simulation_mut();
            simulation.step(expected["after"].as_u64().unwrap()).unwrap();
            let mut pattern = Pattern {
                cells: cells(simulation).unwrap(),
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

#[test]
fn a_file_for_the_plane_stays_relative_within_edges_unless_a_rule_is_given() {
    let rule: Rule = "B03/S23".parse().unwrap();
    let runs_under = |given, edges| {
        let request = Request {
            source: Some(Source::Text("x = 2, y = 1, rule = B03/S23\n2o!".into())),
            rule: given,
            edges,
            ..Request::default()
        };
        request.resolve(PIECE).unwrap().rule
    };
    assert_eq!(runs_under(None, None), rule);
    assert_eq!(runs_under(None, Some(Edges::Torus)), rule.relative());
    assert_eq!(runs_under(Some(rule.clone()), Some(Edges::Torus)), rule);
}
