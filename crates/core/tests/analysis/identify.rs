use dihedra_core::analysis::{Identity, Kind, Limit, Limits, Object, SmallPattern, common_name, identify};
use dihedra_core::engine::{self, Engine};
use dihedra_core::grid::{Cells, Point, Size, Soup, Space};
use dihedra_core::pattern::apgcode::decode;
use dihedra_core::pattern::library::{self, Claim};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;

/// Rows split by `/`, with a digit for each state and `.` for 0.
pub fn drawn(rows: &str) -> Cells {
    let row = |(y, row): (i64, &'_ str)| {
        let cell = |(x, c): (i64, char)| (Point::new(x, y), c.to_digit(36).unwrap_or(0) as u8);
        (0..).zip(row.chars()).map(cell).collect::<Vec<_>>()
    };
    (0..).zip(rows.split('/')).flat_map(row).collect()
}

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn identity(rule: &Rule, cells: &Cells) -> Identity {
    identify(rule, cells, Limits::default()).unwrap()
}

pub fn object(rule: &Rule, cells: &Cells) -> Object {
    match identity(rule, cells) {
        Identity::Periodic { object, transient: 0 } => object,
        other => panic!("{rule} {cells:?}: {other}"),
    }
}

pub fn soup(rule: &Rule, seed: u64, side: u64) -> Reference {
    let mut engine = Reference::new(rule, Space::Infinite).unwrap();
    engine
        .reset(Some(&Soup::new(seed, 0.5, Size::new(side, side).centred())))
        .unwrap();
    engine
}

#[test]
fn the_stepper_matches_the_reference() {
    let rules = [
        "Life",
        "B1/S0",
        "B2-a/S12",
        "tlife",
        "B2/S345/C4",
        "B2/S/C256",
        "D3",
        "D8/B23/S0258",
        "Z16",
        "B2/S34H",
        "B03/S23",
        "B0123478/S34678",
        "R2,C3,S3-9,B4-6,NN",
        "LifeHistory",
        "Langtons-Ant",
    ];
    for (rule, seed) in rules
        .map(rule)
        .into_iter()
        .flat_map(|rule| (0..4).map(move |seed| (rule.clone(), seed)))
    {
        let mut reference = soup(&rule, seed, 12);
        let mut pattern = SmallPattern::new(&rule, &engine::cells(&mut reference).unwrap()).unwrap();
        for generation in 1..=24 {
            reference.step(1).unwrap();
            pattern.step();
            assert_eq!(
                pattern.cells(),
                engine::cells(&mut reference).unwrap(),
                "{rule} at {generation}"
            );
        }
    }
}

