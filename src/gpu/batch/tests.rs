//! Batches against the reference, at the sizes and in the states that `verify` leaves out.

use std::ops::ControlFlow;

use super::shape::{Lanes, Load, Shape};
use crate::checks::{BatchCase, intricate_table};
use crate::testing::*;
use crate::{ErrorKind, Progress, Randomness};

fn case(rules: &str, edges: Edges, [width, height]: [u64; 2], batch: BatchCase) -> Case {
    let mut rules: Vec<Rule> = rules.split(' ').map(rule).collect();
    let case = Case::new(&rules.remove(0), edges, Size::new(width, height));
    Case {
        batch: Some(BatchCase {
            other_rules: rules,
            ..batch
        }),
        steps: vec![1, 19],
        ..case
    }
}

fn boards(boards: usize) -> BatchCase {
    BatchCase {
        boards,
        ..BatchCase::default()
    }
}

fn watched(count: usize, limit: u64) -> BatchCase {
    BatchCase {
        limit: Some(limit),
        ..boards(count)
    }
}

fn check_both_ways(case: Case) {
    check(&case);
    check(&Case {
        kernel: choice(Kernel::Gpu),
        ..case
    });
}

#[test]
fn every_case_of_verify_is_exact() {
    let cases = crate::checks::cases(gpu()).unwrap();
    cases.iter().filter(|case| case.batch.is_some()).for_each(check);
}

#[test]
fn life_is_exact_from_one_cell_up() {
    for size in [
        [1, 1],
        [2, 1],
        [1, 2],
        [2, 3],
        [3, 4],
        [16, 5],
        [17, 6],
        [26, 3],
        [31, 5],
        [33, 33],
        [64, 17],
        [97, 3],
    ] {
        for edges in [Torus, Dead] {
            check_both_ways(case("B3/S23", edges, size, boards(11)));
        }
    }
}

#[test]
fn a_board_that_is_cut_into_windows_is_exact() {
    let sizes = [
        ([2049, 3], Dead),
        ([2048, 2], Torus),
        ([5, 17_001], Torus),
        ([3, 17_001], Dead),
        ([577, 530], Torus),
    ];
    for (size, edges) in sizes {
        check_both_ways(case("B3/S23", edges, size, boards(2)));
    }
}

#[test]
fn every_family_and_kind_of_rule_can_share_a_batch() {
    let rules = "B36/S23 B2/S D3 Z5/B2/S1 Z5 Z2 345/2/4 B2/S34/C256 B2-a/S12/C3 B2-a/S13/C5 B2o/S2m34H B2/S34H \
                 WireWorld B013/S0124/relative B01/S48/relative B3/S23Super";
    check(&case(rules, Dead, [35, 2], boards(37)));
    let table = intricate_table(40, "rotate4reflect", 2).unwrap();
    check(&Case {
        rule: table,
        steps: vec![3],
        ..case("Life", Torus, [6, 5], boards(3))
    });
}

#[test]
fn all_the_elementary_rules_run_side_by_side() {
    let rules: Vec<String> = (0..256).map(|number| format!("W{number}")).collect();
    check(&case(&rules.join(" "), Torus, [41, 1], boards(256)));
}

#[test]
fn other_rules_and_edges_are_stepped_as_grids() {
    check(&case("XOR-1L XOR-2R", Torus, [41, 1], boards(3)));
    check(&case("B3/S23", edges("klein"), [12, 9], boards(2)));
}

#[test]
fn chance_is_the_same_for_any_rule_shape_and_piece() {
    let by_chance = |noise, update_share, memory| BatchCase {
        randomness: Randomness {
            noise,
            update_share,
            seed: u64::MAX - 3,
        },
        memory,
        ..boards(9)
    };
    check_both_ways(case(
        "B3/S23 B2/S/C3 B2/S/C7",
        Torus,
        [40, 5],
        by_chance(0.2, 0.9, Some(1500)),
    ));
    check(&case("B3/S23", Dead, [1100, 3], by_chance(1e-3, 1.0, None)));
    check(&case("B3/S23", Torus, [4, 2100], by_chance(0.0, 0.5, None)));
    check(&case("D3", Torus, [8, 8], by_chance(1.0, 0.0, None)));
}

