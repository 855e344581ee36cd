//! The engine that moves its cells between the GPU and HashLife.

use std::time::Duration;

use dihedra_core::error::{Error, ErrorKind};

use super::AutoEngine;
use super::budget::{Budget, Outlook, WORTH_MOVING};
use super::rate::Rate;
use super::side::{cells_in, hoped_gpu_rate};
use crate::checks::random_states;
use crate::simulation::EngineName;
use crate::testing::*;

fn auto() -> Backend {
    backend(gpu(), crate::Engine::Auto)
}

#[test]
fn moving_across_changes_no_cell() {
    let mut random = random(1);
    for text in ["B3/S23", "D3", "B03/S23", "LifeHistory"] {
        let mut twins = Twins::new(&auto(), &rule(text), Space::Infinite).unwrap();
        let area = Rect::at(Point::new(100, -30), Size::new(50, 40));
        twins
            .both(|engine| engine.write(&[random_states(&rule(text), area, 1)]))
            .unwrap();
        for _ in 0..4 {
            let before = twins.subject.engine_name();
            block_on(twins.subject.engine_as::<AutoEngine>().unwrap().move_across()).unwrap();
            assert_ne!(twins.subject.engine_name(), before);
            let generations = random.random_range(1..20);
            twins
                .both(|engine| engine.step(generations))
                .map_err(|error| error.at(text))
                .unwrap();
        }
    }
}

#[test]
fn large_chaos_starts_on_the_gpu_and_all_else_on_hashlife() {
    for (rule, side, expected) in [
        (Rule::LIFE, 1000, EngineName::HashLife),
        (Rule::LIFE, 2900, EngineName::Gpu),
        (Rule::D3, 200, EngineName::Gpu),
    ] {
        let size = Size::new(side, side);
        let [mut filled, mut written] = [(); 2].map(|()| auto().create(&rule, Space::Infinite).unwrap());
        filled.reset(Some(&soup(&rule, size, 1))).unwrap();
        written.write(&[random_states(&rule, size.centred(), 1)]).unwrap();
        assert_eq!(
            [filled.engine_name(), written.engine_name()],
            [expected; 2],
            "{rule} {side}"
        );
    }
}

#[test]
fn cells_on_the_gpu_move_to_hashlife_for_a_far_generation() {
    let mut plane = auto().create(&Rule::LIFE, Space::Infinite).unwrap();
    stamp(&mut plane, &pattern_at("r-pentomino", Point::default())).unwrap();
    block_on(plane.engine_as::<AutoEngine>().unwrap().move_across()).unwrap();
    plane.step(1 << 50).unwrap();
    assert_eq!(plane.population().unwrap(), 116);
    let stretches = plane.stretches();
    let [first, last] = [stretches[0], stretches[stretches.len() - 1]];
    assert_eq!((first.engine, first.from), (EngineName::Gpu, 0));
    assert_eq!((last.engine, last.to), (EngineName::HashLife, 1 << 50));
    assert!(stretches.windows(2).all(|pair| pair[0].to == pair[1].from));
}

#[test]
fn a_tree_that_outgrows_its_memory_goes_on_on_the_gpu_if_there_is_one() {
    let seeds = rule("B2/S");
    let twins_with = |gpu: Result<Gpu>| {
        // The GPU has a limit of its own, so the context's is HashLife's alone.
        let gpu = gpu.map(|mut gpu| {
            gpu.capacity.memory = Some(1 << 30);
            gpu
        });
        let backend = Backend::opening(
            crate::Engine::Auto,
            &crate::Context::default().with_memory(1),
            move || gpu.clone(),
        );
        let mut twins = Twins::new(&backend, &seeds, Space::Infinite).unwrap();
        twins
            .both(|engine| engine.reset(Some(&soup(&seeds, Size::new(250, 250), 1))))
            .unwrap();
        twins
    };
    let mut twins = twins_with(Ok(gpu().clone()));
    twins.both(|engine| engine.step(90)).unwrap();
    assert_eq!(twins.subject.engine_name(), EngineName::Gpu);
    let mut alone = twins_with(Err(Error::new(ErrorKind::NoAdapter, "none")));
    assert_eq!(alone.subject.step(90).unwrap_err().kind(), ErrorKind::OutOfMemory);
}

/// The share of a run of `seconds` that trials take if all of them lose, and how many there are.
fn lost_trials(seconds: f64, foreseen: f64) -> (f64, u32) {
    let mut budget = Budget::default();
    let (mut spent, mut trials) = (0.0, 0);
    for slice in 1..(seconds / 0.04) as u32 {
        budget.note_stepping(0.04);
        let outlook = Outlook {
            present: foreseen - 0.04 * f64::from(slice),
            other: None,
            moving: 0.01,
        };
        if let Some(allowance) = budget.allowance(outlook).filter(|_| budget.is_due()) {
            budget.note_trial(allowance);
            budget.wait();
            (spent, trials) = (spent + allowance, trials + 1);
        }
    }
    (spent / seconds, trials)
}

#[test]
fn trials_take_a_bounded_share_of_any_run() {
    for seconds in [2.0, 60.0, 10_000.0] {
        let (share, trials) = lost_trials(seconds, seconds);
        assert!(share <= 0.0301 && trials > 0, "{seconds}: {share} in {trials}");
        let (share, trials) = lost_trials(seconds, 1e12);
        assert!(share <= 0.25 && trials > 4, "{seconds}: {share} in {trials}");
    }
}

