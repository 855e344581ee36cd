//! What a rule says about itself, and how its tables are kept.

use std::collections::HashSet;

use dihedra_core::engine::Engine;
use dihedra_core::grid::{Point, Size, Space};
use dihedra_core::reference::Reference;
use std::sync::Arc;

use dihedra_core::Context;
use dihedra_core::rule::{Neighbourhoods, Orientation, Rule};

use dihedra_test_support::defaults::CONTEXT;
use dihedra_test_support::{rule, soup};

#[test]
fn a_change_spreads_exactly_as_far_as_the_rules_range() {
    for text in [
        "Life", "tlife", "B2/S/C3", "D3", "W30", "XOR-1L", "XOR-1R", "XOR-2L", "XOR-2R",
    ] {
        let rule = rule(text);
        let size = Size::new(15, if rule.is_ring() { 1 } else { 15 });
        let stepped = |flipped: Option<Point>| {
            let mut reference = Reference::new(&rule, Space::Torus(size)).unwrap();
            reference.reset(Some(&soup(&rule, size, 1))).unwrap();
            if let Some(at) = flipped {
                let state = reference.cell(at).unwrap();
                reference.set_cell(at, u8::from(state == 0)).unwrap();
            }
            reference.step(1).unwrap();
            reference.read(&[size.centred()]).unwrap().remove(0)
        };
        let unchanged = stepped(None);
        let distance = |a: i64, b: i64| (a - b).abs().min(15 - (a - b).abs());
        let spread = |from: Point| {
            let changed = stepped(Some(from));
            let differing = size
                .centred()
                .points()
                .filter(|&at| changed.get(at) != unchanged.get(at));
            differing
                .map(|at| distance(at.x, from.x).max(distance(at.y, from.y)))
                .max()
        };
        let furthest = size.centred().points().filter_map(spread).max().unwrap();
        // No two cells of this grid are more than 7 apart.
        assert_eq!(furthest, rule.range().map_or(7, i64::from), "{text}");
    }
}

#[test]
fn a_table_that_depends_on_direction_has_only_its_own_symmetries() {
    let [nw, n, ne] = [1, 2, 4];
    // The orientations are numbered by bits: 1 mirrors x, 2 mirrors y, and 4 then exchanges them.
    for (born_of, expected) in [
        (vec![n], vec![0, 1]),
        (vec![nw], vec![0, 4]),
        (vec![nw | n], vec![0]),
        (vec![nw, ne], vec![0, 1]),
    ] {
        let lopsided =
            Rule::LIFE.with_birth_and_survival([born_of.into_iter().collect(), Neighbourhoods::default()]);
        let expected: Vec<_> = expected
            .into_iter()
            .map(|index| Orientation::ALL[index])
            .collect();
        assert_eq!(lopsided.symmetries().orientations().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_click_toggles_a_cell_or_steps_through_a_group() {
    let clicked = |text| {
        let rule = rule(text);
        (0..rule.states() as u8)
            .map(|state| rule.state_after_click(state))
            .collect::<Vec<_>>()
    };
    assert_eq!(clicked("Life"), [1, 0]);
    assert_eq!(clicked("B2/S/C4"), [1, 0, 1, 1]);
    assert_eq!(clicked("D3"), [1, 2, 3, 4, 5, 0]);
    assert_eq!(clicked("W30"), [1, 0]);
}

#[test]
fn equal_rules_are_equal_however_they_were_made() {
    let distinct = HashSet::from([
        Rule::LIFE,
        rule("23/3"),
        Rule::D3,
        rule("Triangle"),
        rule("tlife"),
    ]);
    assert_eq!(distinct.len(), 3);
}

#[test]
fn a_table_is_read_once_while_it_is_in_use_and_is_then_freed() {
    let text = "@RULE Freed\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,1\n";
    let context = Context::default();
    let table = |context| match Rule::from_table(text, 1, context).unwrap() {
        Rule::Table(table) => table,
        other => panic!("{other} is no table"),
    };
    let first = table(&context);
    assert!(Arc::ptr_eq(&first, &table(&context)));
    assert_eq!(first, table(&CONTEXT));
    let watched = Arc::downgrade(&first);
    drop(first);
    assert!(watched.upgrade().is_none());
}

#[test]
fn each_context_has_its_own_folders_of_tables() {
    let folder = tempfile::tempdir().unwrap();
    let text = "@RULE Local\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,2\n";
    std::fs::write(folder.path().join("Local.rule"), text).unwrap();
    let context = Context::default().with_table_folder(folder.path());
    assert_eq!(Rule::named("Local", &context).unwrap().states(), 3);
    assert!(Rule::named("Local", &CONTEXT).is_err());
    assert!(Rule::named("Local", &context.without_tables()).is_err());
}
