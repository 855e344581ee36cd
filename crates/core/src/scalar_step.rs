//! What a rule on the eight neighbours does to one cell. HashLife and `SmallPattern` walk over their cells in
//! different ways, and both take the step from here. The reference has a step of its own.

use crate::reference;
use crate::rule::{FoldOrder, Lookup, Rule};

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
            let (table, mask) = (rule.group.table(), rule.fold.neighbours().mask());
            let times = |a: u8, b: u8| table.times(a, b);
            let is_standard = rule.fold == FoldOrder::STANDARD;
            walk.by(
                |state| state != 0,
                |is_live, around| {
                    if is_live { rule.survival } else { rule.birth }.contains((around & mask).count_ones())
                },
                |[nw, n, ne, w, cell, e, sw, s, se], lives| {
                    let mut factors = [nw, n, ne, w, e, sw, s, se];
                    if !is_standard {
                        let (around, places) = (factors, rule.fold.places());
                        factors = std::array::from_fn(|at| {
                            places.get(at).map_or(0, |&place| around[place as usize])
                        });
                    }
                    let [a, b, c, d, e, f, g, h] = factors;
                    let fold = times(times(times(a, b), times(c, d)), times(times(e, f), times(g, h)));
                    u8::from(lives) * if cell == 0 { 1 } else { times(cell, fold) }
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
        Rule::Wide(_) | Rule::Margolus(_) | Rule::Ring(_) => return None,
    })
}
