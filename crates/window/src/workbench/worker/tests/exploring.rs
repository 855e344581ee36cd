//! Random rules, mutations, the wall of rules and the gallery.

use std::collections::HashSet;

use crate::workbench::Example;
use crate::workbench::worker::other_rules::{mutated, neighbours, random_like};

use crate::workbench::tests::*;
use dihedra_test_support::random;

/// How many arrangements of neighbours the rules treat differently, by their number of live ones.
fn differences(one: &Rule, other: &Rule) -> HashSet<(usize, u32)> {
    let [one, other] = [one, other].map(|rule| rule.birth_and_survival().unwrap());
    let all = (0..2).flat_map(|half| (0..=u8::MAX).map(move |around| (half, around)));
    all.filter(|&(half, around)| one[half].contains(around) != other[half].contains(around))
        .map(|(half, around)| (half, around.count_ones()))
        .collect()
}

#[test]
fn a_mutation_changes_one_count_and_a_random_rule_keeps_its_kind() {
    let mut random = random(1);
    for start in ["B3/S23", "B3/S2-i34q", "345/2/4", "D3"].map(rule) {
        for _ in 0..40 {
            assert_eq!(
                differences(&start, &mutated(&start, &mut random).unwrap()).len(),
                1,
                "{start}"
            );
            let other = random_like(&start, &mut random);
            assert_eq!(
                (other.states(), Family::of(&other)),
                (start.states(), Family::of(&start))
            );
            assert_eq!(rule(&other.to_string()), other);
        }
    }
}

#[test]
fn the_previous_rules_come_back_one_by_one() {
    let mut desk = Desk::open("--size 40 --soup 1 --paused");
    let first = desk.state();
    desk.refuses(PreviousRule, "no rule before");
    let second = desk.does([MutateRule]).state();
    assert!(second.rule != first.rule && second.cells == first.cells);
    assert_eq!(desk.does([SetRule(rule("B2/S")), PreviousRule]).state(), second);
    assert_eq!(desk.does([PreviousRule]).state(), first);
    desk.does([SetRule(rule("WireWorld"))])
        .refuses(MutateRule, "can be mutated");
}

#[test]
fn a_typed_group_rule_gets_the_soup_that_its_seed_repeats() {
    let mut desk = Desk::open("--size 512 --soup 1 --paused");
    let typed = desk.does([SetRule(rule("D4"))]).state();
    assert_eq!(desk.status().cells.seed, Some(1));
    assert_eq!(
        typed,
        Desk::open("--rule D4 --size 512 --soup 1 --paused").state()
    );
    // These cells were converted, so no seed gives them.
    assert_eq!(desk.does([SetRule(rule("Z3"))]).status().cells.seed, None);
}

#[test]
fn a_wall_has_different_rules_and_the_nearest_first() {
    for start in ["B3/S23", "B3/S2-i34q", "345/2/4", "D3"].map(rule) {
        for count in [16, 64] {
            let rules = neighbours(&start, count, &mut random(2));
            assert_eq!(
                (
                    rules[0].clone(),
                    rules.iter().map(Rule::to_string).collect::<HashSet<_>>().len()
                ),
                (start.clone(), count)
            );
            let furthest = rules.iter().map(|other| differences(&start, other).len()).max();
            assert!(furthest <= Some(count / 16), "{start}");
        }
    }
}

#[test]
fn the_scene_waits_behind_the_wall_until_a_rule_is_adopted() {
    let mut desk = Desk::open("--size 40 --soup 1 --paused");
    let before = desk.state();
    desk.does([ShowWall(4)])
        .wait_until(|bench| bench.status().wall.as_ref().unwrap().generation > 2);
    desk.does([PlayOrPause, Zoom(1)]).wait_for_picture();
    assert!(desk.bench.pictures().is_up_to_date(&desk.bench.wanted_picture()));
    let wall = desk.status().wall.clone().unwrap();
    assert_eq!((wall.rules.len(), wall.is_running), (16, false));
    assert_eq!(
        desk.does([Random]).status().wall.as_ref().unwrap().rules,
        wall.rules
    );
    assert_eq!(desk.state(), before);

    assert_eq!(
        desk.does([SetRule(wall.rules[7].clone())]).state(),
        State {
            rule: wall.rules[7].clone(),
            ..before
        }
    );
    assert_eq!(desk.status().wall, None);
    desk.does([PlayOrPause, ToggleWall]);
    assert!(!desk.status().playback.is_playing);
    assert!(desk.does([Cancel]).status().playback.is_playing && desk.status().wall.is_none());
    desk.does([PlayOrPause, SetRule(rule("WireWorld"))])
        .refuses(ToggleWall, "WireWorld is not one");
}

#[test]
fn every_example_opens_and_the_drawing_keeps_its_tab() {
    let factory = factory_for(dihedra::Engine::Auto);
    let mut desk = Desk::open_with(Rc::new(TempDir::new().unwrap()), factory, BLANK.split(' '));
    let drawn = desk.click((0, 0)).state();
    for (example, name) in Example::ALL.into_iter().zip([
        "B3/S23",
        "B3/S23",
        "B3/S23",
        "D3",
        "XOR-1L",
        "B35678/S5678",
        "WireWorld",
        "R5",
        "B1357/S1357",
    ]) {
        // Its first generation alone is seconds of a software adapter's time.
        if example == Example::HugeGrid {
            continue;
        }
        desk.does([ShowExample(example)]);
        assert!(desk.bench.title().starts_with(name), "{}", desk.bench.title());
        assert_eq!(desk.status().playback.is_playing, example != Example::FarJump);
        assert_eq!(desk.bench.views().tracking(), example.tracking());
    }
    assert_eq!(desk.status().cells.generation, 10_u64.pow(12).into());
    let first = desk.status().tabs[0].number;
    assert_eq!(desk.does([ShowTab(first)]).state(), drawn);
    assert_eq!(desk.bench.views().tracking(), crate::workbench::Tracking::Off);
}
