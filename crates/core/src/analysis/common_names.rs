//! What people call the objects of the built-in library.

use std::sync::LazyLock;

use super::{Identity, Limits, identify};
use crate::pattern::apgcode::is_apgcode;
use crate::pattern::library::{self, Claim};
use crate::rule::Rule;

static NAMED: LazyLock<Vec<(Rule, String, &str)>> = LazyLock::new(|| {
    let is_object = |entry: &&library::Entry| {
        !is_apgcode(entry.name)
            && matches!(
                entry.claim,
                Claim::StillLife | Claim::Oscillator { .. } | Claim::Spaceship { .. }
            )
    };
    let named = |entry: &library::Entry| {
        let rule = entry.rule.parse().ok()?;
        let cells = library::find(entry.name).ok()?.cells;
        let Identity::Periodic { object, .. } = identify(&rule, &cells, Limits::default()).ok()? else {
            return None;
        };
        Some((rule, object.apgcode, entry.name))
    };
    library::entries().filter(is_object).filter_map(named).collect()
});

/// Each named object's rule, apgcode and name.
pub fn common_names() -> &'static [(Rule, String, &'static str)] {
    &NAMED
}

pub fn common_name(rule: &Rule, apgcode: &str) -> Option<&'static str> {
    NAMED
        .iter()
        .find(|(its_rule, its_code, _)| its_code == apgcode && its_rule == rule)
        .map(|named| named.2)
}
