//! The three notations of Larger than Life: `R5,C0,M1,S34..58,B34..45,NM`, `5,34,45,34,58` and HROT's
//! `R5,C2,S33-57,B34-45`.

use std::fmt;

use super::shape::Shape;
use super::{WideDefinition, catagolue, triangles};
use crate::error::{Error, Result};
use crate::rule::Lattice;

const LONGEST_RANGE: u32 = 500;

/// A generation's cost follows the number of weights, and a kernel's circuit is made from an answer for every sum.
const LONGEST_WEIGHTED_RANGE: u32 = 50;
const MOST_SUMS: i64 = 1 << 23;

/// The most separate stretches of counts, for birth and for survival. Each adds to the kernel.
const MOST_STRETCHES: usize = 256;

/// Reads text in lower case and without spaces, if it is meant as such a rule.
pub fn parse(text: &str) -> Option<Result<WideDefinition>> {
    if has_commas(text) {
        return Some(parse_parts(text));
    }
    let text = catagolue::with_commas(text).or_else(|| triangles::with_commas(text))?;
    Some(text.and_then(|text| parse_parts(&text)))
}

/// Whether text is in one of the three notations.
fn has_commas(text: &str) -> bool {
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
            // Other families add parts of their own, and their counts mean something else.
            None if current != 5 && item.starts_with(char::is_alphabetic) => {
                return Err(Error::input(format!(
                    "it has the part `{:.20}`, and Larger than Life has only R, C, M, S, B and N",
                    item.to_uppercase()
                )));
            }
            None => fields[current].get_or_insert_default().extend([",", item]),
        }
    }
    Ok(fields)
}

fn number(text: &str, least: u32, most: u32, what: &str) -> Result<u32> {
    if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::input(format!(
            "it has `{text:.20}` where Larger than Life has a number"
        )));
    }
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

fn parse_parts(text: &str) -> Result<WideDefinition> {
    let [range, states, middle, survival, birth, shape] = fields(text)?;
    let (Some(range), Some(survival), Some(birth)) = (range, survival, birth) else {
        return Err(Error::input(
            "Larger than Life needs R, S and B, as in R5,C0,M1,S34..58,B34..45,NM",
        ));
    };
    let shape = shape.as_deref().unwrap_or("m");
    let range = match shape.as_bytes() {
        b"l" => 2 * number(&range, 1, LONGEST_RANGE / 2, "among triangles, the range")?,
        [b'w' | b'g', ..] => number(&range, 1, LONGEST_WEIGHTED_RANGE, "with weights, the range")?,
        _ => number(&range, 1, LONGEST_RANGE, "the range")?,
    };
    let shape = Shape::parse(shape, range)?;
    let states = number(states.as_deref().unwrap_or("2"), 0, 256, "the number of states")?.max(2) as u16;
    let state_weights = shape.state_weights();
    if let Some(given) = state_weights
        .map(<[u8]>::len)
        .filter(|&given| given != usize::from(states))
    {
        return Err(Error::input(format!(
            "it has {states} states, and weights for {given}"
        )));
    }
    // Where each place has its own weight, that says whether the cell itself counts.
    let middle = number(middle.as_deref().unwrap_or("0"), 0, 1, "M")?;
    let middle = if matches!(shape, Shape::Weighted { .. }) {
        0
    } else {
        middle
    };
    let runs = shape.runs(range)?;
    let heaviest = state_weights.map_or(1, |weights| {
        weights.iter().fold(0, |most, &own| most.max(own.into()))
    });
    let weights = || runs.iter().map(|run| run.total_weight());
    let spread = weights().map(i64::abs).sum::<i64>() * if state_weights.is_some() { 15 } else { 1 };
    if spread > MOST_SUMS {
        return Err(Error::input(format!(
            "its weights allow {spread} sums, and the limit is {MOST_SUMS}"
        )));
    }
    let highest = heaviest * weights().filter(|&weight| weight > 0).sum::<i64>();
    let neighbours = highest as u32 - u32::from(!shape.is_weighted());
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
        states,
        shape,
        birth: possible(counts(&birth, neighbours + 1, 0)?),
        survival: possible(counts(&survival, neighbours + 1, middle)?),
        runs,
        neighbours,
    })
}

impl WideDefinition {
    /// MCell's notation, if it can say the rule. A cell counts itself if `middle` is 1.
    fn mcell_text(&self, middle: u32) -> Option<String> {
        if self.is_weighted() || self.lattice() == Lattice::Triangles {
            return None;
        }
        // MCell has no empty list, so that gets a count which no cell can have.
        let (born_from, born_to) = match self.birth[..] {
            [] if middle == 1 => (self.neighbours + 1, self.neighbours + 1),
            [counts] => counts,
            _ => return None,
        };
        let (from, to) = match self.survival[..] {
            [] if middle == 1 => (0, 0),
            [(from, to)] => (from + middle, to + middle),
            _ => return None,
        };
        let Self { range, shape, .. } = self;
        let states = if self.states == 2 { 0 } else { self.states };
        Some(format!(
            "R{range},C{states},M{middle},S{from}..{to},B{born_from}..{born_to},N{shape}"
        ))
    }

    fn hrot_text(&self) -> String {
        let list = |counts: &[(u32, u32)]| {
            let item = |&(first, last): &(u32, u32)| match first == last {
                true => first.to_string(),
                false => format!("{first}-{last}"),
            };
            counts.iter().map(item).collect::<Vec<_>>().join(",")
        };
        let states = self.states;
        let range = self.range >> u32::from(self.shape == Shape::Triangles);
        let text = format!(
            "R{range},C{states},S{},B{}",
            list(&self.survival),
            list(&self.birth)
        );
        match self.shape == Shape::Moore {
            true => text,
            false => format!("{text},N{}", self.shape),
        }
    }

    /// The spelling that Golly 5 runs as this rule. It refuses `M1,S0..0`, and miscounts B0 under `M1`.
    pub fn golly_text(&self) -> String {
        let middle = u32::from(!self.survival.is_empty() && !self.lives_among_its_like(false));
        self.mcell_text(middle).unwrap_or_else(|| self.hrot_text())
    }
}

/// LifeViewer's for triangles or MCell's, where those can say the rule, and otherwise HROT's. Catalogues keep this text, so it never changes.
impl fmt::Display for WideDefinition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = triangles::text(self).or_else(|| self.mcell_text(1));
        f.write_str(&short.unwrap_or_else(|| self.hrot_text()))
    }
}
