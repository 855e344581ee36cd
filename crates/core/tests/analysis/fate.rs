//! Lifespans, censuses, growth and heat.

use dihedra_core::analysis::{
    Fate, Growth, Limits, ObjectFinder, Report, SmallPattern, growth_from, identify, lifespan,
};
use dihedra_core::engine::{self, Engine, PIECE};
use dihedra_core::grid::{Cells, Point, Space};
use dihedra_core::hashlife::HashLife;
use dihedra_core::pattern::library::{self, Claim};
use dihedra_core::rule::Rule;

use super::identify::{drawn, soup};

/// It becomes a block-laying switch engine.
const TEN_CELLS: &str = "......1/....1.11/....1.1/....1/..1/1.1";

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn named(name: &str) -> Cells {
    library::find(name).unwrap().cells
}

fn placed(parts: &[(&Cells, i64, i64)]) -> Cells {
    let moved = |&(cells, x, y): &(&Cells, i64, i64)| {
        let (mut cells, bounds) = (cells.clone(), cells.bounds().unwrap());
        cells.translate(Point::new(x - bounds.left, y - bounds.top));
        cells.runs().to_vec()
    };
    Cells::from_unordered(parts.iter().flat_map(moved).collect())
}

fn after(rule: &Rule, cells: &Cells, generations: u64) -> Cells {
    let mut engine = HashLife::new(rule, Space::Infinite, 1 << 26).unwrap();
    let patches = cells.patches(cells.bounds().unwrap(), PIECE, rule.planes());
    engine::load(&mut engine, patches.map(Ok)).unwrap();
    engine.step(generations).unwrap();
    engine::cells(&mut engine).unwrap()
}

fn report(rule: &Rule, cells: &Cells, generations: u64) -> Report {
    Report::of(rule, cells, Some(generations)).unwrap()
}

fn lifespan_in(report: &Report) -> Option<u64> {
    match report.fate {
        Fate::Settles { lifespan, .. } => Some(lifespan),
        _ => None,
    }
}

#[test]
fn methuselahs_have_their_published_lifespans() {
    for entry in library::entries() {
        if let Claim::Methuselah {
            lifespan: published, ..
        } = entry.claim
        {
            let found = lifespan(&rule(entry.rule), &named(entry.name), published);
            assert_eq!(found, Some(published), "{}", entry.name);
        }
    }
    assert_eq!(lifespan(&Rule::LIFE, &named("r-pentomino"), 40_001), Some(1103));
    assert_eq!(lifespan(&Rule::LIFE, &named("r-pentomino"), 1102), None);
    assert_eq!(lifespan(&Rule::LIFE, &Cells::default(), 10), Some(0));
}

#[test]
fn the_r_pentomino_leaves_six_gliders_among_25_objects() {
    let found = report(&Rule::LIFE, &named("r-pentomino"), 1103);
    assert_eq!(found.headline(), "settles at generation 1103 into 25 objects");
    assert_eq!(found.census().unwrap()[1], ("xq4_153".to_string(), 6));
}

#[test]
fn a_shuttle_has_settled_in_every_phase() {
    let mut cells = placed(&[(&named("queen-bee-shuttle"), 0, 0), (&named("glider"), 60, 40)]);
    for phase in 0..30 {
        assert_eq!(lifespan(&Rule::LIFE, &cells, 0), Some(0), "{phase}");
        cells = after(&Rule::LIFE, &cells, 1);
    }
}

#[test]
fn a_near_miss_is_no_meeting_but_a_distant_collision_is() {
    let (glider, block) = (named("glider"), named("block"));
    let (mut hits, mut misses) = (0, 0);
    for lane in -8..=9 {
        let cells = placed(&[(&glider, 0, 0), (&block, 20 + lane, 20)]);
        let apart = placed(&[(&glider, 50, 50), (&block, 20 + lane, 20)]);
        let late = after(&Rule::LIFE, &cells, 200);
        let is_miss = late.population() > 0 && placed(&[(&late, 0, 0)]) == placed(&[(&apart, 0, 0)]);
        assert_eq!(
            lifespan(&Rule::LIFE, &cells, 2000).unwrap() == 0,
            is_miss,
            "{lane}"
        );
        *if is_miss { &mut misses } else { &mut hits } += 1;
    }
    assert_eq!((hits, misses), (12, 6));
    let far = placed(&[(&glider, 0, 0), (&block, 5000, 5000)]);
    assert_eq!(
        report(&Rule::LIFE, &far, 200).fate,
        Fate::Unknown { generations: 200 }
    );
    let near = placed(&[(&glider, 0, 0), (&block, 20, 20)]);
    assert_eq!(
        lifespan(&Rule::LIFE, &far, 21_000).unwrap(),
        lifespan(&Rule::LIFE, &near, 1000).unwrap() + 4 * 4980
    );
}

