//! What outlives the window: files, settings, unsaved drawings and discoveries.

use crate::workbench::Event;
use dihedra_catalogue::Label;
use dihedra_core::view::Theme;

use super::*;

#[test]
fn what_is_saved_opens_again() {
    for arguments in [
        "--rule D3 --size 67x45 --soup 1 --from 9",
        "--pattern acorn --from 90",
        "--rule XOR-2L --from 7",
    ] {
        for name in ["saved.rle", "saved.dihedra", "saved.png"] {
            let mut desk = Desk::open(arguments);
            let (path, saved) = (desk.path(name), desk.state());
            desk.does([Save(path.clone())]);
            assert_eq!(
                desk.reopen(BLANK).does([Open(path)]).state(),
                saved,
                "{arguments}, {name}"
            );
        }
    }
}

#[test]
fn a_file_that_fails_changes_nothing() {
    let mut desk = Desk::open("--size 20 --soup 1 --paused");
    std::fs::write(desk.path("broken.rle"), "x = 3, y = 3\nbo$\n2b?!").unwrap();
    desk.refuses(Open(desk.path("broken.rle")), "broken.rle");
    desk.refuses(Save(desk.path("nowhere/out.rle")), "nowhere");
    desk.refuses(Export(desk.path("view.bmp")), ".png");
}

#[test]
fn a_part_of_a_file_that_was_not_used_is_mentioned() {
    let mut desk = Desk::open(BLANK);
    let (path, text) = (desk.path("two.rle"), "x = 1, y = 1\no!\n".repeat(2));
    std::fs::write(&path, &text).unwrap();
    let notice = "a second pattern, from line 3, was not read";
    for command in [Open(path.clone()), PasteText(text)] {
        assert!(desk.does([command]).notice().contains(notice));
    }
    assert!(
        Desk::open_in(desk.home.clone(), gpu(), [path.display()])
            .notice()
            .contains(notice)
    );
}

#[test]
fn exports_show_the_view_and_leave_the_run_alone() {
    let mut desk = Desk::open("--pattern glider --paused");
    desk.does([SetStage(Stage::bare([160, 96]))]);
    let before = desk.state();
    desk.does([Export(desk.path("view.png")), Export(desk.path("film.gif"))]);
    assert_eq!(desk.state(), before);

    let file = |name| std::io::BufReader::new(std::fs::File::open(desk.path(name)).unwrap());
    assert_eq!(
        png::Decoder::new(file("view.png"))
            .read_info()
            .unwrap()
            .info()
            .size(),
        (160, 96)
    );
    let frames: Vec<_> = gif::Decoder::new(file("film.gif"))
        .unwrap()
        .into_iter()
        .map(Result::unwrap)
        .collect();
    assert!(frames.len() == 100 && frames[0].buffer != frames[1].buffer);
}

#[test]
fn an_unsaved_drawing_is_offered_until_it_is_saved() {
    let mut desk = Desk::open(BLANK);
    let drawn = desk.drag(Tool::Draw, (0, 0), (7, 3)).state();
    for _ in 0..2 {
        desk = desk.reopen(BLANK);
        let [left] = &desk.left_over()[..] else {
            panic!("one drawing was left")
        };
        assert_eq!(desk.does([Restore(left.clone())]).state(), drawn);
    }
    desk.does([Save(desk.path("kept.rle"))]);
    assert!(desk.reopen(BLANK).left_over().is_empty());
}

/// What the next window restores, oldest first.
fn left_unsaved(desk: Desk) -> Vec<State> {
    let mut desk = desk.reopen(BLANK);
    let left = desk.left_over();
    let states: Vec<State> = left
        .iter()
        .map(|path| desk.does([Restore(path.clone())]).state())
        .collect();
    assert_eq!(
        desk.reopen(BLANK).left_over().len(),
        left.len(),
        "restoring loses none"
    );
    states
}

#[test]
fn an_unsaved_ring_of_any_length_is_kept() {
    for size in [6, 249, 9000] {
        let bits = "011".repeat(size / 3);
        let mut desk = Desk::open(&format!("--rule XOR-1R --size {size} --paused"));
        desk.does([SetBits(bits.clone())]);
        let mut desk = desk.reopen(BLANK);
        let left = desk.left_over()[0].clone();
        assert!(
            desk.does([Restore(left), CopyCommandLine])
                .clipboard()
                .contains(&bits),
            "{size}"
        );
    }
}

#[test]
fn the_kept_drawing_follows_undo_redo_and_the_rule() {
    let highlife = SetRule(rule("HighLife"));
    for last in [
        vec![Undo],
        vec![Undo, Undo, Redo],
        vec![highlife.clone()],
        vec![highlife, Undo],
    ] {
        let mut desk = Desk::open(BLANK);
        let present = desk.click((0, 0)).click((3, 3)).does(last.clone()).state();
        assert_eq!(left_unsaved(desk), [present], "{last:?}");
    }
    let mut desk = Desk::open(BLANK);
    desk.click((0, 0)).does([Undo]);
    assert_eq!(left_unsaved(desk), []);
}

#[test]
fn other_work_never_replaces_an_unsaved_drawing() {
    let mut desk = Desk::open(BLANK);
    let other = desk.path("other.rle");
    std::fs::write(&other, "x = 3, y = 1\n3o!").unwrap();
    let mut drawn = vec![desk.click((0, 0)).state()];
    desk.does([Open(other.clone())]).click((0, 2)).does([Save(other)]);
    drawn.push(desk.does([Clear]).click((1, 1)).state());
    for (name, bits) in [("XOR-1L", "0110"), ("XOR-2R", "0010")] {
        drawn.push(desk.does([SetRule(rule(name)), SetBits(bits.into())]).state());
    }
    let left = left_unsaved(desk);
    assert!(
        left.len() == drawn.len() && drawn.iter().all(|state| left.contains(state)),
        "{left:?}"
    );
}

