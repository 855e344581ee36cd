//! The Cayley tables are groups, and the ones that they are named for.

use dihedra_core::reference::product;
use dihedra_core::rule::Group;

use crate::testing::*;

#[test]
fn every_table_obeys_the_group_axioms_and_equals_the_reference() {
    for group in (2..=8).map(Group::Dihedral).chain((2..=16).map(Group::Cyclic)) {
        let (table, elements) = (group.cayley_table(), || 0..group.order());
        let times = |a: u8, b: u8| table[usize::from(a)][usize::from(b)];
        for a in elements() {
            assert_eq!((times(0, a), times(a, 0)), (a, a), "identity in {group:?}");
            assert!(
                elements().any(|b| times(a, b) == 0 && times(b, a) == 0),
                "inverse in {group:?}"
            );
            assert!(
                a < group.rotations() || times(a, a) == 0,
                "reflection in {group:?}"
            );
            for b in elements() {
                assert!(times(a, b) < group.order(), "closure in {group:?}");
                assert_eq!(times(a, b), product(group, a, b), "{a} * {b} in {group:?}");
                assert!(
                    elements().all(|c| times(times(a, b), c) == times(a, times(b, c))),
                    "{group:?}"
                );
            }
        }
        let commutes = elements().all(|a| elements().all(|b| times(a, b) == times(b, a)));
        assert_eq!(commutes, !matches!(group, Group::Dihedral(3..)), "{group:?}");
    }
}

/// The transposed table is a group too, so the axioms alone would let the factors be swapped.
#[test]
fn d3_multiplies_in_the_stated_order() {
    let expected = [
        [0, 1, 2, 3, 4, 5],
        [1, 2, 0, 4, 5, 3],
        [2, 0, 1, 5, 3, 4],
        [3, 5, 4, 0, 2, 1],
        [4, 3, 5, 1, 0, 2],
        [5, 4, 3, 2, 1, 0],
    ];
    assert_eq!(Group::Dihedral(3).cayley_table(), expected);
}

#[test]
fn the_group_of_two_is_a_life_like_rule() {
    let size = Size::new(70, 50);
    let [group, life] = ["Z2/B3/S234", "B3/S24"].map(|text| {
        let mut simulation = Backend::on(gpu(), shallow(1))
            .create(&rule(text), Space::Torus(size))
            .unwrap();
        let mut start = Backend::reference()
            .create(&Rule::LIFE, Space::Torus(size))
            .unwrap();
        start.reset(Some(&soup(&Rule::LIFE, size, 1))).unwrap();
        stamp(&mut simulation, &cells(&mut start).unwrap()).unwrap();
        simulation.step(9).unwrap();
        cells(&mut simulation).unwrap()
    });
    assert!(group.population() > 100);
    assert_eq!(group, life);
}
