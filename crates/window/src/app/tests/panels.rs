//! The controls, found by their labels and used as a person would.

use crate::app::panels::Panels;
use crate::workbench::{BINDINGS, Speed};
use dihedra_core::view::Theme;
use egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::workbench::tests::*;

struct Window(Harness<'static, Desk>);

impl Window {
    fn open(arguments: &str) -> Self {
        Self::of_size(arguments, VIEWPORT)
    }

    fn of_size(arguments: &str, viewport: [u32; 2]) -> Self {
        let mut panels = Panels::default();
        let frame = move |ui: &mut egui::Ui, desk: &mut Desk| {
            for command in panels.show(ui, &desk.bench, viewport) {
                desk.attempt(command);
            }
        };
        let builder = Harness::builder()
            .with_size(viewport.map(|side| side as f32))
            .with_accessibility_check(false);
        let mut window = Self(builder.build_ui_state(frame, Desk::open(arguments)));
        window.0.run_steps(3);
        window
    }

    fn desk(&mut self) -> &mut Desk {
        self.0.state_mut()
    }

    #[track_caller]
    fn click(&mut self, label: &str) -> &mut Self {
        self.0.get_by_label(label).click();
        self.0.run_steps(4);
        self
    }

    #[track_caller]
    fn enter(&mut self, field: &str, text: &str) -> &mut Self {
        self.type_in(field, text, egui::Key::Enter)
    }

    #[track_caller]
    fn type_in(&mut self, field: &str, text: &str, last: egui::Key) -> &mut Self {
        self.0.get_by_role_and_label(Role::TextInput, field).focus();
        self.0.run_steps(2);
        self.0.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.0
            .get_by_role_and_label(Role::TextInput, field)
            .type_text(text);
        self.0.run_steps(2);
        self.0.key_press(last);
        self.0.run_steps(4);
        self
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }
}

#[test]
fn the_tool_bar_runs_the_grid() {
    let mut window = Window::open("--size 40 --soup 1 --paused");
    let first = window.desk().state();
    assert_eq!(
        window
            .click("Step")
            .click("Step")
            .click("Step back")
            .desk()
            .cells(),
        first.after(1)
    );
    assert!(window.shows(&first.after(1).population().to_string()));
    assert_eq!(window.click("Reboot").desk().state(), first);
    assert_ne!(window.click("Random").desk().state(), first);
    assert_eq!(window.click("Clear").desk().cells(), points(&[]));
    assert!(window.click("Play").desk().status().playback.is_playing && window.shows("cells/s"));
    assert!(!window.click("Pause").desk().status().playback.is_playing);
}

#[test]
fn the_rule_is_set_by_box_preset_and_text() {
    let mut window = Window::open(BLANK);
    assert_eq!(
        window.click("Birth 6").click("Survival 2").desk().state().rule,
        rule("B36/S3")
    );
    window.0.get_by_role_and_label(Role::ComboBox, "Preset").click();
    window.0.run_steps(3);
    assert_eq!(window.click("Seeds").desk().state().rule, rule("B2/S"));
    assert_eq!(
        window.enter("Text", "345/2/4").desk().state().rule,
        rule("B2/S345/C4")
    );

    let error = "B9/S".parse::<Rule>().unwrap_err().to_string();
    assert!(
        window
            .enter("Text", "B9/S")
            .shows(error.split('`').next().unwrap())
    );
    assert_eq!(window.desk().state().rule, rule("B2/S345/C4"));
}

#[test]
fn typed_numbers_set_the_run_and_the_grid() {
    let mut window = Window::open(BLANK);
    window
        .enter("Speed", "250")
        .click("Look")
        .enter("Size", "30x20")
        .click("dead")
        .enter("Seed", "77")
        .enter("Generation", "12");
    assert_eq!(window.desk().status().speed, Speed::PerSecond(250.0));
    assert_eq!(window.desk().status().cells.seed, Some(77));
    let state = window.desk().state();
    assert_eq!(
        (state.space, &*state.generation),
        (Space::Dead(Size::new(30, 20)), "12")
    );
    assert_eq!(
        window
            .enter("Generation", "+30")
            .enter("Generation", "-2")
            .desk()
            .state()
            .generation,
        "40"
    );
    assert_eq!(
        window
            .enter("Every", "30")
            .click("Big step")
            .desk()
            .state()
            .generation,
        "70"
    );
    assert!(window.enter("Size", "0").shows("at least 1"));
}

#[test]
fn the_multiverse_has_its_own_controls() {
    let mut window = Window::open("--rule XOR-1L --size 7 --paused");
    window.0.get_by_role_and_label(Role::CheckBox, "2L").click();
    window.0.run_steps(3);
    assert_eq!(window.click("Next").click("Period").desk().universes().len(), 3);
    assert!(window.shows("63"));
    assert_eq!(window.enter("Bits", "10010").desk().universes()[0].2, "10010");
    assert_eq!(window.enter("W rule", "30").desk().universes()[4].0, "W30");
}

#[test]
fn a_group_rule_shows_its_table_and_the_fold() {
    let mut window = Window::open("--rule D3 --size 20 --soup 1 --paused");
    assert!(window.shows("Cayley table") && window.shows("reflections") && !window.shows("live: it"));
    window.desk().does([MovePointer(Some([500, 300]))]);
    window.0.run_steps(2);
    assert!(window.shows("live: it"));
}

#[test]
fn a_factor_of_the_fold_is_moved_and_a_hexagonal_group_keeps_its_counts() {
    let mut window = Window::open("--rule Q8/B2/S23H --size 20 --paused");
    let changed = window.click("NW").click("Survival 6").desk().state().rule;
    assert_eq!(changed, rule("Q8/B2/S236H/N-NW-W-E-S-SE"));
}

#[test]
fn every_command_with_a_key_is_in_a_menu_and_sections_fold() {
    let mut window = Window::open(BLANK);
    for (group, bindings) in BINDINGS {
        let path = match group {
            "Selection" => vec!["Edit", "Selection"],
            "History" => vec!["Rules", "History"],
            _ => vec![group],
        };
        path.into_iter().for_each(|menu| _ = window.click(menu));
        for binding in bindings
            .iter()
            .filter(|binding| !matches!(binding.command, Pan(_)))
        {
            assert!(
                window.shows(&format!("{} {}", binding.label, binding.keys[0])),
                "{}",
                binding.label
            );
        }
        window.0.key_press(egui::Key::Escape);
        window.0.run_steps(3);
    }
    assert!(window.shows("Density") && !window.click("Random fill").shows("Density"));
}

#[test]
fn all_the_help_is_on_screen() {
    let mut window = Window::open(BLANK);
    let dialog = window
        .click("Help")
        .click("Help H")
        .0
        .get_by_role_and_label(Role::Window, "Keys");
    assert!(
        egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)).contains_rect(dialog.rect())
    );
    for binding in BINDINGS.iter().flat_map(|(_, bindings)| *bindings) {
        let mut rows = dialog.get_all_by_label(binding.label);
        assert!(
            rows.all(|row| dialog.rect().contains_rect(row.rect())),
            "{}",
            binding.label
        );
    }
}

