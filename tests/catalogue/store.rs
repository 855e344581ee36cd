use dihedra_catalogue::{Catalogue, Filter, LOCAL_LIMITS, Label, Order, Recipe, Submission};
use dihedra_core::analysis::{Kind, SmallPattern};
use dihedra_core::error::ErrorKind;
use dihedra_core::grid::{Point, Size, SoupSymmetry};
use dihedra_core::rule::Rule;

use super::{AWKWARD, Home, VERSION_1, VERSION_2, VERSION_3, by, classic, numbered};
use crate::catalogue::pasted;

#[test]
fn another_phase_or_orientation_is_the_same_entry_and_keeps_its_credit() {
    let home = Home::new();
    let first = home.open().add(&classic("lwss", by("first-finder"))).unwrap();
    assert!(first.is_new);

    let mut phase = SmallPattern::new(&Rule::LIFE, &first.entry.cells().unwrap()).unwrap();
    phase.step();
    let cells = phase
        .live()
        .map(|(at, state)| (Point::new(-at.y, at.x), state))
        .collect();
    let label = Label {
        name: "other".into(),
        note: "fills a blank".into(),
        ..by("second-finder")
    };
    let again = home
        .open()
        .add(&Submission {
            rule: Rule::LIFE,
            cells,
            label,
        })
        .unwrap();
    assert!(!again.is_new);
    assert_eq!(
        again.entry.label,
        Label {
            note: "fills a blank".into(),
            ..first.entry.label
        }
    );
    assert_eq!(
        (again.entry.id, &again.entry.date),
        (first.entry.id, &first.entry.date)
    );
    assert_eq!(home.entries(), [again.entry]);

    let elsewhere = Submission {
        rule: "HighLife".parse().unwrap(),
        ..classic("lwss", by(""))
    };
    assert!(home.open().add(&elsewhere).unwrap().is_new);
}

#[test]
fn a_stored_spaceship_moves_as_its_entry_says() {
    let home = Home::new();
    let mut catalogue = home.open();
    for name in ["glider", "loafer", "copperhead", "brain-ship"] {
        let entry = catalogue.add(&classic(name, by(""))).unwrap().entry;
        let mut expected = entry.cells().unwrap();
        let mut flown = SmallPattern::new(&entry.rule, &expected).unwrap();
        (0..entry.object.period).for_each(|_| flown.step());
        expected.translate(Point::new(entry.object.dx, entry.object.dy));
        assert_eq!(flown.cells(), expected, "{name}");
    }
}

#[test]
fn only_objects_with_labels_within_the_limits_are_taken() {
    let home = Home::new();
    let long = |length| Label {
        name: "é".repeat(length),
        ..by("")
    };
    let row_of_four = pasted("4o!", None, by("")).unwrap();
    for (submission, why) in [
        (classic("diehard", by("")), "dies at generation 130"),
        (row_of_four, "settles at generation 2 as still life: xs6_696"),
        (classic("block", long(81)), "the limit is 80"),
    ] {
        let error = home.open().add(&submission).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Input && error.to_string().contains(why),
            "{error}"
        );
    }
    assert!(home.entries().is_empty());
    assert!(home.open().add(&classic("block", long(80))).is_ok());
}

