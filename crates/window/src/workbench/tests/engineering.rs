//! What someone who builds machines in Life needs: steps, regions, copies, history and scripts.

use dihedra_core::grid::Rect;
use dihedra_core::view::Theme;

use super::*;
use crate::workbench::Speed;

#[test]
fn with_a_step_only_one_phase_of_a_gun_is_ever_drawn() {
    let mut desk = Desk::open("--pattern glider-gun --step 30 --paused");
    assert_eq!(desk.does([BigStep, Step]).state().generation, "31");
    for speed in [Speed::Jumps(30), Speed::of(700.0), Speed::Unlimited] {
        desk.does([SetSpeed(speed), PlayOrPause]);
        let first = desk.status().cells.generation.clone();
        desk.wait_until(|bench| {
            let generation = &bench.status().cells.generation;
            assert_eq!(generation % 30_u8, 1_u8.into(), "{speed}");
            *generation > &first + 90_u8
        });
        assert_eq!(
            &desk.does([PlayOrPause]).status().cells.generation % 30_u8,
            1_u8.into()
        );
    }
    assert_eq!("step 64".parse(), Ok(Speed::Jumps(64)));
    assert!("step 0".parse::<Speed>().is_err());
    assert_eq!(desk.does([SetStep(Some(1))]).status().step, None);
}

#[test]
fn a_selection_is_inverted_and_tiled() {
    let mut desk = Desk::open(BLANK);
    desk.click((0, 0)).drag(Tool::Select, (0, 0), (1, 1));
    assert_eq!(desk.does([Invert]).cells(), points(&[(1, 0), (0, 1), (1, 1)]));
    desk.does([Invert, Cancel]).drag(Tool::Select, (0, 0), (9, 19));
    let corners: Vec<_> = [-20, 0]
        .iter()
        .flat_map(|&y| [-20, -10, 0, 10].map(|x| (x, y)))
        .collect();
    assert_eq!(desk.does([Tile]).cells(), points(&corners));
}

#[test]
fn a_flood_stays_inside_a_wall() {
    let mut desk = Desk::open(BLANK);
    // The wall's cells touch only by their corners.
    for (from, to) in [
        ((-3, 0), (0, -3)),
        ((0, -3), (3, 0)),
        ((3, 0), (0, 3)),
        ((0, 3), (-3, 0)),
    ] {
        desk.drag(Tool::Line, from, to);
    }
    assert_eq!(
        desk.does([SetTool(Tool::Fill)])
            .click((0, 0))
            .cells()
            .population(),
        25
    );
    assert_eq!(desk.does([Undo]).cells().population(), 12);
}

#[test]
fn copies_are_found_in_any_phase_and_orientation_but_not_inside_others() {
    // A glider, one that is turned, one in its other shape, a block, and a glider with a cell too many.
    let scene = "bo6b3o5bobo5b2o5bo$2bo5bo8b2o5b2o6bo$3o6bo7bo12b4o!";
    let mut desk = Desk::open(&format!("--rle {scene} --paused --at 0,0,8"));
    desk.drag(Tool::Select, (0, 0), (2, 2)).does([FindCopies]);
    let mut found: Vec<_> = desk.status().copies.iter().map(|copy| copy.left).collect();
    found.sort_unstable();
    assert_eq!(found, [0, 8, 16]);
    assert!(desk.does([Step]).status().copies.is_empty());
}

#[test]
fn cells_are_pasted_where_they_were_copied_from() {
    let mut desk = Desk::open(BLANK);
    let drawn = desk.click((-7, 3)).click((2, 5)).cells();
    let text = desk.does([SelectAll, Copy]).clipboard();
    desk.does([NewTab, PasteInPlace]);
    assert_eq!(desk.bench.take_effects(), [Effect::GetClipboardInPlace]);
    assert_eq!(desk.does([PasteTextInPlace(text)]).cells(), drawn);
}

#[test]
fn a_drag_past_the_edge_scrolls() {
    let mut desk = Desk::open("--pattern block --paused --at 0,0,16");
    desk.does([
        desk.over((0, 0)),
        Press(Some(Tool::Select)),
        MovePointer(Some([1400, 400])),
    ]);
    let before = desk.status().selection.unwrap();
    (0..10).for_each(|_| desk.bench.ease_view());
    let after = desk.does([Release]).status().selection.unwrap();
    assert_eq!(
        after,
        Rect {
            right: before.right + 20,
            ..before
        }
    );
}

#[test]
fn history_comes_and_goes_with_one_key() {
    let mut desk = Desk::open("--rule B36/S23 --pattern glider --paused --at 0,0,16");
    desk.refuses(ClearTrails, "History");
    let start = desk.state();
    let states = |desk: &mut Desk| {
        (1..7)
            .filter(|&state| desk.cells().states()[state])
            .collect::<Vec<_>>()
    };
    assert_eq!(
        desk.does([ToggleHistory, BigStep]).state().rule,
        rule("B36/S23History")
    );
    assert_eq!(states(&mut desk), [1, 2]);
    assert_eq!(states(desk.does([SelectAll, MarkCells])), [2, 3]);
    assert_eq!(states(desk.does([ClearTrails])), [3]);
    assert_eq!(states(desk.does([MarkCells])), [1]);
    let end = desk.does([ToggleHistory]).state();
    assert_eq!((end.rule, end.cells), (start.rule.clone(), start.after(64)));
    desk.does([SetRule(rule("B2/S/C3"))])
        .refuses(ToggleHistory, "Life-like");
}

#[test]
fn a_pasted_script_sets_the_view_the_step_the_theme_and_labels() {
    let mut desk = Desk::open(BLANK);
    let text = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n#C [[ THEME Fire ZOOM 12 X 10 STEP 4 GPS 5\n\
                #C LABEL 1 -3 8 \"a ]] glider\" T 100 ZOOM 2 ]]";
    let corner = desk
        .does([PasteText(text.into())])
        .cells()
        .bounds()
        .unwrap()
        .corner();
    let status = desk.status();
    assert_eq!(
        (status.tabs.len(), status.step, status.speed),
        (2, Some(4), Speed::of(20.0))
    );
    assert_eq!(
        status.dressing.labels[..],
        [(Point::new(corner.x + 1, corner.y - 3), "a ]] glider".to_owned())]
    );
    let view = desk.bench.view();
    assert_eq!(
        (view.theme, view.camera.zoom().pixels_a_cell()),
        (Theme::Ember, 12.0)
    );
    assert_eq!(view.focus_cell(), Point::new(corner.x + 11, corner.y + 1));
    assert_eq!(desk.does([NextTab(1)]).bench.view().theme, Theme::Dark);
    assert_eq!(desk.reopen(BLANK).bench.settings().theme, Theme::Dark);
}

#[test]
fn a_search_shows_its_rarest_finds_until_it_is_stopped() {
    let mut desk = Desk::open(BLANK);
    desk.does([ToggleSearch])
        .wait_until(|bench| bench.search().progress().is_some_and(|found| found.kinds > 5));
    desk.does([ToggleSearch])
        .wait_until(|bench| !bench.search().is_running());
    let progress = desk.bench.search().progress().unwrap();
    assert!(progress.finds.is_sorted_by_key(|find| find.count) && progress.objects > progress.soups);
    let cells = progress.finds[0].cells.clone();
    desk.does([
        OpenCells(Rule::LIFE, cells.clone(), "find".into()),
        PlayOrPause,
        Reboot,
    ]);
    assert_eq!(
        (desk.status().tabs.len(), desk.cells().population()),
        (2, cells.population())
    );
}