#[test]
fn on_a_mac_the_menus_tooltips_help_and_messages_say_cmd() {
    let mut window = Window::open(BLANK);
    window.desk().bench.set_platform(Platform::MacOs);
    window.0.run_steps(2);
    window.0.get_by_label("Reboot").hover();
    window.0.run_steps(8);
    assert!(window.shows("(B or Cmd+R)"));
    assert!(window.click("File").shows("Save Cmd+S") && !window.shows("Ctrl"));
    assert!(
        window
            .click("File")
            .click("Help")
            .click("Help H")
            .shows("Cmd+Shift+Z  Cmd+Y")
            && !window.shows("Ctrl")
    );
    window.desk().refuses(FillSelection, "press Cmd+A");
}

#[test]
fn menus_and_dialogs_stamp_save_and_open() {
    let mut window = Window::open(BLANK);
    let stamped = window
        .click("Library")
        .click("beehive")
        .desk()
        .click((0, 0))
        .state();
    assert_eq!(stamped.cells.population(), 6);

    let path = window.desk().path("hive.rle").display().to_string();
    window
        .click("File")
        .click("Save as… Ctrl+Shift+S")
        .enter("File name", &path)
        .click("Clear");
    window
        .click("File")
        .click("Save as… Ctrl+Shift+S")
        .enter("File name", &path);
    assert!(window.shows("That file exists"));
    window
        .click("Cancel")
        .click("File")
        .click("Open… Ctrl+O")
        .enter("File name", "hive.rle");
    assert_eq!(window.desk().state(), stamped);

    assert_eq!(
        window
            .click("View")
            .click("light theme")
            .desk()
            .bench
            .settings()
            .theme,
        Theme::Light
    );
}