#[test]
fn filters_and_orders_pick_the_right_entries() {
    let home = Home::new();
    let mut catalogue = home.open();
    for (name, note) in [
        ("block", "100%"),
        ("pulsar", "a_b"),
        ("glider", "axb"),
        ("toad", r"c\d"),
        ("moon", ""),
    ] {
        catalogue
            .add(&classic(
                name,
                Label {
                    note: note.into(),
                    ..by("first-finder")
                },
            ))
            .unwrap();
    }
    for (query, expected) in [
        ("", "moon toad glider pulsar block"),
        ("order=oldest&after=3", "toad moon"),
        ("order=longest&rule=23/3", "glider pulsar toad block"),
        ("order=smallest&kind=oscillator", "toad pulsar"),
        ("order=largest&period=1", "moon block"),
        ("period=4,096", ""),
        ("q=GLID", "glider"),
        ("q=xp2_", "toad"),
        ("q=%25", "block"),
        ("q=a_b", "pulsar"),
        ("q=%5C", "toad"),
        ("q=' OR 1=1 --", ""),
        ("q=finder&kind=still-life&rule=&period=", "block"),
    ] {
        let filter = Filter::from_query(query).unwrap();
        assert_eq!(Filter::from_query(&filter.query()).unwrap(), filter);
        let entries = catalogue.list(&filter, 0..u64::MAX).unwrap();
        assert_eq!(
            entries
                .iter()
                .map(|entry| entry.title())
                .collect::<Vec<_>>()
                .join(" "),
            expected,
            "{query}"
        );
        assert_eq!(catalogue.count(&filter).unwrap(), entries.len() as u64);
    }
    let second_page = catalogue
        .list(
            &Filter {
                order: Order::Oldest,
                ..Filter::default()
            },
            2..4,
        )
        .unwrap();
    assert_eq!(
        second_page.iter().map(|entry| entry.id).collect::<Vec<_>>(),
        [3, 4]
    );
}

#[test]
fn text_stays_text_in_the_file_and_in_rle() {
    let label = Label {
        name: AWKWARD.into(),
        note: AWKWARD.into(),
        ..by(AWKWARD)
    };
    let entry = Home::new().open().add(&classic("glider", label)).unwrap().entry;
    let kept = "<b id=\"x\">&'; DROP TABLE entries;--\u{fffd}[2J\u{fffd}\nx = 1, y = 1\no!";
    assert_eq!(entry.label.note, kept);
    assert_eq!(
        [&entry.label.name, &entry.label.discoverer],
        [&kept.replace('\n', " "); 2]
    );
    let read_back = pasted(&entry.rle().unwrap(), None, by("")).unwrap();
    assert_eq!(read_back.cells, entry.cells().unwrap());
}

#[test]
fn a_removed_entrys_id_is_not_used_again() {
    let home = Home::new();
    let mut catalogue = home.open();
    let block = catalogue.add(&classic("block", by(""))).unwrap().entry;
    assert_eq!(catalogue.remove(block.id).unwrap().as_ref(), Some(&block));
    assert_eq!(catalogue.remove(block.id).unwrap(), None);
    assert!(catalogue.add(&classic("tub", by(""))).unwrap().entry.id > block.id);
}

#[test]
fn writers_that_open_a_new_file_at_once_lose_and_double_nothing() {
    let home = Home::new();
    let record = || {
        let mut catalogue = home.open();
        let objects = (0..10).map(|number| numbered(number, by("")).verify(LOCAL_LIMITS).unwrap());
        objects
            .filter(|object| catalogue.record(std::slice::from_ref(object)).unwrap()[0].is_new)
            .count()
    };
    let new: usize = std::thread::scope(|scope| {
        [(); 8]
            .map(|()| scope.spawn(record))
            .map(|writer| writer.join().unwrap())
            .iter()
            .sum()
    });
    assert_eq!((new, home.entries().len()), (10, 10));
}

#[test]
fn a_version_1_file_always_opens() {
    let home = Home::with(VERSION_1);
    let entries = home.entries();
    let described = entries
        .iter()
        .map(|entry| format!("{} {} {}", entry.rule, entry.object.apgcode, entry.title()));
    assert_eq!(
        described.collect::<Vec<_>>(),
        [
            "B3/S23 xq4_153 glider",
            "D3 xs4_0_33 red block",
            "B2/S345/C4 xq1_55_33 star-wars-ship"
        ]
    );
    let recipe = Some(Recipe {
        seed: u64::MAX,
        size: Size::new(16, 16),
        density: 0.5,
        symmetry: SoupSymmetry::NONE,
    });
    let label = Label {
        name: "glider".into(),
        note: "Two lines,\nand an é.".into(),
        recipe,
        ..by("first-finder")
    };
    assert_eq!(
        (&entries[0].label, entries[0].object.kind),
        (&label, Kind::Spaceship)
    );
    assert_eq!(entries[0].date, "2026-12-25T11:00:00.000Z");
    // The current names and rule texts must still find the entries of a version 1 file.
    for entry in entries {
        assert!(!home.open().add(&entry.submission().unwrap()).unwrap().is_new);
    }
    assert!(home.open().add(&classic("tub", by(""))).unwrap().is_new);
}