/// The seconds of a command that starts on HashLife, given what each engine would take. Until it is tried, the GPU is
/// `hoped` to take another time.
fn seconds_with_trials(hashlife: f64, gpu: f64, hoped: f64, opening: f64, moving: f64) -> f64 {
    let (mut budget, mut clock, mut left) = (Budget::default(), 0.0, 1.0);
    let (mut opens_at, mut expected) = (None, hoped);
    while left > 0.0 {
        budget.note_stepping(0.04);
        clock += 0.04;
        left -= 0.04 / hashlife;
        let outlook = Outlook {
            present: left * hashlife,
            other: Some(left * expected),
            moving,
        };
        if opens_at.is_none() && clock > 0.15 && budget.is_worth_opening(outlook) {
            opens_at = Some(clock + opening);
        }
        let is_ready = budget.is_due() && opens_at.is_some_and(|time| clock >= time);
        if let Some(allowance) = budget.allowance(outlook).filter(|_| is_ready) {
            if WORTH_MOVING * gpu < hashlife {
                return clock + moving + left * gpu;
            }
            let lost = allowance.min(moving + 0.15);
            budget.note_trial(lost);
            budget.wait();
            (clock, expected) = (clock + lost, gpu);
        }
    }
    opens_at.map_or(clock, |time| clock.max(time))
}

#[test]
fn a_command_takes_little_longer_than_on_the_better_engine() {
    for (name, hashlife, gpu, moving) in [
        // As measured on an H100 beside 16 cores, but for the moving.
        ("caterpillar", 5.6, 0.14, 0.3),
        ("centipede", 1.7, 0.22, 0.05),
        ("waterbear", 0.16, 0.04, 0.02),
        // On a software adapter the same patterns are 2, 8 and 25 times slower than HashLife.
        ("caterpillar, with no card", 15.0, 30.0, 0.3),
        ("centipede, with no card", 4.0, 32.0, 0.05),
        ("waterbear, with no card", 0.5, 12.5, 0.02),
        ("an hour's work", 3600.0, 60.0, 3.0),
    ] {
        for hoped in [gpu / 100.0, gpu, 3.0 * gpu] {
            let opening = 0.5;
            let better = f64::min(hashlife, opening + moving + gpu);
            let seconds = seconds_with_trials(hashlife, gpu, hoped, opening, moving);
            assert!(
                seconds <= 1.3 * better + 0.5,
                "{name}, hoping for {hoped}: {seconds}"
            );
        }
    }
}

#[test]
fn an_adapter_is_hoped_to_do_what_it_did_in_an_earlier_run() {
    let folder = tempfile::tempdir().unwrap();
    let [earlier, later] = [(); 2].map(|()| Gpu::open().unwrap());
    let hoped = |rule: &Rule| hoped_gpu_rate(rule, 1e6, Some(&later));
    let unknown = [hoped(&Rule::LIFE), hoped(&Rule::D3)];
    earlier.keep_records(folder.path());
    // The better of two counts, and a pattern that is too small says nothing.
    for (squares, rate) in [(1e6, 0.01), (1e6, 0.002), (10.0, 1e5)] {
        earlier.note_speed(&Rule::LIFE, cells_in(squares), rate);
    }
    later.keep_records(folder.path());
    assert!((0.01..0.05).contains(&hoped(&Rule::LIFE)) && unknown[0] > 1.0);
    assert_eq!(hoped(&Rule::D3), unknown[1]);
}

#[test]
fn an_engine_that_gets_faster_is_foreseen_to_go_on_so() {
    let foreseen = |generation_at: fn(f64) -> f64| {
        let mut rate = Rate::default();
        for tick in 0..500 {
            let [from, to] = [tick, tick + 1].map(|tick| generation_at(f64::from(tick) / 100.0));
            rate.note((to - from) as u64, Duration::from_millis(10));
        }
        let generations = generation_at(50.0) - generation_at(5.0);
        generations / rate.foreseen(generations)
    };
    for seconds in [foreseen(|time| 1e6 * time), foreseen(|time| 1e6 * time.powi(3))] {
        assert!((40.0..55.0).contains(&seconds), "{seconds}");
    }
}

#[test]
fn a_rate_follows_the_latest_steps_and_falls_while_none_come() {
    let mut rate = Rate::default();
    (0..50).for_each(|_| rate.note(10, Duration::from_millis(10)));
    assert!((rate.per_second() - 1000.0).abs() < 1.0);
    (0..50).for_each(|_| rate.note(100, Duration::from_millis(10)));
    assert!(rate.per_second() > 9900.0);
    rate.note(0, Duration::from_secs(10));
    assert!(rate.per_second() < 500.0);
}

#[test]
fn two_full_engines_end_the_run_and_its_stretches_stop_where_it_does() {
    let mut gpu = gpu().clone();
    gpu.capacity.memory = Some(100_000);
    let (seeds, size) = (rule("B2/S"), Size::new(20, 20));
    let mut twins = Twins::new(&backend(&gpu, crate::Engine::Auto), &seeds, Space::Infinite).unwrap();
    twins
        .both(|engine| engine.reset(Some(&soup(&seeds, size, 1))))
        .unwrap();
    // A caller with a progress bar comes back again and again, so what is known must outlast a call.
    let turn = || Some(Instant::now() + Duration::from_millis(1));
    let error = std::iter::repeat_with(|| twins.subject.advance(1_000_000, turn())).find_map(Result::err);
    assert_eq!(error.unwrap().kind(), ErrorKind::OutOfMemory);
    twins.subject.step(0).unwrap();
    let (stretches, last) = (twins.subject.stretches(), twins.subject.generation());
    assert!(
        stretches
            .iter()
            .filter(|stretch| stretch.from > last - last / 16)
            .count()
            <= 2,
        "{stretches:?}"
    );
    assert!(
        stretches.windows(2).all(|pair| pair[0].to == pair[1].from),
        "{stretches:?}"
    );
    assert_eq!((stretches[0].from, stretches[stretches.len() - 1].to), (0, last));
    assert!(last > 100);
}
