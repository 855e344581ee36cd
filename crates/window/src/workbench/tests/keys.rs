//! The one list of keys.

use std::collections::HashSet;

use crate::workbench::{BINDINGS, GESTURES};

use super::*;
use dihedra_test_support::{one_of, random};

#[test]
fn the_manual_lists_the_keys_that_the_help_does() {
    let mut table = String::from("| group | keys |\n| --- | --- |\n");
    for (group, bindings) in BINDINGS {
        let keys: Vec<_> = bindings
            .iter()
            .map(|binding| format!("`{}` {}", binding.keys.join("`, `"), binding.label))
            .collect();
        table += &format!("| {group} | {} |\n", keys.join("; "));
    }
    let gestures = GESTURES.map(|(gesture, does)| format!("{gesture}: {does}"));
    table += &format!("| Pointer | {} |\n", gestures.join("; "));
    assert!(
        include_str!("../../../../../docs/window.md").contains(&table),
        "docs/window.md should have:\n{table}"
    );
}

#[test]
fn no_key_has_two_meanings() {
    let mut seen = HashSet::new();
    for key in BINDINGS
        .iter()
        .flat_map(|(_, bindings)| *bindings)
        .flat_map(|binding| binding.keys)
    {
        assert!(seen.insert(key), "{key}");
    }
}

#[test]
fn after_any_keys_and_clicks_the_title_tells_the_truth() {
    use rand::RngExt;
    let bindings: Vec<_> = BINDINGS.iter().flat_map(|(_, bindings)| *bindings).collect();
    for (seed, arguments) in (0..).zip([
        "--size 50 --soup 1",
        "--rule D3 --size 9 --edges infinite",
        "--rule W30 --size 3",
    ]) {
        let (mut random, mut desk) = (random(seed), Desk::open(arguments));
        for _ in 0..250 {
            let command = match random.random_range(0..10) {
                0 => MovePointer(Some([
                    random.random_range(500..780),
                    random.random_range(300..420),
                ])),
                1 => Press(None),
                2 => Release,
                _ => one_of(&mut random, &bindings).command.clone(),
            };
            // Another family's first grid is a large one.
            if !matches!(command, Switch(Family::Life | Family::Group)) {
                desk.attempt(command);
            }
        }
        let before = desk.does([Step]).state();
        let expected = before.after(1);
        assert_eq!(desk.does([Step]).cells(), expected, "seed {seed}");
        assert!(
            desk.bench
                .title()
                .contains(&format!("· pop {} ·", expected.population())),
            "seed {seed}"
        );
    }
}
