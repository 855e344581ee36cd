//! HashLife against the reference and bgolly.

use std::time::Duration;

use dihedra_core::engine::first_difference;
use dihedra_core::error::ErrorKind;
use dihedra_core::grid::COORDINATE_LIMIT;
use dihedra_core::hashlife::HashLife;
use dihedra_core::view::Camera;
use dihedra_test_support::patterns::{assert_refused, lattice_of_blocks};

use crate::checks::{compare_engine_picture, random_states, scrambled_tree};
use crate::gpu::Renderer;
use crate::simulation::{Request, Source};
use crate::testing::*;

const AMPLE: u64 = 1 << 30;

pub fn hashlife_in(memory: u64) -> Backend {
    let mut gpu = gpu().clone();
    gpu.capacity.memory = Some(memory);
    backend(&gpu, crate::Engine::HashLife)
}

fn tree(simulation: &mut Simulation) -> &mut HashLife {
    simulation.engine_as().unwrap()
}

fn loaded(source: Source) -> Simulation {
    let request = Request {
        source: Some(source),
        ..Request::default()
    };
    let mut start = request.resolve(Size::new(1, 1)).unwrap();
    block_on(start.load(&hashlife_in(AMPLE))).unwrap()
}

fn from_golly(name: &str) -> Simulation {
    loaded(Source::File(
        format!("/usr/share/golly/Patterns/HashLife/{name}").into(),
    ))
}

#[test]
fn every_family_equals_the_reference_through_steps_and_edits() {
    let mut random = random(1);
    let texts = [
        "B3/S23",
        "B36/S23",
        "B1357/S02468",
        "B03/S23",
        "B0123478/S34678",
        "B02-a3/S2k34",
        "B2-a/S12",
        "B2/S34H",
        "MAPKWn9Ew",
        "345/2/4",
        "B34/S234/C200",
        "D3",
        "D8",
        "Z5",
        "LifeHistory",
        "LifeSuper",
        "B2/S013VHistory",
        "WireWorld",
        "Langtons-Ant",
    ];
    let trees = [scrambled_tree(256, 8).unwrap(), scrambled_tree(3, 4).unwrap()];
    for rule in texts.map(rule).into_iter().chain(trees) {
        let mut twins = Twins::new(&hashlife_in(AMPLE), &rule, Space::Infinite).unwrap();
        tree(&mut twins.subject).set_threads(random.random_range(1..5));
        for seed in 0..3 {
            let corner = Point::new(random.random_range(-70..30), random.random_range(-70..30));
            let area = Rect::at(
                corner,
                Size::new(random.random_range(1..60), random.random_range(1..60)),
            );
            let generations = one_of(&mut random, &[1, 2, 7, 16, 32, 43]);
            let edited = twins.both(|engine| engine.write(&[random_states(&rule, area, seed)]));
            let stepped = edited.and_then(|()| twins.both(|engine| engine.step(generations)));
            let counted = stepped.and_then(|()| twins.compare_counts(area.grown(20)));
            counted.map_err(|error| error.at(&rule)).unwrap();
        }
    }
}

#[test]
fn random_rules_that_count_neighbours_equal_the_reference() {
    let mut random = random(2);
    for seed in 0..30 {
        let mut counts = || {
            (0..9)
                .filter(|_| random.random())
                .map(|count| count.to_string())
                .collect::<String>()
        };
        let rule = rule(&format!("B{}/S{}", counts(), counts()));
        check(&Case {
            hashlife_memory: Some(AMPLE),
            seed,
            steps: vec![3, 16, 9],
            ..Case::new(&rule, Infinite, Size::new(20, 35))
        });
    }
}

#[test]
fn a_tiny_memory_is_collected_and_changes_no_cell() {
    for (text, side, memory, generations) in [("B3/S23", 120, 40_000, 700), ("D3", 60, 60_000, 300)] {
        for threads in [1, 4] {
            let mut twins = Twins::new(&hashlife_in(memory), &rule(text), Space::Infinite).unwrap();
            tree(&mut twins.subject).set_threads(threads);
            twins
                .both(|engine| engine.reset(Some(&soup(&rule(text), Size::new(side, side), 1))))
                .unwrap();
            twins.both(|engine| engine.step(generations)).unwrap();
            assert!(tree(&mut twins.subject).collections() > 3, "{text}");
        }
    }
}

