//! The ways in which a file is damaged.

use std::ops::Range;

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

/// Around the limits of the integer types, and of states, ranges and levels.
const NUMBERS: &str = "0 1 2 3 8 9 15 16 17 31 32 63 64 65 120 127 128 255 256 257 500 501 65535 65536 2147483647 \
    2147483648 4294967295 4294967296 1099511627776 4611686018427387903 4611686018427387904 -4611686018427387904 \
    9223372036854775807 -9223372036854775808 18446744073709551615 18446744073709551616 -1 1e9 0.5 NaN";

/// Marks that mean something in some format, and characters of more than one byte.
const MARKS: [&str; 36] = [
    "\n",
    "\r",
    " ",
    "\t",
    "\0",
    ",",
    ":",
    "/",
    "-",
    "+",
    "*",
    "=",
    "$",
    "!",
    "#",
    "@",
    "\"",
    "\\",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "..",
    "\\u",
    "é",
    "İ",
    "\u{2028}",
    "\u{1f600}",
    "\u{feff}",
    "\n#CXRLE Pos=",
    "\n#R ",
    ":T",
    "History",
    "null",
];

fn stretch(length: usize, random: &mut StdRng) -> Range<usize> {
    let start = random.random_range(0..=length);
    let longest = 1 << random.random_range(0..7);
    start..length.min(start + random.random_range(1..=longest))
}

/// The first run of digits from `start` on.
fn digits(bytes: &[u8], start: usize) -> Range<usize> {
    let run = |from: usize, are_digits| {
        let same = |byte: &&u8| byte.is_ascii_digit() == are_digits;
        from + bytes[from..].iter().take_while(same).count()
    };
    let first = run(start, false);
    first..run(first, true)
}

pub fn mutated(mut bytes: Vec<u8>, others: &[Vec<u8>], random: &mut StdRng) -> Vec<u8> {
    let part = stretch(bytes.len(), random);
    let at = part.start..part.start;
    let overwritten = |count: usize| part.start..bytes.len().min(part.start + count);
    let number = *NUMBERS
        .split_whitespace()
        .collect::<Vec<_>>()
        .choose(random)
        .unwrap();
    let (place, new) = match random.random_range(0..16) {
        0..4 => (digits(&bytes, part.start), number.into()),
        4 => (at, number.into()),
        5 | 6 => (at, MARKS.choose(random).unwrap().as_bytes().into()),
        7 => (overwritten(1), vec![random.random()]),
        8 => (overwritten(1), vec![random.random_range(b' '..=b'~')]),
        9 => (overwritten(1), vec![random.random_range(0..9)]),
        10 => {
            let width = 1 << random.random_range(0..4);
            let binary = number.parse::<i128>().unwrap_or(-2).to_le_bytes();
            (overwritten(width), binary[..width].into())
        }
        11 | 12 => (part, Vec::new()),
        13 => (at, bytes[part].repeat(1 << random.random_range(0..7))),
        14 if random.random_ratio(1, 4) => (part.start..bytes.len(), Vec::new()),
        _ => {
            let other = others.choose(random).unwrap();
            (at, other[stretch(other.len(), random)].into())
        }
    };
    bytes.splice(place, new);
    bytes
}
