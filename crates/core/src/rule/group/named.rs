//! The groups that have names, and how their elements are numbered. Files hold the numbers, so they never change.

use std::sync::Arc;

use super::{CayleyTable, Group, MOST_ELEMENTS};
use crate::error::{Error, Result};

/// Each element turns or flips a circle that has four marks for each rotation. A product is the element that moves mark 1
/// to where the two factors together move it.
pub(super) fn of_circle(rotations: u8, has_flips: bool) -> CayleyTable {
    let (order, name) = match has_flips {
        true => (2 * rotations, format!("D{rotations}")),
        false => (rotations, format!("Z{rotations}")),
    };
    let act = |element: u8, mark: i32| {
        let moved = if element >= rotations { -mark } else { mark };
        (4 * i32::from(element % rotations) + moved).rem_euclid(4 * i32::from(rotations))
    };
    CayleyTable::new(name, order, |a, b| {
        let product = (0..order).find(|&c| act(c, 1) == act(a, act(b, 1)));
        product.expect("a group is closed")
    })
}

/// As a dihedral group, but two flips make half a turn.
fn quaternions(order: u8) -> CayleyTable {
    let turns = order / 2;
    CayleyTable::new(format!("Q{order}"), order, |a, b| {
        match (a >= turns, b >= turns) {
            (false, _) => (a + b) % turns + b / turns * turns,
            (true, false) => (a - b) % turns + turns,
            (true, true) => (a + turns - b + turns / 2) % turns,
        }
    })
}

/// The even permutations in dictionary order, and then the odd ones. In a product, the right one acts first.
fn permutations(letters: usize, has_odd: bool) -> CayleyTable {
    let word = |number: usize| {
        (0..letters as u32)
            .rev()
            .map(move |place| number / letters.pow(place) % letters)
    };
    let words = (0..letters.pow(letters as u32)).map(|number| word(number).collect::<Vec<_>>());
    let mut all: Vec<_> = words
        .filter(|word| (0..letters).all(|letter| word.contains(&letter)))
        .collect();
    let is_odd = |word: &Vec<usize>| {
        let inversions =
            (0..letters).flat_map(|late| (0..late).filter(move |&early| word[early] > word[late]));
        inversions.count() % 2 == 1
    };
    all.retain(|word| has_odd || !is_odd(word));
    all.sort_by_key(is_odd);
    let name = format!("{}{letters}", if has_odd { "S" } else { "A" });
    CayleyTable::new(name, all.len() as u8, |a, b| {
        let (a, b) = (&all[usize::from(a)], &all[usize::from(b)]);
        let is_product = |word: &Vec<usize>| word.iter().zip(b).all(|(&to, &by)| to == a[by]);
        all.iter().position(is_product).expect("a group is closed") as u8
    })
}

/// The group that a small letter and a number name.
pub(super) fn by_letter(letter: char, number: u32) -> Result<Group> {
    let other = |table| Group::Other(Arc::new(table));
    Ok(match (letter, number) {
        ('d', 2..=32) => Group::Dihedral(number as u8),
        ('z' | 'c', 2..=64) => Group::Cyclic(number as u8),
        ('s', 3) => Group::Dihedral(3),
        ('v', 4) => Group::Dihedral(2),
        ('q', 8..=64) if number.is_multiple_of(4) => other(quaternions(number as u8)),
        ('a', 4 | 5) | ('s', 4) => other(permutations(number as usize, letter == 's')),
        _ => {
            let names =
                "Z2 to Z64, D2 to D32, Q8, Q12 and so on to Q64, A4, S4, A5, and products such as Z2xD3";
            return Err(Error::input(format!("the groups that have names are {names}")));
        }
    })
}

/// The first factor's element is the lowest digit of a state.
pub(super) fn direct_product(first: Group, second: Group) -> Result<Group> {
    let (low, name) = (first.order(), format!("{first}x{second}"));
    let order = usize::from(low) * usize::from(second.order());
    if order > MOST_ELEMENTS {
        return Err(Error::input(format!(
            "{name} has {order} elements, and the limit is {MOST_ELEMENTS}"
        )));
    }
    let times = |a, b| first.table().times(a % low, b % low) + low * second.table().times(a / low, b / low);
    let table = CayleyTable::new(name, order as u8, times);
    Ok(with_the_products_of(&table).unwrap_or_else(|| Group::Other(Arc::new(table))))
}

/// The group of one letter that is numbered just as this table is, if there is one.
pub(super) fn with_the_products_of(table: &CayleyTable) -> Option<Group> {
    let order = u32::from(table.order());
    let permuted = [(12, ('a', 4)), (24, ('s', 4)), (60, ('a', 5))].into_iter();
    let names = [('z', order), ('d', order / 2), ('q', order)].into_iter();
    (names.chain(permuted.filter_map(|(size, name)| (size == order).then_some(name))))
        .filter_map(|(letter, number)| by_letter(letter, number).ok())
        .find(|group| group.table().has_the_products_of(table))
}
