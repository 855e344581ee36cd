//! Finds the rule that a name stands for. A name that is not listed finds nothing, however near it is to one.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::presets::PRESETS;

/// Every name besides the presets', with its rule.
pub fn aliases() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("aliases.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(' '))
        .flat_map(|(rule, names)| names.split('|').map(move |name| (name.trim(), rule)))
}

pub(super) fn rule_named(name: &str) -> Option<&'static str> {
    static RULES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let presets = PRESETS.iter().map(|preset| (preset.name, preset.rule));
        let names = aliases().chain(presets);
        names.map(|(name, rule)| (key(name), rule)).collect()
    });
    // Most texts are like `B3/S23`, and no name is. Making the list would take a tenth of a short run.
    if name.starts_with('B') && name.contains("/S") {
        return None;
    }
    RULES.get(&key(unquoted(name))).copied()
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
