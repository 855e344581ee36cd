//! Starts that are made by hand, to see what the GPU counts by itself and what it leaves to the host.

use std::collections::BTreeSet;

use dihedra_test_support::{BLINKER, BLOCK, scene};
use rand::seq::IndexedRandom;

use super::*;

const GLIDER_GOING_DOWN_RIGHT: &str = "bo$2bo$3o!";
const SHIP_GOING_RIGHT: &str = "o2bo$4bo$o3bo$b4o!";

fn starting_from(starts: Vec<Cells>) -> Recipe {
    let (given, size) = GivenSoups::new(&Rule::LIFE, starts);
    Recipe {
        source: Source::Given(given),
        size,
        max_generations: 400,
        ..recipe("Life", 0)
    }
}

/// The GPU takes the starts one at a time, so each can use what the earlier ones have taught.
fn one_at_a_time(starts: &[&[(&str, i64, i64)]], max_generations: u64) -> Workload {
    let recipe = Recipe {
        max_generations,
        ..starting_from(starts.iter().map(|parts| scene(parts)).collect())
    };
    let soups = 0..starts.len() as u64;
    let found = searched(&recipe, soups.clone(), 1);
    assert_same(&found, &on_host(&recipe, soups));
    found.workload
}

#[test]
fn a_group_is_taught_in_all_its_turns_and_phases() {
    let counted = |starts: &[&[_]]| one_at_a_time(starts, 400).counted_on_gpu;
    let (block, blinker) = ((BLOCK, 0, 0), (BLINKER, 20, 0));
    let [wide_pair, tall_pair] = [[block, (BLOCK, 3, 0)], [block, (BLOCK, 0, 3)]];
    assert_eq!(counted(&[&wide_pair, &tall_pair]), 1);
    assert_eq!(counted(&[&[blinker], &[("3o!", 0, 0)]]), 1);
    // Two blocks side by side are one group, and two that share only one neighbour are not.
    assert_eq!(counted(&[&[block], &wide_pair]), 0);
    assert_eq!(counted(&[&[block], &[block, (BLOCK, 3, 3)]]), 1);
}

#[test]
fn a_ship_is_lifted_once_it_is_known() {
    let (ship, slow) = ((GLIDER_GOING_DOWN_RIGHT, 30, 30), ("r-pentomino", -60, -60));
    let steps = |first| one_at_a_time(&[&[first], &[ship, slow]], 800).tile_steps;
    assert!(steps(ship) + 100 < steps((BLOCK, 0, 0)));
}

#[test]
fn a_soup_that_comes_near_a_lifted_ship_starts_again() {
    // The faster ship passes the glider, and the methuselah keeps the soup from settling before that.
    let glider = (GLIDER_GOING_DOWN_RIGHT, 0, 0);
    let chased = [glider, (SHIP_GOING_RIGHT, -100, 0), ("r-pentomino", -300, -20)];
    let workload = one_at_a_time(&[&[glider], &chased], 800);
    assert!(workload.restarted > 0, "{workload:?}");
}

/// Each start comes twice, so the GPU has been taught all that it could be. Some explode, some have a long
/// period, and some have a ship that passes between two objects.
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
    assert_same(&found, &on_host(&recipe, 0..1200));
    assert!(found.workload.counted_on_gpu > 200, "{:?}", found.workload);
}
