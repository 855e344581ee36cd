//! Whole searches: what they count, and that only the recipe decides it.

use std::collections::BTreeSet;

use dihedra_core::analysis::{ObjectFinder, SmallPattern};
use dihedra_core::reference::Reference;
use dihedra_test_support::patterns::seeded;
use proptest::prelude::*;

use super::*;
use crate::gpu::GateSet;
use crate::gpu::soup_batch::SENT_ROUNDS;
use crate::search::history::may_grow_steadily;
use dihedra_core::analysis::{Fate::Settles, Limits, watch};
use dihedra_core::reference::soup_cell;
use dihedra_test_support::scene;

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
    for (recipe, soups) in [(recipe("Life", 1), 1000), (symmetric, 200), (small_d3, 1000)] {
        let (found, expected) = (searched(&recipe, 0..soups, 64), on_host(&recipe, 0..soups));
        assert_same(&found, &expected);
        let Workload {
            counted_on_gpu,
            outgrown,
            ..
        } = found.workload;
        assert!(
            4 * counted_on_gpu > soups && outgrown == 0,
            "{recipe}: {:?}",
            found.workload
        );

        // Most soups then have no record, and come back added up.
        let options = Options {
            batch: Some(100),
            ..Options::default()
        };
        let quiet = finish(Search::new(
            &tuned(),
            Census::new(recipe.clone()),
            0..soups,
            options,
        ));
        assert_eq!(quiet.census, expected.census);
        assert!(quiet.fates.len() < found.fates.len(), "{recipe}");
    }
}

#[test]
fn a_census_taken_on_the_way_holds_just_the_soups_that_it_names() {
    let recipe = Recipe {
        max_generations: 600,
        ..recipe("Life", 9)
    };
    let all = on_host(&recipe, 0..300);
    let options = Options {
        batch: Some(24),
        ..Options::default()
    };
    let mut search = Search::new(&tuned(), Census::new(recipe.clone()), 0..300, options).unwrap();
    let mut with_gaps = None;
    while search.advance().unwrap().is_some() {
        let now = search.census().now();
        let named: Vec<_> = now
            .soups
            .iter()
            .flatten()
            .map(|index| all.fates[index as usize].clone())
            .collect();
        assert_eq!(now, census_of(&recipe, &named));
        with_gaps = with_gaps.or(Some(now).filter(|now| now.soups.iter().count() > 2));
    }
    let resumed = Search::new(&tuned(), with_gaps.unwrap(), 0..300, options);
    assert_eq!(finish(resumed).census, all.census);
}

#[test]
fn other_families_and_large_soups_give_the_same_census() {
    let limited = |rule, max_generations, max_population, side| Recipe {
        max_generations,
        max_population,
        size: Size::new(side, side),
        ..recipe(rule, 5)
    };
    // Brian's Brain sends ships and rakes off at the speed of light. The second rule has a ship of period 5, and the
    // third has B0.
    for recipe in [
        limited("B2/S/C3", 600, 300, 4),
        limited("B3/S2-i34q", 1500, 300, 16),
        limited("B017/S01", 200, 200, 5),
    ] {
        let found = searched(&recipe, 0..300, 16);
        assert_same(&found, &on_host(&recipe, 0..300));
        assert!(
            found.workload.counted_on_gpu > 0 && found.workload.outgrown == 0,
            "{recipe}"
        );
    }
    let widest = Recipe {
        density: 0.1,
        ..limited("Life", 72, 200_000, 600)
    };
    assert_same(&searched(&widest, 0..2, 2), &on_host(&widest, 0..2));
}

#[test]
fn larger_than_life_gives_the_same_census() {
    // Soup 27 has the oscillator of period 166, which its population does not show in time.
    let recipe = Recipe {
        max_generations: 1100,
        ..recipe("Bosco", 1)
    };
    let found = searched(&recipe, 25..31, 4);
    assert_same(&found, &on_host(&recipe, 25..31));
    assert_eq!((found.fates[2].generation, found.census.unsettled), (1024, 0));
    assert!(found.workload.tile_steps > 0 && found.workload.outgrown == 0);
}

#[test]
fn soups_that_explode_are_given_up_without_the_host() {
    // The second recipe's soups have their middle in another tile.
    for (max_population, side, density) in [(700, 16, 0.3), (2500, 70, 0.2)] {
        let recipe = Recipe {
            max_population,
            size: Size::new(side, side),
            density,
            ..recipe("D3", 3)
        };
        let found = searched(&recipe, 0..120, 32);
        assert_same(&found, &on_host(&recipe, 0..120));
        let (census, workload) = (found.census, found.workload);
        assert!(census.unsettled > 80 && census.thrown_off > 0, "{census:?}");
        assert!(workload.counted_on_gpu > 40, "{workload:?}");
    }
}

const SWITCH_ENGINE: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";

#[test]
fn only_an_old_soup_whose_population_has_a_trend_is_run_on() {
    let fate = |text: &str, rle: &str| {
        let (given, size) = GivenSoups::new(&rule(text), vec![scene(&[(rle, 0, 0)])]);
        let recipe = Recipe {
            source: Source::Given(given),
            size,
            max_generations: 6004,
            ..recipe(text, 0)
        };
        let found = searched(&recipe, 0..1, 1);
        assert_same(&found, &on_host(&recipe, 0..1));
        found.fates[0].growth.map(|growth| (growth.period, growth.cells))
    };
    assert_eq!(fate("Life", SWITCH_ENGINE), Some((288, 32)));
    assert_eq!(fate("HighLife", "replicator"), None);

    let series = |population: fn(usize) -> u32| -> Vec<u8> {
        (600..600 + SENT_ROUNDS)
            .rev()
            .map(|round| population(round) as u8)
            .collect()
    };
    assert!(may_grow_steadily(&series(
        |round| (round / 220 * 7 + round % 220 % 17) as u32
    )));
    assert!(!may_grow_steadily(&series(
        |round| 12 << (2 * round / 3).count_ones()
    )));
}

