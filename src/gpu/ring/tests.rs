//! The XOR sweeps and the elementary automata.

use dihedra_core::engine::{Difference, MAX_RING};
use dihedra_core::error::ErrorKind;

use crate::testing::*;

const SWEEPS: [&str; 4] = ["XOR-1L", "XOR-1R", "XOR-2L", "XOR-2R"];

fn random_ring(backend: &Backend, text: &str, length: u64) -> Simulation {
    let size = Size::new(length, 1);
    let mut ring = backend.create(&rule(text), Space::Torus(size)).unwrap();
    ring.reset(Some(&soup(&rule(text), size, length))).unwrap();
    ring
}

fn row(ring: &mut Simulation) -> Patch {
    let area = ring.space().area();
    ring.read(&[area]).unwrap().remove(0)
}

fn check_ring(text: &str, length: u64, steps: &[u64]) {
    let [mut found, mut expected] = [tuned(), Backend::reference()].map(|on| random_ring(&on, text, length));
    for &generations in steps {
        found.step(generations).unwrap();
        expected.step(generations).unwrap();
        let row_expected = row(&mut expected);
        assert_eq!(
            Difference::between(&row(&mut found), &row_expected),
            None,
            "{text} on {length} cells"
        );
        assert_eq!(
            found.population().unwrap(),
            row_expected.population(),
            "{text} on {length} cells"
        );
    }
}

#[test]
fn rings_are_exact_around_words_texels_and_the_first_scan_levels() {
    // A texel, the longest short ring, one scan level, a workgroup, and two levels or a folded row.
    let around = [2, 32, 64, 96, 128, 256, 1024, 4096, 8192, 131_072].map(|at| [at - 1, at, at + 1]);
    for text in SWEEPS.into_iter().chain(["W30"]) {
        around
            .as_flattened()
            .iter()
            .for_each(|&length| check_ring(text, length, &[1, 6]));
    }
}

#[test]
fn windows_are_exact_wherever_the_ring_ends() {
    // Rules 170 and 240 move every cell at full speed, so a wrong one would arrive.
    for text in ["XOR-2L", "XOR-2R", "W30", "W170", "W240"] {
        for length in (8..13).flat_map(|texels| [1, 2, 128].map(|cells| 128 * texels + cells)) {
            check_ring(text, length, &[128, 261]);
        }
    }
}

#[test]
fn the_longest_rings_are_exact() {
    for text in ["XOR-1L", "XOR-1R"] {
        [(1 << 22) - 1, 1 << 22, (1 << 22) + 1]
            .into_iter()
            .for_each(|length| check_ring(text, length, &[2]));
    }
    for (text, shortfall) in SWEEPS.into_iter().chain(["W110"]).zip([0, 1, 1, 0, 0]) {
        check_ring(text, MAX_RING - shortfall, &[2]);
    }
}

#[test]
fn every_elementary_rule_is_exact() {
    for number in 0..=255 {
        check_ring(&format!("W{number}"), [1, 97, 129, 1100][number % 4], &[3]);
        check_ring(&format!("W{number}"), 249, &[3]);
    }
}

#[test]
fn a_run_longer_than_a_drivers_loop_limit_is_exact() {
    check_ring("XOR-1L", 18, &[200_003]);
    check_ring("W30", 101, &[70_001]);
}

#[test]
fn the_second_kind_of_sweep_undoes_the_first() {
    for (forwards, backwards) in [("XOR-1L", "XOR-2L"), ("XOR-1R", "XOR-2R")] {
        for length in [2, 249, 5000] {
            let [mut there, mut back] = [forwards, backwards].map(|text| random_ring(&tuned(), text, length));
            let start = row(&mut there);
            there.step(100).unwrap();
            back.write(&[row(&mut there)]).unwrap();
            back.step(100).unwrap();
            assert_eq!(row(&mut back), start, "{forwards} on {length} cells");
        }
    }
}

#[test]
fn a_page_holds_the_generations_since_it_was_turned() {
    for (text, length, on) in [
        ("XOR-1L", 249, gpu().clone()),
        ("W30", 600, gpu_with_seams()),
        ("XOR-2R", 1030, gpu_with_seams()),
    ] {
        let backend = Backend::on(&on, KernelChoice::default());
        let mut ring = random_ring(&backend, text, length).drawable(&on).unwrap();
        let mut reference = random_ring(&Backend::reference(), text, length);
        let page = ring.board().unwrap().space().area();
        let mut expected = Patch::new(page, 1);
        expected.copy_from(&row(&mut reference).moved_to(page.corner()));
        for generations in [0, 1, 200, length - 202, 1, length + 7] {
            for _ in 0..generations {
                reference.step(1).unwrap();
                let line = (reference.generation() % length) as i64;
                if line == 0 {
                    expected = Patch::new(page, 1);
                }
                expected.copy_from(&row(&mut reference).moved_to(Point::new(page.left, page.top + line)));
            }
            ring.step(generations).unwrap();
            let found = block_on(ring.board().unwrap().read_as_mapped(&[page]))
                .unwrap()
                .remove(0);
            assert_eq!(
                Difference::between(&found, &expected),
                None,
                "{text} at {}",
                ring.generation()
            );
        }
    }
}

#[test]
fn a_ring_needs_one_row_that_wraps_and_is_not_too_long() {
    let row = Size::new(9, 1);
    let spaces = [
        Space::Dead(row),
        Space::Infinite,
        Space::Torus(Size::new(9, 2)),
        Space::Torus(Size::new(MAX_RING + 1, 1)),
    ];
    for backend in [tuned(), Backend::reference()] {
        for space in spaces {
            assert_eq!(
                backend.create(&rule("XOR-1L"), space).err().unwrap().kind(),
                ErrorKind::Input
            );
        }
    }
}
