//! Catagolue's two spellings of Larger than Life, `r5b34t45s34t58` and `r2b0000c0s0001e0z`. Either may follow `g`
//! and a number of states.

use crate::error::{Error, Result};

/// The same rule with commas between its parts, if text in lower case is in one of these spellings.
pub fn with_commas(text: &str) -> Option<Result<String>> {
    let (states, text) = match text.strip_prefix('g') {
        Some(rest) => leading_number(rest)?,
        None => ("2", text),
    };
    let (range, lists) = leading_number(text.strip_prefix('r')?)?;
    let (birth, survival) = lists.strip_prefix('b')?.split_once('s')?;
    if let (Some(birth), Some(survival)) = (stretch(birth), stretch(survival)) {
        return Some(Ok(format!("r{range},c{states},m1,s{survival},b{birth}")));
    }
    let survives_alone = if survival.ends_with('z') { "0," } else { "" };
    let masks = [birth, survival.strip_suffix('z').unwrap_or(survival)];
    let [birth, survival] = [counts_in_mask(masks[0])?, counts_in_mask(masks[1])?];
    let range: u16 = range.parse().ok()?;
    let digits = usize::from(range) * (usize::from(range) + 1);
    Some(match masks.iter().all(|mask| mask.len() == digits) {
        true => Ok(format!("r{range},c{states},s{survives_alone}{survival},b{birth}")),
        false => Err(Error::input(format!(
            "at range {range}, `b` and `s` each take {digits} hexadecimal digits, or counts such as `4t7`"
        ))),
    })
}

/// The digits that `text` starts with, and the rest.
fn leading_number(text: &str) -> Option<(&str, &str)> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    (length > 0).then(|| text.split_at(length))
}

/// `34t45` as `34-45`.
fn stretch(text: &str) -> Option<String> {
    let (first, rest) = leading_number(text)?;
    let (last, rest) = leading_number(rest.strip_prefix('t')?)?;
    rest.is_empty().then(|| format!("{first}-{last}"))
}

/// Lists the bits of a hexadecimal number. The lowest stands for one neighbour.
fn counts_in_mask(mask: &str) -> Option<String> {
    let mut counts = Vec::new();
    for (place, digit) in mask.chars().rev().enumerate() {
        let digit = digit.to_digit(16)?;
        let bits = (0..4).filter(|bit| digit >> bit & 1 == 1);
        counts.extend(bits.map(|bit| (4 * place + bit + 1).to_string()));
    }
    Some(counts.join(","))
}
