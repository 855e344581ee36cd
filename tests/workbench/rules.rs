//! Changing the rule and the family.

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
            (after.rule, alive(&after.cells)),
            (rule(text), alive(&before.cells))
        );
        assert_eq!(desk.does([Step, Step, Step]).cells(), after.after(3), "{text}");
    }
    desk.refuses(SetSpace(Space::Infinite), "B0");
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
            .map(|run| u64::from(run.len))
            .sum()
    };
    assert_eq!(
        desk.bench.views().samples().back().unwrap().counts,
        (1..6).map(count).collect::<Vec<u64>>()
    );
}
