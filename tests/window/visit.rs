//! Real key presses and clicks, under Xvfb.

use assert_cmd::assert::OutputAssertExt;
use dihedra::internals::rule::Rule;
use dihedra::internals::view::Palette;

use super::desktop::{Desktop, dihedra, eventually};

const BLANK: &str = "--size 200 --density 0 --paused --at 0,0,16";
const GLIDER: [(i32, i32); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn colour(rule: Rule, state: usize) -> [u8; 3] {
    Palette::for_rule(rule).states[state]
}

/// Types into the file dialog, once it has covered a live cell and taken the keys.
fn choose_file(desktop: &Desktop, keys: &str, name: &str, covered: (i32, i32)) {
    let before = desktop.colour_at(desktop.pixel_of(covered));
    desktop.xdotool(&format!("key {keys}"));
    eventually(
        || desktop.colour_at(desktop.pixel_of(covered)),
        |&now| now != before,
    );
    desktop.xdotool(&format!("type {name}"));
    desktop.xdotool("key Return");
}

#[test]
fn a_whole_visit() {
    let (mut desktop, [dead, alive]) = (Desktop::new(1), [0, 1].map(|state| colour(Rule::LIFE, state)));
    desktop.launch(BLANK);
    desktop.expect_colour(desktop.pixel_of((1, 0)), dead);
    GLIDER.into_iter().for_each(|cell| desktop.click(cell));
    assert_eq!(desktop.expect_title("pop 5"), "B3/S23 · gen 0 · pop 5 · dihedra");

    desktop.press("n n period n", "gen 4 · pop 5");
    desktop.expect_colour(desktop.pixel_of((3, 3)), alive);
    desktop.press("Tab", "gen 68 · pop 5");
    desktop.press("comma", "gen 67 · pop 5");
    desktop.press("b", "gen 0 · pop 5");
    desktop.press("space", "gen 1");
    desktop.press("ctrl+z", "gen 0 · pop 5");
    desktop.expect_colour(desktop.pixel_of((1, 0)), alive);

    let post = desktop.copy("Here is a block:\n\nx = 2, y = 2, rule = B3/S23\n2o$2o!\n\nEnjoy.");
    desktop.xdotool("key ctrl+v");
    desktop.click((-10, -10));
    desktop.expect_title("gen 0 · pop 9");
    drop(post);

    desktop.press("2", "D3 · gen 0");
    desktop.press("3", "XOR-1L · gen 0 · pop 249");
    desktop.press("k", "XOR-1L · gen 0 · pop 250");
    desktop.press("4", "W60 · gen 0 · pop 1 ");
    desktop.press("1", "B3/S23 · gen 0 · pop 9");

    desktop.expect_colour(desktop.pixel_of((1, 0)), alive);
    choose_file(&desktop, "ctrl+s", "visit.rle", (1, 0));
    let saved = eventually(
        || std::fs::read_to_string(desktop.path("visit.rle")).ok(),
        Option::is_some,
    )
    .unwrap();
    assert!(
        saved.contains("Pos=-11,-11") && saved.contains("2o$2o10$12bo$13bo$11b3o!"),
        "{saved}"
    );
    desktop.expect_colour(desktop.pixel_of((1, 0)), alive);
    desktop.xdotool("key ctrl+q");
    assert!(
        eventually(
            || desktop.app.as_mut().unwrap().0.try_wait().unwrap(),
            Option::is_some
        )
        .unwrap()
        .success()
    );

    desktop.launch(BLANK);
    desktop.expect_colour(desktop.pixel_of((1, 0)), dead);
    choose_file(&desktop, "ctrl+o", "visit.rle", (1, 0));
    desktop.expect_title("B3/S23 · gen 0 · pop 9");
    desktop.xdotool("key ctrl+a ctrl+c");
    eventually(
        || desktop.clipboard(),
        |text| text.contains("2o$2o10$12bo$13bo$11b3o!"),
    );
}

#[test]
fn clicks_land_at_twice_the_scale_and_outlive_a_crash() {
    let mut desktop = Desktop::new(2);
    desktop.launch(&format!("{BLANK} --rule D3"));
    desktop.expect_colour(desktop.pixel_of((-30, 17)), colour(Rule::D3, 0));
    for state in 1..=4 {
        desktop.click((-30, 17));
        desktop.expect_colour(desktop.pixel_of((-30, 17)), colour(Rule::D3, state));
    }
    let kept = || {
        let files = desktop
            .path("data/unsaved")
            .read_dir()
            .ok()?
            .flatten()
            .map(|file| file.path());
        files
            .filter_map(|path| crate::patterns::read(std::fs::read(path).ok()?).ok())
            .next()
    };
    let run = eventually(
        || Some(*kept()?.cells.runs().first()?),
        |run| run.is_some_and(|run| run.state == 4),
    );
    assert_eq!(run.map(|run| (run.x, run.y)), Some((-30, 17)));
}

#[test]
fn the_window_is_drawn_again_after_resizing_and_hiding() {
    let mut desktop = Desktop::new(1);
    desktop.launch("--size 200 --density 1 --paused --at 0,0,4");
    let alive = colour(Rule::LIFE, 1);
    desktop.expect_colour((300, 400), alive);
    desktop.on_window("windowsize --sync", "1 1");
    desktop.on_window("windowsize --sync", "600 400");
    desktop.expect_colour((100, 200), alive);
    desktop.on_window("windowunmap --sync", "");
    desktop.expect_colour((100, 200), [0; 3]);
    desktop.on_window("windowmap --sync", "");
    desktop.expect_colour((100, 200), alive);
}

#[test]
fn with_no_display_the_way_out_is_named() {
    let failed = dihedra(&tempfile::tempdir().unwrap(), "").assert().code(1);
    let errors = String::from_utf8_lossy(&failed.get_output().stderr);
    assert!(
        errors.contains("no display") && errors.contains("dihedra run"),
        "{errors}"
    );
}
