//! Drawing, selecting and the clipboard.

use crate::workbench::command::Turn as Way;
use dihedra_core::grid::Rect;

use super::*;

#[test]
fn a_click_toggles_life_and_cycles_d3() {
    let mut desk = Desk::open(BLANK);
    assert_eq!(desk.click((3, -2)).cells(), points(&[(3, -2)]));
    assert_eq!(desk.click((3, -2)).cells(), points(&[]));

    let mut desk = Desk::open(&format!("{BLANK} --rule D3"));
    let states: Vec<u8> = (0..7)
        .map(|_| desk.click((0, 0)).cells().highest_state())
        .collect();
    assert_eq!(states, [1, 2, 3, 4, 5, 0, 1]);
}

#[test]
fn every_pixel_of_a_cell_hits_it_at_any_zoom_and_coordinate() {
    for (x, y) in [(0_i64, 0_i64), (-1_000_000_007, 4_000_000_000_000)] {
        for zoom in [1, 3, 16, 96] {
            let mut desk = Desk::open(&format!(
                "--edges infinite --size 1 --density 0 --paused --at={x},{y},{zoom}"
            ));
            for (pixel, cell) in [
                (0, 0),
                (zoom - 1, 0),
                (zoom, 1),
                (-1, -1),
                (-zoom, -1),
                (-zoom - 1, -2),
            ] {
                desk.does([
                    MovePointer(Some([640 + pixel, 360 + pixel])),
                    Press(None),
                    Release,
                ]);
                assert_eq!(
                    desk.cells(),
                    points(&[(x + cell, y + cell)]),
                    "zoom {zoom}, pixel {pixel}"
                );
                desk.does([Undo]);
            }
        }
    }
}

#[test]
fn a_fast_drag_leaves_no_gap_and_is_one_undo() {
    let mut desk = Desk::open("--size 400 --density 0 --paused --at 0,0,1");
    let drawn = desk.drag(Tool::Draw, (-150, -31), (149, 70)).cells();
    let places: Vec<_> = drawn.runs().iter().map(|run| (run.x, run.end(), run.y)).collect();
    assert_eq!((drawn.population(), places[0].0, places[0].2), (300, -150, -31));
    assert!(
        places
            .windows(2)
            .all(|pair| (pair[1].0, pair[1].2) == (pair[0].1, pair[0].2 + 1))
    );
    assert_eq!(desk.does([Undo]).cells(), points(&[]));
}

#[test]
fn drawing_works_while_playing() {
    let mut desk = Desk::open("--size 40 --density 0 --at 0,0,16 --speed 1");
    desk.drag(Tool::Draw, (0, 0), (2, 0));
    assert!(desk.status().playback.is_playing);
    assert_eq!(
        desk.does([PlayOrPause]).cells(),
        points(&[(0, 0), (1, 0), (2, 0)])
    );
}

#[test]
fn cut_and_paste_go_through_rle() {
    let mut desk = Desk::open(BLANK);
    desk.does([Stamp("glider")]).click((1, 1)).click((10, 10));
    desk.drag(Tool::Select, (-1, -1), (4, 4)).does([Cut]);
    let text = desk.clipboard();
    assert!(
        text.contains("rule = B3/S23") && text.contains("bo$2bo$3o!"),
        "{text}"
    );
    assert_eq!(desk.cells(), points(&[(10, 10)]));

    desk.click((10, 10)).does([PasteText(text)]);
    assert_eq!(
        desk.cells(),
        points(&[]),
        "a paste is only a preview until the click"
    );
    assert_eq!(
        desk.click((-9, 6)).cells(),
        pattern_at("glider", Point::new(-10, 5))
    );
}

#[test]
fn a_forum_post_is_pasted_and_offers_its_rule() {
    let post =
        "Look what I found:\r\n\r\nCode: Select all\r\nx = 3, y = 1, rule = B36/S23\r\n3o!\r\n\r\nAny ideas?";
    let mut desk = Desk::open(BLANK);
    desk.does([PasteText(post.into())]);
    assert_eq!(desk.status().held.as_ref().unwrap().rule, Some(rule("HighLife")));
    assert_eq!(desk.state().rule, Rule::LIFE);
    let state = desk.does([SetRule(rule("HighLife"))]).click((0, 0)).state();
    assert_eq!(
        (state.rule, state.cells),
        (rule("HighLife"), points(&[(-1, 0), (0, 0), (1, 0)]))
    );
}

#[test]
fn a_paste_that_does_not_fit_stays_in_hand() {
    let mut desk = Desk::open(BLANK);
    for (text, at, cause) in [
        ("x = 5, y = 1\n5o!", (19, 0), "cross the edge"),
        ("x = 1, y = 1, rule = D3\nE!", (0, 0), "state 5"),
        ("x = 50, y = 1\n50o!", (0, 0), "too large"),
    ] {
        desk.does([PasteText(text.into()), desk.over(at)])
            .refuses(Press(None), cause);
        assert!(desk.status().held.is_some());
    }
    let state = desk.does([OpenHeld]).state();
    assert_eq!((state.space, state.cells.population()), (Space::Infinite, 50));
    desk.refuses(PasteText("What a fine day.".into()), "clipboard");
}

#[test]
fn a_selection_turns_about_its_middle() {
    let mut desk = Desk::open(BLANK);
    let corner = desk
        .click((-1, -1))
        .click((0, -1))
        .drag(Tool::Select, (-1, -1), (1, 1))
        .cells();
    for (way, expected) in [
        (Way::Right, [(1, -1), (1, 0)]),
        (Way::Left, [(-1, 0), (-1, 1)]),
        (Way::FlipX, [(0, -1), (1, -1)]),
        (Way::FlipY, [(-1, 1), (0, 1)]),
    ] {
        assert_eq!(desk.does([Turn(way)]).cells(), points(&expected), "{way:?}");
        assert_eq!(desk.does([Undo]).cells(), corner);
    }
    desk.drag(Tool::Select, (-2, -1), (2, 0));
    assert_eq!(desk.does(vec![Turn(Way::Right); 4]).cells(), corner);
}

#[test]
fn filling_and_erasing_touch_only_the_selection() {
    let mut desk = Desk::open("--size 300 --density 0 --paused --at 0,0,1");
    desk.refuses(Erase, "selected");
    desk.click((-140, -140))
        .drag(Tool::Select, (-130, -135), (130, 135));
    let filled = desk.does([SetDensity(1.0), FillSelection]).cells();
    assert_eq!(filled.population(), 261 * 271 + 1);
    assert_eq!(
        filled.bounds(),
        Some(Rect {
            left: -140,
            top: -140,
            right: 131,
            bottom: 136
        })
    );
    assert_eq!(desk.does([Erase]).cells(), points(&[(-140, -140)]));
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer() {
    let mut desk = Desk::open(BLANK);
    desk.does([MovePointer(Some([903, 135]))]);
    let cell = desk.bench.view().focus_cell();
    for steps in [1, 2, -3, -2] {
        assert_eq!(desk.does([Zoom(steps)]).bench.view().focus_cell(), cell);
    }
    desk.does([Press(Some(Tool::Pan)), MovePointer(Some([100, 600])), Release]);
    assert_eq!(desk.bench.view().focus_cell(), cell);
}
