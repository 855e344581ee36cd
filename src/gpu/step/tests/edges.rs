//! Tubes, strips and the shifted and twisted grids.

use crate::testing::*;

pub const OTHER_EDGES: [&str; 12] = [
    "tube",
    "tube-sides",
    "strip",
    "strip-sides",
    "torus+5",
    "torus-sides-3",
    "klein",
    "klein+1",
    "klein-sides",
    "klein-sides+1",
    "cross-surface",
    "sphere",
];

fn check_size(rule: &Rule, name: &str, kernel: KernelChoice, (width, height): (u64, u64), steps: &[u64]) {
    let size = Size::new(width, if name == "sphere" { width } else { height });
    check(&Case {
        kernel,
        seed: width + height,
        density: 0.4,
        steps: steps.to_vec(),
        ..Case::new(rule, edges(name), size)
    });
}

/// D3 shows a neighbour that is in the wrong place, where Life only counts them.
#[test]
fn d3_is_exact_on_a_small_grid_with_any_edges() {
    for name in OTHER_EDGES {
        for size in [(1, 1), (2, 3), (5, 2), (34, 37), (130, 20)] {
            check_size(&Rule::D3, name, shallow(1), size, &[1, 8]);
        }
    }
}

#[test]
fn the_seams_of_a_large_grid_stay_exact_through_deep_passes() {
    for name in OTHER_EDGES.into_iter().filter(|name| edges(name).is_bounded()) {
        for size in [(258, 300), (391, 256)] {
            check_size(&rule("B2-a/S12"), name, shallow(4), size, &[13]);
        }
    }
    for name in ["sphere", "cross-surface"] {
        check_size(
            &Rule::D3,
            name,
            blocks(Variant::Blocks, 1, 2, 15),
            (300, 270),
            &[31],
        );
    }
    for shift in ["torus+129", "torus-299", "torus-sides+200"] {
        check_size(&Rule::LIFE, shift, KernelChoice::default(), (300, 270), &[33]);
    }
}

#[test]
fn seams_and_tubes_cross_slabs() {
    for name in ["klein-sides+1", "tube"] {
        check(&Case {
            kernel: shallow(2),
            seams: true,
            steps: vec![7],
            ..Case::new(&Rule::LIFE, edges(name), Size::new(390, 530))
        });
    }
}

#[test]
fn a_glider_goes_round_and_along_a_tube_or_hits_a_strip_s_edge() {
    for (name, across) in [
        ("tube", 9),
        ("tube-sides", 256),
        ("tube", 530),
        ("strip-sides", 300),
    ] {
        let space = Space::new(edges(name), Size::new(across, across));
        let mut twins = Twins::new(&Backend::on(gpu(), shallow(4)), &Rule::LIFE, space).unwrap();
        twins
            .both(|engine| stamp(engine, &pattern_at("glider", Point::default())))
            .unwrap();
        twins
            .both(|engine| engine.step(2500))
            .map_err(|error| error.at(space))
            .unwrap();
    }
}

#[test]
fn relative_b0_keeps_its_parity_across_calls_and_edges() {
    for (text, name, kernel) in [
        ("B03/S23", "infinite", shallow(3)),
        ("B03/S23", "infinite", blocks(Variant::Blocks, 1, 2, 4)),
        ("B0123478/S34678", "infinite", shallow(2)),
        ("B013/S012", "klein", shallow(2)),
    ] {
        let side = if name == "klein" { 260 } else { 30 };
        check_size(&rule(text).relative(), name, kernel, (side, side), &[1, 2, 5, 20]);
    }
}
