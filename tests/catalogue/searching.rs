//! Finding entries by their text.

use dihedra_catalogue::{Catalogue, Entry, Filter, Label, Order};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::{AWKWARD, Home, VERSION_1, VERSION_2, by, classic, numbered};

fn found(catalogue: &Catalogue, text: &str) -> Vec<i64> {
    let filter = Filter {
        text: text.into(),
        order: Order::Oldest,
        ..Filter::default()
    };
    let entries = catalogue.list(&filter, 0..u64::MAX).unwrap();
    assert_eq!(catalogue.count(&filter).unwrap(), entries.len() as u64);
    entries.iter().map(|entry| entry.id).collect()
}

fn filled() -> (Home, Catalogue) {
    let home = Home::new();
    let mut catalogue = home.open();
    for (pattern, name, discoverer, note) in [
        ("tub", "Éclair à la crème", "Zoë", "Жук, and 100% NOT a \"bun\""),
        ("long-boat", "", "", ""),
        ("glider", "walker", "first-finder", "小さな宇宙船"),
        ("boat", "", "", AWKWARD),
        ("blinker", "wiper", "", "after xp24_ comes a_b"),
    ] {
        let label = Label {
            name: name.into(),
            note: note.into(),
            ..by(discoverer)
        };
        catalogue.add(&classic(pattern, label)).unwrap();
    }
    (home, catalogue)
}

#[test]
fn words_are_found_in_any_order_case_and_accents() {
    let (_home, catalogue) = filled();
    for (text, ids) in [
        ("éclair", &[1][..]),
        ("eclair", &[1]),
        ("E\u{301}CLAIR", &[1]),
        ("creme ecl", &[1]),
        ("zoe & жук", &[1]),
        ("long boat", &[2]),
        ("boat", &[2, 4]),
        ("boat-long", &[]),
        ("creme a", &[1]),
        ("creme e", &[]),
        ("glider", &[3]),
        ("GLID first", &[3]),
        ("glider zoe", &[]),
        ("宇宙", &[3]),
        // This sounds the same.
        ("雨宙", &[]),
        ("xp2_", &[5]),
        ("xp_", &[]),
        // None of these is an operator.
        ("tub OR walker", &[]),
        ("NOT bun", &[1]),
        ("name:walker", &[]),
        ("\"walker", &[3]),
        ("*", &[]),
        ("NEAR(a b)", &[]),
    ] {
        assert_eq!(found(&catalogue, text), ids, "{text}");
    }
    assert_eq!(found(&catalogue, &"a ".repeat(500)), [0; 0]);
}

#[test]
fn letters_are_folded_in_every_alphabet_and_in_files_of_every_version() {
    let names = [
        ("Søren", "soren SØREN øre"),
        ("Łukasz", "lukasz łuk"),
        ("Straße", "strasse STRAẞE"),
        ("Καλημέρα", "καλημερα ΚΑΛΗΜΕΡΑ λημε"),
        ("ΟΔΟΣ", "οδός"),
        ("Ærø Œuvre", "aero oeuvre"),
        ("Đorđe", "dorde"),
        ("Yıldız İz", "YILDIZ"),
        ("Nguyễn", "nguyen"),
        ("Ёлка", "елка"),
        ("שָׁלוֹם", "שלום"),
        ("ﬁｓｈ", "fish"),
        ("Bjorn", "Bjørn"),
    ];
    for stored in [VERSION_1, VERSION_2, &[]] {
        let home = Home::with(stored);
        if stored.is_empty() {
            home.open().add(&classic("tub", by(""))).unwrap();
        }
        for (name, texts) in names {
            home.sql(&format!("UPDATE entries SET discoverer = '{name}' WHERE id = 1"));
            let catalogue = Catalogue::to_read(&home.file()).unwrap();
            for text in texts.split(' ').chain([name]) {
                assert_eq!(found(&catalogue, text), [1], "{text}");
            }
        }
        assert_eq!(found(&home.open(), "BJØRN"), [1]);
    }
}

#[test]
fn any_part_of_an_entrys_text_still_finds_it() {
    let (home, catalogue) = filled();
    let mut random = StdRng::seed_from_u64(1);
    for Entry {
        id, object, label, ..
    } in home.entries()
    {
        let whole = [label.name, object.apgcode, label.discoverer, label.note].join("\n");
        let whole: Vec<char> = whole.chars().collect();
        for _ in 0..60 {
            let start = random.random_range(0..whole.len());
            let part: String = whole[start..].iter().take(random.random_range(1..12)).collect();
            assert!(
                found(&catalogue, &part.to_ascii_uppercase()).contains(&id),
                "{part:?}"
            );
        }
    }
}

#[test]
fn a_search_follows_every_change() {
    let (home, mut catalogue) = filled();
    catalogue
        .relabel(1, |label| label.name = "Brûlée".into())
        .unwrap();
    catalogue.remove(3).unwrap();
    home.sql("UPDATE entries SET note = 'Naïve' WHERE id = 2");
    let other = Home::new();
    other.open().add(&numbered(0, by("Chloé"))).unwrap();
    catalogue.merge(&other.file(), |_, _| {}).unwrap();
    assert_eq!(
        ["eclair", "brulee", "finder first", "naive", "chloe"].map(|text| found(&catalogue, text)),
        [vec![], vec![1], vec![], vec![2], vec![6]]
    );
}

#[test]
fn a_version_1_file_is_searched_before_and_after_its_migration() {
    let home = Home::with(VERSION_1);
    let read = Catalogue::to_read(&home.file()).unwrap();
    let before = read.list(&Filter::default(), 0..9).unwrap();
    assert_eq!(found(&read, "block red"), [2]);
    assert!(!read.is_outdated() && std::fs::read(home.file()).unwrap() == VERSION_1);

    let migrated = home.open();
    assert_eq!(found(&migrated, "block red"), [2]);
    assert_eq!(migrated.list(&Filter::default(), 0..9).unwrap(), before);
    assert!(read.is_outdated() && !migrated.is_outdated());
}
