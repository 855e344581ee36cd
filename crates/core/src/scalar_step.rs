//! What a rule on the eight neighbours does to one cell. HashLife and `SmallPattern` walk over their cells in
//! different ways, and both take the step from here. The reference has a step of its own.

use std::sync::OnceLock;

use crate::reference;
use crate::rule::{Group, Lookup, Rule};

/// A walk over cells. It is compiled once for each family, so its loop never asks which family it has.
pub trait Walk {
    type Output;

    /// - `is_live` says whether a state counts as a live neighbour.
    /// - `lives` says whether a cell is born or survives, from whether it is live and a bit for each neighbour that is.
    /// - `next` gives the middle one's next state, from nine states in reading order and the answer of `lives`.
    fn by(
        self,
        is_live: impl Fn(u8) -> bool,
        lives: impl Fn(bool, u8) -> bool,
        next: impl Fn([u8; 9], bool) -> u8,
    ) -> Self::Output;
}

/// Runs `walk` with the rule's step, or gives `None` if the rule has other neighbours. `backgrounds` says what a
/// stored 0 stands for in this generation and in the next.
#[inline]
pub fn walk_with<W: Walk>(rule: &Rule, backgrounds: [u8; 2], walk: W) -> Option<W::Output> {
    Some(match rule {
        Rule::Life(rule) => {
            let [is_inverted, is_next_inverted] = backgrounds.map(|state| state == 1);
            let inversion = if is_inverted { u8::MAX } else { 0 };
            walk.by(
                |state| state == 1,
                |is_live, around| {
                    rule.lives_next(is_live != is_inverted, around ^ inversion) != is_next_inverted
                },
                |nine, lives| match nine[4] {
                    0 | 1 if lives => 1,
                    state if state == 0 || u16::from(state) + 1 == rule.states => 0,
                    state => state + 1,
                },
            )
        }
        Rule::Group(rule) => {
            let products = products(rule.group);
            let times = |a: u8, b: u8| products[usize::from(a & 15)][usize::from(b & 15)];
            walk.by(
                |state| state != 0,
                |is_live, around| {
                    if is_live { rule.survival } else { rule.birth }.contains(around.count_ones())
                },
                |[nw, n, ne, w, cell, e, sw, s, se], lives| {
                    let around = times(
                        times(times(nw, n), times(ne, w)),
                        times(times(e, sw), times(s, se)),
                    );
                    u8::from(lives) * if cell == 0 { 1 } else { times(cell, around) }
                },
            )
        }
        Rule::Marked(marked) => walk.by(
            |state| state % 2 == 1,
            |is_live, around| marked.life.lives_next(is_live, around),
            |[nw, n, ne, w, cell, e, sw, s, se], lives| match cell {
                0 | 2 | 4 if !lives => cell,
                _ => reference::next_state(rule, backgrounds, cell, [nw, n, ne, w, e, sw, s, se]),
            },
        ),
        Rule::Table(table) => match &table.lookup {
            Lookup::Diagram(diagram) => walk.by(|_| false, |_, _| false, |nine, _| diagram.next_state(nine)),
            Lookup::Masks(masks) => walk.by(|_| false, |_, _| false, |nine, _| masks.next_state(nine)),
        },
        Rule::Wide(_) | Rule::Ring(_) => return None,
    })
}

/// The group's table, padded so that a lookup needs no bounds check. It is worked out once.
fn products(group: Group) -> &'static [[u8; 16]; 16] {
    static TABLES: [[OnceLock<[[u8; 16]; 16]>; 17]; 2] = [const { [const { OnceLock::new() }; 17] }; 2];
    let is_cyclic = matches!(group, Group::Cyclic(_));
    TABLES[usize::from(is_cyclic)][usize::from(group.rotations())].get_or_init(|| {
        let mut padded = [[0; 16]; 16];
        for (row, products) in padded.iter_mut().zip(group.cayley_table()) {
            row[..products.len()].copy_from_slice(&products);
        }
        padded
    })
}
