//! Spells any function of three inputs so that NVIDIA's compiler makes one instruction of it.
//!
//! WGSL has only operators of two inputs, and the compiler joins them greedily. It finds the whole gate in a
//! shortest formula, unless that starts on two operands which it can join to an earlier gate instead.

use std::sync::LazyLock;

/// The truth tables of the three operands. Operand `n` is bit `n` of a row's number.
pub const OPERANDS: [u8; 3] = [0xaa, 0xcc, 0xf0];

/// Every function of three inputs takes no more.
const MOST_OPERATORS: usize = 4;

/// For each operand, whether an operator may join the other two directly.
pub type Pairs = [bool; 3];

pub const ALL_PAIRS: Pairs = [true; 3];

/// A shortest formula for the truth table, in which the digits 0, 1 and 2 stand for the operands. With
/// [`ALL_PAIRS`] there always is one.
pub fn formula(table: u8, pairs: Pairs) -> Option<&'static str> {
    static FORMULAS: LazyLock<[Vec<Option<String>>; 8]> =
        LazyLock::new(|| std::array::from_fn(|bits| shortest([0, 1, 2].map(|bit| bits >> bit & 1 == 1))));
    let bits = pairs
        .iter()
        .rev()
        .fold(0, |bits, &is_set| 2 * bits + usize::from(is_set));
    FORMULAS[bits][usize::from(table)].as_deref()
}

pub fn depends_on(table: u8, operand: usize) -> bool {
    (table ^ table >> (1 << operand)) & !OPERANDS[operand] != 0
}

/// The formula of every truth table that has one.
fn shortest(pairs: Pairs) -> Vec<Option<String>> {
    let mut formulas = vec![None; 256];
    // The tables that take no operator, one, two and so on.
    let mut by_length = vec![Vec::new()];
    for (operand, table) in OPERANDS.into_iter().enumerate() {
        formulas[usize::from(table)] = Some(format!("{operand}"));
        formulas[usize::from(!table)] = Some(format!("~{operand}"));
        by_length[0].extend([table, !table]);
    }
    for length in 1..=MOST_OPERATORS {
        let mut found = Vec::new();
        for left_length in 0..length {
            for &left in &by_length[left_length] {
                for &right in &by_length[length - 1 - left_length] {
                    let is_barred =
                        |other: usize| !pairs[other] && !depends_on(left, other) && !depends_on(right, other);
                    if length == 1 && (0..3).any(is_barred) {
                        continue;
                    }
                    for (operator, table) in [('^', left ^ right), ('&', left & right), ('|', left | right)] {
                        let [left, right] = [left, right].map(|side| formulas[usize::from(side)].as_ref());
                        if let (None, Some(left), Some(right)) = (&formulas[usize::from(table)], left, right)
                        {
                            formulas[usize::from(table)] = Some(format!("({left} {operator} {right})"));
                            found.push(table);
                        }
                    }
                }
            }
        }
        by_length.push(found);
    }
    formulas
}
