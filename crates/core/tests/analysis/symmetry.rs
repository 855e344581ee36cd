use std::collections::BTreeSet;

use dihedra_core::analysis::{Identity, Limits, SmallPattern, identify};
use dihedra_core::engine::{self, Engine};
use dihedra_core::grid::{Cells, Point};
use dihedra_core::pattern::apgcode::decode;
use dihedra_core::rule::{Orientation, Rule};

use super::identify::{object, soup};

fn changed(rule: &Rule, cells: &Cells, orientation: Orientation, states: &[u8]) -> Cells {
    let change = |(at, state): (Point, u8)| {
        let (x, y) = orientation.apply((at.x as i32, at.y as i32));
        (Point::new(x.into(), y.into()), states[usize::from(state)])
    };
    SmallPattern::new(rule, cells)
        .unwrap()
        .live()
        .map(change)
        .collect()
}

/// Each symmetry that names use: an orientation's number, and what each state becomes.
fn claimed(rule: &Rule) -> BTreeSet<(usize, Vec<u8>)> {
    let symmetries = rule.symmetries();
    let others = (rule.recolourings().iter()).map(|states| states[..rule.states().into()].to_vec());
    let recolourings: Vec<Vec<u8>> = others.chain([(0..rule.states() as u8).collect()]).collect();
    let with = |turn| recolourings.iter().map(move |states| (turn, states.clone()));
    let is_claimed = |&turn: &usize| symmetries.orientations().any(|has| has == Orientation::ALL[turn]);
    (0..8).filter(is_claimed).flat_map(with).collect()
}

/// Whether changing a soup and stepping it commute. The soup is large enough to show every failure.
fn symmetry_test(rule: &Rule) -> impl Fn(&(usize, Vec<u8>)) -> bool {
    let mut reference = soup(rule, 7, 28);
    // A generation in, so that a Generations soup has dying cells.
    reference
        .step(if matches!(rule, Rule::Life(_)) { 2 } else { 0 })
        .unwrap();
    let before = engine::cells(&mut reference).unwrap();
    reference.step(1).unwrap();
    let after = engine::cells(&mut reference).unwrap();
    move |(turn, states)| {
        let change = |cells| changed(rule, cells, Orientation::ALL[*turn], states);
        let mut pattern = SmallPattern::new(rule, &change(&before)).unwrap();
        pattern.step();
        pattern.cells() == change(&after)
    }
}

/// Every renumbering of the states below `count` that keeps 0.
fn renumberings(count: u8) -> Vec<Vec<u8>> {
    (1..count).fold(vec![vec![0]], |shorter, state| {
        let with =
            |order: Vec<u8>| (1..=order.len()).map(move |at| [&order[..at], &[state], &order[at..]].concat());
        shorter.into_iter().flat_map(with).collect()
    })
}

#[test]
fn small_rules_have_exactly_the_symmetries_that_names_use() {
    for text in [
        "Life",
        "tlife",
        "B2/S345/C4",
        "D2",
        "D3",
        "D3/B3/S23",
        "D3/B2/S01",
        "Z3",
        "Z4",
        "Z5",
        "Z6",
        "Z2xZ3",
        "D3/B2/S123V",
        "D3/B3/S234/N-NE-E-SE-S-SW-W-NW",
    ] {
        let rule: Rule = text.parse().unwrap();
        let with = |states: Vec<u8>| (0..8).map(move |turn| (turn, states.clone()));
        let candidates = renumberings(rule.states() as u8).into_iter().flat_map(with);
        assert_eq!(
            candidates.filter(symmetry_test(&rule)).collect::<BTreeSet<_>>(),
            claimed(&rule),
            "{text}"
        );
    }
}

#[test]
fn every_group_has_the_symmetries_that_names_use_and_no_other_orientation() {
    for text in (2..=8)
        .map(|n| format!("D{n}"))
        .chain((2..=16).map(|n| format!("Z{n}")))
        .chain(["Q8", "A4", "S4", "Z2xZ4", "Z3xD3"].map(String::from))
    {
        let rule: Rule = text.parse().unwrap();
        let (claimed, holds) = (claimed(&rule), symmetry_test(&rule));
        for candidate in claimed
            .iter()
            .flat_map(|(_, states)| (0..8).map(|turn| (turn, states.clone())))
        {
            assert_eq!(
                holds(&candidate),
                claimed.contains(&candidate),
                "{text} {candidate:?}"
            );
        }
    }
}

#[test]
fn every_phase_and_symmetric_copy_has_one_name() {
    let (limits, mut named) = (
        Limits {
            generations: 60,
            population: 60,
            ..Limits::default()
        },
        BTreeSet::new(),
    );
    for rule in ["Life", "B2/S/C3", "D2", "D3", "D4", "Z3"].map(|text| text.parse::<Rule>().unwrap()) {
        for seed in 0..150 {
            let found = identify(&rule, &engine::cells(&mut soup(&rule, seed, 3)).unwrap(), limits).unwrap();
            let Identity::Periodic { object: found, .. } = found else {
                continue;
            };
            let mut phase = SmallPattern::new(&rule, &decode(&rule, &found.apgcode).unwrap()).unwrap();
            for (turn, states) in claimed(&rule) {
                phase.step();
                let copy = changed(&rule, &phase.cells(), Orientation::ALL[turn], &states);
                assert_eq!(object(&rule, &copy).apgcode, found.apgcode, "{rule} seed {seed}");
            }
            named.insert(found.apgcode);
        }
    }
    assert!(named.len() > 25, "only {} objects", named.len());
}
