//! Real key presses and clicks, under Xvfb.

use assert_cmd::assert::OutputAssertExt;
use dihedra_core::rule::Rule;
use dihedra_core::view::Palette;

use super::desktop::{Desktop, dihedra, eventually};

const BLANK: &str = "--size 200 --density 0 --paused --at 0,0,16";
const GLIDER: [(i32, i32); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn colour(rule: &Rule, state: usize) -> [u8; 3] {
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
    let (mut desktop, [dead, alive]) = (Desktop::new(1), [0, 1].map(|state| colour(&Rule::LIFE, state)));
    desktop.launch(BLANK);
    desktop.expect_colour(desktop.pixel_of((1, 0)), dead);
    GLIDER.into_iter().for_each(|cell| desktop.click(cell));
    assert_eq!(
        desktop.expect_title("pop 5"),
        "B3/S23 · gen 0 · pop 5 · dihedra · untitled (unsaved)"
    );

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

/// Between them, these lines have every flag that "Copy as command" writes.
#[test]
fn a_copied_command_opens_a_window_that_copies_the_same() {
    let mut desktop = Desktop::new(1);
    for (arguments, title) in [
        (
            "--size 41x30 --soup 8 --symmetry D2_+1 --from 12 --theme light --look age",
            "gen 12 ",
        ),
        ("--pattern glider --from 8 --at=-3,2,4 --speed max", "gen 8 "),
        ("--rle 3o! --size 40 --paused", "pop 3"),
        (
            "--rule XOR-1R --size 5 --earlier 3,4 --ring XOR-1R=01100@2 --from 7 --scroll --tiled",
            "gen 7 ",
        ),
    ] {
        let mut copied_from = |arguments: &str| {
            desktop.launch(arguments);
            let title = desktop.expect_title(title);
            let _earlier = desktop.copy("nothing yet");
            desktop.xdotool("key ctrl+shift+c");
            (
                title,
                eventually(|| desktop.clipboard(), |text| text.starts_with("dihedra ")),
            )
        };
        let first = copied_from(arguments);
        assert_eq!(copied_from(&first.1["dihedra ".len()..]), first);
    }
}

#[test]
fn clicks_land_at_twice_the_scale_and_outlive_a_crash() {
    let mut desktop = Desktop::new(2);
    desktop.launch(&format!("{BLANK} --rule D3"));
    desktop.expect_colour(desktop.pixel_of((-30, 17)), colour(&Rule::D3, 0));
    for state in 1..=4 {
        desktop.click((-30, 17));
        desktop.expect_colour(desktop.pixel_of((-30, 17)), colour(&Rule::D3, state));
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
    let alive = colour(&Rule::LIFE, 1);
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
fn a_name_typed_into_the_library_fires_no_hotkey() {
    let mut desktop = Desktop::new(1);
    desktop.launch(BLANK);
    desktop.expect_colour(desktop.pixel_of((1, 0)), colour(&Rule::LIFE, 0));
    desktop.click((-30, 15));
    desktop.expect_colour(desktop.pixel_of((-30, 15)), colour(&Rule::LIFE, 1));
    desktop.xdotool("key l c o p p e r h e a d");
    // Only one card is left, so the dialog's middle has its own colour.
    desktop.expect_colour((600, 300), [25, 28, 35]);
    desktop.xdotool("key Return");
    desktop.expect_colour((600, 300), colour(&Rule::LIFE, 0));
    desktop.click((0, 0));
    desktop.expect_title("gen 0 · pop 29 ");
}

#[test]
fn a_dropped_file_is_opened() {
    let mut desktop = Desktop::new(1);
    desktop.launch(BLANK);
    std::fs::write(desktop.path("a row.rle"), "x = 7, y = 1\n7o!").unwrap();
    desktop.drop_file(&format!("file://{}", desktop.path("a%20row.rle").display()));
    desktop.expect_title("pop 7 · dihedra · a row.rle");
}

#[test]
fn the_window_fills_the_screen_and_runs_on_while_minimised() {
    let mut desktop = Desktop::new(1);
    desktop.start_window_manager();
    desktop.launch("--rule B3/S012345678 --size 200 --density 1 --paused --at 0,0,4");
    let has_cells = |desktop: &Desktop, y, is_expected: bool| {
        eventually(
            || desktop.colour_at((300, y)) == colour(&Rule::LIFE, 1),
            |&has| has == is_expected,
        );
    };
    has_cells(&desktop, 600, true);
    desktop.on_window("windowsize", "600 400");
    has_cells(&desktop, 600, false);
    desktop.xdotool("key F11");
    has_cells(&desktop, 600, true);
    desktop.xdotool("key F11");
    has_cells(&desktop, 600, false);

    desktop.xdotool("key space");
    has_cells(&desktop, 200, true);
    desktop.on_window("windowminimize", "");
    has_cells(&desktop, 200, false);
    let title = desktop.expect_title("gen");
    eventually(|| desktop.expect_title("gen"), |later| *later != title);
    desktop.on_window("windowactivate", "");
    has_cells(&desktop, 200, true);
}

#[test]
fn clicks_still_land_after_a_change_of_scale() {
    let mut desktop = Desktop::new(2);
    desktop.launch(BLANK);
    desktop.expect_colour(desktop.pixel_of((0, 0)), colour(&Rule::LIFE, 0));
    desktop.other.set_scale(1);
    // The window is now half as large, and has the origin in its middle.
    let pixel = (640 - 16 * 20 + 8, 360 - 16 * 19 + 8);
    desktop.expect_colour(pixel, colour(&Rule::LIFE, 0));
    desktop.xdotool(&format!("mousemove {} {} click 1", pixel.0, pixel.1));
    desktop.expect_colour(pixel, colour(&Rule::LIFE, 1));
    desktop.xdotool("key ctrl+a ctrl+c");
    eventually(|| desktop.clipboard(), |text| text.contains("Pos=-20,-19"));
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
