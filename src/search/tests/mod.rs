//! The helpers that the search's tests share.

mod arrangements;
mod census;
mod kernel;
mod sources;

use std::ops::Range;

use dihedra_core::grid::SoupSymmetry;
use dihedra_test_support::repository::repository;
use rayon::prelude::*;

use super::examiner::Examiner;
use super::*;
use crate::testing::*;

fn recipe(text: &str, seed: u64) -> Recipe {
    Recipe::new(&rule(text), seed, Recipe::DEFAULT_SIZE, SoupSymmetry::NONE)
}

struct Searched {
    census: Census,
    /// In the order of the soups.
    fates: Vec<Fate>,
    workload: Workload,
}

fn search(backend: &Backend, recipe: &Recipe, soups: Range<u64>, batch: u64) -> Result<Search> {
    let options = Options {
        batch: Some(batch),
        fates: Wanted::All,
    };
    Search::new(backend, Census::new(recipe.clone()), soups, options)
}

fn finish(search: Result<Search>) -> Searched {
    let (mut search, mut fates) = (search.unwrap(), Vec::new());
    while let Some(new) = search.advance().unwrap() {
        fates.extend(new);
    }
    fates.sort_by_key(|fate| fate.index);
    Searched {
        census: search.census().now(),
        fates,
        workload: search.workload().unwrap_or_default(),
    }
}

fn searched(recipe: &Recipe, soups: Range<u64>, batch: u64) -> Searched {
    finish(search(&tuned(), recipe, soups, batch))
}

fn on_reference(recipe: &Recipe, soups: Range<u64>) -> Searched {
    finish(search(&Backend::reference(), recipe, soups, 1))
}

fn census_of(recipe: &Recipe, fates: &[Fate]) -> Census {
    let mut census = Census::new(recipe.clone());
    for fate in fates {
        census.add_fate(fate);
        census.soups.insert(fate.index..fate.index + 1);
    }
    census
}

/// Every soup is stepped and examined on the host, far faster than on the reference.
fn on_host(recipe: &Recipe, soups: Range<u64>) -> Searched {
    let examiner = Examiner::new(recipe.clone());
    let fate = |index| examiner.run(index, false).unwrap().fate.unwrap();
    let fates: Vec<Fate> = soups.into_par_iter().map(fate).collect();
    Searched {
        census: census_of(recipe, &fates),
        fates,
        workload: Workload::default(),
    }
}

#[track_caller]
fn assert_same(found: &Searched, expected: &Searched) {
    let recipe = &expected.census.recipe;
    assert_eq!(found.fates.len(), expected.fates.len(), "{recipe}");
    for (found, expected) in found.fates.iter().zip(&expected.fates) {
        let mut expected = expected.clone();
        if found.objects.is_empty() {
            expected.objects.clear();
        }
        assert_eq!(*found, expected, "{recipe}");
    }
    assert_eq!(found.census, expected.census);
}

/// An earlier release noticed at other generations that a soup had settled. All else must be the same.
#[track_caller]
fn assert_is_found_again(fixture: &str) {
    let saved = Census::open(&repository(&format!("tests/fixtures/{fixture}"))).unwrap();
    assert_eq!(Census::from_json(saved.to_json()).unwrap(), saved);
    let mut found = searched(&saved.recipe, saved.soups.iter().next().unwrap(), 8).census;
    found.find_lifespans();
    let lasting = |census: &Census| {
        let objects: Vec<_> = (census.objects.iter())
            .map(|(apgcode, tally)| (apgcode.clone(), tally.count, tally.sample.index))
            .collect();
        (
            objects,
            census.soups.clone(),
            census.unsettled,
            census.first_unsettled,
            census.thrown_off,
        )
    };
    assert_eq!(lasting(&saved), lasting(&found), "{fixture}");
    for record in saved.records.longest.iter().take(5) {
        let is_same = |other: &Record| (other.index, other.lifespan) == (record.index, record.lifespan);
        assert!(found.records.longest.iter().any(is_same), "{fixture}: {record:?}");
    }
}
