//! Skipping settled regions never changes a cell, and does save the work.

use crate::testing::*;

const OBJECTS: [&str; 9] = [
    "glider",
    "glider",
    "glider",
    "lwss",
    "block",
    "blinker",
    "pulsar",
    "pentadecathlon",
    "pi-heptomino",
];

/// A built-in object, turned and flipped at random, near a seam or an edge.
pub fn object_near_a_seam(random: &mut StdRng, space: Space) -> Cells {
    let area = space.size().unwrap_or(Size::new(512, 512)).centred();
    let mut near = |low: i64, high: i64| {
        let seam = if random.random_ratio(1, 4) {
            high
        } else {
            low + 64 * random.random_range(0..=(high - low) / 64)
        };
        (seam + random.random_range(-20..20)).clamp(low, high - 1)
    };
    let corner = Point::new(near(area.left, area.right), near(area.top, area.bottom));
    let ([x_sign, y_sign], swapped) = ([(); 2].map(|()| one_of(random, &[-1, 1])), random.random());
    let object = pattern_at(one_of(random, &OBJECTS), Point::default());
    let cells = object
        .runs()
        .iter()
        .flat_map(|run| (run.x..run.end()).map(|x| (x, run.y)));
    let turned = cells.map(|(x, y)| if swapped { (y, x) } else { (x, y) });
    turned
        .map(|(x, y)| (Point::new(corner.x + x_sign * x, corner.y + y_sign * y), 1))
        .collect()
}

/// Edits of every kind, between steps of every length.
fn play(backend: &Backend, rule: &Rule, space: Space, seed: u64) {
    let (mut random, mut twins) = (random(seed), Twins::new(backend, rule, space).unwrap());
    for turn in 0..24 {
        let object = object_near_a_seam(&mut random, space);
        let around = object.bounds().unwrap();
        let state = random.random_range(0..rule.states()) as u8;
        let (edit, generations) = (
            random.random_range(0..6),
            one_of(&mut random, &[0, 1, 2, 3, 15, 16, 17, 32, 48, 65, 130]),
        );
        let outcome = twins.both(|engine| {
            match edit {
                0 => engine.write(&[Patch::new(around.grown(70), rule.planes())])?,
                1 => engine.set_cell(around.corner(), state)?,
                2 => {}
                _ => stamp(engine, &object)?,
            }
            engine.step(generations)
        });
        outcome.unwrap_or_else(|error| panic!("{rule}, {space}, seed {seed}, turn {turn}: {error}"));
    }
}

#[test]
fn sparse_life_is_exact_through_edits_and_mixed_steps() {
    let seams = Backend::on(&gpu_with_seams(), KernelChoice::default());
    play(&tuned(), &Rule::LIFE, Space::Torus(Size::new(256, 256)), 1);
    play(&tuned(), &Rule::LIFE, Space::Torus(Size::new(40, 70)), 2);
    play(&tuned(), &Rule::LIFE, Space::Dead(Size::new(200, 270)), 3);
    play(&seams, &Rule::LIFE, Space::Torus(Size::new(390, 259)), 4);
    for seed in 5..8 {
        play(&tuned(), &Rule::LIFE, Space::Infinite, seed);
        play(&seams, &Rule::LIFE, Space::Infinite, seed + 3);
    }
}

#[test]
fn other_depths_and_rules_skip_as_exactly() {
    play(&Backend::on(gpu(), shallow(3)), &Rule::LIFE, Space::Infinite, 11);
    play(
        &Backend::on(gpu(), shallow(15)),
        &Rule::LIFE,
        Space::Torus(Size::new(141, 263)),
        12,
    );
    play(
        &Backend::on(gpu(), shallow(2)),
        &rule("B3/S23/C5"),
        Space::Infinite,
        13,
    );
    play(&tuned(), &Rule::D3, Space::Torus(Size::new(133, 200)), 14);
}

#[test]
fn blocks_skip_as_exactly() {
    let kernel = blocks(Variant::Blocks, 2, 2, 18);
    play(&Backend::on(gpu(), kernel), &Rule::LIFE, Space::Infinite, 15);
    play(
        &Backend::on(&gpu_with_seams(), kernel),
        &Rule::LIFE,
        Space::Infinite,
        16,
    );
    play(
        &Backend::on(&gpu_with_seams(), kernel),
        &Rule::LIFE,
        Space::Torus(Size::new(390, 523)),
        17,
    );
    play(
        &Backend::on(gpu(), kernel),
        &Rule::LIFE,
        Space::Dead(Size::new(600, 270)),
        18,
    );
    play(
        &Backend::on(gpu(), choice(Kernel::Gpu)),
        &Rule::LIFE,
        Space::Infinite,
        19,
    );
}

/// The "moon", a ship of B2/S that moves one cell every generation.
const MOON: [(i64, i64); 4] = [(1, 0), (0, 1), (0, 2), (1, 3)];

/// Nothing travels faster, so these are the first to outrun the rows that are stepped.
#[test]
fn ships_at_the_speed_of_light_cross_every_seam_and_wrap() {
    let (seeds, backend) = (rule("B2/S"), Backend::on(&gpu_with_seams(), shallow(4)));

    for (sign, upright) in [(1, false), (-1, false), (1, true), (-1, true)] {
        let place = |(x, y): (i64, i64)| {
            if upright {
                Point::new(y - 2, sign * x)
            } else {
                Point::new(sign * x, y - 2)
            }
        };
        let ship: Cells = MOON.map(|cell| (place(cell), 1)).into_iter().collect();
        let size = if upright {
            Size::new(20, 515)
        } else {
            Size::new(515, 20)
        };
        for space in [Space::Torus(size), Space::Infinite] {
            let mut twins = Twins::new(&backend, &seeds, space).unwrap();
            twins.both(|engine| stamp(engine, &ship)).unwrap();
            for generations in [64, 301, 400] {
                twins.both(|engine| engine.step(generations)).unwrap();
            }
            assert_eq!(twins.subject.population().unwrap(), 4);
        }
    }
}

