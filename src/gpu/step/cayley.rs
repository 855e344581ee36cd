//! A group's multiplication table, from which its kernel is derived.

use crate::rule::Group;

/// `table[a][b]` is `a * b`.
///
/// Each element turns or flips a circle that has four marks for each rotation. A product is the element that
/// moves mark 1 to where the two factors together move it. The reference uses a formula instead, so each
/// checks the other.
pub fn cayley_table(group: Group) -> Vec<Vec<u8>> {
    let rotations = i32::from(group.rotations());
    let act = |element: u8, mark: i32| {
        let turn = i32::from(element) % rotations;
        let flips = i32::from(element) >= rotations;
        (4 * turn + if flips { -mark } else { mark }).rem_euclid(4 * rotations)
    };
    let elements = 0..group.order();
    let product = |a, b| {
        elements
            .clone()
            .find(|&c| act(c, 1) == act(a, act(b, 1)))
            .expect("a group is closed")
    };
    elements
        .clone()
        .map(|a| elements.clone().map(|b| product(a, b)).collect())
        .collect()
}
