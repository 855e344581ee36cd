//! Decodes an apgcode, such as `xq4_153`. docs/names.md is the definition, and it never changes.

use std::path::Path;

use crate::error::{Error, Result};
use crate::grid::{Cells, Point};
use crate::rule::Rule;

pub const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
pub const STRIP_ROWS: i32 = 5;
/// The longest name that is read, in bytes.
const LONGEST_NAME: usize = 1 << 22;

/// The apgcode that is given in place of a file's name. A file of that name comes first.
pub(super) fn given_as(path: &Path) -> Option<&str> {
    path.to_str().filter(|name| is_apgcode(name) && !path.exists())
}

/// How many bits of states a name sets, which is at least its number of live cells.
pub(super) fn live_bits(name: &str) -> u64 {
    let mut count = 0;
    for plane in name.split('_').skip(1) {
        read_plane(plane, |_, _| count += 1);
    }
    count
}

fn after_prefix(name: &str) -> Option<&str> {
    let (prefix, shape) = name.split_once('_')?;
    let number = prefix.strip_prefix('x')?.strip_prefix(['s', 'p', 'q'])?;
    (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())).then_some(shape)
}

/// Whether this is meant as an apgcode, and not as a file's name or contents.
pub fn is_apgcode(text: &str) -> bool {
    after_prefix(text).is_some_and(|shape| {
        shape
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

/// The cells that a name spells, from (0, 0). Whether they do what its prefix says is not checked.
pub fn decode(rule: &Rule, name: &str) -> Result<Cells> {
    let wrong = |why: &str| {
        let start: String = name.chars().take(40).collect();
        Error::input(format!(
            "`{}` is not an apgcode of {rule}: {why}",
            start.escape_debug()
        ))
    };
    if name.len() > LONGEST_NAME {
        return Err(wrong(&format!(
            "it is longer than the limit of {LONGEST_NAME} characters"
        )));
    }
    let planes = after_prefix(name)
        .ok_or_else(|| wrong("it must start with xs, xp or xq, a number and `_`, like xq4_153"))?;
    let no_such_state = || wrong("it has a state that the rule lacks");

    let mut bits = Vec::new();
    for (plane, text) in planes.split('_').enumerate() {
        let weight = 1_u8.checked_shl(plane as u32).ok_or_else(no_such_state)?;
        read_plane(text, |x, y| bits.push((y, x, weight)))
            .ok_or_else(|| wrong("its shape takes only 0-9 and a-z, and one of them after each y"))?;
    }
    bits.sort_unstable();
    let cell = |bits: &[(i64, i64, u8)]| {
        (
            Point::new(bits[0].1, bits[0].0),
            bits.iter().map(|bit| bit.2).sum(),
        )
    };
    let cells: Cells = bits.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(cell).collect();
    match u16::from(cells.highest_state()) {
        0 => Err(wrong("it has no live cell")),
        highest if highest >= rule.states() => Err(no_such_state()),
        _ => Ok(cells),
    }
}

fn read_plane(text: &str, mut set: impl FnMut(i64, i64)) -> Option<()> {
    let mut digits = text
        .bytes()
        .map(|byte| DIGITS.iter().position(|&digit| digit == byte));
    let (mut x, mut top) = (0, 0);
    while let Some(digit) = digits.next() {
        let value = digit?;
        match DIGITS[value] {
            b'w' => x += 2,
            b'x' => x += 3,
            b'y' => x += 4 + digits.next()?? as i64,
            b'z' => (x, top) = (0, top + i64::from(STRIP_ROWS)),
            _ => {
                (0..STRIP_ROWS.into())
                    .filter(|row: &i64| value >> row & 1 == 1)
                    .for_each(|row| set(x, top + row));
                x += 1;
            }
        }
    }
    Some(())
}
