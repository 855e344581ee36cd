//! A name stands for one rule, and no other text stands for it.

use dihedra::internals::rule::{PRESETS, Rule, aliases};

fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    aliases().chain(PRESETS.iter().map(|preset| (preset.name, preset.rule)))
}

#[test]
fn every_name_gives_its_own_rule() {
    assert!(aliases().count() > 300);
    for (name, text) in names() {
        for spelling in [name.to_owned(), name.to_uppercase(), name.replace(' ', "_")] {
            assert_eq!(rule(&spelling), rule(text), "{spelling}");
        }
    }
}

#[test]
fn signs_count_in_a_name_and_spacing_does_not() {
    for (text, spellings) in [
        (
            "B3/S23",
            &[
                "Conway",
                "Conway’s Game of Life",
                "conways_life",
                "\"Life\"",
                "Life.",
            ][..],
        ),
        ("B3/S234c", &["Conway++", "conway ++"]),
        ("B3/S2-ei3", &["Conway--"]),
        ("B2n3/S23-q", &["LeapLife", "leap-life"]),
        (
            "B3678/S34678",
            &["Day&Night", "day-and-night", "Day Night", "Day/Night"],
        ),
        ("B34/S34", &["34 Life", "3-4 Life"]),
        ("B36/S125", &["2x2", "2 x 2"]),
        ("W30", &["Rule-30", "rule_30", "Rule #30"]),
    ] {
        for spelling in spellings {
            assert_eq!(rule(spelling), rule(text), "{spelling}");
        }
    }
}

#[test]
fn a_name_with_another_sign_is_unknown() {
    for (name, _) in names() {
        for text in [
            format!("{name}+++"),
            format!("{name}*"),
            format!("-{name}"),
            format!("{name}'"),
        ] {
            assert!(text.parse::<Rule>().is_err(), "{text}");
        }
    }
    for text in [
        "Life+",
        "Life-",
        "Conway+",
        "Conway-",
        "High+Life",
        "Rule 3.0",
        "3.4 Life",
    ] {
        assert!(text.parse::<Rule>().is_err(), "{text}");
    }
}
