//! Moving, advancing and pasting, and a pattern's file and notes.

use crate::workbench::{Collection, PasteMode};
use dihedra_core::grid::Rect;
use dihedra_core::pattern::Notes;

use super::*;

const BLINKER: [(i64, i64); 3] = [(-1, 0), (0, 0), (1, 0)];

fn area(left: i64, top: i64, width: u64, height: u64) -> Option<Rect> {
    Some(Rect::at(Point::new(left, top), Size::new(width, height)))
}

/// A blinker at the origin, which is selected, and another ten cells below it.
fn two_blinkers() -> Desk {
    let mut desk = Desk::open(BLANK);
    desk.drag(Tool::Line, (-1, 0), (1, 0))
        .drag(Tool::Line, (-1, 10), (1, 10));
    desk.drag(Tool::Select, (-2, -2), (2, 2));
    desk
}

#[test]
fn a_line_is_drawn_when_the_button_comes_up_and_escape_drops_it() {
    let mut desk = Desk::open(BLANK);
    desk.does([
        desk.over((0, 0)),
        Press(Some(Tool::Line)),
        desk.over((9, 9)),
        desk.over((4, 2)),
    ]);
    assert_eq!(desk.cells(), points(&[]));
    assert_eq!(
        desk.does([Release]).cells(),
        points(&[(0, 0), (1, 1), (2, 1), (3, 2), (4, 2)])
    );
    desk.does([Undo, Press(Some(Tool::Line)), desk.over((9, 9)), Cancel, Release]);
    assert_eq!(desk.cells(), points(&[]));
}

#[test]
fn a_selection_is_dragged_with_its_cells_and_undone_with_them() {
    let mut desk = two_blinkers();
    let before = desk.cells();
    assert_eq!(desk.status().inspected.selected, Some(3));
    let moved = desk.drag(Tool::Select, (0, 1), (7, -2)).cells();
    assert_eq!(
        moved,
        points(&[(6, -3), (7, -3), (8, -3), (-1, 10), (0, 10), (1, 10)])
    );
    assert_eq!(desk.status().selection, area(5, -5, 5, 5));
    assert_eq!(desk.does([Undo]).cells(), before);
    assert_eq!(desk.status().selection, area(-2, -2, 5, 5));
}

#[test]
fn nudging_over_other_cells_leaves_them_behind() {
    let mut desk = two_blinkers();
    desk.does(vec![Nudge([0, 1]); 15]).does([Nudge([1, 0])]);
    assert_eq!(
        desk.cells(),
        points(&[(-1, 10), (0, 10), (1, 10), (0, 15), (1, 15), (2, 15)])
    );
    desk.does(vec![Nudge([0, 1]); 4]).refuses(Nudge([0, 1]), "edge");
}

#[test]
fn the_selection_the_outside_or_the_hand_advances_alone() {
    let mut desk = two_blinkers();
    let state = desk.does([Advance]).state();
    assert_eq!(
        state.cells,
        points(&[(0, -1), (0, 0), (0, 1), (-1, 10), (0, 10), (1, 10)])
    );
    assert_eq!(state.generation, "0");
    let outside = desk.does([AdvanceOutside]).cells();
    assert_eq!(
        outside,
        points(&[(0, -1), (0, 0), (0, 1), (0, 9), (0, 10), (0, 11)])
    );

    desk.does([Clear, PasteText("3o!".into()), Advance]);
    assert_eq!(desk.click((5, 5)).cells(), points(&[(5, 4), (5, 5), (5, 6)]));
    desk.does([PasteText("o!".into())]).refuses(Advance, "die out");
}

#[test]
fn a_crowd_advances_as_the_whole_plane_does() {
    let mut desk = Desk::open("--size 250 --soup 1 --edges infinite --paused");
    let before = desk.does([SelectAll, Nudge([1, 0])]).state();
    assert_eq!(desk.does([Advance]).cells(), before.after(1));
}

#[test]
fn a_selection_shrinks_to_fit_and_the_outside_is_cleared() {
    let mut desk = two_blinkers();
    assert_eq!(desk.does([ShrinkSelection]).status().selection, area(-1, 0, 3, 1));
    assert_eq!(desk.does([EraseOutside]).cells(), points(&BLINKER));
    desk.does([Erase]).refuses(ShrinkSelection, "no live cells");
}

