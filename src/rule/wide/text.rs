//! The three notations of Larger than Life: `R5,C0,M1,S34..58,B34..45,NM`, `5,34,45,34,58` and HROT's
//! `R5,C2,S33-57,B34-45`.

use std::fmt;

use super::WideDefinition;
use super::shape::{Shape, cells_in};
use crate::error::{Error, Result};

const LONGEST_RANGE: u32 = 500;

/// The most separate stretches of counts, for birth and for survival. Each adds to the kernel.
const MOST_STRETCHES: usize = 256;

/// Whether text in lower case is meant as such a rule.
pub fn is_spelling(text: &str) -> bool {
    let digits = text.strip_prefix('r').unwrap_or(text);
    let is_numbers =
        || text.split(',').count() == 5 && text.bytes().all(|byte| b",0123456789".contains(&byte));
    digits.starts_with(|c: char| c.is_ascii_digit()) && text.contains(',') && (digits != text || is_numbers())
}

/// The text after each of the letters R, C, M, S, B and N.
fn fields(text: &str) -> Result<[Option<String>; 6]> {
    if let [range, born_from, born_to, survives_from, survives_to] = text.split(',').collect::<Vec<_>>()[..]
        && !text.starts_with('r')
    {
        return fields(&format!(
            "r{range},m1,s{survives_from}-{survives_to},b{born_from}-{born_to}"
        ));
    }
    let mut fields: [Option<String>; 6] = Default::default();
    let mut current = 0;
    for item in text.split(',') {
        match "rcmsbn"
            .find(|letter| item.starts_with(letter))
            .filter(|_| current != 5)
        {
            Some(index) if fields[index].is_some() => {
                return Err(Error::input(format!(
                    "it gives {} twice",
                    item[..1].to_uppercase()
                )));
            }
            Some(index) => {
                current = index;
                fields[index] = Some(item[1..].to_owned());
            }
            None if item.is_empty() => {}
            None => fields[current].get_or_insert_default().extend([",", item]),
        }
    }
    Ok(fields)
}

fn number(text: &str, least: u32, most: u32, what: &str) -> Result<u32> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| Error::input(format!("{what} goes from {least} to {most}, not `{text:.20}`")))
}

/// Reads a list such as `2,4-5` or `34..58`, and takes `less` from each count.
fn counts(text: &str, most: u32, less: u32) -> Result<Vec<(u32, u32)>> {
    let mut stretches = Vec::new();
    for item in text.split(',').filter(|item| !item.is_empty()) {
        let (first, last) = item
            .split_once("..")
            .or(item.split_once('-'))
            .unwrap_or((item, item));
        let count = |text| number(text, 0, most, "with this neighbourhood, a count");
        let (first, last) = (count(first)?, count(last)?);
        if first > last {
            return Err(Error::input(format!("the counts `{item:.20}` go backwards")));
        }
        stretches.extend(
            last.checked_sub(less)
                .map(|last| (first.saturating_sub(less), last)),
        );
    }
    stretches.sort_unstable();
    stretches.dedup_by(|next, kept| {
        let touches = next.0 <= kept.1 + 1;
        kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
        touches
    });
    match stretches.len() {
        ..=MOST_STRETCHES => Ok(stretches),
        _ => Err(Error::input(format!(
            "a list can have at most {MOST_STRETCHES} separate counts or ranges"
        ))),
    }
}

/// Reads text in lower case and without spaces.
pub fn parse(text: &str) -> Result<WideDefinition> {
    let [range, states, middle, survival, birth, shape] = fields(text)?;
    let (Some(range), Some(survival), Some(birth)) = (range, survival, birth) else {
        return Err(Error::input(
            "Larger than Life needs R, S and B, as in R5,C0,M1,S34..58,B34..45,NM",
        ));
    };
    let range = number(&range, 1, LONGEST_RANGE, "the range")?;
    let shape = Shape::parse(shape.as_deref().unwrap_or("m"), range)?;
    let middle = number(middle.as_deref().unwrap_or("0"), 0, 1, "M")?;
    let runs = shape.runs(range)?;
    let neighbours = cells_in(&runs) - 1;
    // Files often end a list at the size of the whole neighbourhood, though no cell can count that many.
    let possible = |mut counts: Vec<(u32, u32)>| {
        counts.retain(|&(first, _)| first <= neighbours);
        counts
            .iter()
            .map(|&(first, last)| (first, last.min(neighbours)))
            .collect()
    };
    Ok(WideDefinition {
        range,
        states: number(states.as_deref().unwrap_or("2"), 0, 256, "the number of states")?.max(2) as u16,
        shape,
        birth: possible(counts(&birth, neighbours + 1, 0)?),
        survival: possible(counts(&survival, neighbours + 1, middle)?),
        runs,
        neighbours,
    })
}

/// MCell's notation where it can say the rule, since Golly 3 reads no other. Otherwise HROT's.
impl fmt::Display for WideDefinition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            range, states, shape, ..
        } = self;
        // MCell has no empty list, so it gets a count that no cell can have.
        let birth = match self.birth[..] {
            [] => Some((self.neighbours + 1, self.neighbours + 1)),
            [counts] => Some(counts),
            _ => None,
        };
        let survival = match self.survival[..] {
            [] => Some((0, 0)),
            [(from, to)] => Some((from + 1, to + 1)),
            _ => None,
        };
        if let (Some((born_from, born_to)), Some((from, to))) = (birth, survival) {
            let states = if *states == 2 { 0 } else { *states };
            return write!(
                f,
                "R{range},C{states},M1,S{from}..{to},B{born_from}..{born_to},N{shape}"
            );
        }
        let list = |counts: &[(u32, u32)]| {
            let item = |&(first, last): &(u32, u32)| match first == last {
                true => first.to_string(),
                false => format!("{first}-{last}"),
            };
            counts.iter().map(item).collect::<Vec<_>>().join(",")
        };
        write!(
            f,
            "R{range},C{states},S{},B{}",
            list(&self.survival),
            list(&self.birth)
        )?;
        match *shape == Shape::Moore {
            true => Ok(()),
            false => write!(f, ",N{shape}"),
        }
    }
}