/// The ships are too far apart to wake a tile for each other, and one of them only just gets there in a round.
#[test]
fn a_change_reaches_the_next_tile_from_every_column() {
    for (sign, space) in [1, -1]
        .into_iter()
        .flat_map(|sign| [Space::Infinite, Space::Torus(Size::new(203, 2600))].map(|space| (sign, space)))
    {
        let ship =
            |number: i64| MOON.map(|(x, y)| (Point::new(sign * x + number, y + 160 * (number - 8)), 1));
        let fleet: Cells = (0..16).flat_map(ship).collect();
        let mut twins = Twins::new(&Backend::on(gpu(), shallow(4)), &rule("B2/S"), space).unwrap();
        twins
            .both(|engine| stamp(engine, &fleet).and_then(|()| engine.step(256)))
            .unwrap();
        assert_eq!(twins.subject.population().unwrap(), 64);
    }
}

#[test]
fn a_glider_goes_round_a_torus_and_comes_home() {
    let backend = Backend::on(&gpu_with_seams(), KernelChoice::default());
    for side in [16, 129, 256, 515] {
        let glider = pattern_at("glider", Point::default());
        let mut simulation = backend
            .create(&Rule::LIFE, Space::Torus(Size::new(side, side)))
            .unwrap();
        stamp(&mut simulation, &glider).unwrap();
        simulation.step(4 * side).unwrap();
        assert_eq!(cells(&mut simulation).unwrap(), glider, "side {side}");
    }
}

/// The reference is not stepped through `far`, so every period must divide that.
fn check_phases(names: [&str; 3], columns: [i64; 3], steps: [u64; 7], far: u64) {
    let mut twins = Twins::new(&tuned(), &Rule::LIFE, Space::Infinite).unwrap();
    for (name, x) in names.into_iter().zip(columns) {
        twins
            .both(|engine| stamp(engine, &pattern_at(name, Point::new(x, -3))))
            .unwrap();
    }
    for generations in steps {
        twins.both(|engine| engine.step(generations)).unwrap();
    }
    // Only a run that skips them all could get this far.
    twins.subject.step(far).unwrap();
    twins.reference.set_generation(twins.subject.generation());
    twins.both(|engine| engine.step(5)).unwrap();
}

#[test]
fn oscillators_that_a_pass_cannot_see_keep_their_phase() {
    check_phases(
        ["blinker", "figure-eight", "galaxy"],
        [-1, 125, 300],
        [160, 1, 160, 3, 4, 165, 16],
        1 << 60,
    );
    check_phases(
        ["blinker", "pulsar", "beacon"],
        [-1, 120, 300],
        [120, 1, 120, 3, 4, 125, 12],
        3 << 60,
    );
}

#[test]
fn any_period_is_skipped_in_the_end_whatever_the_depth() {
    let backend = Backend::new(crate::Engine::Gpu, &crate::Context::default()).with_gpu(gpu());
    for (name, period, space) in [
        ("galaxy", 8, Space::Infinite),
        ("galaxy", 8, Space::Dead(Size::new(400, 400))),
        ("figure-eight", 8, Space::Torus(Size::new(13, 13))),
        ("glider", 44, Space::Torus(Size::new(11, 11))),
    ] {
        let mut twins = Twins::new(&backend, &Rule::LIFE, space).unwrap();
        let object = pattern_at(name, Point::new(-3, -3));
        twins.both(|engine| stamp(engine, &object)).unwrap();
        twins.subject.step(period << 55).unwrap();
        twins.reference.set_generation(twins.subject.generation());
        twins.both(|engine| engine.step(5)).unwrap();
    }
}

#[test]
fn an_edit_ends_a_period() {
    let mut twins = Twins::new(&tuned(), &Rule::LIFE, Space::Torus(Size::new(13, 13))).unwrap();
    for (name, period) in [("figure-eight", 8), ("glider", 52)] {
        let object = pattern_at(name, Point::new(-3, -3));
        let area = twins.subject.space().area();
        twins
            .both(|engine| {
                engine
                    .write(&[Patch::new(area, 1)])
                    .and_then(|()| stamp(engine, &object))
            })
            .unwrap();
        twins.subject.step(period * 1_000_000_007).unwrap();
        twins.reference.set_generation(twins.subject.generation());
        twins.both(|engine| engine.step(8)).unwrap();
    }
}

#[test]
fn a_soup_stays_exact_as_it_settles() {
    let case = Case::new(&Rule::LIFE, Torus, Size::new(130, 140));
    check(&Case {
        steps: vec![400, 1000, 7, 1600],
        ..case
    });
}

#[test]
fn a_bounded_grid_steps_only_what_moves_unless_told_to_skip_nothing() {
    let rows = |skips: bool| {
        let mut simulation = tuned()
            .create(&Rule::LIFE, Space::Torus(Size::new(2048, 2048)))
            .unwrap();
        if !skips {
            simulation.skip_nothing();
        }
        stamp(&mut simulation, &pattern_at("glider", Point::default())).unwrap();
        simulation.step(128).unwrap();
        stepped_rows(&mut simulation)
    };
    assert!((1..=512).contains(&rows(true)));
    assert_eq!(rows(false), 2048 * 2048 / 128);
}
