//! What a History or Super rule does to one cell. History's states are the first seven of Super's.

use crate::rule::MarkedRule;

pub fn next(rule: &MarkedRule, cell: u8, around: [u8; 8]) -> u8 {
    let counted = (0..8).filter(|i| rule.life.neighbours.mask() >> i & 1 == 1);
    let neighbours = counted.map(|i| around[i]);
    let touches = |state: u8| neighbours.clone().any(|neighbour| neighbour == state);
    let live = neighbours.clone().filter(|state| state % 2 == 1);
    let touches_live = live.clone().next().is_some();
    let is_alive = cell % 2 == 1;
    let lives = rule
        .life
        .lives_next(is_alive, (0..8).map(|i| (around[i] % 2) << i).sum());
    let touches_boundary = touches(MarkedRule::BOUNDARY);
    match cell {
        7 | 8 | 13.. if touches_boundary => 0,
        _ if is_alive && lives && !touches_boundary => cell,
        5 => 4,
        1 | 3 | 7 | 9 | 11 => cell + 1,
        _ if is_alive => 0,
        MarkedRule::BOUNDARY => cell,
        4 | 8 if lives => cell - 1,
        _ if lives => newborn(live),
        14 => 0,
        16 if touches_live || touches(14) => 14,
        18 if touches(22) => 22,
        20 if touches(18) => 18,
        22 if touches(20) => 20,
        24 if touches_live || touches(14) || touches(18) => 18,
        _ => cell,
    }
}

/// The state of a newborn cell. It inherits a state from 9 up that all its parents share. For some of those states,
/// parents in state 3 or 7 are ignored.
fn newborn(parents: impl Iterator<Item = u8> + Clone) -> u8 {
    let agreed_apart_from = |mark: u8| {
        let mut others = parents.clone().filter(|&state| state != mark);
        others.next().filter(|&first| others.all(|state| state == first))
    };
    match (agreed_apart_from(0), agreed_apart_from(3), agreed_apart_from(7)) {
        (Some(state @ 9..), ..) | (_, Some(state @ 13..), _) | (.., Some(state @ (9 | 11))) => state,
        _ if parents.clone().all(|state| state == 7 || state >= 13) => 13,
        _ => 1,
    }
}
