//! The infinite plane: nothing is clipped, and the cost follows the live cells.

use dihedra_core::engine::{PIECE, load};
use dihedra_core::grid::COORDINATE_LIMIT;

use crate::testing::*;

fn gliders_at(corners: &[Point]) -> Simulation {
    let mut plane = tuned().create(&Rule::LIFE, Space::Infinite).unwrap();
    corners
        .iter()
        .for_each(|&corner| stamp(&mut plane, &pattern_at("glider", corner)).unwrap());
    plane
}

#[test]
fn methuselahs_settle_at_their_known_populations() {
    for (name, generation, population) in [
        ("r-pentomino", 1103, 116),
        ("diehard", 130, 0),
        ("acorn", 5206, 633),
        ("rabbits", 17_331, 1744),
    ] {
        let mut plane = tuned().create(&Rule::LIFE, Space::Infinite).unwrap();
        stamp(&mut plane, &pattern_at(name, Point::default())).unwrap();
        plane.step(generation - 1).unwrap();
        assert_ne!(plane.population().unwrap(), population, "{name}");
        plane.step(1).unwrap();
        assert_eq!(plane.population().unwrap(), population, "{name}");
    }
}

#[test]
fn two_gliders_far_apart_cost_what_two_gliders_cost() {
    let [near, far, furthest] = [1 << 12, 1 << 30, -(1 << 61)].map(|distance| {
        let mut plane = gliders_at(&[Point::default(), Point::new(distance, -distance)]);
        plane.step(1024).unwrap();
        let expected = [Point::new(256, 256), Point::new(distance + 256, 256 - distance)];
        assert_eq!(
            cells(&mut plane).unwrap(),
            cells(&mut gliders_at(&expected)).unwrap()
        );
        (stepped_rows(&mut plane), plane.texture_bytes().unwrap())
    });
    assert_eq!((far, furthest), (near, near));
    assert!(near.0 <= 1024 && near.1 <= 1 << 20, "{near:?}");
}

#[test]
fn a_sparse_file_needs_only_the_tiles_near_its_cells() {
    let blocks = (0..50).flat_map(|index| {
        pattern_at("block", Point::new(1024 * index + 20, 100))
            .runs()
            .to_vec()
    });
    let blocks = Cells::from_unordered(blocks.collect());
    let mut gpu = gpu().clone();
    // Room for a little over three tiles a block, where all their neighbours would make nine.
    gpu.capacity.memory = Some(1_400_000);
    let mut plane = Backend::on(&gpu, KernelChoice::default())
        .create(&Rule::LIFE, Space::Infinite)
        .unwrap();
    load(
        &mut plane,
        blocks.patches(Space::Infinite.area(), PIECE, 1).map(Ok),
    )
    .unwrap();
    plane.step(100).unwrap();
    assert_eq!(cells(&mut plane).unwrap(), blocks);
}

#[test]
fn a_glider_reuses_the_tiles_that_it_leaves() {
    let mut gpu = gpu_with_seams();
    gpu.capacity.memory = Some(100_000);
    let mut plane = Backend::on(&gpu, KernelChoice::default())
        .create(&Rule::LIFE, Space::Infinite)
        .unwrap();
    stamp(&mut plane, &pattern_at("glider", Point::default())).unwrap();
    // Mixed steps and edits end rounds in every way, and none may strand a tile.
    for turn in 0..60 {
        plane.step([1, 64, 19, 116][turn % 4]).unwrap();
        let stray = Point::new(-1000 * turn as i64 - 1000, 100);
        plane.set_cell(stray, 1).unwrap();
        plane.set_cell(stray, 0).unwrap();
    }
    assert_eq!(
        cells(&mut plane).unwrap(),
        pattern_at("glider", Point::new(750, 750))
    );
}

#[test]
fn cells_are_exact_across_the_limits_of_smaller_integers() {
    for at in [
        1 << 31,
        -(1 << 31),
        1 << 32,
        1 << 53,
        4096 - COORDINATE_LIMIT,
        COORDINATE_LIMIT - 4096,
    ] {
        let mut twins = Twins::new(&tuned(), &Rule::LIFE, Space::Infinite).unwrap();
        twins
            .both(|engine| stamp(engine, &pattern_at("r-pentomino", Point::new(at - 1, -at - 1))))
            .unwrap();
        twins.both(|engine| engine.step(150)).unwrap();
    }
}

#[test]
fn a_glider_stops_whole_at_the_last_coordinate() {
    let start = COORDINATE_LIMIT - 300;
    let mut twins = Twins::new(&tuned(), &Rule::LIFE, Space::Infinite).unwrap();
    twins
        .both(|engine| stamp(engine, &pattern_at("glider", Point::new(start, 0))))
        .unwrap();
    let error = twins.subject.step(4000).unwrap_err();
    assert!(
        error.to_string().contains("limit of the plane's coordinates"),
        "{error}"
    );
    twins.reference.advance(twins.subject.generation(), None).unwrap();
    twins.compare().unwrap();
}
