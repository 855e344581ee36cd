//! Larger than Life.

use crate::gpu::GateSet;
use crate::testing::*;

/// A rule under which about half of a dense soup's cells change, so that any wrong count shows.
fn sensitive(range: u32, shape: &str, states: u16) -> Rule {
    let with = |counts: &str| rule(&format!("R{range},C{states},S{counts},B{counts},N{shape}"));
    let middle = with("1").as_wide().unwrap().definition.neighbours / 2;
    let odd: Vec<String> = (middle.saturating_sub(200)..middle + 200)
        .filter(|&count| count % 2 == 1 && count < 2 * middle)
        .map(|count| count.to_string())
        .collect();
    with(&odd.join(","))
}

fn check_rule(rule: &Rule, edges: Edges, width: u64, height: u64, generations: u64) {
    check(&Case {
        steps: vec![generations],
        ..Case::new(rule, edges, Size::new(width, height))
    });
}

#[test]
fn each_kind_of_neighbourhood_is_exact() {
    for (turn, shape) in ["M", "N", "C", "B", "+", "H", "3", "@a5f00c3e1b27"]
        .into_iter()
        .enumerate()
    {
        let edges = [Torus, Dead, Infinite][turn % 3];
        check_rule(&sensitive(3, shape, 2 + turn as u16 % 2 * 3), edges, 131, 40, 4);
    }
}

#[test]
fn the_runs_that_a_card_gets_written_out_are_exact() {
    let shapes = [(2, "N"), (5, "C"), (3, "B"), (3, "@a5f00c3e1b27"), (16, "C")];
    for (turn, (range, shape)) in shapes.into_iter().enumerate() {
        let rule = sensitive(range, shape, 2 + turn as u16 % 2);
        check(&Case {
            kernel: KernelChoice {
                gates: Some([GateSet::Amd, GateSet::Nvidia][turn % 2]),
                ..KernelChoice::default()
            },
            steps: vec![3],
            ..Case::new(&rule, [Torus, Dead, Infinite][turn % 3], Size::new(131, 40))
        });
    }
}

#[test]
fn blocks_of_several_generations_are_exact() {
    for (rule, edges, width, height, seams) in [
        (sensitive(5, "M", 2), Torus, 390, 530, true),
        (sensitive(5, "M", 2), Torus, 11, 23, false),
        (sensitive(16, "M", 2), Dead, 259, 261, false),
        (sensitive(2, "N", 2), Dead, 70, 600, false),
        (sensitive(3, "@a5f00c3e1b27", 2), Infinite, 131, 40, false),
        (rule("R2,C2,S5-9,B0-3"), Infinite, 30, 20, false),
    ] {
        check(&Case {
            kernel: choice(Kernel::Tuned(Variant::Blocks)),
            seams,
            steps: vec![1, 19, 4],
            ..Case::new(&rule, edges, Size::new(width, height))
        });
    }
}

#[test]
fn a_range_can_cross_several_tiles() {
    check_rule(&sensitive(16, "M", 2), Torus, 32, 33, 3);
    check_rule(&sensitive(130, "M", 2), Torus, 390, 530, 2);
    check_rule(&sensitive(500, "M", 2), Torus, 1000, 1030, 1);
    check_rule(&rule("R300,C0,M1,S1..900,B140..150,NM"), Infinite, 20, 15, 1);
    check_rule(&rule("R40,C3,M1,S1..900,B140..142,NM"), Infinite, 20, 15, 3);
}

#[test]
fn slabs_and_b0_are_exact() {
    let case = Case::new(&sensitive(9, "M", 2), Dead, Size::new(530, 600));
    check(&Case {
        seams: true,
        steps: vec![2],
        ..case
    });
    check_rule(&rule("R2,C2,S5-9,B0-3"), Infinite, 30, 20, 5);
}

#[test]
fn a_bug_crawls_across_the_plane_s_tiles() {
    let mut twins = Twins::new(&tuned(), &rule("Bosco"), Space::Infinite).unwrap();
    let bugs = std::fs::read("/usr/share/golly/Patterns/Larger-than-Life/BugCollection.rle").unwrap();
    let bugs = dihedra_test_support::patterns::read(bugs).unwrap().cells;
    let first = bugs
        .runs()
        .iter()
        .filter(|run| (35..55).contains(&run.x) && (10..28).contains(&run.y));
    let bug = Cells::from_unordered(first.copied().collect());
    twins.both(|engine| stamp(engine, &bug)).unwrap();
    twins.both(|engine| engine.step(600)).unwrap();
    let corner = twins.subject.bounds().unwrap().unwrap().corner();
    assert!(corner.x.abs().max(corner.y.abs()) > 200, "{corner:?}");
}

#[test]
fn the_three_notations_agree() {
    for text in [
        "R5,C0,M1,S34..58,B34..45,NM",
        "5,34,45,34,58",
        "R5,C2,S33-57,B34-45",
        "r5, c2, m0, s33..57, b34..45, nm",
    ] {
        assert_eq!(rule(text), rule("Bosco"), "{text}");
    }
    assert_eq!(rule("R1,C0,M0,S2..3,B3..3,NM"), Rule::LIFE);
}
