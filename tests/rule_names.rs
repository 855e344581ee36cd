//! A name stands for one rule, and no other text stands for it.

use dihedra_core::rule::{PRESETS, Rule, aliases};

use crate::patterns::{assert_refused, read};

fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

/// The built-in rule, or why there is none.
fn outcome(text: &str) -> Result<Rule, String> {
    Rule::built_in(text).map_err(|error| {
        error
            .to_string()
            .split_once("is not supported")
            .unwrap()
            .1
            .to_owned()
    })
}

fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    aliases().chain(PRESETS.iter().map(|preset| (preset.name, preset.rule)))
}

#[test]
fn every_name_gives_its_own_rule() {
    let mut run = 0;
    for (name, text) in names() {
        let has_twin = names().any(|(other, _)| other != name && other.eq_ignore_ascii_case(name));
        let other_case = if has_twin {
            name.to_owned()
        } else {
            name.to_uppercase()
        };
        let underscored = [" / ", " - ", " ("]
            .iter()
            .all(|sign| !name.contains(sign))
            .then(|| name.replace(' ', "_"));
        for spelling in [name.to_owned(), other_case].into_iter().chain(underscored) {
            assert_eq!(outcome(&spelling), outcome(text), "{spelling}");
        }
        match outcome(text) {
            Ok(_) => run += 1,
            Err(cause) => assert!(
                ["Margolus", "partitioned", "triangular", "weighted", "alternating"]
                    .iter()
                    .any(|family| cause.contains(family)),
                "{name}: {cause}"
            ),
        }
    }
    assert!(run > 500, "{run}");
}

/// The rules are those of LifeViewer's list.
#[test]
fn similar_names_keep_their_own_rules() {
    for (name, text) in [
        ("HexLife", "B3o/S234-o6H"),
        ("hexlife", "B3o/S234-o6H"),
        ("Hex Life", "B2o3m56/S2-p4oH"),
        ("hex-life", "B2o3m56/S2-p4oH"),
        ("Hexagonal Life", "B2/S34H"),
        ("BoatLife", "B3-knqy/S2-n3-ey4akwy5aik6kn"),
        ("boatLife", "B3ainqy4aeq5ejn8/S2-in3-aek4aciq5ae6-c7c8"),
        ("SimpleInverseFire", "B2-ak4568/S156ak78"),
        ("ylife (BokaBB)", "B34y5y/S234y5y"),
        ("9:43 at Knight", "237/34578/4"),
        ("Bosco's Rule", "R5,C2,M1,S34..58,B34..45,NM"),
    ] {
        assert_eq!(rule(name), rule(text), "{name}");
        for file in [
            format!("x = 1, y = 1, rule = {name}\no!"),
            format!("!Rule: {name}\nO.\n.O"),
        ] {
            assert_eq!(read(&file).unwrap().header.rule, Some(rule(text)), "{file}");
        }
    }
    assert_refused(
        "boatlife".parse::<Rule>(),
        "`BoatLife` and `boatLife` are different rules",
    );
    assert_refused("Simple Inverse Fire".parse::<Rule>(), "weighted");
    assert_refused("Rule 1246".parse::<Rule>(), "triangular");
}

#[test]
fn a_rule_may_have_its_name_after_it_in_brackets() {
    for preset in PRESETS {
        let title = format!("{} ({})", preset.rule, preset.name);
        assert_eq!(rule(&title), rule(preset.rule), "{title}");
    }
    let file = read("x = 1, y = 1, rule = B36/S23 (HighLife):T8,8\no!").unwrap();
    assert_eq!(file.header.rule, Some(rule("B36/S23")));
    assert_refused("B3/S23 (HighLife)".parse::<Rule>(), "two different rules");
    assert_refused("B3/S23 (mine)".parse::<Rule>(), "no known name or spelling");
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
