//! Whole searches: what they count, and that only the recipe decides it.

use std::collections::BTreeSet;
use std::path::Path;

use dihedra::internals::analysis::{ObjectFinder, SmallPattern};
use dihedra::internals::engine::{Engine, cells};
use dihedra::internals::grid::{Point, Size, Space};
use dihedra::internals::reference::Reference;
use dihedra::internals::search::{Ranges, Shard};
use proptest::prelude::*;

use super::*;
use crate::patterns::seeded;

/// Soups that are soon over, one way or another.
fn brief(rule: &str) -> Recipe {
    Recipe {
        max_generations: 160,
        max_population: 120,
        size: Size::new(10, 9),
        ..recipe(rule, 3)
    }
}

#[test]
fn life_has_the_shares_of_catagolue() {
    let life = recipe("Life", 1);
    let census = census_of(life, &outcomes(&on_gpu(), life, 0..20_000, 2048));
    let ranked = census.ranked();
    let total: u64 = ranked.iter().map(|(_, tally)| tally.count).sum();
    let known = [
        ("xs4_33", 30.9),
        ("xp2_7", 28.7),
        ("xs6_696", 16.4),
        ("xq4_153", 8.8),
        ("xs7_2596", 4.83),
    ];
    for (rank, (apgcode, share)) in known.into_iter().enumerate() {
        let found = 100.0 * ranked[rank].1.count as f64 / total as f64;
        assert!(
            ranked[rank].0 == apgcode && (found - share).abs() < 1.0,
            "{:?} has {found}%",
            ranked[rank]
        );
    }
    assert!(
        (21.3..22.3).contains(&(total as f64 / 20_000.0)),
        "{total} objects"
    );
    assert!(census.unsettled < 10, "{} unsettled", census.unsettled);
}

#[test]
fn the_engine_and_the_batch_change_nothing() {
    for recipe in [
        brief("Life"),
        Recipe {
            density: 0.4,
            ..brief("D3")
        },
    ] {
        let expected = outcomes(&Backend::Reference, recipe, 0..24, 4);
        let has = |settled| {
            expected
                .iter()
                .any(|soup| soup.settled == settled && soup.population > 0)
        };
        assert!(has(true) && has(false), "{recipe} is too plain a case");
        for batch in [1, 5, 100] {
            assert_eq!(
                outcomes(&on_gpu(), recipe, 0..24, batch),
                expected,
                "{recipe} in batches of {batch}"
            );
        }
    }
}

#[test]
fn a_settled_soup_has_the_same_objects_much_later() {
    let (life, mut finder) = (recipe("Life", 2), ObjectFinder::new(Rule::LIFE));
    for outcome in outcomes(&on_gpu(), life, 0..40, 64) {
        let mut soup = SmallPattern::new(Rule::LIFE, &life.cells(outcome.index)).unwrap();
        (0..outcome.generation + 501).for_each(|_| soup.step());
        let [now, later] = [outcome.objects, finder.settled(&soup.cells(), 64).unwrap()].map(|objects| {
            let mut names: Vec<_> = objects.into_iter().map(|found| found.apgcode).collect();
            names.sort();
            names
        });
        assert_eq!(now, later, "soup {}", outcome.index);
    }
}

#[test]
fn unsettled_soups_are_counted_and_so_is_what_they_throw_off() {
    let recipe = Recipe {
        max_generations: 120,
        ..recipe("Life", 4)
    };
    let census = census_of(recipe, &outcomes(&on_gpu(), recipe, 0..60, 64));
    assert!(census.unsettled > 30 && census.thrown_off > 10, "{census:?}");
    for (apgcode, tally) in census.ranked() {
        let mut reference = Reference::new(recipe.rule, Space::Infinite).unwrap();
        reference.reset(Some(&recipe.soup(tally.sample.index))).unwrap();
        reference.step(tally.sample.generation).unwrap();
        let (cells, mut finder) = (cells(&mut reference).unwrap(), ObjectFinder::new(recipe.rule));
        let objects = finder
            .settled(&cells, 1024)
            .unwrap_or_else(|| finder.isolated(&cells));
        let at = Point::new(tally.sample.x, tally.sample.y);
        assert!(
            objects
                .iter()
                .any(|found| &*found.apgcode == apgcode && found.at == at),
            "{apgcode}"
        );
    }
}

#[test]
fn parts_merge_into_the_whole_and_a_repeated_one_counts_once() {
    let recipe = brief("Life");
    let all = outcomes(&on_gpu(), recipe, 0..90, 64);
    let merged = |parts: &[Range<usize>]| {
        let part = |soups: &Range<usize>| (format!("{soups:?}"), census_of(recipe, &all[soups.clone()]));
        Census::merged(parts.iter().map(part).collect())
    };
    let whole = census_of(recipe, &all);
    assert_eq!(merged(&[60..90, 0..30, 30..60]).unwrap(), whole);
    assert_eq!(merged(&[35..41, 0..30, 30..90, 0..30, 7..7]).unwrap(), whole);
    assert!(
        merged(&[0..50, 45..90])
            .unwrap_err()
            .to_string()
            .starts_with("45..90: some of its soups")
    );
    let other = Census::new(Recipe {
        density: 0.4,
        ..recipe
    });
    let mixed = Census::merged(vec![("a".into(), whole), ("b".into(), other)]);
    assert!(
        mixed
            .unwrap_err()
            .to_string()
            .starts_with("b: it is of another search")
    );
}

/// If this fails, the method has changed, and old counts must no longer be added to new ones.
#[test]
fn a_census_of_version_1_opens_and_is_found_again() {
    let saved =
        Census::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/census-1.json")).unwrap();
    let found = census_of(saved.recipe, &outcomes(&on_gpu(), saved.recipe, 100..200, 64));
    assert_eq!(
        saved,
        Census {
            planned: 200,
            ..found
        }
    );
    assert_eq!(Census::from_json(saved.to_json()).unwrap(), saved);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn ranges_are_sets(pieces in prop::collection::vec((0..60_u64, 0..9_u64), 0..12), from in 0..70_u64) {
        let pieces = || pieces.iter().map(|&(start, length)| start..start + length);
        let (ranges, plain): (Ranges, BTreeSet<u64>) = (pieces().collect(), pieces().flatten().collect());
        prop_assert_eq!(&ranges, &plain.iter().map(|&number| number..number + 1).collect());
        prop_assert!(ranges.iter().flatten().eq(plain.iter().copied()));
        prop_assert!(ranges.missing_from(from..65).iter().flatten().eq((from..65).filter(|n| !plain.contains(n))));
    }

    #[test]
    fn shards_cover_each_soup_once_from_0_or_from_1(soups in 1..50_u64, count in 1..60_u64, first in 0..2_u64) {
        let shard = |number| format!("{number}/{count}").parse::<Shard>().unwrap().of(soups);
        let mut covered: Vec<u64> = (first..first + count).flat_map(shard).collect();
        covered.sort_unstable();
        prop_assert_eq!(covered, (0..soups).collect::<Vec<_>>());
    }
}
