//! The Cayley tables are groups, and the ones that they are named for.

use dihedra_core::reference::product;
use dihedra_core::rule::Group;

use crate::testing::*;

#[test]
fn every_table_obeys_the_group_axioms_and_equals_the_reference() {
    let named = ["Q8", "Q64", "A4", "S4", "A5", "Z2xD3", "Q8xZ8"].map(|name| name.parse().unwrap());
    let circles = (2..=32).map(Group::Dihedral).chain((2..=64).map(Group::Cyclic));
    for group in circles.chain(named) {
        let elements = || 0..group.order();
        let times = |a: u8, b: u8| group.table().times(a, b);
        for a in elements() {
            assert_eq!((times(0, a), times(a, 0)), (a, a), "identity in {group}");
            let is_inverse = |b| times(a, b) == 0 && times(b, a) == 0;
            assert!(elements().any(is_inverse), "inverse in {group}");
            assert!(a < group.rotations() || times(a, a) == 0, "reflection in {group}");
            for b in elements() {
                assert_eq!(times(a, b), product(&group, a, b), "{a} * {b} in {group}");
                let associates = |c| times(times(a, b), c) == times(a, times(b, c));
                assert!(elements().all(associates), "{group}");
            }
        }
        let commutes = matches!(group, Group::Dihedral(2) | Group::Cyclic(_));
        assert_eq!(group.table().commutes(), commutes, "{group}");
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
    let row = |a| [0, 1, 2, 3, 4, 5].map(|b| Group::Dihedral(3).table().times(a, b));
    assert_eq!([0, 1, 2, 3, 4, 5].map(row), expected);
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
