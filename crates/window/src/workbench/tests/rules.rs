//! Changing the rule and the family.

use crate::workbench::command::Turn;

use super::*;

#[test]
fn a_new_rule_keeps_the_cells_and_steps_them_its_own_way() {
    let mut desk = Desk::open("--size 67x45 --soup 5 --paused");
    for text in ["HighLife", "B2-a/S12", "345/2/4", "B0123/S01"] {
        let before = desk.state();
        let after = desk.does([SetRule(rule(text))]).state();
        let alive = |cells: &Cells| {
            cells
                .runs()
                .iter()
                .filter(|run| run.state == 1)
                .copied()
                .collect::<Vec<_>>()
        };
        assert_eq!(
            (after.rule.clone(), alive(&after.cells)),
            (rule(text), alive(&before.cells))
        );
        assert_eq!(desk.does([Step, Step, Step]).cells(), after.after(3), "{text}");
    }
    desk.does([SetRule(rule("B0/S/C3"))])
        .refuses(SetSpace(Space::Infinite), "B0");
}

#[test]
fn each_family_is_found_as_it_was_left() {
    let mut desk = Desk::open("--rule D4 --size 30 --soup 2 --paused");
    let group = desk.does([Step, Zoom(-1)]).state();
    let camera = desk.bench.views().camera();
    let rings = desk.does([Switch(Family::Xor), SetRingSize(20), Step]).state();
    assert_eq!(desk.does([Switch(Family::Elementary)]).state().rule, rule("W60"));
    assert_eq!(desk.does([Switch(Family::Group)]).state(), group);
    assert_eq!(desk.bench.views().camera(), camera);
    assert_eq!(desk.does([Switch(Family::Xor)]).state(), rings);
}

#[test]
fn a_smaller_grid_says_what_it_dropped() {
    let mut desk = Desk::open("--size 40 --density 1 --paused");
    desk.does([SetSpace(Space::Dead(Size::new(10, 40)))]);
    assert!(
        desk.notice().starts_with("1200 live cells have no place"),
        "{}",
        desk.notice()
    );
    assert_eq!(desk.does([Undo]).cells().population(), 1600);
    desk.refuses(SetSpace(Space::Torus(Size::new(1 << 30, 1 << 30))), "needs");
}

#[test]
fn the_fold_under_the_pointer_is_the_next_state() {
    let mut desk = Desk::open("--rule D3 --size 6 --soup 4 --density 0.5 --paused");
    let next = desk.state().after(1);
    let mut foretold = Vec::new();
    for at in Size::new(6, 6).centred().points() {
        let fold = desk
            .does([desk.over((at.x, at.y))])
            .status()
            .inspected
            .fold
            .clone()
            .unwrap();
        foretold.push((fold.at, fold.next));
    }
    assert!(next.highest_state() > 2);
    assert_eq!(foretold.into_iter().collect::<Cells>(), next);
}

#[test]
fn the_plot_counts_each_state_of_a_group() {
    let mut desk = Desk::open("--rule D3 --size 50 --soup 4 --paused");
    let cells = desk.does([Step, Step]).cells();
    let count = |state| {
        cells
            .runs()
            .iter()
            .filter(|run| run.state == state)
            .map(|run| u128::from(run.len))
            .sum()
    };
    assert_eq!(
        desk.bench.views().plot().points().last().unwrap().1,
        (1..6).map(count).collect::<Vec<u128>>()
    );
}

#[test]
fn the_pointer_draws_the_picked_state() {
    let mut desk = Desk::open(&format!("--rule WireWorld {BLANK}"));
    let states = |desk: &mut Desk| {
        desk.cells()
            .runs()
            .iter()
            .map(|run| (run.len, run.state))
            .collect::<Vec<_>>()
    };
    desk.does([PickNextState(-1)]).drag(Tool::Draw, (0, 0), (4, 0));
    desk.does([PickState(Some(1))]).click((0, 0));
    assert_eq!(states(&mut desk), [(1, 1), (4, 3)]);
    assert_eq!(states(desk.click((0, 0))), [(4, 3)]);
    desk.does([PickState(Some(3)), SetRule(rule("BriansBrain"))]);
    assert_eq!(desk.status().picked_state, None);
}

