//! Objects that lie near each other, which the GPU counts from the pairs that it has been taught.

use std::collections::BTreeSet;

use dihedra::search::{GivenSoups, Source};
use dihedra_core::grid::{Cells, Point};
use dihedra_test_support::random;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::objects::{BLINKER, BLOCK, scene};
use super::*;

fn starting_from(starts: Vec<Cells>) -> Recipe {
    let (given, size) = GivenSoups::new(starts);
    Recipe {
        source: Source::Given(given),
        size,
        max_generations: 400,
        ..recipe("Life", 0)
    }
}

/// How many of the starts the GPU counts by itself, if it takes them one at a time.
fn counted_on_gpu(starts: &[&[(&str, i64, i64)]]) -> u64 {
    let recipe = starting_from(starts.iter().map(|parts| scene(parts)).collect());
    let soups = 0..starts.len() as u64;
    let found = searched(&recipe, soups.clone(), 1);
    assert_same(&found, &on_planes(&recipe, soups));
    found.workload.counted_on_gpu
}

#[test]
fn a_new_arrangement_of_known_pairs_needs_no_host() {
    let (left, middle, right) = ((BLOCK, -4, -3), (BLINKER, 0, 0), (BLOCK, 3, 3));
    assert_eq!(counted_on_gpu(&[&[left, middle], &[left, middle, right]]), 0);
    assert_eq!(
        counted_on_gpu(&[&[left, middle], &[middle, right], &[left, middle, right]]),
        1
    );
}

/// Each start comes twice, so the GPU has been taught all that it could be. Some explode, some have a period
/// that is too long at first, and some have a ship that passes between two objects.
#[test]
fn crowded_objects_settle_when_and_as_the_host_says() {
    let objects = [
        BLOCK,
        BLINKER,
        BLINKER,
        "xs6_696",
        "xs6_39c",
        "xp2_7e",
        "xp2_318c",
        "xp15_4r4z4r4",
        "xp8_gk2gb3z11",
        "xq4_153",
    ];
    let mut random = random(14);
    let mut arrangement = || {
        let corners = [(0, 0), (7, 0), (0, 7), (7, 7)];
        let parts = corners.map(|(x, y)| {
            let name = *objects.choose(&mut random).unwrap();
            scene(&[(
                name,
                x + random.random_range(-1..2),
                y + random.random_range(-1..2),
            )])
        });
        let runs = parts.iter().flat_map(Cells::runs);
        let points = runs.flat_map(|run| (run.x..run.end()).map(|x| (run.y, x)));
        let points: BTreeSet<_> = points.collect();
        points
            .into_iter()
            .map(|(y, x)| (Point::new(x, y), 1))
            .collect::<Cells>()
    };
    let starts: Vec<Cells> = (0..600).map(|_| arrangement()).collect();
    let recipe = starting_from([starts.clone(), starts].concat());
    let found = searched(&recipe, 0..1200, 64);
    assert_same(&found, &on_planes(&recipe, 0..1200));
    assert!(found.workload.counted_on_gpu > 200, "{:?}", found.workload);
}