#[test]
fn a_pattern_that_outgrows_the_memory_stops_at_a_whole_generation() {
    let seeds = rule("B2/S");
    let mut twins = Twins::new(&hashlife_in(1), &seeds, Space::Infinite).unwrap();
    twins
        .both(|engine| engine.reset(Some(&soup(&seeds, Size::new(100, 100), 1))))
        .unwrap();
    let error = twins.subject.step(1 << 20).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
    twins.reference.step(twins.subject.generation()).unwrap();
    twins.compare().unwrap();
    let huge = soup(&seeds, Size::new(1 << 30, 1 << 30), 1);
    assert_refused(twins.subject.reset(Some(&huge)), "memory");
}

#[test]
fn a_jump_that_is_always_interrupted_still_arrives() {
    let [mut whole, mut interrupted] = ["catacryst.mc"; 2].map(from_golly);
    whole.step(1 << 15).unwrap();
    tree(&mut interrupted).set_patience(Duration::from_millis(1));
    let mut calls = 0;
    while !interrupted.advance(1 << 15, Some(Instant::now())).unwrap() {
        calls += 1;
    }
    assert!(calls > 20, "{calls}");
    assert_eq!(first_difference(&mut interrupted, &mut whole).unwrap(), None);
}

#[test]
fn golly_s_patterns_have_bgolly_s_populations() {
    let mut galaxy = from_golly("metapixel-galaxy.mc.gz");
    galaxy.step(1 << 20).unwrap();
    assert_eq!(galaxy.population().unwrap(), 6_835_194);
    let mut soup = hashlife_in(AMPLE).create(&Rule::LIFE, Space::Infinite).unwrap();
    soup.reset(Some(&crate::testing::soup(&Rule::LIFE, Size::new(200, 200), 4)))
        .unwrap();
    check_against_bgolly(soup, 100_003);
}

#[test]
fn a_glider_reaches_the_last_generation() {
    let mut plane = hashlife_in(AMPLE).create(&Rule::LIFE, Space::Infinite).unwrap();
    let start = Point::new(-100, -100);
    stamp(&mut plane, &pattern_at("glider", start)).unwrap();
    let generations = u64::MAX / 4 * 4;
    plane.step(generations).unwrap();
    let moved = (generations / 4) as i64;
    assert_eq!(
        cells(&mut plane).unwrap(),
        pattern_at("glider", Point::new(start.x + moved, start.y + moved))
    );
    plane.step(3).unwrap();
    assert_eq!((plane.generation(), plane.population().unwrap()), (u64::MAX, 5));
}

#[test]
fn a_ship_stops_at_the_last_generation_that_the_plane_holds() {
    let mut plane = loaded(Source::Text(
        "#CXRLE Pos=0,0\nx = 5, y = 4\nbo2bo$o$o3bo$4o!".into(),
    ));
    assert_refused(plane.step(u64::MAX), "limit of the plane's coordinates");
    assert_eq!(plane.bounds().unwrap().unwrap().left, -COORDINATE_LIMIT);
    assert_eq!(plane.generation(), 1 << 63);
    assert_eq!(plane.population().unwrap(), 9);
}

#[test]
fn a_population_past_64_bits_is_exact_and_is_never_listed() {
    let mut plane = loaded(Source::Text(lattice_of_blocks(60)));
    plane.step(1_000_000_000_001).unwrap();
    assert_eq!(plane.exact_population().unwrap(), 1 << 116);
    assert_eq!(plane.bounds().unwrap().unwrap().size().width, (1 << 60) - 6);
    assert_refused(plane.population(), "does not fit 64 bits");
    assert_refused(plane.occupied(), ".mc");
    let thin = Rect::at(Point::new(-1 << 58, 2), Size::new(1 << 59, 1));
    assert_refused(plane.occupied_in(thin), ".mc");
    assert_eq!(plane.occupied_in(Size::new(10, 10).centred()).unwrap().len(), 4);
    let counts = plane.counts(Rect::cell(Point::default()), 50).unwrap();
    assert_eq!(u128::from(counts.counts()[0][0]) << counts.unit_bits(), 1 << 96);
}

#[test]
fn a_tree_is_drawn_as_its_cells_are_at_every_zoom() {
    let mut plane = hashlife_in(AMPLE).create(&Rule::D3, Space::Infinite).unwrap();
    plane
        .reset(Some(&soup(&Rule::D3, Size::new(150, 100), 1)))
        .unwrap();
    plane.set_cell(Point::new(1 << 20, -5000), 4).unwrap();
    let live = cells(&mut plane).unwrap();
    let mut camera = Camera::new([96, 64], Point::default());
    camera.fit(Size::new(6, 6).centred(), 12);
    let mut renderer = Renderer::new(gpu());
    for zoom in [0, -6, -1, -1, -1, -1, -1, -2, -8] {
        camera.zoom_at([50, 40], zoom);
        compare_engine_picture(gpu(), &mut renderer, &mut plane, &live, &camera).unwrap();
    }
}