#[test]
fn a_version_2_file_always_opens() {
    let home = Home::with(VERSION_2);
    let entries = home.entries();
    assert_eq!(entries[1..3], Home::with(VERSION_1).entries()[1..]);
    let found = home.json(&["catalogue", "list", "--search", "creme eclair"]);
    assert_eq!(found[0]["name"], "Éclair à la crème");
    let shown = home.run(&["catalogue", "show", "block"]);
    assert!(
        shown.contains(" --symmetry D2_+1\nseen: 8 times in 20 soups, from 1 search\n"),
        "{shown}"
    );
    assert!(home.open().add(&classic("lwss", by(""))).unwrap().is_new);
}

#[test]
fn a_version_3_file_always_opens() {
    let home = Home::with(VERSION_3);
    let older = Home::with(VERSION_2).entries();
    assert_eq!(home.entries()[..older.len()], older);
    assert_eq!(
        home.json(&["catalogue", "list", "--search", "soren"])[0]["discoverer"],
        "Søren"
    );
    let (_, censuses) = home.open().census_page(&Filter::default(), 9).unwrap();
    assert_eq!(
        censuses
            .iter()
            .map(|census| census.is_anonymous)
            .collect::<Vec<_>>(),
        [false, true]
    );
    assert_eq!(home.json(&["catalogue", "show", "block"])["seen"]["soups"], 40);
    assert!(home.open().add(&classic("lwss", by(""))).unwrap().is_new);
}

#[test]
fn a_text_with_nothing_to_see_is_no_text() {
    let home = Home::new();
    let blank = "\u{200b} \u{2060}\u{3164}\u{feff}\u{2800}";
    let label = Label {
        name: blank.into(),
        note: blank.into(),
        ..by(blank)
    };
    let entry = home.open().add(&numbered(0, label)).unwrap().entry;
    assert_eq!((entry.title(), &entry.label), (&*entry.object.apgcode, &by("")));
    // One that was stored earlier is read so too.
    home.sql("UPDATE entries SET name = char(8203, 8203)");
    assert_eq!(home.entries(), [entry]);
    let joined = "👩\u{200d}🔬";
    assert_eq!(
        home.open()
            .add(&numbered(1, by(joined)))
            .unwrap()
            .entry
            .label
            .credit(),
        joined
    );
}

#[test]
fn a_soups_command_gives_a_shell_its_rule_as_one_word() {
    let recipe = Recipe {
        seed: 1,
        size: Size::new(16, 16),
        density: 0.5,
        symmetry: SoupSymmetry::NONE,
    };
    let rule: Rule = "R2,C2,S2-3,B3,N#".parse().unwrap();
    assert_eq!(shlex::split(&recipe.command(&rule)).unwrap()[2], rule.to_string());
    assert!(recipe.command(&rule).starts_with("dihedra --rule '"));
    assert!(
        recipe
            .command(&Rule::LIFE)
            .starts_with("dihedra --rule B3/S23 --edges")
    );
}

#[test]
fn files_that_are_not_ours_to_change_are_refused_untouched() {
    let newer = Home::new();
    let foreign = Home::new();
    let text = Home::new();
    drop(newer.open());
    newer.sql("PRAGMA user_version = 999");
    foreign.sql("CREATE TABLE bookmarks (url)");
    std::fs::write(text.file(), "x = 3, y = 1\n3o!\n".repeat(20)).unwrap();
    for (home, why) in [
        (newer, "version 999"),
        (foreign, "not a Dihedra"),
        (text, "not a Dihedra"),
    ] {
        let before = std::fs::read(home.file()).unwrap();
        let error = Catalogue::open(&home.file()).err().unwrap();
        assert!(
            error.kind() == ErrorKind::Input && error.to_string().contains(why),
            "{error}"
        );
        assert!(
            Home::new()
                .open()
                .merge(&home.file(), |_, _| {})
                .unwrap_err()
                .to_string()
                .contains(why)
        );
        assert_eq!(std::fs::read(home.file()).unwrap(), before);
    }
}
