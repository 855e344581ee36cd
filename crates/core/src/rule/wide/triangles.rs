//! LifeViewer's spelling for the nearest triangles: `B456/S34L`, where `X`, `Y` and `Z` are 10 to 12.

use super::WideDefinition;
use crate::error::{Error, Result};
use crate::rule::life_text::{parse_states, split_halves, split_states};

const COUNTS: &str = "0123456789xyz";

/// The letter after `L`, the number of neighbours, and the same neighbourhood after HROT's `N`.
const PARTS: [(&str, usize, &str); 7] = [
    ("", 12, "l"),
    // The three across its edges.
    ("e", 3, "@011800l"),
    // The nine that share only a corner.
    ("v", 9, "@06e5c0l"),
    // Inner: those that point the other way.
    ("i", 6, "@055880l"),
    // Outer: those that point the same way.
    ("o", 6, "@02a540l"),
    // Biohazard: all but the next three.
    ("b", 9, "@03bd40l"),
    // Radiation: the three opposite its corners.
    ("r", 3, "@044080l"),
];

fn range_of(shape: &str) -> u32 {
    if shape == "l" { 1 } else { 2 }
}

/// The same rule in HROT's notation, if text in lower case is in this spelling.
pub fn with_commas(text: &str) -> Option<Result<String>> {
    let (before, after) = text.split_once('l')?;
    let (letter, states) = after.split_at(after.find(['/', '_']).unwrap_or(after.len()));
    let &(_, neighbours, shape) = PARTS.iter().find(|part| part.0 == letter)?;
    let joined = [before, states].concat();
    let has_halves = before.contains(['/', '_']) || before.contains('b') && before.contains('s');
    if !has_halves || !joined.chars().all(|c| COUNTS.contains(c) || "/_bsgc".contains(c)) {
        return None;
    }
    let list = |half: &str| -> Result<String> {
        let count = |digit: char| {
            let count = COUNTS.find(digit).filter(|&count| count <= neighbours);
            count.map(|count| format!("{count},")).ok_or_else(|| {
                let [letter, digit] = [letter.to_uppercase(), digit.to_uppercase().to_string()];
                Error::input(format!(
                    "under L{letter} a triangle has {neighbours} neighbours, so `{digit}` is no count"
                ))
            })
        };
        Ok(half.chars().map(count).collect::<Result<String>>()? + ",")
    };
    let (halves, states) = split_states(&joined);
    Some(split_halves(halves).and_then(|(birth, survival)| {
        let (range, states) = (range_of(shape), parse_states(states)?);
        Ok(format!(
            "r{range},c{states},s{}b{}n{shape}",
            list(survival)?,
            list(birth)?
        ))
    }))
}

/// The rule in this spelling, if that can say it.
pub fn text(rule: &WideDefinition) -> Option<String> {
    let own = (rule.range == 2).then(|| rule.shape.to_string())?;
    let (letter, ..) = PARTS.iter().find(|part| part.2.eq_ignore_ascii_case(&own))?;
    let [birth, survival] = [&rule.birth, &rule.survival].map(|stretches| {
        let digits = |&(first, last): &(u32, u32)| &COUNTS[first as usize..=last as usize];
        stretches.iter().map(digits).collect::<String>()
    });
    let states = if rule.states > 2 {
        format!("/C{}", rule.states)
    } else {
        String::new()
    };
    Some(format!("B{birth}/S{survival}{states}L{letter}").to_uppercase())
}
