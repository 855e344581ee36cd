//! A name stands for one rule, and no other text stands for it.

use dihedra_core::rule::{PRESETS, Rule};

use dihedra_test_support::patterns::{assert_refused, read};
use dihedra_test_support::rule;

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
    assert_refused("PCA_1".parse::<Rule>(), "partitioned");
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
