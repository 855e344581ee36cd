//! What each rule does to one cell, or to one ring.

use super::{marks, table};
use crate::grid::Point;
use crate::rule::{Group, GroupRule, LifeRule, MargolusRule, RingRule, Rule, XorRule};

/// A cell's next state under a rule on the eight neighbours. `around` is in the order of
/// [`NEIGHBOURS`](crate::rule::NEIGHBOURS), and `[now, next]` are the rule's [`backgrounds`].
#[inline]
pub fn next_state(rule: &Rule, [now, next]: [u8; 2], cell: u8, around: [u8; 8]) -> u8 {
    match rule {
        Rule::Life(rule) => life(rule, cell ^ now, around.map(|state| state ^ now)) ^ next,
        Rule::Group(rule) => group(rule, cell, around),
        Rule::Marked(rule) => marks::next(rule, cell, around),
        Rule::Table(rule) => table::next(rule, cell, around),
        Rule::Wide(_) | Rule::Margolus(_) | Rule::Ring(_) => {
            unreachable!("these rules have other neighbours")
        }
    }
}

#[inline]
fn life(rule: &LifeRule, cell: u8, around: [u8; 8]) -> u8 {
    let arrangement = (0..8).map(|i| u8::from(around[i] == 1) << i).sum();
    aged(cell, rule.states, rule.lives_next(cell == 1, arrangement))
}

/// The next state of a cell that is born or survives if it `lives`. A dying one goes on dying either way.
#[inline]
pub fn aged(cell: u8, states: u16, lives: bool) -> u8 {
    match cell {
        0 => u8::from(lives),
        1 if lives => 1,
        _ if u16::from(cell) + 1 == states => 0,
        _ => cell + 1,
    }
}

/// What a stored 0 stands for in this generation, and in the next. Both are 0 unless the cells are relative.
pub fn backgrounds(rule: &Rule, generation: u64) -> [u8; 2] {
    let [even, odd] = rule.backgrounds();
    if generation.is_multiple_of(2) {
        [even, odd]
    } else {
        [odd, even]
    }
}

#[inline]
pub fn group(rule: &GroupRule, cell: u8, around: [u8; 8]) -> u8 {
    let factors = rule.fold.places().iter().map(|&place| around[usize::from(place)]);
    let live = factors.clone().filter(|&state| state != 0).count() as u32;
    if cell == 0 {
        u8::from(rule.birth.contains(live))
    } else if rule.survival.contains(live) {
        let fold = factors.fold(0, |fold, next| product(&rule.group, fold, next));
        product(&rule.group, cell, fold)
    } else {
        0
    }
}

/// `a * b`. A reflection on the left turns the right factor's rotation around.
#[inline]
pub fn product(group: &Group, a: u8, b: u8) -> u8 {
    if let Group::Other(table) = group {
        return table.times(a, b);
    }
    let n = group.rotations();
    let split = |state: u8| {
        if state < n {
            (state, false)
        } else {
            (state - n, true)
        }
    };
    let ((a_turn, a_flip), (b_turn, b_flip)) = (split(a), split(b));
    let turn = if a_flip {
        a_turn + n - b_turn
    } else {
        a_turn + b_turn
    };
    let turn = if turn < n { turn } else { turn - n };
    turn + n * u8::from(a_flip != b_flip)
}

/// A cell's next state under a Margolus rule. `at` is counted from a corner of the blocks of even generations.
pub fn margolus(
    rule: &MargolusRule,
    [now, next]: [u8; 2],
    generation: u64,
    at: Point,
    cell: u8,
    around: [u8; 8],
) -> u8 {
    let [nw, n, ne, w, e, sw, s, se] = around;
    let nine = [[nw, n, ne], [w, cell, e], [sw, s, se]];
    // The cell's own column and row in its block.
    let [column, row] = [at.x, at.y].map(|place| (place + (generation % 2) as i64).rem_euclid(2) as usize);
    let bit = |x: usize, y: usize| (nine[1 + y - row][1 + x - column] ^ now) << (x + 2 * y);
    let block = bit(0, 0) | bit(1, 0) | bit(0, 1) | bit(1, 1);
    rule.blocks[usize::from(block)] >> (column + 2 * row) & 1 ^ next
}

/// Unless it `wraps`, the cells beyond its ends are 0. Only an elementary rule runs so.
pub fn ring(rule: RingRule, cells: &mut [u8], wraps: bool) {
    let n = cells.len();
    let (left, right) = (|i: usize| (i + n - 1) % n, |i: usize| (i + 1) % n);
    match rule {
        RingRule::Xor(XorRule::OneLeft) => (0..n).for_each(|i| cells[i] ^= cells[left(i)]),
        RingRule::Xor(XorRule::OneRight) => (0..n).rev().for_each(|i| cells[i] ^= cells[right(i)]),
        RingRule::Xor(XorRule::TwoLeft) => (0..n).rev().for_each(|i| cells[i] ^= cells[left(i)]),
        RingRule::Xor(XorRule::TwoRight) => (0..n).for_each(|i| cells[i] ^= cells[right(i)]),
        RingRule::Elementary(number) => {
            let [before, after] = if wraps { [cells[n - 1], cells[0]] } else { [0, 0] };
            let old = [&[before], &*cells, &[after]].concat();
            (0..n).for_each(|i| cells[i] = number >> (4 * old[i] + 2 * old[i + 1] + old[i + 2]) & 1);
        }
    }
}
