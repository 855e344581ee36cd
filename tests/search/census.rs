//! Whole searches: what they count, and that only the recipe decides it.

use std::collections::BTreeSet;

use dihedra::gpu::GateSet;
use dihedra::search::{Finished, Ranges, Record, Shard};
use dihedra_core::analysis::{ObjectFinder, SmallPattern};
use dihedra_core::engine::{Engine, cells};
use dihedra_core::grid::{Point, Size, Space};
use dihedra_core::reference::Reference;
use proptest::prelude::*;

use super::*;
use crate::patterns::seeded;
use crate::repository::repository;

/// Soups that are soon over, one way or another.
fn brief(rule: &str) -> Recipe {
    Recipe {
        max_generations: 160,
        max_population: 120,
        size: Size::new(10, 9),
        ..recipe(rule, 3)
    }
}

/// The host plans and checks every soup of the one, and the GPU nearly every soup of the other.
#[test]
fn the_gpu_counts_just_what_the_host_does() {
    let symmetric = Recipe {
        symmetry: "D4_+2".parse().unwrap(),
        max_generations: 2000,
        ..recipe("Life", 6)
    };
    let small_d3 = Recipe {
        max_population: 300,
        size: Size::new(6, 6),
        density: 0.5,
        ..recipe("D3", 2)
    };
    for (recipe, soups) in [(recipe("Life", 1), 1500), (symmetric, 200), (small_d3, 1000)] {
        let found = searched(&recipe, 0..soups, 64);
        assert_same(&found, &on_planes(&recipe, 0..soups));
        assert!(
            4 * found.workload.counted_on_gpu > soups,
            "{recipe}: {:?}",
            found.workload
        );
        // Ships are removed before they reach the rim, so only one that is new to the GPU gets there.
        assert!(
            20 * found.workload.outgrown < soups,
            "{recipe}: {:?}",
            found.workload
        );
    }
}

/// Just when a ship is removed depends on timing, so there are many soups in which one is then disturbed.
#[test]
fn a_soup_that_comes_near_a_removed_ship_starts_again() {
    let disturbed = [
        1879, 4300, 7027, 7166, 8293, 8514, 9356, 9767, 11_058, 11_404, 11_977, 12_864,
    ];
    let soups: Ranges = std::iter::once(0..100)
        .chain(disturbed.map(|index| index..index + 1))
        .collect();
    let recipe = recipe("Life", 1);
    let search = || Search::new(&on_gpu(), &recipe, &soups, Some(16)).unwrap();
    let found = finish(&recipe, search());
    assert_same(&found, &finish(&recipe, search().on_planes_only()));
    assert!(found.workload.restarted > 0, "{:?}", found.workload);
}

#[test]
fn other_families_and_soups_too_large_for_the_gpu_give_the_same_census() {
    let limited = |rule, max_generations, max_population, side| Recipe {
        max_generations,
        max_population,
        size: Size::new(side, side),
        ..recipe(rule, 5)
    };
    // Brian's Brain sends ships and rakes off at the speed of light, and the third rule has B0.
    let mut outgrown = 0;
    for recipe in [
        limited("B2/S/C3", 600, 300, 4),
        limited("B3/S2-i34q", 800, 300, 8),
        limited("B017/S01", 200, 200, 5),
    ] {
        let found = searched(&recipe, 0..150, 16);
        assert_same(&found, &on_planes(&recipe, 0..150));
        assert!(found.workload.counted_on_gpu > 0, "{recipe}");
        outgrown += found.workload.outgrown;
    }
    assert!(outgrown > 0);
    let widest = Recipe {
        density: 0.1,
        ..limited("Life", 64, 60_000, 256)
    };
    assert_same(&searched(&widest, 0..2, 2), &on_planes(&widest, 0..2));
}

#[test]
fn the_shaders_for_cards_give_the_same_census() {
    let recipe = recipe("Life", 11);
    let expected = on_planes(&recipe, 0..300);
    for gates in [GateSet::Amd, GateSet::Nvidia] {
        let kernel = KernelChoice {
            gates: Some(gates),
            ..KernelChoice::default()
        };
        let found = finish(&recipe, search(&Backend::on(&GPU, kernel), &recipe, 0..300, 32));
        assert_same(&found, &expected);
        assert!(found.workload.counted_on_gpu > 0);
    }
}

#[test]
fn the_records_are_the_best_of_the_settled_soups() {
    let mut found = searched(
        &Recipe {
            max_generations: 1200,
            ..recipe("Life", 8)
        },
        0..60,
        64,
    );
    assert!(found.census.unsettled > 0);
    let best = |score: fn(&Outcome) -> u64| {
        let mut settled: Vec<_> = found.outcomes.iter().filter(|soup| soup.settled).collect();
        settled.sort_by_key(|soup| std::cmp::Reverse(score(soup)));
        settled[..10].iter().map(|soup| soup.index).collect::<Vec<_>>()
    };
    let indices = |records: &[Record]| records.iter().map(|record| record.index).collect::<Vec<_>>();
    assert_eq!(
        indices(&found.census.records.longest[..10]),
        best(|soup| soup.generation)
    );
    assert_eq!(
        indices(&found.census.records.largest),
        best(|soup| soup.population)
    );
    found.census.find_lifespans();
    assert_eq!(Census::from_json(found.census.to_json()).unwrap(), found.census);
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
        let expected = finish(&recipe, search(&Backend::reference(), &recipe, 0..24, 4));
        let has = |settled| {
            expected
                .outcomes
                .iter()
                .any(|soup| soup.settled == settled && soup.population > 0)
        };
        assert!(has(true) && has(false), "{recipe} is too plain a case");
        for batch in [1, 5, 100] {
            assert_same(&searched(&recipe, 0..24, batch), &expected);
        }
    }
}

#[test]
fn a_settled_soup_has_the_same_objects_much_later() {
    let (life, mut finder) = (recipe("Life", 2), ObjectFinder::new(&Rule::LIFE));
    for outcome in on_planes(&life, 0..40).outcomes {
        let mut soup = SmallPattern::new(&Rule::LIFE, &life.cells(outcome.index)).unwrap();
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
    let census = searched(&recipe, 0..60, 64).census;
    assert!(census.unsettled > 30 && census.thrown_off > 10, "{census:?}");
    for (apgcode, tally) in census.ranked() {
        let mut reference = Reference::new(&recipe.rule, Space::Infinite).unwrap();
        reference.reset(Some(&recipe.soup(tally.sample.index))).unwrap();
        reference.step(tally.sample.generation).unwrap();
        let (cells, mut finder) = (cells(&mut reference).unwrap(), ObjectFinder::new(&recipe.rule));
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
    let all = on_planes(&recipe, 0..90).outcomes;
    let census_of = |outcomes: &[Outcome]| {
        let mut census = Census::new(recipe.clone());
        census.add(&Finished {
            outcomes: outcomes.to_vec(),
            counted: Vec::new(),
        });
        census
    };
    let merged = |parts: &[Range<usize>]| {
        let part = |soups: &Range<usize>| (format!("{soups:?}"), census_of(&all[soups.clone()]));
        Census::merged(parts.iter().map(part).collect())
    };
    let whole = census_of(&all);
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
    let saved = Census::open(&repository("tests/fixtures/census-1.json")).unwrap();
    let found = searched(&saved.recipe, 100..200, 8).census;
    assert_eq!(
        saved,
        Census {
            planned: 200,
            records: Default::default(),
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