#[test]
fn starts_from_memory_get_their_exact_lifespans() {
    let recipe = recipe("Life", 6);
    let (mut states, mut expected) = (Vec::new(), Vec::new());
    for index in 0..40 {
        let soup = recipe.soup(index);
        states.extend(soup.area.points().map(|at| soup_cell(&recipe.rule, &soup, at)));
        let Settles { lifespan, .. } = watch(&recipe.rule, &recipe.cells(index), Limits::DEFAULT) else {
            panic!("soup {index} does not settle");
        };
        expected.push(Some(lifespan));
    }
    // An empty start, and one that grows for ever.
    states.resize(42 * 256, 0);
    for run in scene(&[(SWITCH_ENGINE, 0, 0)]).runs() {
        states[41 * 256 + (16 * run.y + run.x) as usize..][..run.len as usize].fill(1);
    }
    expected.extend([Some(0), None]);
    let fates = |width, height, states: &[u8]| tuned().fates(&crate::Rule::LIFE, width, height, states);
    let found: Vec<_> = fates(16, 16, &states)
        .unwrap()
        .iter()
        .map(|fate| fate.lifespan)
        .collect();
    assert_eq!(found, expected);

    assert_eq!(fates(3, 3, &[]).unwrap(), []);
    let refusal = |width, height, states: &[u8]| fates(width, height, states).unwrap_err().to_string();
    assert_eq!(refusal(1, 2, &[0, 1, 2, 0]), "start 1: B3/S23 has no state 2");
    assert_eq!(
        refusal(2, 2, &[0; 5]),
        "5 cells are not a whole number of starts of 2x2"
    );
    assert!(refusal(0, 2, &[]).contains("not 0") && refusal(2000, 1, &[]).contains("1024"));
}

#[test]
fn a_start_has_the_limits_of_its_size_and_may_have_marks() {
    let fate = |rule: &str, width, height, states: &[u8]| {
        tuned()
            .fates(&rule.parse().unwrap(), width, height, states)
            .unwrap()[0]
            .clone()
    };
    let mut row = vec![0; 1024 * 64];
    row[..1000].fill(1);
    assert_eq!(fate("Life", 1024, 64, &row).lifespan, Some(4527));
    assert_eq!(fate("LifeHistory", 4, 1, &[1, 3, 1, 2]).population, 3);
}

#[test]
fn all_of_a_pools_threads_can_search_at_once() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let lifespan = |_| {
        Backend::reference()
            .fates(&crate::Rule::LIFE, 2, 1, &[1, 1])
            .unwrap()[0]
            .lifespan
    };
    let found: Vec<_> = pool.install(|| (0..16).into_par_iter().map(lifespan).collect());
    assert_eq!(found, [Some(1); 16]);
}

#[test]
fn the_shaders_for_cards_give_the_same_census() {
    let recipe = recipe("Life", 11);
    let expected = on_host(&recipe, 0..200);
    for gates in [GateSet::Amd, GateSet::Nvidia] {
        let kernel = KernelChoice {
            gates: Some(gates),
            ..KernelChoice::default()
        };
        let found = finish(search(&Backend::on(gpu(), kernel), &recipe, 0..200, 32));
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
    let best = |score: fn(&Fate) -> u64| {
        let mut settled: Vec<_> = found.fates.iter().filter(|soup| soup.settled).collect();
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
        let expected = on_reference(&recipe, 0..24);
        let has = |settled| {
            expected
                .fates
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
    for fate in on_host(&life, 0..40).fates {
        let mut soup = SmallPattern::new(&Rule::LIFE, &life.cells(fate.index)).unwrap();
        (0..fate.generation + 501).for_each(|_| soup.step());
        let [now, later] = [fate.objects, finder.settled(&soup.cells(), 64).unwrap()].map(|objects| {
            let mut names: Vec<_> = objects.into_iter().map(|found| found.apgcode).collect();
            names.sort();
            names
        });
        assert_eq!(now, later, "soup {}", fate.index);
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
    let all = on_host(&recipe, 0..90).fates;
    let merged = |parts: &[Range<usize>]| {
        let part = |soups: &Range<usize>| (format!("{soups:?}"), census_of(&recipe, &all[soups.clone()]));
        Census::merged(parts.iter().map(part).collect())
    };
    let whole = census_of(&recipe, &all);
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
        ..recipe.clone()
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
fn a_census_of_each_version_opens_and_is_found_again() {
    for version in ["1", "2", "2-transposed", "3", "4"] {
        assert_is_found_again(&format!("census-{version}.json"));
    }
    // If only this fails, the format needs a new version.
    let saved = Census::open(&repository("tests/fixtures/census-4.json")).unwrap();
    let mut found = searched(&saved.recipe, 0..saved.planned, 8).census;
    found.find_lifespans();
    assert_eq!(
        saved,
        Census {
            planned: saved.planned,
            ..found
        }
    );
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