#[test]
fn life_objects_have_catagolues_names() {
    let known = [
        ("block", "xs4_33"),
        ("blinker", "xp2_7"),
        ("beehive", "xs6_696"),
        ("glider", "xq4_153"),
        ("loaf", "xs7_2596"),
        ("boat", "xs5_253"),
        ("ship", "xs6_356"),
        ("tub", "xs4_252"),
        ("pond", "xs8_6996"),
        ("toad", "xp2_7e"),
        ("beacon", "xp2_318c"),
        ("eater", "xs7_178c"),
        ("lwss", "xq4_6frc"),
        ("mwss", "xq4_27dee6"),
        ("hwss", "xq4_27deee6"),
        ("pentadecathlon", "xp15_4r4z4r4"),
        ("pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("queen-bee-shuttle", "xp30_w33z8kqrqk8zzzw33"),
    ];
    for (name, apgcode) in known {
        assert_eq!(
            object(&Rule::LIFE, &library::find(name).unwrap().cells).apgcode,
            apgcode
        );
        assert_eq!(common_name(&Rule::LIFE, apgcode), Some(name));
    }
    assert_eq!(common_name(&rule("B3/S238"), "xs4_33"), None);
}

#[test]
fn names_with_gaps_and_many_states_never_change() {
    let blocks = |gap: usize| format!("11{0}11/11{0}11", ".".repeat(gap));
    let pinned = [
        ("Life", blocks(2), "xs8_33w33"),
        ("Life", blocks(3), "xs8_33x33"),
        ("Life", blocks(39), "xs8_33yz33"),
        ("Life", blocks(40), "xs8_33yz033"),
        ("Life", blocks(100), "xs8_33yzyzyi33"),
        ("B2/S/C3", "11/22".into(), "xq1_03_3"),
        ("B2/S345/C4", "11/22/33".into(), "xq1_55_33"),
        ("Z3", "11/11".into(), "xs4_33"),
        ("D3", "11/11".into(), "xs4_33"),
        ("D3", "22/22".into(), "xs4_0_33"),
        ("D3/B3/S0", "5".into(), "xs1_1_1"),
        ("Z16/B3/S0", "c".into(), "xs1_0_0_1_1"),
    ];
    for (text, rows, apgcode) in pinned {
        assert_eq!(
            object(&rule(text), &drawn(&rows)).apgcode,
            apgcode,
            "{text} {rows}"
        );
        assert_eq!(
            object(&rule(text), &decode(&rule(text), apgcode).unwrap()).apgcode,
            apgcode
        );
    }
}

#[test]
fn the_library_is_what_it_claims() {
    for entry in library::entries() {
        let expected = match entry.claim {
            Claim::StillLife => (Kind::StillLife, 1, 0, 0),
            Claim::Oscillator { period } => (Kind::Oscillator, period, 0, 0),
            Claim::Spaceship { period, dx, dy } => (Kind::Spaceship, period, dx, dy),
            _ => continue,
        };
        let found = object(&rule(entry.rule), &library::find(entry.name).unwrap().cells);
        assert_eq!(
            (found.kind, found.period, found.dx, found.dy),
            expected,
            "{}",
            entry.name
        );
        assert_eq!(
            common_name(&rule(entry.rule), &found.apgcode).unwrap_or(&found.apgcode),
            entry.name
        );
    }
}

#[test]
fn what_soups_settle_into_repeats_on_the_reference_and_decodes() {
    let (limits, mut settled) = (
        Limits {
            generations: 150,
            population: 120,
            ..Limits::default()
        },
        0,
    );
    for rule in ["Life", "tlife", "B2/S345/C4", "D2", "D3", "D5", "Z5"].map(rule) {
        for seed in 0..120 {
            let mut reference = soup(&rule, seed, 4);
            let found = identify(&rule, &engine::cells(&mut reference).unwrap(), limits).unwrap();
            let Identity::Periodic {
                object: found,
                transient,
            } = found
            else {
                continue;
            };
            reference.step(transient).unwrap();
            let mut first = engine::cells(&mut reference).unwrap();
            assert_eq!(object(&rule, &first), found);
            reference.step(found.period).unwrap();
            first.translate(Point::new(found.dx, found.dy));
            assert_eq!(
                engine::cells(&mut reference).unwrap(),
                first,
                "{rule} seed {seed}"
            );

            let decoded = decode(&rule, &found.apgcode).unwrap();
            assert_eq!(decoded.population(), found.population);
            assert_eq!(object(&rule, &decoded).apgcode, found.apgcode);
            settled += 1;
        }
    }
    assert!(settled > 100, "only {settled} soups settled");
}

#[test]
fn other_fates_are_told_apart() {
    let named = |name: &str| library::find(name).unwrap().cells;
    assert_eq!(
        identity(&Rule::LIFE, &named("diehard")).to_string(),
        "dies at generation 130"
    );
    assert_eq!(
        identity(&Rule::LIFE, &Cells::default()),
        Identity::Dies { generation: 0 }
    );
    let late = identity(&Rule::LIFE, &drawn("1111"));
    assert_eq!(late.to_string(), "settles at generation 2 as still life: xs6_696");

    let within = |name: &str, limits: Limits| identify(&Rule::LIFE, &named(name), limits).unwrap();
    let generations = |generations| Limits {
        generations,
        ..Limits::default()
    };
    assert_eq!(
        within("pentadecathlon", generations(14)).to_string(),
        "not periodic within 14 generations"
    );
    assert!(matches!(
        within("pentadecathlon", generations(15)),
        Identity::Periodic { .. }
    ));
    for (limits, expected) in [
        (
            Limits {
                population: 100,
                ..Limits::default()
            },
            Limit::Population(100),
        ),
        (
            Limits {
                side: 60,
                ..Limits::default()
            },
            Limit::Side(60),
        ),
        (
            Limits {
                work: 5000,
                ..Limits::default()
            },
            Limit::Work(5000),
        ),
    ] {
        assert!(
            matches!(within("glider-gun", limits), Identity::NotPeriodic { limit, .. } if limit == expected)
        );
    }
}

#[test]
fn what_cannot_be_identified_or_decoded_is_refused() {
    let far_apart = [(Point::new(-(1 << 62), 0), 1), (Point::new((1 << 62) - 1, 0), 1)]
        .into_iter()
        .collect();
    for (text, cells, why) in [
        ("W30", drawn("1"), "ring"),
        ("B03/S23/C3", drawn("1"), "B0"),
        ("Life", drawn("2"), "no state 2"),
        ("Life", far_apart, "a side"),
    ] {
        let error = identify(&rule(text), &cells, Limits::default()).unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
    let many_planes = format!("xs1{}", "_1".repeat(9));
    for name in [
        "",
        "glider",
        "xs_33",
        "xé4_33",
        "xs4_",
        "xs4_3y",
        "xs4_3A",
        "xs4_33_1",
        &many_planes,
    ] {
        assert!(decode(&Rule::LIFE, name).is_err(), "{name}");
    }
}
