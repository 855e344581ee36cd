//! Undo, stepping back, and carrying on after a lost device.

use crate::workbench::command::Turn as Way;
use crate::workbench::worker::document::Limits;
use rand::RngExt;

use crate::workbench::tests::*;
use dihedra_test_support::{one_of, random};

#[test]
fn undo_and_redo_revisit_every_state_of_a_random_visit() {
    for seed in 0..4 {
        let (mut random, mut desk) = (random(seed), Desk::open("--size 40 --soup 1 --paused --at 0,0,4"));
        let mut states = vec![desk.state()];
        for _ in 0..30 {
            let [from, to] = [(); 2].map(|()| (random.random_range(-12..12), random.random_range(-12..12)));
            let space = one_of(&mut random, &[Space::Infinite, Space::Dead(Size::new(30, 50))]);
            match random.random_range(0..11) {
                0 => desk.drag(Tool::Draw, from, to),
                1 => desk
                    .does([Cancel])
                    .drag(Tool::Select, from, to)
                    .does([FillSelection]),
                2 => desk
                    .does([Cancel])
                    .drag(Tool::Select, (-5, -5), (5, 5))
                    .does([Turn(Way::Left)]),
                3 => desk.does([Stamp("acorn")]).click((1, 1)),
                4 => desk.does([Step]),
                5 => desk.does([BigStep]),
                6 => desk.does([RandomFrom(random.random())]),
                7 => desk.does([SetRule(rule(one_of(&mut random, &["Life", "HighLife", "/2/3"])))]),
                8 => desk.does([SetSpace(space)]),
                9 => desk.does([Reboot]),
                _ => desk.does([Clear]),
            };
            states.push(desk.state());
        }
        // A command that changed nothing may or may not be a step of its own.
        let mut walk = |command: Command| {
            let mut seen = vec![desk.state()];
            while desk.attempt(command.clone()).is_none() {
                seen.push(desk.state());
            }
            seen.dedup();
            seen
        };
        states.dedup();
        assert!(walk(Undo).iter().rev().eq(&states), "seed {seed}");
        assert!(walk(Redo) == states, "seed {seed}");
    }
}

#[test]
fn stepping_back_replays_through_edits() {
    let mut desk = Desk::open("--size 40 --soup 3 --paused --at 0,0,8");
    desk.refuses(StepBack, "generation 0");
    let first = desk.state();
    let edited = desk
        .does([GoTo(10_u8.into())])
        .drag(Tool::Draw, (-9, 0), (9, 3))
        .state();
    assert_eq!(
        desk.does([GoTo(700_u16.into()), StepBack, StepBack]).cells(),
        edited.after(688)
    );
    assert_eq!(desk.does([GoTo(10_u8.into())]).state(), edited);
    assert_eq!(desk.does([StepBack]).cells(), first.after(9));
    assert_eq!(
        desk.bench.title(),
        format!("B3/S23 · gen 9 · pop {} · dihedra", first.after(9).population())
    );
    assert_eq!(desk.does([Reboot]).state(), first);
}

#[test]
fn history_stays_within_its_budget_and_loses_only_the_oldest() {
    const BUDGET: usize = 200_000;
    let mut desk = Desk::open("--size 256 --soup 1 --paused");
    desk.world().grid().unwrap().set_limits(Limits {
        timeline_bytes: BUDGET,
        ..Limits::default()
    });
    desk.does([SelectAll]);
    let mut states = Vec::new();
    for _ in 0..40 {
        states.push(desk.state());
        desk.does([FillSelection]);
        assert!(desk.world().grid().unwrap().timeline_bytes() <= BUDGET);
    }
    while desk.attempt(Undo).is_none() {
        assert!(Some(desk.state()) == states.pop());
    }
    assert!(
        (20..40).contains(&states.len()),
        "{} states are forgotten",
        states.len()
    );
}

#[test]
fn history_on_a_large_grid_costs_what_was_touched() {
    let mut desk = Desk::open("--size 4096 --soup 1 --paused --at 0,0,8");
    desk.click((0, 0)).does([Random, Clear]).click((5, 5));
    assert!(desk.world().grid().unwrap().timeline_bytes() < 4096);
}

#[test]
fn a_lost_device_gives_way_to_another_with_the_kept_cells() {
    for arguments in [
        "--size 40 --soup 3 --paused --at 0,0,8",
        "--rule XOR-1L --size 40 --paused",
    ] {
        let lost = own_gpu();
        let mut desk = Desk::open_in(Rc::new(TempDir::new().unwrap()), &lost, arguments.split(' '));
        let kept = desk.does([Step, Step]).click((2, 2)).state();
        lost.device.destroy();
        desk.bench.apply(Step);
        let why = desk.bench.settle().unwrap_err();
        assert!(why.to_string().contains("device was lost"), "{why}");
        desk.bench.replace_device(factory(gpu()), why);
        desk.settle();
        assert!(
            desk.notice().contains("carrying on from generation"),
            "{}",
            desk.notice()
        );
        assert_eq!(desk.does([GoTo(5_u8.into())]).cells(), kept.after(3));
    }
}