#[test]
fn an_archive_with_several_patterns_offers_the_list() {
    let mut window = Window::open(BLANK);
    let path = window.desk().path("all.zip");
    std::fs::write(
        &path,
        dihedra_test_support::patterns::zipped(&[("dot.rle", "o!"), ("more/pair.rle", "2o!")]),
    )
    .unwrap();
    window.desk().does([Open(path)]);
    window.0.run_steps(3);
    assert!(window.shows("holds 2 patterns") && window.shows("dot.rle"));
    let desk = window.click("more/pair.rle").click("Open").desk();
    assert_eq!(desk.cells(), points(&[(0, 0), (1, 0)]));
    assert_eq!(desk.bench.screen().dialog, None);
    assert_eq!(desk.bench.settings().folder.as_deref(), desk.home.path().to_str());
}

#[test]
fn leaving_a_field_keeps_what_was_typed_and_escape_drops_it() {
    for (key, speed) in [(egui::Key::Tab, 250.0), (egui::Key::Escape, 30.0)] {
        let mut window = Window::open(BLANK);
        assert_eq!(
            window.type_in("Speed", "250", key).desk().status().speed,
            Speed::PerSecond(speed)
        );
    }
}

#[test]
fn the_side_panel_picks_states_tables_and_edges() {
    let mut window = Window::open(BLANK);
    window.enter("Text", "wireworld").click("State 3: copper");
    assert_eq!(window.desk().status().picked_state, Some(3));
    window
        .click("Look")
        .click("more")
        .click("Torus: shifted sides")
        .enter("Shift", "-4");
    assert_eq!(window.desk().state().space.suffix(), ":T40,40-4");
    window
        .click("more")
        .click("Tube: top joins bottom")
        .enter("Across", "25");
    assert_eq!(window.desk().state().space.suffix(), ":T0,25");
}

#[test]
fn the_seed_is_above_the_fold_under_every_kind_of_rule() {
    for rule in ["Life", "D3", "Z16", "WireWorld", "XOR-1L"] {
        let window = Window::of_size(&format!("--rule {rule} --size 20 --paused"), [1280, 800]);
        let seed = window.0.get_by_role_and_label(Role::TextInput, "Seed").rect();
        assert!(
            seed.bottom() < window.0.state().bench.views().stage().free[3] as f32,
            "{rule}: {seed:?} in {:?}",
            window.0.state().bench.views().stage()
        );
    }
}

#[test]
fn what_is_typed_as_the_library_opens_is_searched_for() {
    let mut window = Window::open(BLANK);
    let [first, below] = ["block", "long-boat"].map(|name| {
        window.desk().does([Cancel, Show(Dialog::Library)]);
        window.0.run_steps(3);
        window.0.get_by_label(name).rect()
    });
    assert!(
        (100.0..120.0).contains(&(below.top() - first.top())),
        "the rows follow each other"
    );
    window.desk().does([Cancel]);
    window.0.run_steps(2);
    window.desk().does([Show(Dialog::Library)]);
    for letters in ["c", "opp", "er"] {
        window.0.event(egui::Event::Text(letters.into()));
        window.0.step();
    }
    window.0.run_steps(2);
    assert!(window.shows("copperhead") && !window.shows("beehive"));
    window.0.key_press(egui::Key::Enter);
    window.0.run_steps(2);
    assert_eq!(
        window.desk().status().held.as_ref().unwrap().cells.population(),
        28
    );
}

#[test]
fn letters_the_legend_and_the_cayley_table_are_clicked() {
    let mut window = Window::open(BLANK);
    window
        .click("Hensel's letters")
        .click("A live cell survives")
        .click("Survival 2i");
    assert_eq!(window.desk().state().rule, rule("B3/S2-i3"));

    let mut window = Window::open(&format!("{BLANK} --rule D3"));
    assert_eq!(
        window.click("Draw with state 4").desk().status().picked_state,
        Some(4)
    );
    assert_eq!(window.click("1 · 1 = 2").desk().status().picked_state, Some(2));
}