#[test]
fn soups_of_every_family_settle_when_the_search_says_that_they_have() {
    let rules = [
        "Life",
        "D3",
        "tlife",
        "B2/S34H",
        "B3/S23/C4",
        "B03/S23",
        "R2,C0,M1,S6..9,B7..8,NM",
    ];
    let mut settled = 0;
    for (rule, seed) in rules
        .into_iter()
        .flat_map(|text| (0..4).map(move |seed| (rule(text), seed)))
    {
        let start = engine::cells(&mut soup(&rule, seed, 4)).unwrap();
        let mut finder = ObjectFinder::new(&rule);
        let mut now = SmallPattern::new(&rule, &start).unwrap();
        let mut first = None;
        for generation in 0..=40 {
            if first.is_none() && (now.is_in_step() || now.population() == 0) {
                first = finder
                    .settled(&now.cells(), 24)
                    .map(|objects| (generation, objects.len()));
            }
            now.step();
        }
        let Some((generation, objects)) = first else {
            continue;
        };
        assert_eq!(lifespan(&rule, &start, 100), Some(generation), "{rule} {seed}");
        let found = report(&rule, &start, 100);
        assert_eq!(lifespan_in(&found), Some(generation), "{rule} {seed}");
        let counted: u64 = found.census().unwrap().iter().map(|(_, count)| count).sum();
        assert_eq!(counted, objects as u64, "{rule} {seed}");
        settled += 1;
    }
    assert!(settled >= 14, "{settled}");
}

#[test]
fn growth_has_the_period_of_its_mechanism() {
    let growth =
        |cells: &Cells, generations| growth_from(&Rule::LIFE, &after(&Rule::LIFE, cells, generations));
    let of = |period, cells| Some(Growth { period, cells });
    // Its population repeats twice in a period.
    assert_eq!(growth(&drawn(TEN_CELLS), 8192), of(288, 32));
    // The ash has a period of its own.
    let gun = named("glider-gun");
    let beside = placed(&[
        (&gun, 0, 0),
        (&named("figure-eight"), -30, 0),
        (&named("pulsar"), 0, -40),
    ]);
    assert_eq!(growth(&beside, 1024), of(30, 5));
    // Each gun is the other half a period later.
    let later = after(&Rule::LIFE, &gun, 15);
    assert_eq!(
        growth(&placed(&[(&gun, 0, 0), (&later, 0, 30)]), 1024),
        of(30, 10)
    );
}

#[test]
fn what_only_looks_linear_for_a_while_is_not_growth() {
    let gun = named("glider-gun");
    let stream = after(&Rule::LIFE, &gun, 2000).bounds().unwrap();
    let mut wall = placed(&[(&named("block"), stream.right + 4, stream.bottom + 4)])
        .runs()
        .to_vec();
    wall.extend(gun.runs());
    let blocked = Cells::from_unordered(wall);
    assert!(!matches!(report(&Rule::LIFE, &blocked, 256).fate, Fate::Grows(_)));
    for text in ["B2/S", "B1/S012345678", "B34/S34"] {
        let blob = engine::cells(&mut soup(&rule(text), 1, 64)).unwrap();
        assert_eq!(growth_from(&rule(text), &blob), None, "{text}");
    }
    let square = report(&rule("B12345678/S012345678"), &drawn("1"), 128);
    assert!(matches!(square.fate, Fate::Unknown { .. }));
}

#[test]
fn a_growing_pattern_passes_the_same_limit_by_either_way() {
    let wick = rule("B1e/S012345678");
    let line = Cells::from_iter((0..3).map(|x| (Point::new(x, 0), 1)));
    let cases = [
        (rule("B12345678/S012345678"), line.clone(), 30),
        (wick, line, 60),
        (rule("LifeHistory"), named("glider"), 600),
    ];
    for (rule, cells, generations) in cases {
        let limits = Limits {
            generations,
            ..Limits::DEFAULT
        };
        assert_eq!(
            report(&rule, &cells, generations).identity,
            identify(&rule, &cells, limits).unwrap(),
            "{rule}"
        );
    }
}

#[test]
fn a_headline_counts_the_objects_that_repeat_together() {
    let headline = |cells: &Cells| report(&Rule::LIFE, cells, 1000).headline();
    assert_eq!(
        headline(&named("pi-heptomino")),
        "settles at generation 173 into 13 objects"
    );
    assert_eq!(
        headline(&placed(&[(&named("block"), 0, 0), (&named("block"), 5, 0)])),
        "2 objects, which together are a still life: xs8_33x33"
    );
}

#[test]
fn heat_and_rotors_are_the_published_ones() {
    for (name, line) in [
        ("pulsar", Some("heat 42.67, volatility 0.73, a rotor of 64 cells")),
        ("beacon", Some("heat 2, volatility 0.25, a rotor of 2 cells")),
        ("glider", Some("heat 4")),
        ("lwss", Some("heat 11")),
        ("block", None),
    ] {
        assert_eq!(
            report(&Rule::LIFE, &named(name), 10).activity_line().as_deref(),
            line,
            "{name}"
        );
    }
}
