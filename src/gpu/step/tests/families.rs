//! Every family of rules, on every kind of edge that it allows.

use dihedra_core::rule::{Counts, FoldOrder, Group, GroupRule, LifeRule, Neighbourhoods};

use crate::testing::*;

fn random_case(random: &mut StdRng, rule: &Rule, edges: Edges, kernel: KernelChoice) -> Case {
    // The reference is slow on the plane, where many rules grow at the speed of light.
    let sides = if edges == Infinite { 20..40 } else { 20..280 };
    let size = Size::new(random.random_range(sides.clone()), random.random_range(sides));
    Case {
        kernel,
        seams: random.random(),
        seed: random.random(),
        density: random.random_range(0.2..0.7),
        steps: vec![1, random.random_range(8..20)],
        ..Case::new(rule, edges, size)
    }
}

/// Each rule gets the next variant and the next kind of edge.
fn check_in_turn(seed: u64, depth: u32, rules: impl IntoIterator<Item = Rule>) {
    let (mut random, variants) = (random(seed), variants().collect::<Vec<_>>());
    for (turn, rule) in rules.into_iter().enumerate() {
        let edges = edges_for(&rule)[turn / variants.len() % edges_for(&rule).len()];
        let kernel = KernelChoice {
            kernel: Kernel::Tuned(variants[turn % variants.len()]),
            ..shallow(depth)
        };
        check(&random_case(&mut random, &rule, edges, kernel));
        // The naive kernel has formulas for the standard rules of circles only.
        let is_plain = |own: &GroupRule| own.fold == FoldOrder::STANDARD;
        if edges != Infinite && rule.as_group().is_none_or(is_plain) {
            check(&random_case(&mut random, &rule, edges, choice(Kernel::Naive)));
        }
    }
}

fn random_counts(random: &mut StdRng, from: u32) -> Counts {
    (from..=8).filter(|_| random.random_bool(0.4)).collect()
}

/// Any set that is the same after a quarter turn and after a flip.
fn random_isotropic(random: &mut StdRng) -> Neighbourhoods {
    const TURN: [u8; 8] = [2, 4, 7, 1, 6, 0, 3, 5];
    const FLIP: [u8; 8] = [2, 1, 0, 4, 3, 7, 6, 5];
    let moved = |arrangement: u8, to: [u8; 8]| (0..8).map(|i| (arrangement >> i & 1) << to[i]).sum::<u8>();
    let turns = |arrangement| std::iter::successors(Some(arrangement), |&a| Some(moved(a, TURN))).take(4);
    let chosen: Vec<bool> = (0..256).map(|_| random.random_bool(0.35)).collect();
    let class = |a: u8| usize::from(turns(a).chain(turns(moved(a, FLIP))).min().unwrap());
    (1..=255)
        .filter(|&arrangement| chosen[class(arrangement)])
        .collect()
}

#[test]
fn each_family_is_exact_on_every_edge() {
    let mut random = random(4);
    for rule in [
        "B36/S23",
        "B0134/S0268",
        "B2-a/S12",
        "345/2/4",
        "D3",
        "Z3/B03/S234",
    ]
    .map(rule)
    {
        for &edges in edges_for(&rule) {
            check(&random_case(&mut random, &rule, edges, shallow(2)));
        }
    }
}

#[test]
fn random_birth_and_survival_sets_are_exact() {
    let mut random = random(5);
    let rules = (0..12).map(|turn| {
        let birth = random_counts(&mut random, u32::from(turn % 3 != 0));
        Rule::Life(LifeRule::totalistic(birth, random_counts(&mut random, 0)))
    });
    check_in_turn(5, 2, rules);
}

#[test]
fn rules_with_constant_circuits_are_exact() {
    let rules = [
        "B/S",
        "B012345678/S012345678",
        "B/S012345678",
        "B012345678/S",
        "B12345678/S012345678",
        "B8/S0",
    ];
    check_in_turn(6, 2, rules.map(rule));
}

#[test]
fn random_isotropic_rules_are_exact() {
    let mut random = random(7);
    let rules = [2, 2, 2, 3, 2, 7].map(|states| {
        let sets = [random_isotropic(&mut random), random_isotropic(&mut random)];
        rule(&format!("B/S/C{states}")).with_birth_and_survival(sets)
    });
    check_in_turn(7, 1, rules);
}

#[test]
fn generations_age_and_die_on_both_sides_of_each_plane() {
    for states in [3, 4, 5, 8, 9, 17, 129, 256] {
        let case = Case::new(&rule(&format!("B2/S34/C{states}")), Torus, Size::new(40, 24));
        check(&Case {
            kernel: shallow(1),
            density: 0.3,
            steps: vec![states - 2, 1, 1, 9],
            ..case
        });
    }
}

#[test]
fn every_group_is_exact() {
    let mut random = random(8);
    let groups = (2..=8).map(Group::Dihedral).chain((2..=16).map(Group::Cyclic));
    let rules = groups.map(|group| {
        let survival = Counts::of(&[2, 3, random.random_range(4..=8), random.random_range(0..=8)]);
        Rule::Group(GroupRule {
            group,
            birth: Counts::of(&[3, random.random_range(1..=8)]),
            survival,
            fold: FoldOrder::STANDARD,
        })
    });
    check_in_turn(8, 1, rules);
}

#[test]
fn named_groups_folds_and_neighbourhoods_are_exact() {
    let rules = [
        "Q8",
        "A4/B3/S23",
        "Z2xZ2xZ2",
        "Q12/B3/S234/SE-N-W-NE-S-NW-E-SW",
        "D3/B3/S234/N-NE-E-SE-S-SW-W-NW",
        "D4/B2/S123V/N-E-S-W",
        "Z5/B2/S12V",
        "Q8/B2/S234H",
        "S4",
        "Z64/B3/S23",
        "A5/B2/S23V/S-W-N-E",
        "D9/B24/S35H",
    ];
    check_in_turn(9, 1, rules.map(rule));
}

#[test]
fn margolus_rules_are_exact_on_every_kernel() {
    let mut random = random(10);
    for (turn, variant) in variants().chain(variants()).chain(variants()).take(6).enumerate() {
        let mut blocks: [u8; 16] = std::array::from_fn(|_| random.random_range(0..16));
        let edges = [Infinite, Torus, Dead][turn % 3];
        blocks[0] *= u8::from(edges != Infinite);
        let rule = rule(&format!("M{}", blocks.map(|block| block.to_string()).join(",")));
        let kernel = KernelChoice {
            kernel: Kernel::Tuned(variant),
            ..shallow(1 + turn as u32)
        };
        let case = random_case(&mut random, &rule, edges, kernel);
        // A torus of blocks has even sides.
        let size = Size::new(case.size.width & !1, case.size.height & !1);
        check(&Case { size, ..case });
    }
}
