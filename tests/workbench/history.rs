//! Undo, stepping back, and carrying on after a lost device.

use dihedra::internals::workbench::Turn as Way;
use rand::RngExt;

use super::*;
use crate::engines::{one_of, own_gpu, random};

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
                1 => desk.drag(Tool::Select, from, to).does([FillSelection]),
                2 => desk.drag(Tool::Select, (-5, -5), (5, 5)).does([Turn(Way::Left)]),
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
    desk.bench.document().unwrap().timeline.budget = BUDGET;
    desk.does([SelectAll]);
    let mut states = Vec::new();
    for _ in 0..40 {
        states.push(desk.state());
        desk.does([FillSelection]);
        assert!(desk.bench.document().unwrap().timeline.bytes() <= BUDGET);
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
    assert!(desk.bench.document().unwrap().timeline.bytes() < 4096);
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
        assert!(desk.attempt(Step).unwrap().contains("device was lost"));
        desk.bench.move_to(machine(gpu())).unwrap();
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
fn undo_turns_the_selection_back_with_the_cells() {
    let mut desk = Desk::open(BLANK);
    let wide = desk
        .drag(Tool::Draw, (0, 0), (6, 1))
        .drag(Tool::Select, (0, 0), (6, 1))
        .bench
        .scene()
        .selection;
    let tall = desk.does([Turn(Way::Left)]).bench.scene().selection;
    assert_ne!(wide, tall);
    assert_eq!(desk.does([Undo]).bench.scene().selection, wide);
    assert_eq!(desk.does([Redo]).bench.scene().selection, tall);
}

#[test]
fn escape_stops_the_way_to_a_far_generation() {
    let mut desk = Desk::open("--size 40 --soup 1 --paused");
    desk.bench.apply(GoTo(u64::MAX.into()));
    desk.bench.apply(Cancel);
    assert_eq!(desk.bench.destination(), None);
}
