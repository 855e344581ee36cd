//! The tuned kernels against bgolly, cell for cell.

use dihedra_core::pattern::ReadOptions;
use dihedra_test_support::defaults::read_options;
use dihedra_test_support::patterns::{at_origin, read_with};

use crate::checks::random_states;
use crate::testing::*;

/// The reference, with cells of every state in a box of `size`. Other tests hold the kernels to it.
pub fn scattered(rule: &Rule, edges: Edges, size: Size) -> Simulation {
    let mut simulation = Backend::reference()
        .create(rule, Space::new(edges, size))
        .unwrap();
    simulation
        .write(&[random_states(rule, size.centred(), 3)])
        .unwrap();
    simulation
}

fn check_soups(text: &str, backend: &Backend) {
    let size = Size::new(141, 70);
    for edges in [Torus, Dead, Infinite] {
        let mut simulation = backend.create(&rule(text), Space::new(edges, size)).unwrap();
        simulation.reset(Some(&soup(&rule(text), size, 9))).unwrap();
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
    let mut plane = tuned().create(&Rule::LIFE, Space::Infinite).unwrap();
    stamp(&mut plane, &pattern_at("glider-gun", Point::new(-18, -4))).unwrap();
    check_against_bgolly(plane, 100_000);
}

#[test]
fn every_way_to_join_the_edges_equals_bgolly() {
    // Unlike Life, this rule shows a neighbour in the wrong place, and it never settles.
    let rule = rule("B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e");
    for name in super::edges::OTHER_EDGES {
        for side in [21, 22] {
            let size = Size::new(side, if name == "sphere" { side } else { side + 4 });
            check_against_bgolly(scattered(&rule, edges(name), size), 30);
        }
    }
}

#[test]
fn hexagonal_map_and_wolfram_rules_equal_bgolly() {
    for text in [
        "B2/S34H",
        "B2o/S2m34H",
        "B12/S35/C5H",
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA",
        "MAPMRYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA/4",
        "MAPFgFoF2gXgH5oF4B+gH4A6A",
        "MAPOLTmUuRNp/I3DZ4mDicTZQ",
        "MAPOLTmUuRNp/I3DZ4mDicTZQ/3",
        "MAPKWn9Ew",
    ] {
        check_against_bgolly(scattered(&rule(text), Torus, Size::new(31, 20)), 9);
    }
    for number in [30, 110] {
        let start = format!("x = 3, y = 1, rule = W{number}\nob2o!");
        let ours = dihedra_test_support::patterns::read(&start).unwrap();
        let mut simulation = Backend::reference()
            .create(&ours.header.rule.unwrap(), Space::Infinite)
            .unwrap();
        stamp(&mut simulation, &ours.cells).unwrap();
        simulation.step(20).unwrap();
        let theirs = dihedra_test_support::patterns::read(dihedra_test_support::patterns::bgolly(
            start.as_bytes(),
            "HashLife",
            20,
            "mc",
        ));
        assert_eq!(cells(&mut simulation).unwrap(), theirs.unwrap().cells);
    }
}

#[test]
fn a_hexagonal_map_is_read_in_golly_s_order_with_and_without_marks() {
    // What Golly 5 makes of a glider in one generation.
    for (ending, expected) in [
        ("", "bo$bobo$obobo$o2b2o$2b3o!"),
        ("Super", "2.A$.ABA$.A.BA$A2B2A$.A!"),
    ] {
        let text = format!("MAPOLTmUuRNp/I3DZ4mDicTZQ{ending}");
        assert_eq!(
            (rule(&text).to_string(), rule(&text).golly_text()),
            (text.clone(), text.clone())
        );
        let options = ReadOptions {
            rule: Some(&rule(&text)),
            ..read_options()
        };
        let cells_of = |rle: &str| read_with(rle, &options).unwrap().cells;
        let mut simulation = Backend::reference()
            .create(&rule(&text), Space::Infinite)
            .unwrap();
        stamp(&mut simulation, &cells_of("bo$2bo$3o!")).unwrap();
        simulation.step(1).unwrap();
        assert_eq!(
            at_origin(cells(&mut simulation).unwrap()),
            at_origin(cells_of(expected))
        );
    }
}

#[test]
fn relative_b0_rules_equal_bgolly_in_even_and_odd_generations() {
    for text in ["B03/S23", "B0123478/S34678", "B02-a3/S2k34", "B02/S2H"] {
        for (edges, generations) in [(Infinite, 6), (Infinite, 7), (Dead, 7), (Torus, 8)] {
            check_against_bgolly(
                scattered(&rule(text).relative(), edges, Size::new(17, 12)),
                generations,
            );
        }
    }
}

#[test]
fn larger_than_life_equals_bgolly() {
    for text in [
        "R5,C0,M1,S10..40,B12..30,NM",
        "R3,C4,M0,S2..9,B3..5,NN",
        "R2,C0,M1,S1..1,B3..7,NM",
        "R2,C0,M1,S2..9,B25..25,NM",
        "R7,C0,M1,S35..90,B46..66,NC",
    ] {
        for edges in [Torus, Dead, Infinite] {
            check_against_bgolly(scattered(&rule(text), edges, Size::new(61, 50)), 9);
        }
    }
}

#[test]
fn life_history_equals_golly_s_table() {
    check_against_bgolly(scattered(&rule("LifeHistory"), Infinite, Size::new(60, 50)), 3);
}