#[test]
fn notes_are_edited_and_the_selection_is_described() {
    let mut window = Window::open(BLANK);
    window.desk().click((1, 1)).drag(Tool::Select, (-2, 0), (4, 2));
    window
        .click("File")
        .click("Name and comments… Ctrl+I")
        .enter("Author", "Ada");
    assert_eq!(window.desk().status().file.notes.author.as_deref(), Some("Ada"));
    assert!(window.shows("7x3 at -2, 0 · 1 live"));
    window
        .click("File")
        .click("Name and comments… Ctrl+I")
        .enter("Name", "Dot");
    window.click("File").click("Save Ctrl+S");
    assert_eq!(
        window
            .0
            .get_by_role_and_label(Role::TextInput, "File name")
            .value()
            .as_deref(),
        Some("Dot.rle")
    );
}

#[test]
fn a_click_on_the_wall_adopts_a_rule_and_one_on_the_minimap_moves_the_view() {
    let mut window = Window::open("--size 400 --soup 1 --paused --at 150,150,16");
    let at = window
        .click("Minimap of all the cells")
        .desk()
        .bench
        .views()
        .camera()
        .cell_at([500, 350]);
    assert!(at.x.abs() < 8 && at.y.abs() < 8, "{at:?}");
    let other = window
        .click("Wall of rules")
        .click("16")
        .desk()
        .status()
        .wall
        .as_ref()
        .unwrap()
        .rules[5]
        .clone();
    assert_eq!(window.click(&format!("Adopt {other}")).desk().state().rule, other);
}

#[test]
fn the_gallery_is_one_click_away_and_terms_explain_themselves() {
    let mut window = Window::open(BLANK);
    assert!(
        window
            .click("Gallery")
            .click("The XOR multiverse")
            .desk()
            .status()
            .family
            .is_rings()
    );
    window.0.get_by_label("God mode").hover();
    window.0.run_steps(8);
    assert!(window.shows("Keeps the earlier sizes"));
}

#[test]
fn a_long_apgcode_does_not_stretch_the_dialog() {
    let blocks = "2ob".repeat(150);
    let mut window = Window::open(&format!("--rle {blocks}${blocks}! --edges infinite --paused"));
    window.desk().does([SelectAll, Identify]);
    window.0.run_steps(4);
    let dialog = window.0.get_by_role_and_label(Role::Window, "What it is").rect();
    assert!(
        window.shows("xs600_") && dialog.width() < 420.0 && dialog.height() < 600.0,
        "{dialog:?}"
    );
}

#[test]
fn no_label_of_god_mode_touches_another() {
    let mut window = Window::open("--rule XOR-1L --size 40 --paused");
    window.desk().does([KeepEarlierRings]).does(vec![SmallerRing; 24]);
    for steps in [0, -1, -1, 4] {
        window.desk().does([Zoom(steps)]);
        window.0.run_steps(3);
        let free = window.desk().bench.views().stage().free;
        let places = window
            .0
            .output()
            .shapes
            .iter()
            .filter_map(|shape| match &shape.shape {
                egui::Shape::Text(text) => Some(text.galley.rect.translate(text.pos.to_vec2())),
                _ => None,
            });
        let labels: Vec<_> = places
            .filter(|place| {
                place.top() > free[1] as f32
                    && place.bottom() < free[3] as f32 - 60.0
                    && place.right() < free[2] as f32
            })
            .collect();
        assert!(labels.len() >= 4, "{labels:?}");
        for (index, label) in labels.iter().enumerate() {
            assert!(
                labels[..index].iter().all(|other| !other.intersects(*label)),
                "{label:?}"
            );
        }
    }
}

#[test]
fn a_phone_has_every_control_on_its_screen() {
    for size in [[360, 740], [740, 360]] {
        let mut window = Window::of_size("--size 40 --soup 1 --paused", size);
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, size.map(|side| side as f32).into());
        let names = [
            "Menu",
            "Pan",
            "Draw",
            "Undo",
            "Fit",
            "Gallery",
            "Copy link",
            "Rule and look",
            "Reboot",
            "Big step",
            "Slower",
            "Faster",
        ];
        let places = names.map(|name| window.0.get_by_label(name).rect());
        for (index, place) in places.iter().enumerate() {
            assert!(
                screen.contains_rect(*place) && place.height() >= 36.0,
                "{}",
                names[index]
            );
            assert!(
                places[..index]
                    .iter()
                    .all(|other| !other.shrink(1.0).intersects(*place)),
                "{}",
                names[index]
            );
        }
        let [left, top, right, bottom] = window.desk().bench.views().stage().free;
        assert!((right - left) * (bottom - top) * 10 > 7 * 360 * 740);
        assert_eq!(
            window.click("Rule and look").click("Birth 6").desk().state().rule,
            rule("B36/S23")
        );
    }
}
