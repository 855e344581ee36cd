//! Finds the rule that a name stands for. A name that is not listed finds nothing, however near it is to one.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::presets::PRESETS;
use crate::error::{Error, Result};

/// Every name besides the presets', with its rule.
fn aliases() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("aliases.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(' '))
        .flat_map(|(rule, names)| names.split('|').map(move |name| (name.trim(), rule)))
}

/// Fails if the text could be the name of several rules, and is none of them exactly.
pub(super) fn rule_named(text: &str) -> Result<Option<&'static str>> {
    static NAMES: LazyLock<HashMap<String, Vec<(&str, &str)>>> = LazyLock::new(|| {
        let presets = PRESETS.iter().map(|preset| (preset.name, preset.rule));
        let mut names: HashMap<_, Vec<_>> = HashMap::new();
        for (name, rule) in aliases().chain(presets) {
            names.entry(key(name)).or_default().push((name, rule));
        }
        names
    });
    // Most texts are like `B3/S23`, and no name is. Making the list would take a tenth of a short run.
    if text.starts_with('B') && text.contains("/S") {
        return Ok(None);
    }
    let text = unquoted(text);
    let Some(similar) = NAMES.get(&key(text)) else {
        return Ok(None);
    };
    // Spacing tells `HexLife` from `Hex Life`, and only case tells `BoatLife` from `boatLife`.
    let words = |name: &str| name.to_lowercase().replace(['_', '-'], " ");
    let tests: [&dyn Fn(&str) -> bool; 3] = [&|_| true, &|name| words(name) == words(text), &|name| {
        name == text
    }];
    let only_rule = tests.into_iter().find_map(|fits| {
        let mut rules = similar
            .iter()
            .filter(|(name, _)| fits(name))
            .map(|&(_, rule)| rule);
        rules.next().filter(|&first| rules.all(|rule| rule == first))
    });
    only_rule.map(Some).ok_or_else(|| {
        let names: Vec<_> = similar.iter().map(|(name, _)| format!("`{name}`")).collect();
        Error::input(format!(
            "{} are different rules; write one exactly",
            names.join(" and ")
        ))
    })
}

/// A name without the quotes around it, or the stop that a sentence put after it.
fn unquoted(name: &str) -> &str {
    let name = name.trim();
    let name = name.strip_suffix(['.', ',', ';']).unwrap_or(name);
    ["\"\"", "''", "``", "“”", "‘’", "()", "[]"]
        .iter()
        .find_map(|pair| {
            name.strip_prefix(pair.chars().next()?)?
                .strip_suffix(pair.chars().last()?)
        })
        .unwrap_or(name)
}

/// What all spellings of one name share. Case does not count, nor do spaces, apostrophes and single hyphens
/// between its words. Any other sign does: `Conway++` and `Conway--` are rules of their own.
fn key(name: &str) -> String {
    let name = name.to_lowercase().replace('&', "and");
    let mut key = String::new();
    let mut gap = String::new();
    for c in name.chars() {
        if !c.is_alphanumeric() {
            gap.push(c);
            continue;
        }
        let signs = gap.replace(|c: char| c.is_whitespace() || "'’‘`´".contains(c), "");
        if c.is_numeric() && key.ends_with(char::is_numeric) {
            // `Rule 3.0` and `Rule 3 0` are not `Rule30`.
            key += if !gap.is_empty() && matches!(&*signs, "" | "_") {
                "-"
            } else {
                &signs
            };
        } else if c.is_numeric() && key == "rule" && signs == "#" {
            // The `#` of `Rule #30` only says that a number follows.
        } else if key.is_empty() || !matches!(&*signs, "-" | "_" | "." | "," | "‐" | "‑" | "–") {
            key += &signs;
        }
        gap.clear();
        key.push(c);
    }
    key.extend(gap.split_whitespace());
    key
}

#[cfg(test)]
mod tests {
    use super::{PRESETS, aliases};
    use crate::rule::Rule;

    /// The built-in rule, or why there is none.
    fn outcome(text: &str) -> Result<Rule, String> {
        Rule::built_in(text).map_err(|error| {
            error
                .to_string()
                .split_once("is not supported")
                .unwrap()
                .1
                .to_owned()
        })
    }

    fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
        aliases().chain(PRESETS.iter().map(|preset| (preset.name, preset.rule)))
    }

    #[test]
    fn every_name_gives_its_own_rule() {
        let mut run = 0;
        for (name, text) in names() {
            let has_twin = names().any(|(other, _)| other != name && other.eq_ignore_ascii_case(name));
            let other_case = if has_twin {
                name.to_owned()
            } else {
                name.to_uppercase()
            };
            let underscored = [" / ", " - ", " ("]
                .iter()
                .all(|sign| !name.contains(sign))
                .then(|| name.replace(' ', "_"));
            for spelling in [name.to_owned(), other_case].into_iter().chain(underscored) {
                assert_eq!(outcome(&spelling), outcome(text), "{spelling}");
            }
            match outcome(text) {
                Ok(_) => run += 1,
                Err(cause) => assert!(
                    ["partitioned", "alternating"]
                        .iter()
                        .any(|family| cause.contains(family)),
                    "{name}: {cause}"
                ),
            }
        }
        assert!(run > 500, "{run}");
    }

    #[test]
    fn a_name_with_another_sign_is_unknown() {
        for (name, _) in names() {
            for text in [
                format!("{name}+++"),
                format!("{name}*"),
                format!("-{name}"),
                format!("{name}'"),
            ] {
                assert!(text.parse::<Rule>().is_err(), "{text}");
            }
        }
    }
}
