//! Damaged censuses. The core's parsers are fuzzed in that crate.

use dihedra::search::Census;
use dihedra_test_support::fuzz::{accepted, as_it_is, fuzz};

use crate::patterns::fixture;

fn samples() -> Vec<Vec<u8>> {
    let compact = |name| {
        let json: serde_json::Value = serde_json::from_slice(&std::fs::read(fixture(name)).unwrap()).unwrap();
        json.to_string().into_bytes()
    };
    ["census-1.json", "census-2.json"].map(compact).into()
}

/// Whether the file was accepted.
fn check(file: &[u8]) -> bool {
    let json = serde_json::from_slice(file).ok();
    let Some(census) = json.and_then(|json| accepted(Census::from_json(json))) else {
        return false;
    };
    let json = census.to_json();
    let again = Census::from_json(json.clone()).unwrap();
    assert_eq!(again.to_json(), json);
    // The same counts for other soups, so that merging has to add them.
    let mut later = json;
    let moved = |index: &serde_json::Value| (index.as_u64().unwrap() + (1 << 30)).into();
    for range in later["ranges"].as_array_mut().unwrap() {
        *range = serde_json::Value::Array(vec![moved(&range[0]), moved(&range[1])]);
    }
    let other = accepted(Census::from_json(later)).unwrap_or(again);
    if let Some(merged) = accepted(Census::merged(vec![("a".into(), census), ("b".into(), other)])) {
        Census::from_json(merged.to_json()).unwrap();
    }
    true
}

#[test]
fn censuses() {
    fuzz(&samples(), as_it_is, check);
}