#[test]
fn a_rule_comes_from_its_file_or_from_text_with_edges() {
    let mut desk = Desk::open(BLANK);
    std::fs::write(
        desk.path("Own.rule"),
        dihedra_test_support::patterns::table_text("Own", 3),
    )
    .unwrap();
    let path = desk.path("Own.rule");
    desk.click((0, 0)).does([Open(path), Step]);
    assert_eq!(desk.cells().highest_state(), 3);
    let line = desk.does([CopyCommandLine]).clipboard();
    assert!(line.contains(".dihedra"), "{line}");
    let state = desk.does([SetRuleText("Codd:K30*,20".into())]).state();
    assert_eq!(
        (state.rule, state.space.suffix()),
        (rule("Codd"), ":K30*,20".to_owned())
    );
    desk.refuses(SetRuleText("NoSuchTable".into()), "no table of that name");
    desk.refuses(SetRuleText("Bosco".into()), "not on a 30x20 Klein bottle");
}

#[test]
fn hexagons_are_clicked_where_they_are_drawn_and_turn_by_sixths() {
    let mut desk = Desk::open(BLANK);
    desk.does([SetRule(rule("CallahanHex"))]);
    for at in [(0, 0), (1, 0), (2, 2), (0, 3)] {
        let [x, y] = desk.bench.views().camera().pixel_of(Point::new(at.0, at.1));
        desk.does([
            MovePointer(Some([x as i32 + 8, y as i32 + 8])),
            Press(None),
            Release,
        ]);
    }
    let first = desk.state();
    assert_eq!(first.cells, points(&[(0, 0), (1, 0), (2, 2), (0, 3)]));
    let shape = |desk: &mut Desk| dihedra_test_support::patterns::at_origin(desk.cells());
    desk.does([SelectAll]);
    for turn in [Turn::Left, Turn::Right, Turn::FlipX, Turn::FlipY] {
        let times = if matches!(turn, Turn::Left | Turn::Right) {
            6
        } else {
            2
        };
        for time in 1..=times {
            let turned = desk.does([Command::Turn(turn)]).state();
            assert_eq!(shape(&mut desk) == first.cells, time == times, "{turn:?} {time}");
            assert_eq!(turned.after(3).population(), first.after(3).population());
        }
    }
}

#[test]
fn a_pasted_pattern_keeps_the_marks_that_the_grid_can_hold() {
    let mut desk = Desk::open("--size 64 --density 0");
    for (grid, expected) in [
        ("LifeSuper", &[1, 2, 3, 4, 5, 6, 7][..]),
        ("LifeHistory", &[1, 2, 3, 4, 5, 6, 3]),
        ("B3/S23", &[1, 1, 1, 1]),
    ] {
        let pasted = PasteText("x = 7, y = 1, rule = LifeSuper\nABCDEFG!".into());
        desk.does([Clear, SetRule(rule(grid)), pasted]).click((0, 0));
        let states: Vec<u8> = desk.cells().runs().iter().map(|run| run.state).collect();
        assert_eq!(states, expected, "{grid}");
    }
    assert!(desk.notice().contains("boundary cells were left out"));
}

#[test]
fn a_reversible_rule_steps_back_past_its_start() {
    let mut desk = Desk::open("--rule Critters --size 40 --soup 5 --paused");
    let start = desk.cells();
    assert_ne!(desk.does([StepBack, StepBack, StepBack]).cells(), start);
    assert_eq!(desk.does([Step, Step, Step]).cells(), start);
}

#[test]
fn turned_triangles_and_blocks_run_as_they_did() {
    for (text, turn) in [
        ("B456/S34L", Turn::Right),
        ("B456/S34L", Turn::FlipY),
        ("BBM", Turn::Left),
        ("BBM", Turn::FlipX),
    ] {
        let open = || {
            let flags = format!("--rule {text} --edges infinite --size 9x7 --soup 5 --paused");
            let home = Rc::new(TempDir::new().unwrap());
            Desk::open_with(home, factory_for(dihedra::Engine::Gpu), flags.split(' '))
        };
        let populations = |desk: &mut Desk| [(); 6].map(|()| desk.does([Step]).cells().population());
        let (mut turned, mut unturned) = (open(), open());
        assert_ne!(turned.does([SelectAll, Turn(turn)]).cells(), unturned.cells());
        let spread = |desk: &mut Desk| {
            let size = desk.cells().bounds().unwrap().size();
            size.width + size.height
        };
        assert_eq!(
            populations(&mut turned),
            populations(&mut unturned),
            "{text} {turn:?}"
        );
        // Billiard balls are never lost, so only their places can show a wrong turn.
        assert!(
            text != "BBM" || spread(&mut turned) == spread(&mut unturned),
            "{turn:?}"
        );
    }
}
