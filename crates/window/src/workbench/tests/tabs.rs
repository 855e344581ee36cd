//! Tabs, and two of them compared.

use super::*;
use crate::workbench::Comparison;

fn titles(desk: &Desk) -> Vec<&str> {
    desk.status().tabs.iter().map(|tab| &*tab.title).collect()
}

#[test]
fn each_tab_has_its_own_cells_rule_and_undo() {
    let mut desk = Desk::open("--size 40 --soup 1 --paused");
    let start = desk.state();
    let first = desk.does([Step]).state();
    let second = desk
        .does([NewTab, SetRule(rule("HighLife"))])
        .click((1, 2))
        .state();
    assert_eq!(
        (&second.cells, second.space),
        (&points(&[(1, 2)]), Space::Infinite)
    );
    assert_eq!(titles(&desk), ["Life", "HighLife"]);
    assert_eq!(desk.does([NextTab(1)]).state(), first);
    assert_eq!(desk.does([Undo]).state(), start);
    assert_eq!(desk.does([NextTab(-1)]).state(), second);
    assert_eq!(desk.does([Undo]).cells().population(), 0);
    assert_eq!(
        desk.does([ShowTab(0), DuplicateTab, Step, StepBack]).state(),
        start
    );
    assert_eq!(titles(&desk), ["Life", "HighLife", "Life 2"]);
}

#[test]
fn a_closed_tab_leaves_its_drawing_to_restore() {
    let mut desk = Desk::open(BLANK);
    desk.refuses(CloseTab, "only tab");
    desk.does([NewTab, CloseTab]);
    assert_eq!(desk.left_over(), Vec::<PathBuf>::new());
    let drawn = desk.does([NewTab]).click((3, 4)).cells();
    assert_eq!(desk.does([CloseTab]).cells().population(), 0);
    let kept = desk.left_over().remove(0);
    assert_eq!(desk.does([Restore(kept)]).cells(), drawn);
}

#[test]
fn a_compared_tab_keeps_in_step_and_shows_where_it_differs() {
    let mut desk = Desk::open("--pattern glider --paused --at 0,0,8");
    desk.refuses(Compare(Comparison::Overlaid), "another grid");
    let start = desk.state();
    desk.does([DuplicateTab]).drag(Tool::Line, (-9, -9), (-7, -9));
    let differences = |desk: &mut Desk, expected: &[(i64, i64)]| {
        let expected = [points(expected), Cells::default()];
        desk.wait_until(|bench| {
            let comparison = bench.status().comparison.as_ref();
            comparison.is_some_and(|comparison| comparison.differences.as_deref() == Some(&expected))
        });
    };
    differences(
        desk.does([Compare(Comparison::Overlaid), GoTo(9_u8.into())]),
        &[(-8, -10), (-8, -9), (-8, -8)],
    );
    differences(desk.does([StepBack]), &[(-9, -9), (-8, -9), (-7, -9)]);

    desk.does([Compare(Comparison::SideBySide), Zoom(2)])
        .wait_for_picture();
    assert!(desk.bench.pictures().beside().is_some());
    let view = desk.bench.views().camera().position();
    assert_eq!(desk.does([NextTab(1)]).cells(), start.after(8));
    assert_eq!(desk.bench.views().camera().position(), view);
    assert!(desk.status().comparison.is_some());
    assert!(desk.does([NewTab]).status().comparison.is_none());
}

#[test]
fn recent_files_are_remembered_with_the_latest_first() {
    let mut desk = Desk::open(BLANK);
    let [first, second] = ["a.rle", "b.rle"].map(|name| desk.path(name));
    desk.does([Save(first.clone()), Save(second.clone()), Open(first.clone())]);
    let recent = desk.reopen(BLANK).bench.settings().recent.clone();
    assert_eq!(recent, [first, second].map(|path| path.display().to_string()));
}

#[test]
fn going_back_unties_a_tab_that_would_lose_its_drawing() {
    let mut desk = Desk::open(BLANK);
    let drawn = desk
        .does([DuplicateTab, Compare(Comparison::SideBySide), Step])
        .click((3, 4))
        .cells();
    desk.does([NextTab(1)]).attempt(StepBack);
    desk.wait_until(|bench| bench.status().comparison.is_none());
    assert_eq!(desk.does([NextTab(1)]).cells(), drawn);
}

#[test]
fn a_paused_tab_stays_paused_and_a_restored_one_covers_no_drawing() {
    let mut desk = Desk::open(BLANK);
    let drawn = desk.click((3, 4)).state();
    assert_eq!(desk.does([NewTab, PlayOrPause, NextTab(1)]).state(), drawn);
    assert!(!desk.status().is_moving() && desk.does([NextTab(1)]).status().is_moving());
    let kept = desk
        .does([PlayOrPause])
        .click((1, 1))
        .does([CloseTab])
        .left_over()
        .remove(0);
    assert_eq!(desk.does([Restore(kept), NextTab(1)]).state(), drawn);
}

#[test]
fn a_copy_and_a_restored_drawing_keep_the_name_of_their_file() {
    let mut desk = Desk::open(BLANK);
    let file = desk.path("boat.rle");
    desk.click((1, 1)).does([Save(file), DuplicateTab]);
    assert_eq!(titles(&desk), ["boat", "boat 2"]);
    desk.does([CloseTab]).click((2, 2));
    let mut desk = desk.reopen(BLANK);
    let kept = desk.left_over().remove(0);
    assert_eq!(titles(desk.does([Restore(kept)])), ["boat"]);
    assert!(desk.status().file.is_unsaved);
    let file = desk.path("again.rle");
    assert!(!desk.does([Save(file)]).status().file.is_unsaved);
}

#[test]
fn closing_a_tab_leaves_the_other_playing() {
    let mut desk = Desk::open("--size 40 --soup 1");
    assert!(desk.does([NewTab, CloseTab]).status().playback.is_playing);
}

#[test]
fn half_the_room_shows_all_that_the_whole_did() {
    let mut desk = Desk::open(BLANK);
    let shown = |desk: &Desk| {
        let area = desk
            .bench
            .views()
            .camera()
            .cells_under(desk.bench.views().stage().free);
        (area.left, area.right)
    };
    let (whole, before) = (Stage::bare(VIEWPORT), shown(&desk));
    let half = Stage {
        free: [0, 0, 640, 720],
        is_halved: true,
        ..whole
    };
    assert_eq!(shown(desk.does([SetStage(half)])), before);
    assert_eq!(shown(desk.does([SetStage(whole)])), before);
}

#[test]
fn the_copy_of_an_unsaved_drawing_is_kept_too() {
    let mut desk = Desk::open(BLANK);
    let drawn = desk.click((1, 1)).cells();
    assert!(desk.does([DuplicateTab]).status().file.is_unsaved);
    let kept = desk.does([CloseTab]).left_over().remove(0);
    assert_eq!(desk.does([Restore(kept)]).cells(), drawn);
}

#[test]
fn an_example_leaves_an_unsaved_drawing_in_its_tab() {
    let mut desk = Desk::open(BLANK);
    let drawn = desk.click((1, 1)).cells();
    desk.does([ShowExample(crate::workbench::Example::PufferTrain)]);
    assert_eq!(desk.does([NextTab(1)]).cells(), drawn);
}