#[test]
fn a_pattern_is_put_down_as_or_xor_or_copy() {
    for (mode, expected) in [
        (PasteMode::Or, &[(-1, 0), (0, 0), (1, 0)][..]),
        (PasteMode::Xor, &[(0, 0), (1, 0)]),
        (PasteMode::Copy, &[(-1, 0), (1, 0)]),
    ] {
        let mut desk = Desk::open(BLANK);
        desk.click((-1, 0))
            .click((0, 0))
            .does([SetPasteMode(mode), PasteText("obo!".into())]);
        assert_eq!(desk.click((0, 0)).cells(), points(expected), "{mode:?}");
    }
}

#[test]
fn a_pasted_apgcode_has_the_states_of_the_grid() {
    let mut desk = Desk::open(&format!("{BLANK} --rule D3"));
    desk.does([PasteText("xs1_0_0_1\n".into())]);
    let expected: Cells = [(Point::new(0, 0), 4)].into_iter().collect();
    assert_eq!(desk.click((0, 0)).cells(), expected);
}

#[test]
fn a_cell_gives_its_state_to_draw_with() {
    let mut desk = Desk::open(&format!("{BLANK} --rule D3"));
    desk.does([PickState(Some(4))])
        .click((0, 0))
        .does([PickState(None), SetTool(Tool::Pick)]);
    assert_eq!(desk.click((0, 0)).status().picked_state, Some(4));
    let expected: Cells = [0, 3].map(|x| (Point::new(x, 0), 4)).into_iter().collect();
    assert_eq!(desk.click((3, 0)).cells(), expected);
}

#[test]
fn no_edit_is_made_that_is_too_small_to_see() {
    let mut desk = Desk::open("--size 4000 --density 0 --paused --at 0,0,1/8");
    for tool in [Tool::Draw, Tool::Line] {
        desk.does([MovePointer(Some([640, 360]))])
            .refuses(Press(Some(tool)), "Zoom in");
        assert_eq!(desk.does([Release]).cells(), points(&[]));
    }
}

#[test]
fn notes_are_copied_with_a_whole_pattern_and_not_with_a_part() {
    let mut desk = Desk::open(BLANK);
    let path = desk.path("pair.rle");
    std::fs::write(&path, "#N Pair\n#O Ada\n#C Two dots.\nx = 5, y = 1\no3bo!").unwrap();
    let whole = desk.does([Open(path), SelectAll, Copy]).clipboard();
    assert!(
        ["#N Pair", "#O Ada", "#C Two dots."]
            .iter()
            .all(|line| whole.contains(line)),
        "{whole}"
    );
    let corner = desk.cells().bounds().unwrap().corner();
    let part = desk
        .drag(Tool::Select, (corner.x - 1, corner.y - 1), (corner.x, corner.y))
        .does([Copy])
        .clipboard();
    assert!(!part.contains("Pair"), "{part}");
}

#[test]
fn the_title_names_the_file_and_save_remembers_it() {
    let mut desk = Desk::open(BLANK);
    let ending = |desk: &Desk| desk.bench.title().split_once("dihedra").unwrap().1.to_owned();
    assert_eq!(ending(&desk), "");
    assert_eq!(ending(desk.click((0, 0))), " · untitled (unsaved)");
    assert_eq!(desk.does([SaveAgain]).bench.screen().dialog, Some(Dialog::Save));

    let path = desk.path("dot.rle");
    assert_eq!(ending(desk.does([Save(path.clone())])), " · dot.rle");
    assert_eq!(ending(desk.click((1, 0))), " · dot.rle (unsaved)");
    assert_eq!(ending(desk.does([Undo])), " · dot.rle");
    let notes = Notes {
        name: Some("Dot".into()),
        ..Notes::default()
    };
    assert_eq!(ending(desk.does([Redo, SetNotes(notes)])), " · dot.rle (unsaved)");
    assert_eq!(ending(desk.does([SaveAgain])), " · dot.rle");
    assert_eq!(desk.bench.screen().dialog, None);
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.contains("#N Dot") && text.contains("2o!"), "{text}");
}

#[test]
fn save_asks_before_it_would_lose_a_part_of_a_file() {
    let mut desk = Desk::open(BLANK);
    let (path, text) = (desk.path("two.rle"), "x = 1, y = 1\no!\nx = 2, y = 1\n2o!\n");
    std::fs::write(&path, text).unwrap();
    assert_eq!(
        desk.does([Open(path.clone()), SaveAgain]).bench.screen().dialog,
        Some(Dialog::Save)
    );
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
}