#[test]
fn cycles_are_found_exactly_up_to_their_limit() {
    // Gliders give periods of 28, and these limits fall on and around the ends of rounds.
    for limit in [0, 1, 2, 29, 256, 257, 600] {
        check(&case(
            "B3/S23 B36/S23 B2/S B35678/S5678",
            Torus,
            [7, 7],
            watched(60, limit),
        ));
    }
    check_both_ways(case("D3", Dead, [5, 5], watched(40, 300)));
    check(&case("W110 W30 W90", Torus, [17, 1], watched(12, 12_000)));
    check(&case("B/S2345", Dead, [1100, 3], watched(3, 30)));
    check(&case("B/S45678", Torus, [5, 9000], watched(1, 30)));
}

#[test]
fn a_pass_never_outruns_the_turns_that_lavapipe_allows() {
    // A glider is back after 32 generations.
    let mut glider = [0; 64];
    [1, 10, 16, 17, 18]
        .into_iter()
        .for_each(|index| glider[index] = 1);
    let mut batch = tuned()
        .batch(&[crate::Rule::LIFE], crate::Space::Torus(8, 8), &glider)
        .unwrap();
    batch.step(32 * 30_001).unwrap();
    assert_eq!(batch.cells().unwrap(), glider);
}

#[test]
fn a_cancelled_or_dropped_step_leaves_every_board_at_one_generation() {
    let rules = [crate::Rule::LIFE, crate::Rule::D3, crate::Rule::LIFE];
    let soups = |backend: Backend| {
        backend
            .soups(&rules, crate::Space::Torus(8, 8), 3, 1, None)
            .unwrap()
    };
    let assert_is_whole = |batch: &mut crate::Batch| {
        let mut expected = soups(tuned());
        expected.step(batch.generation()).unwrap();
        assert!(batch.generation() > 0 && batch.cells() == expected.cells());
    };
    let mut batch = soups(tuned());
    let progress = Progress::new(|share| {
        if share > 0.0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    while batch.generation() == 0 {
        assert_eq!(
            batch.step_with(1 << 40, &progress).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
    }
    assert_is_whole(&mut batch);
    assert!(batch.changes().unwrap_err().to_string().contains("stopped"));

    let gpu = as_in_a_browser(&own_gpu());
    let backend = Backend::on(&gpu, KernelChoice::default());
    let mut batch = in_a_page(
        &gpu,
        backend.soups_async(&rules, crate::Space::Torus(8, 8), 3, 1, None),
    )
    .unwrap();
    in_a_page(&gpu, batch.step_async(1)).unwrap();
    assert!(page_turn(&gpu, std::pin::pin!(batch.step_async(1 << 40))).is_pending());
    let mut expected = soups(tuned());
    expected.step(batch.generation()).unwrap();
    assert_eq!(in_a_page(&gpu, batch.cells_async()), expected.cells());
}

#[test]
fn a_miscompiled_kernel_a_dropped_submission_and_a_full_memory_are_errors() {
    let run = |gpu: &Gpu| {
        let backend = Backend::on(gpu, KernelChoice::default());
        let mut batch = backend.soups(&[crate::Rule::LIFE], crate::Space::Torus(5, 4), 9, 1, None)?;
        batch.run_until_periodic(5).and_then(|_| batch.cells())
    };
    let gpu = own_gpu();
    gpu.sabotage().miscompile("seen[0 + 1], 31u)", "seen[1], 30u)");
    assert!(run(&gpu).unwrap_err().to_string().contains("failed its check"));

    let gpu = own_gpu();
    let expected = run(&gpu).unwrap();
    with_each_allocation_failing(&gpu, || run(&gpu).map(|cells| assert_eq!(cells, expected)));
    gpu.sabotage().fill_memory_after(i64::MAX);
    gpu.sabotage().drop_submission(1);
    assert_eq!(run(&gpu).unwrap_err().kind(), ErrorKind::DeviceLost);
}

#[test]
fn a_card_gives_few_boards_many_lanes_and_keeps_large_ones_whole() {
    let life = Load {
        gates: 18,
        planes: 1,
        line_words: 2,
        copies: 1,
        is_random: false,
    };
    let lanes = Lanes::of(gpu(), true, true);
    let shape = |side, boards| Shape::choose(Size::new(side, side), boards, life, &lanes);
    assert_eq!([1024, 1 << 16].map(|boards| shape(32, boards).stack), [32, 1]);
    for side in 16..=256 {
        assert!(!shape(side, 1024).is_cut(), "{side}");
    }
}
