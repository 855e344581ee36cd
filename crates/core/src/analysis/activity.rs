//! How much of an oscillator or a spaceship changes.

use rustc_hash::FxHashSet;

use super::small_pattern::SmallPattern;
use crate::grid::Point;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activity {
    /// The mean number of cells that change their state in a generation.
    pub heat: f64,
    /// Only an oscillator has one.
    pub rotor: Option<Rotor>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rotor {
    /// The cells that ever change.
    pub cells: u64,
    /// Their share of the cells that are ever alive.
    pub volatility: f64,
}

impl Activity {
    /// Measures an object whose phase `first` comes back after `period` generations. `moves` is true for a spaceship.
    pub(super) fn of(first: &SmallPattern, period: u64, moves: bool) -> Self {
        let mut now = first.clone();
        let mut before: Vec<_> = now.live().collect();
        let mut changes = 0_u64;
        let mut rotor = FxHashSet::default();
        for _ in 0..period {
            now.step();
            let after: Vec<_> = now.live().collect();
            for_each_change(&before, &after, |at| {
                changes += 1;
                if !moves {
                    rotor.insert(at);
                }
            });
            before = after;
        }
        let stator = first.live().filter(|(at, _)| !rotor.contains(at)).count();
        Self {
            heat: changes as f64 / period as f64,
            rotor: (!moves).then(|| Rotor {
                cells: rotor.len() as u64,
                volatility: rotor.len() as f64 / (rotor.len() + stator) as f64,
            }),
        }
    }
}

/// Both lists are in reading order.
fn for_each_change(before: &[(Point, u8)], after: &[(Point, u8)], mut take: impl FnMut(Point)) {
    let mut after = after.iter().peekable();
    for &(at, state) in before {
        while let Some(&(born, _)) = after.next_if(|(other, _)| (other.y, other.x) < (at.y, at.x)) {
            take(born);
        }
        if after.next_if(|(other, _)| *other == at) != Some(&(at, state)) {
            take(at);
        }
    }
    after.for_each(|&(born, _)| take(born));
}
