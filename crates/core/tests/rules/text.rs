//! Every spelling of a rule, and the one that is written back.

use dihedra_core::grid::{Cells, Point};
use dihedra_core::pattern::{Format, Header};
use dihedra_core::rule::{NEIGHBOURS, PRESETS, Rule};
use proptest::prelude::*;

use dihedra_test_support::patterns::{bgolly, read, seeded, written};

fn canonical(text: &str) -> String {
    text.parse::<Rule>()
        .unwrap_or_else(|error| panic!("{error}"))
        .to_string()
}

#[test]
fn every_spelling_gives_the_canonical_text() {
    let table: &[(&str, &[&str])] = &[
        (
            "B3/S23",
            &[
                "b3s23",
                "23/3",
                "S23/B3",
                "s23b3",
                "B3_S23",
                " b3 / s32 ",
                "B3/23",
                "B3/S23/C2",
            ],
        ),
        ("B3/S23", &["Life", "LIFE", "Conway's Life"]),
        ("B36/S23", &["HighLife", "high-life"]),
        ("B3678/S34678", &["DayAndNight", "Day & Night"]),
        ("B2/S", &["Seeds", "B2", "b2s", "/2"]),
        ("B/S", &["/", "bs"]),
        ("B012345678/S012345678", &["876543210/876543210"]),
        ("B2-a/S12", &["B2cekin/S12", "12/2-a", "b2-as12"]),
        ("B3/S2-i34q", &["B3/S4q32-i"]),
        ("B23/S", &["B2aceikn3/S", "B2-3/S"]),
        ("B3/S", &["B2-aceikn3/S"]),
        ("B4aceikny/S", &["B4-qjrtwz/S"]),
        (
            "B2/S/C3",
            &["/2/3", "B2/S/3", "b2/s/g3", "g3b2s", "B2S/C3", "Brian's Brain"],
        ),
        ("B2/S345/C4", &["345/2/4", "S345/B2/C4"]),
        ("B2-a/S/C256", &["/2-a/256"]),
        ("R2,C0,M1,S10..19,B4..4,NM", &["r2b4t4s10t19", "Pigs"]),
        ("R5,C6,M1,S31..43,B15..25,NM", &["g6r5b15t25s31t43"]),
        ("R2,C2,S0,6-9,B7-8", &["r2b0000c0s0001e0z"]),
        ("R2,C4,S1,24,B2,4", &["g4r2b00000as800001"]),
        ("B2/S34H", &["b2s34h"]),
        // Golly runs a rule whose background stays full on the cells that differ from it.
        ("LifeHistory", &["B0123478/S01234678History", "AntiLifeHistory"]),
        ("D3", &["d3", "D3/B3/S234", "D3/234/3"]),
        ("D4/B3/S23", &["d4/b3s23"]),
        ("Z16", &["z16/B3/S234"]),
        ("XOR-1L", &["xor-1l", "XOR1L"]),
        ("XOR-2R", &["xor_2r"]),
        ("W30", &["w30", "Rule 30", "W030"]),
        ("W255", &["rule255"]),
    ];
    for (expected, spellings) in table {
        for spelling in spellings.iter().chain([expected]) {
            assert_eq!(canonical(spelling), *expected, "{spelling}");
        }
    }
    assert_eq!("Life".parse(), Ok(Rule::LIFE));
    assert_eq!("D3".parse(), Ok(Rule::D3));
}

#[test]
fn a_refusal_names_the_rule_the_cause_and_the_way_out() {
    for (text, cause) in [
        ("", "empty"),
        ("Banks-IX", "no table of that name"),
        ("B39/S23", "0 to 8"),
        ("B1a/S", "1 takes the letters ce"),
        ("B3/S8c", "no letters"),
        ("B3/B3", "one B part"),
        ("23", "birth and survival"),
        ("B2/S/C1", "2 to 256"),
        ("/2/257", "2 to 256"),
        ("B2/S345C4", "/C4"),
        ("B2/S37H", "0 to 6"),
        ("B2a/S3H", "no hexagonal shape"),
        ("B4/S34xLV", "9 neighbours"),
        ("b3s23f0k1l2", "no known name or spelling"),
        ("b3s23d1-1", "no known name or spelling"),
        ("B3,4/S2,10", "no known name or spelling"),
        ("3D4,7/5,8", "three dimensions"),
        ("2PCA4,0,4,8,3,1,10,6,7,2,9,5,11,12,13,14,15", "partitioned"),
        ("R2,C2,S3,B3|R2,C2,S4,B4", "alternating"),
        ("R1,I3,S2-3,B3,NM", "the part `I3`"),
        ("R1,B3,S2-3,F0,K1,L2,NM", "the part `F0`"),
        ("R2,C2,S3x,B3", "`3x` where Larger than Life has a number"),
        ("r2b0c0s0001e0", "6 hexadecimal digits"),
        ("B03/S23History", "no marks"),
        ("B3/S23/relative", "B0"),
        ("B5/SV", "0 to 4"),
        ("MAPARYXfhZofugWaH7oaIDogAA", "MAP"),
        ("R501,C0,M1,S34..58,B34..45,NM", "1 to 500"),
        ("R2,C0,M1,S3..58,B3..4,NM", "0 to 25"),
        ("R2,C2,S3,B3,NW0f", "25 or 50 hexadecimal digits"),
        ("B3/S23:T8,8", "names a grid"),
        ("D33", "D2 to D32"),
        ("Z1", "Z2 to Z64"),
        ("D3/B2a/S", "plain birth and survival"),
        ("W256", "W255"),
        ("XOR-3L", "XOR-1L"),
    ] {
        let error = text.parse::<Rule>().expect_err(text);
        assert!(error.hint().is_some(), "{text}");
        let message = error.to_string();
        for part in [text, cause] {
            assert!(message.contains(part), "{part}: {message}");
        }
    }
}