#[test]
fn a_restored_drawing_is_shown_close_up() {
    let mut desk = Desk::open("--size 2048 --density 0 --paused --at 700,700,8");
    desk.click((700, 700));
    let mut desk = desk.reopen(BLANK);
    let left = desk.left_over()[0].clone();
    let camera = desk.does([Restore(left)]).bench.views().camera();
    let seen = camera.cells_under([0, 0, 1280, 720]);
    assert!(
        seen.contains(Point::new(700, 700)) && seen.size().width < 200,
        "{seen:?}"
    );
}

#[test]
fn a_late_identity_takes_no_dialog_away() {
    for (meanwhile, dialog) in [
        (Show(Dialog::Save), Some(Dialog::Save)),
        (Cancel, None),
        (Switch(Family::Xor), None),
    ] {
        let mut desk = Desk::open("--pattern glider --paused");
        desk.bench.apply(Identify);
        assert_eq!(desk.does([meanwhile]).bench.screen().dialog, dialog);
    }
}

#[test]
fn settings_of_version_1_open_whatever_else_they_hold() {
    let desk = Desk::open(BLANK);
    let path = desk.path("config/settings.json");
    std::fs::create_dir_all(desk.path("config")).unwrap();
    std::fs::write(
        &path,
        include_str!("../../../../../tests/fixtures/settings-1.json").replacen('{', "{\"later\": 7,", 1),
    )
    .unwrap();

    let mut desk = desk.reopen(BLANK);
    assert!(desk.notice().contains("Press U"));
    let settings = desk.bench.settings();
    assert_eq!(
        (settings.theme, settings.controls, settings.folder.as_deref()),
        (Theme::ColourBlind, false, Some("patterns"))
    );
    assert_eq!(
        (&*settings.discoverer, &*settings.server),
        ("a tester", "http://127.0.0.1:8080")
    );
    desk.does([SetTheme(Theme::Light)]);
    assert_eq!(desk.reopen(BLANK).bench.settings().theme, Theme::Light);
}

#[test]
fn broken_settings_are_set_aside() {
    let mut desk = Desk::open(BLANK);
    desk.does([ToggleControls]);
    std::fs::write(desk.path("config/settings.json"), "{oops").unwrap();
    let desk = desk.reopen(BLANK);
    assert!(desk.notice().contains("settings.json.broken") && desk.bench.settings().controls);
    assert_eq!(
        std::fs::read(desk.path("config/settings.json.broken")).unwrap(),
        b"{oops"
    );
}

#[test]
fn a_selection_is_identified_recorded_and_stamped_again() {
    let mut desk = Desk::open(BLANK);
    desk.does([Stamp("lwss")]).click((0, 0)).click((15, 15));
    desk.drag(Tool::Select, (-4, -4), (4, 4)).does([Identify]);
    assert!(
        desk.bench
            .identified()
            .unwrap()
            .identity
            .to_string()
            .contains("xq4_6frc")
    );
    desk.does([Record(Label {
        name: "mine".into(),
        ..Label::default()
    })]);

    let mut desk = desk.reopen(BLANK);
    let [(entry, cells)] = &desk
        .does([Show(Dialog::Catalogue)])
        .bench
        .discoveries()
        .page()
        .entries
        .clone()[..]
    else {
        panic!("one entry was recorded")
    };
    assert_eq!((&*entry.label.name, &*entry.object.apgcode), ("mine", "xq4_6frc"));
    assert_eq!(
        desk.does([StampCells(entry.rule.clone(), cells.clone())])
            .click((0, 0))
            .cells()
            .population(),
        cells.population()
    );
}

#[test]
fn a_discarded_drawing_is_deleted_and_no_other_file_is() {
    let mut desk = Desk::open(BLANK);
    let kept = desk.click((0, 0)).does([Clear]).click((3, 3)).state();
    let mut desk = desk.reopen(BLANK);
    let other = desk.path("other.dihedra");
    let mut left = desk.does([Save(other.clone())]).left_over();
    left.sort();
    desk.does([Discard(left[0].clone()), Discard(other.clone())]);
    assert_eq!(
        [&left[0], &left[1], &other].map(|path| path.exists()),
        [false, true, true]
    );
    assert_eq!(left_unsaved(desk), [kept]);
}

#[test]
fn the_systems_dialog_takes_the_place_of_the_windows_own() {
    let mut desk = Desk::open("--pattern glider --paused");
    let path = desk.path("chosen.rle");
    let folder = path.parent().map(PathBuf::from);
    let ask = |desk: &mut Desk, dialog| desk.does([Show(dialog)]).bench.take_effects();
    let tell = |desk: &mut Desk, event| {
        desk.bench.events().send(event);
        desk.settle();
    };
    let shown = |dialog, folder| vec![Effect::ShowSystemDialog { dialog, folder }];

    tell(&mut desk, Event::SystemDialogProbed(true));
    assert_eq!(ask(&mut desk, Dialog::Save), shown(Dialog::Save, None));
    assert_eq!(ask(&mut desk, Dialog::Open), [], "one is open already");
    assert_eq!(desk.bench.screen().dialog, None);
    tell(
        &mut desk,
        Event::SystemDialogClosed(Dialog::Save, Some(path.clone())),
    );
    assert!(std::fs::read_to_string(path).unwrap().contains("bo$2bo$3o!"));

    for _ in 0..2 {
        assert_eq!(ask(&mut desk, Dialog::Open), shown(Dialog::Open, folder.clone()));
        tell(&mut desk, Event::SystemDialogClosed(Dialog::Open, None));
    }
}