#[test]
fn the_library_lists_a_folder_and_gollys_patterns_with_pictures() {
    let mut desk = Desk::open(BLANK);
    let folder = desk.path("mine");
    std::fs::create_dir_all(folder.join("ships")).unwrap();
    for (name, text) in [
        ("ships/glider.rle", "bo$2bo$3o!"),
        ("broken.rle", "x = 1, y = 1\n?!"),
        ("notes.txt", "o"),
    ] {
        std::fs::write(folder.join(name), text).unwrap();
    }
    desk.does([ShowCollection(Collection::Folder(folder.clone()))]);
    let files = desk.bench.collections().files().unwrap().as_ref().unwrap();
    let seen: Vec<_> = files
        .iter()
        .map(|file| {
            (
                &*file.folder,
                &*file.name,
                file.preview.as_ref().map(|preview| preview.cells.population()),
            )
        })
        .collect();
    assert_eq!(seen, [("", "broken.rle", None), ("ships", "glider.rle", Some(5))]);
    assert_eq!(desk.bench.settings().library_folder, folder.display().to_string());

    desk.does([ShowCollection(Collection::Folder(folder.join("missing")))]);
    assert!(
        matches!(desk.bench.collections().files(), Some(Err(error)) if error.to_string().contains("missing"))
    );

    desk.bench.apply(ShowCollection(Collection::Golly));
    desk.wait_until(|bench| bench.collections().files().is_some());
    let files = desk.bench.collections().files().unwrap().as_ref().unwrap();
    assert!(
        files.iter().any(|file| file.name == "rabbits.lif"),
        "{} files",
        files.len()
    );
}

#[test]
fn the_plot_shows_only_the_history_that_led_to_the_cells() {
    let mut desk = Desk::open("--size 40 --soup 1 --paused --at 0,0,16");
    let first = desk.state();
    let plotted = |desk: &Desk| {
        desk.bench
            .views()
            .plot()
            .points()
            .iter()
            .map(|(generation, counts)| (*generation, counts[0] as u64))
            .collect::<Vec<_>>()
    };
    let true_history = |last| {
        (0..=last)
            .map(|generation| (generation, first.after(generation).population()))
            .collect::<Vec<_>>()
    };
    desk.does([Step, Step, SelectAll, Erase])
        .click((0, 0))
        .does([Step, Step, Undo, Undo, Undo, Undo]);
    assert_eq!(plotted(&desk), true_history(2));
    assert_eq!(plotted(desk.does([Step, Step])), true_history(4));
}

#[test]
fn a_menu_entry_is_greyed_out_just_when_it_would_be_refused() {
    use crate::workbench::BINDINGS;
    let entries = || BINDINGS.iter().flat_map(|(_, bindings)| bindings.iter());
    let mut greyed = Vec::new();
    for arguments in ["--size 40 --pattern glider --paused", "--rule W30 --paused"] {
        let mut desk = Desk::open(arguments);
        for command in entries().map(|binding| binding.command.clone()) {
            if command.lack(desk.status()).is_some() {
                assert!(desk.attempt(command.clone()).is_some(), "{command:?}");
                greyed.push(command);
            }
        }
    }
    assert!(greyed.contains(&Cut) && greyed.contains(&LargerRing) && greyed.contains(&MutateRule));
    let mut desk = Desk::open("--size 40 --pattern glider --paused");
    for command in [Copy, Nudge([1, 0]), Advance, AdvanceOutside, EraseOutside, Cut] {
        assert_eq!(command.lack(desk.does([SelectAll]).status()), None);
        desk.does([command]);
    }
}

#[test]
fn nudges_that_pile_up_all_count() {
    let mut desk = Desk::open("--size 40 --pattern glider --paused");
    let mut expected = desk.does([SelectAll, ShrinkSelection]).cells();
    for by in [[1, 0], [1, 0], [0, 1], [-1, 0], [1, 0], [0, 1], [1, 0]] {
        desk.bench.apply(Nudge(by));
    }
    desk.settle();
    expected.translate(Point::new(3, 2));
    assert_eq!(desk.cells(), expected);
}
