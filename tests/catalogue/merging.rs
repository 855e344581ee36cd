use dihedra_catalogue::{LOCAL_LIMITS, Label, Recipe, Tally};
use dihedra_core::grid::{Size, SoupSymmetry};

use super::{Home, by, classic, numbered};

fn merge(into: &Home, from: &Home) -> Tally {
    into.open().merge(&from.file(), |_, _| {}).unwrap()
}

#[test]
fn the_earlier_find_has_the_credit_whichever_way_files_merge() {
    let (early, late) = (Home::new(), Home::new());
    early
        .open()
        .add(&classic(
            "toad",
            Label {
                name: "frog".into(),
                ..by("first-finder")
            },
        ))
        .unwrap();
    early.sql("UPDATE entries SET date = '2001-01-01T00:00:00.000Z'");
    late.open()
        .add(&classic(
            "toad",
            Label {
                note: "mine".into(),
                ..by("second-finder")
            },
        ))
        .unwrap();
    late.open().add(&classic("tub", by("second-finder"))).unwrap();

    assert_eq!(
        merge(&early, &late),
        Tally {
            new: 1,
            known: 1,
            ..Tally::default()
        }
    );
    assert_eq!(
        merge(&late, &early),
        Tally {
            known: 2,
            recredited: 1,
            ..Tally::default()
        }
    );
    for (home, own_name) in [(&early, "frog"), (&late, "toad")] {
        let toad = &home.entries()[0];
        assert_eq!(
            toad.label,
            Label {
                name: own_name.into(),
                note: "mine".into(),
                ..by("first-finder")
            }
        );
        assert_eq!(toad.day(), "2001-01-01");
    }
    assert_eq!(early.entries()[1], late.entries()[1]);
}

#[test]
fn merging_again_or_into_itself_changes_nothing() {
    let ours = Home::new();
    let theirs = Home::new();
    let objects: Vec<_> = (0..1100)
        .map(|number| numbered(number, by("")).verify(LOCAL_LIMITS).unwrap())
        .collect();
    let mut still_open = theirs.open();
    still_open.record(&objects).unwrap();
    assert_eq!(
        merge(&ours, &theirs),
        Tally {
            new: 1100,
            ..Tally::default()
        }
    );
    for from in [&theirs, &ours] {
        assert_eq!(
            merge(&ours, from),
            Tally {
                known: 1100,
                ..Tally::default()
            }
        );
    }
    assert_eq!(ours.entries(), theirs.entries());
}

#[test]
fn another_files_claims_are_not_believed() {
    let ours = Home::new();
    let theirs = Home::new();
    for name in ["blinker", "block", "tub", "boat", "pond"] {
        theirs.open().add(&classic(name, by(""))).unwrap();
    }
    theirs.sql(
        "UPDATE entries SET apgcode = 'xq9_111', kind = 'spaceship', period = 9, note = char(27) WHERE id = 1;
         UPDATE entries SET apgcode = 'xs1_1' WHERE id = 2;
         UPDATE entries SET rule = 'nonsense' WHERE id = 3;
         UPDATE entries SET date = '' WHERE id = 4;",
    );
    let tally = merge(&ours, &theirs);
    assert_eq!(tally.to_string(), "2 new, 0 already known, 3 refused");
    assert!(
        tally.refused[0].to_string().starts_with("entry 2: "),
        "{}",
        tally.refused[0]
    );
    let blinker = &ours.entries()[0];
    assert_eq!(
        (
            &*blinker.object.apgcode,
            blinker.object.period,
            &*blinker.label.note
        ),
        ("xp2_7", 2, "\u{fffd}")
    );
}

#[test]
fn one_soups_command_is_never_given_anothers_position() {
    let label = |(seed, note): (Option<u64>, &str)| Label {
        name: "tub".into(),
        note: note.into(),
        recipe: seed.map(|seed| Recipe {
            seed,
            size: Size::new(16, 16),
            density: 0.5,
            symmetry: SoupSymmetry::NONE,
        }),
        ..by("")
    };
    let seeded = "Its soup has it at (3, -4) in generation 50.";
    let given = "Start 7 of a file has it at (0, 9) in generation 8.";
    for (ours, theirs, expected) in [
        ((Some(1), ""), (Some(2), seeded), (Some(1), "")),
        ((Some(1), ""), (None, given), (Some(1), "")),
        ((None, given), (Some(2), seeded), (None, given)),
        ((Some(2), ""), (Some(2), seeded), (Some(2), seeded)),
        ((None, seeded), (Some(2), seeded), (Some(2), seeded)),
        ((None, ""), (Some(2), seeded), (Some(2), seeded)),
        ((None, "mine"), (Some(2), seeded), (Some(2), "mine")),
        ((Some(1), ""), (Some(2), "theirs"), (Some(1), "theirs")),
    ] {
        let [merged, added, other] = [ours, ours, theirs].map(|first| {
            let home = Home::new();
            home.open().add(&classic("tub", label(first))).unwrap();
            home
        });
        merge(&merged, &other);
        added.open().add(&classic("tub", label(theirs))).unwrap();
        for home in [merged, added] {
            assert_eq!(home.entries()[0].label, label(expected), "{ours:?} {theirs:?}");
        }
    }
}