/// This is how `identify` follows a gun.
#[test]
fn a_gun_s_single_generations_cost_little_more_as_it_grows() {
    let mut gun = HashLife::new(&Rule::LIFE, Space::Infinite, 64 << 20).unwrap();
    gun.set_threads(1);
    stamp(&mut gun, &pattern_at("glider-gun", Point::default())).unwrap();
    let mut work_by = |last: u64| {
        (gun.generation()..last).for_each(|_| gun.step(1).unwrap());
        gun.work()
    };
    let [early, late] = [800, 8000].map(&mut work_by);
    // A generation costs a few branches for each level of the tree. By the cell, it would be 100 times as much.
    assert!(late < 20 * early, "{early} branches, and then {late}");
    assert_eq!(gun.collections(), 0, "short jumps leave gaps in the store");
}

#[test]
fn many_threads_compute_hardly_more_than_one() {
    let run_with = |threads| {
        let mut plane = HashLife::new(&Rule::LIFE, Space::Infinite, 256 << 20).unwrap();
        plane.set_threads(threads);
        // Otherwise the clock would choose the jumps.
        plane.set_patience(std::time::Duration::from_secs(3600));
        plane
            .reset(Some(&soup(&Rule::LIFE, Size::new(512, 512), 1)))
            .unwrap();
        plane.step(1 << 13).unwrap();
        (plane.work(), dihedra_core::engine::checksum(&mut plane).unwrap())
    };
    let [(alone, expected), (shared, found)] = [1, 16].map(run_with);
    assert_eq!(found, expected);
    assert!(
        alone > 20_000 && shared < alone + alone / 10,
        "{alone} branches, and then {shared}"
    );
}

/// Ships on these lanes, every second of which is turned round and comes from the far end. They pass or meet in the middle.
fn passing_streams(random: &mut StdRng, ship: &str, lanes: &[i64], turn: usize) -> Cells {
    let ship = pattern_at(ship, Point::default());
    let mut later = dihedra_core::analysis::SmallPattern::new(&Rule::LIFE, &ship).unwrap();
    (0..4).for_each(|_| later.step());
    let [from, to] = [ship.bounds().unwrap(), later.bounds()];
    let ahead = [(to.left - from.left).signum(), (to.top - from.top).signum()];
    let mut runs = Vec::new();
    for (&lane, way) in lanes.iter().zip([1, -1].into_iter().cycle()) {
        let mut behind = 50;
        while behind < 2000 {
            for at in ship
                .runs()
                .iter()
                .flat_map(|run| (run.x..run.end()).map(|x| (x, run.y)))
            {
                let x = way * (at.0 - behind * ahead[0]);
                let y = way * (at.1 - behind * ahead[1]) + lane;
                let [x, y] = if turn == 0 { [x, y] } else { [-y, x] };
                runs.push(dihedra_core::grid::Run::cell(Point::new(x, y), 1));
            }
            behind += random.random_range(12..60);
        }
    }
    Cells::from_unordered(runs)
}

#[test]
fn streams_that_pass_or_meet_end_as_they_do_unparted() {
    let mut random = random(3);
    for rule in ["B3/S23", "B38/S23"].map(rule) {
        // The second has too little memory to look for streams.
        let mut planes =
            [AMPLE, 90 << 20].map(|memory| HashLife::new(&rule, Space::Infinite, memory).unwrap());
        let mut work_on = |cells: &Cells, threads| {
            let work = planes.each_mut().map(|plane| {
                plane.set_threads(threads);
                plane.set_patience(Duration::from_secs(3600));
                let before = plane.work();
                plane.load_runs(cells).unwrap();
                plane.step(1 << 13).unwrap();
                plane.work() - before
            });
            let [parted, plain] = &mut planes;
            assert_eq!(first_difference(parted, plain).unwrap(), None, "{rule}");
            work
        };
        // Streams are looked for only after some work.
        let mut work = 0;
        while work < 1 << 17 {
            work += work_on(&passing_streams(&mut random, "glider", &[0, 40, 80, 120], 0), 1)[0];
        }
        for (ship, turn) in [("glider", 0), ("glider", 1), ("lwss", 0), ("lwss", 1)] {
            let [parted, plain] = work_on(&passing_streams(&mut random, ship, &[0, 65, 130, 195], turn), 1);
            assert!(2 * parted < plain, "{ship} {turn}: {parted} and {plain}");
            // The second pair of lanes collides, grazes, or only just has a gap.
            for apart in [3, 9, 14, 26, 38] {
                let lanes = [0, 100, 200, 200 + apart + random.random_range(0..4)];
                work_on(&passing_streams(&mut random, ship, &lanes, turn), 3);
            }
        }
    }
}
