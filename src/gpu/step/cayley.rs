//! Cayley tables, which are all that the kernels know of a group.

use crate::rule::Group;

/// `table[a][b]` is `a * b`.
///
/// The elements act on a circle with four marks between the polygon's corners. Products are found by
/// following one mark, not by the reference's formula, so that the two check each other.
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
