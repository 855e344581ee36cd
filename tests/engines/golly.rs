//! The tuned kernels against bgolly, cell for cell.

use dihedra::internals::pattern::{Format, Notes};

use super::*;
use crate::patterns::{bgolly, read, written};

/// Through a macrocell, because bgolly's RLE has no position.
fn check_against_bgolly(mut simulation: Simulation, generations: u64) {
    let (rule, space) = (simulation.rule(), simulation.space());
    let start = written(
        Format::Rle,
        &simulation.header(&Notes::default()),
        &cells(&mut simulation).unwrap(),
    );
    let algorithm = if rule.states() > 2 {
        "Generations"
    } else {
        "HashLife"
    };
    let theirs = read(bgolly(&start, algorithm, generations, "mc")).unwrap();
    simulation.step(generations).unwrap();
    assert_eq!(theirs.header.generation, generations);
    assert!(
        theirs.cells.population() > 0,
        "{rule} died out on a {space}, which shows nothing"
    );
    assert!(cells(&mut simulation).unwrap() == theirs.cells, "{rule}, {space}");
}

fn check_soups(text: &str, backend: &Backend) {
    let size = Size::new(141, 70);
    for edges in [Torus, Dead, Infinite] {
        let mut simulation = backend.create(rule(text), Space::new(edges, size)).unwrap();
        simulation.reset(Some(&soup(rule(text), size, 9))).unwrap();
        check_against_bgolly(simulation, 101);
    }
}

#[test]
fn life_equals_bgolly_on_every_edge() {
    check_soups("B3/S23", &tuned());
}

#[test]
fn hensel_rules_equal_bgolly_on_every_edge() {
    check_soups("B2-a/S12", &Backend::on(gpu(), shallow(2)));
    check_soups(
        "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
        &Backend::on(gpu(), shallow(1)),
    );
}

#[test]
fn generations_rules_equal_bgolly_on_every_edge() {
    check_soups("345/2/4", &Backend::on(gpu(), shallow(2)));
    check_soups("B34/S234/C40", &Backend::on(gpu(), shallow(1)));
}

#[test]
fn a_gun_equals_bgolly_after_a_hundred_thousand_generations() {
    let mut plane = tuned().create(Rule::LIFE, Space::Infinite).unwrap();
    stamp(&mut plane, &pattern_at("glider-gun", Point::new(-18, -4))).unwrap();
    check_against_bgolly(plane, 100_000);
}