#[test]
fn reboot_returns_to_what_was_first_drawn_on_an_empty_grid() {
    let mut desk = Desk::open(BLANK);
    let stamped = desk.does([Clear, BigStep, Stamp("glider")]).click((0, 0)).state();
    assert_eq!(desk.does([BigStep, Reboot]).state(), stamped);
}

#[test]
fn undoing_a_change_of_size_fits_the_view_again() {
    let mut desk = Desk::open("--size 64 --soup 1 --paused");
    let camera = |desk: &mut Desk| desk.bench.views().camera();
    let fitted = camera(desk.does([Fit]));
    assert_ne!(
        camera(desk.does([SetSpace(Space::Torus(Size::new(4096, 4096)))])),
        fitted
    );
    assert_eq!(camera(desk.does([Undo])), fitted);
}

#[test]
fn undo_turns_the_selection_back_with_the_cells() {
    let mut desk = Desk::open(BLANK);
    let wide = desk
        .drag(Tool::Draw, (0, 0), (6, 1))
        .drag(Tool::Select, (0, 0), (6, 1))
        .status()
        .selection;
    let tall = desk.does([Turn(Way::Left)]).status().selection;
    assert_ne!(wide, tall);
    assert_eq!(desk.does([Undo]).status().selection, wide);
    assert_eq!(desk.does([Redo]).status().selection, tall);
}

#[test]
fn escape_stops_the_way_to_a_far_generation() {
    let mut desk = Desk::open("--size 40 --soup 1 --paused");
    desk.bench.apply(GoTo(u64::MAX.into()));
    desk.does([Cancel]);
    assert_eq!(desk.status().playback.destination, None);
}

#[test]
fn undo_goes_back_through_a_snapshot() {
    // With no room for the snapshot's cells, the history has to read the file again.
    for timeline_bytes in [Limits::default().timeline_bytes, 4000] {
        let mut desk = Desk::open("--rule D3 --size 300x200 --soup 1 --from 5");
        let path = desk.path("grid.dihedra");
        let saved = desk.does([Save(path.clone())]).state();
        desk.world().grid().unwrap().set_limits(Limits {
            timeline_bytes,
            ..Limits::default()
        });
        let stepped = desk.does([Clear, Open(path.clone()), Step, Step]).state();
        assert_eq!(stepped.cells, saved.after(2));
        assert_eq!(desk.does([RandomFrom(2), Undo]).state(), stepped);
        assert_eq!(desk.does([Undo, Undo]).state(), saved);
        assert_eq!(desk.does([Undo]).cells(), points(&[]));

        std::fs::remove_file(path).unwrap();
        if timeline_bytes == 4000 {
            desk.refuses(Redo, "has changed since it was opened");
        } else {
            assert_eq!(desk.does([Redo]).state(), saved);
        }
    }
}

#[test]
fn a_replaced_device_keeps_every_scene_its_undo_and_its_picture() {
    let lost = own_gpu();
    let mut desk = Desk::open_in(Rc::new(TempDir::new().unwrap()), &lost, BLANK.split(' '));
    let one_cell = desk.click((0, 0)).state();
    let two_cells = desk.click((4, 4)).state();
    let ring = desk.does([Switch(Family::Xor), SetBits("0110".into())]).state();
    desk.wait_for_picture();
    lost.device.destroy();
    desk.bench.apply(Step);
    let why = desk.bench.settle().unwrap_err();
    desk.bench.replace_device(factory(gpu()), why);
    desk.settle();

    assert_eq!(desk.does([Reboot]).state(), ring);
    assert_eq!(desk.does([Switch(Family::Life)]).state(), two_cells);
    assert_eq!(desk.does([Undo]).state(), one_cell);
    desk.wait_for_picture();
    let (picture, _) = desk
        .bench
        .pictures()
        .to_show(&desk.bench.wanted_picture())
        .unwrap();
    assert!(picture.on_gpu().unwrap().is_on(gpu()));
}

#[test]
fn a_full_device_stops_the_run_and_keeps_the_window_working() {
    let full = own_gpu();
    let factory = factory_within(&full, &dihedra::Context::default().with_memory(192 << 10));
    let arguments = "--pattern glider-gun --paused".split(' ');
    let mut desk = Desk::open_with(Rc::new(TempDir::new().unwrap()), factory, arguments);
    let first = desk.state();
    desk.wait_for_picture();
    let error = desk.attempt(GoTo(100_000_u32.into())).unwrap();
    assert!(error.contains("Out of memory"), "{error}");
    let reached = desk.state();
    assert_eq!(reached.cells, first.after(reached.generation.parse().unwrap()));
    assert_eq!(full.check(), Ok(()));
    assert_eq!(desk.does([Reboot]).state(), first);
}
