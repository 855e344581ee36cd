//! The samples that each engine takes as it runs, against those of the reference's cells.

use dihedra_core::engine::{Sample, Stops};

use crate::simulation::auto::AutoEngine;
use crate::testing::*;

fn twins_of_soup(backend: &Backend, text: &str, edges_name: &str, size: Size) -> Twins {
    let mut twins = Twins::new(backend, &rule(text), Space::new(edges(edges_name), size)).unwrap();
    let soup = soup(&rule(text), size, 1);
    twins.both(|engine| engine.reset(Some(&soup))).unwrap();
    twins
}

/// Each pair is the generations of one series, and those between its samples.
#[track_caller]
fn assert_series(twins: &mut Twins, runs: &[(u64, u64)]) {
    let (rule, space) = (twins.subject.rule().clone(), twins.subject.space());
    for &(generations, every) in runs {
        if let Err(error) = twins.compare_series(generations, every) {
            panic!("{rule}, {space}, every {every} of {generations}: {error}");
        }
    }
}

#[test]
fn every_family_and_kind_of_edge_gives_the_references_series() {
    for (text, edges, width, height) in [
        ("B3/S23", "torus", 131, 261),
        ("B3/S23", "klein", 37, 21),
        ("B3/S23", "tube", 40, 30),
        ("B013/S0124/relative", "infinite", 20, 20),
        ("D3", "infinite", 40, 40),
        ("B34/S234/C200", "dead", 90, 50),
        ("Bosco", "torus", 40, 40),
    ] {
        let depth = if rule(text).as_wide().is_some() { 1 } else { 2 };
        let backend = Backend::on(gpu(), shallow(depth));
        let mut twins = twins_of_soup(&backend, text, edges, Size::new(width, height));
        assert_series(&mut twins, &[(3, 1), (13, 4), (10, 5), (0, 1), (2, u64::MAX)]);
    }
}

#[test]
fn the_kernel_for_cards_ends_its_passes_on_the_samples() {
    let backend = Backend::on(gpu(), blocks(Variant::Blocks, 1, 2, 6));
    let mut twins = twins_of_soup(&backend, "B3/S23", "infinite", Size::new(40, 40));
    // A submission holds fewer samples than the last of these has.
    assert_series(&mut twins, &[(50, 8), (50, 7), (50, 12), (300, 1)]);
}

#[test]
fn blocks_that_settle_die_or_are_edited_are_counted_as_they_are_now() {
    let backend = Backend::on(gpu(), shallow(2));
    let mut twins = Twins::new(&backend, &Rule::LIFE, Space::Torus(Size::new(131, 261))).unwrap();
    for (name, x, y) in [("block", -60, -120), ("diehard", 0, 0), ("blinker", 50, 100)] {
        let cells = pattern_at(name, Point::new(x, y));
        twins.both(|engine| stamp(engine, &cells)).unwrap();
    }
    assert_series(&mut twins, &[(4, 2), (300, 100)]);
    twins
        .both(|engine| engine.set_cell(Point::new(-60, -120), 0))
        .unwrap();
    assert_series(&mut twins, &[(10, 2), (10, 3)]);

    // Stepping all the way would never end.
    let settled = block_on(Sample::of_cells(&mut twins.reference)).unwrap();
    let stops = Stops::new(settled.generation, 1 << 40);
    twins.subject.begin_series(stops).unwrap();
    twins.subject.step(600 << 40).unwrap();
    let expected = (0..=600).map(|index| Sample {
        generation: settled.generation + (index << 40),
        ..settled.clone()
    });
    assert!(twins.subject.end_series().unwrap().into_iter().eq(expected));
}

#[test]
fn a_plane_that_runs_out_of_tiles_loses_no_sample_and_keeps_far_edges_exact() {
    let backend = Backend::on(&gpu_with_seams(), shallow(2));
    let mut twins = Twins::new(&backend, &Rule::LIFE, Space::Infinite).unwrap();
    // Each is about to cross a tile's corner, where the high words of its coordinates change too.
    for (x, y) in [(1, -3), (-5, 1), (2, 1 << 29), (-1 << 29, 7)] {
        let glider = pattern_at("glider", Point::new((x << 32) - 9, (y << 32) - 9));
        twins.both(|engine| stamp(engine, &glider)).unwrap();
    }
    assert_series(&mut twins, &[(60, 1), (1100, 10)]);
}

#[test]
fn short_and_long_rings_give_the_references_series_drawn_or_not() {
    for (text, cells) in [("XOR-1L", 249), ("W110", 1100)] {
        let mut twins = twins_of_soup(&tuned(), text, "torus", Size::new(cells, 1));
        assert_series(&mut twins, &[(600, 1), (100, 7)]);
        twins.subject = twins.subject.drawable(gpu()).unwrap();
        assert_series(&mut twins, &[(1200, 11)]);
    }
    // More than one dispatch and one submission can hold.
    let mut twins = twins_of_soup(&tuned(), "W30", "torus", Size::new(31, 1));
    assert_series(&mut twins, &[(100_000, 1)]);
}

#[test]
fn hashlife_gives_the_references_series_while_it_collects_garbage() {
    let mut gpu = gpu().clone();
    gpu.capacity.memory = Some(100_000);
    let backend = backend(&gpu, crate::Engine::HashLife);
    for text in ["B3/S23", "D3", "B34/S234/C200"] {
        let mut twins = twins_of_soup(&backend, text, "infinite", Size::new(40, 40));
        assert_series(&mut twins, &[(20, 1), (64, 16), (30, 7)]);
    }
}

#[test]
fn moving_between_engines_in_the_middle_of_work_neither_loses_nor_repeats_a_sample() {
    let backend = backend(gpu(), crate::Engine::Auto);
    let Twins {
        mut subject,
        mut reference,
    } = twins_of_soup(&backend, "B3/S23", "infinite", Size::new(30, 30));
    subject.begin_series(Stops::new(0, 1)).unwrap();
    for target in [10, 20, 30, 40, 50] {
        nudge(&mut subject, target);
        block_on(subject.engine_as::<AutoEngine>().unwrap().move_across()).unwrap();
    }
    subject.advance(60, None).unwrap();
    let expected = (0..=60).map(|generation| {
        reference.advance(generation, None).unwrap();
        block_on(Sample::of_cells(&mut reference)).unwrap()
    });
    assert_eq!(subject.end_series().unwrap(), expected.collect::<Vec<_>>());
}

#[test]
fn a_blinker_is_skipped_between_far_samples_that_only_an_odd_depth_divides() {
    let mut grid = tuned()
        .create(&Rule::LIFE, Space::Torus(Size::new(64, 64)))
        .unwrap();
    stamp(&mut grid, &pattern_at("blinker", Point::default())).unwrap();
    let every = 11 * 9_090_909_091;
    grid.begin_series(Stops::new(0, every)).unwrap();
    grid.step(3 * every).unwrap();
    let width = |sample: &Sample| sample.bounds.unwrap().size().width;
    assert_eq!(
        grid.end_series().unwrap().iter().map(width).collect::<Vec<_>>(),
        [3, 1, 3, 1]
    );
}