#[test]
fn presets_are_canonical_and_answer_to_their_names() {
    for preset in PRESETS {
        assert_eq!(canonical(preset.name), preset.rule);
        assert_eq!(canonical(preset.rule), preset.rule);
    }
}

/// Steps all 256 arrangements, around dead and live cells, once in bgolly, and compares the centres.
fn check_against_bgolly(text: &str) {
    let Ok(Rule::Life(rule)) = text.parse() else {
        panic!("{text} is refused")
    };
    let centre = |arrangement: u8, alive: bool| Point::new(5 * i64::from(arrangement), 5 * i64::from(alive));
    let cases = || (0..=u8::MAX).flat_map(|arrangement| [(arrangement, false), (arrangement, true)]);
    let mut cells = Vec::new();
    for (arrangement, alive) in cases() {
        let at = centre(arrangement, alive);
        cells.push((at, u8::from(alive)));
        for (bit, (dx, dy)) in NEIGHBOURS.into_iter().enumerate() {
            cells.push((Point::new(at.x + dx, at.y + dy), arrangement >> bit & 1));
        }
    }
    let file = written(Format::Rle, &Header::default(), &Cells::from_iter(cells));
    // bgolly is given the text as it was typed, and answers with its own canonical text.
    let file = String::from_utf8(file).unwrap().replace("B3/S23", text);
    let next = read(bgolly(file.as_bytes(), "HashLife", 1, "mc")).unwrap();
    assert_eq!(next.header.rule, Some(Rule::Life(rule)));
    for (arrangement, alive) in cases() {
        let at = centre(arrangement, alive);
        let lives = next
            .cells
            .runs()
            .iter()
            .any(|run| run.y == at.y && (run.x..run.end()).contains(&at.x));
        let set = if alive { rule.survival } else { rule.birth };
        assert_eq!(
            set.contains(arrangement),
            lives,
            "{text}: {arrangement:08b}, alive {alive}"
        );
    }
}

#[test]
fn every_hensel_letter_means_what_it_does_in_bgolly() {
    let letters = [
        "ce",
        "aceikn",
        "aceijknqry",
        "aceijknqrtwyz",
        "aceijknqry",
        "aceikn",
        "ce",
    ];
    // Different counts do not interfere, so one run checks a letter of each.
    for index in 0..13 {
        let half = |sign: &str| -> String {
            let shape =
                |(count, letters): (u8, &str)| Some(format!("{count}{sign}{}", letters.chars().nth(index)?));
            (1..).zip(letters).filter_map(shape).collect()
        };
        check_against_bgolly(&format!("B{}/S{}", half(""), half("-")));
    }
}

#[test]
fn von_neumann_rules_mean_what_they_do_in_bgolly() {
    check_against_bgolly("B2/S013V");
    check_against_bgolly("B134/S24V");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_is_refused_or_survives_being_written(text in "[BSbsCGDZWV0-9/_ac-ekz, é-]{0,12}") {
        if let Ok(rule) = text.parse::<Rule>() {
            prop_assert_eq!(rule.to_string().parse(), Ok(rule));
        }
    }

    #[test]
    fn hensel_rules_survive_being_written(
        text in "B([1-7]-?[ce]{0,2}){0,4}(4-?[aijknqrtwyz]{0,9})?/S([2-6]-?[aceikn]{0,5}){0,5}[08]?(/C[3-9])?",
    ) {
        let rule: Rule = text.parse().unwrap();
        prop_assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}
