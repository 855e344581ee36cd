//! One half of a hexagonal rule: counts from 0 to 6, where 2, 3 and 4 may be narrowed by Callahan's letters.
//!
//! Two neighbours are `o` side by side, `m` one apart and `p` opposite. Three are `o` in a row, `m` as two together and
//! one apart, and `p` as every other one. Four have the letter of the two dead ones.

use super::Neighbourhoods;
use crate::error::{Error, Result};

/// The bits of the six neighbours in an arrangement, clockwise: NW, N, E, SE, S, W.
const RING: [u8; 6] = [0, 1, 4, 7, 6, 3];

const LETTERS: [char; 3] = ['o', 'm', 'p'];

/// The number of live neighbours, and the letter of their shape if that count has several.
fn shape_of(arrangement: u8) -> (u32, Option<char>) {
    let is_alive = |place: usize| arrangement >> RING[place % 6] & 1 == 1;
    let count = (0..6).filter(|&place| is_alive(place)).count() as u32;
    let stretches = (0..6).filter(|&place| is_alive(place) && !is_alive(place + 1));
    let is_opposite = (0..3).all(|place| is_alive(place) == is_alive(place + 3));
    let letter = match (count, stretches.count()) {
        (0 | 1 | 5 | 6, _) => None,
        (_, 1) => Some('o'),
        (_, 3) => Some('p'),
        _ => Some(if is_opposite { 'p' } else { 'm' }),
    };
    (count, letter)
}

/// Reads text in lower case, without its `b` or `s`.
pub(super) fn parse(mut text: &str) -> Result<Neighbourhoods> {
    let mut shapes = Vec::new();
    while let Some(digit) = text.chars().next() {
        let count = digit
            .to_digit(7)
            .ok_or_else(|| Error::input("a hexagon has 6 neighbours, so counts go from 0 to 6"))?;
        let rest = &text[1..];
        let (letters, next) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        let is_excluded = letters.is_empty() || letters.starts_with('-');
        let letters = letters.strip_prefix('-').unwrap_or(letters);
        let is_known = |letter: &char| (2..=4).contains(&count) && LETTERS.contains(letter);
        if let Some(letter) = letters.chars().find(|letter| !is_known(letter)) {
            return Err(Error::input(format!(
                "`{count}{letter}` is no hexagonal shape; 2, 3 and 4 take the letters o, m and p"
            )));
        }
        let chosen = LETTERS
            .into_iter()
            .filter(|&letter| letters.contains(letter) != is_excluded);
        shapes.extend(chosen.map(|letter| (count, Some(letter))));
        shapes.push((count, None));
        text = next;
    }
    Ok((0..=u8::MAX)
        .filter(|&around| shapes.contains(&shape_of(around)))
        .collect())
}

/// The text of a set, unless it differs from one orientation to another.
pub(super) fn text(set: Neighbourhoods) -> Option<String> {
    let held: Vec<_> = (0..=u8::MAX)
        .filter(|&around| set.contains(around))
        .map(shape_of)
        .collect();
    let mut text = String::new();
    for count in (0..=6).filter(|&count| held.iter().any(|shape| shape.0 == count)) {
        let letters = LETTERS
            .iter()
            .filter(|&&letter| held.contains(&(count, Some(letter))));
        let letters: String = letters.collect();
        text += &format!("{count}{}", if letters.len() == 3 { "" } else { &letters });
    }
    (parse(&text) == Ok(set)).then_some(text)
}
