//! Feeds the parsers damaged copies of sound files. None may panic, and what one accepts must be written and read
//! back the same.
//!
//! An input depends only on its parser and its number. The suite tries the first few hundred, and `scripts/check.py fuzz`
//! as many as it is asked to, through these variables:
//!
//! - `DIHEDRA_FUZZ=FIRST..END`: the numbers of the inputs.
//! - `DIHEDRA_FUZZ_INPUT=FILE`: each input is saved there before it is tried, so a hang or an abort leaves its cause.

mod mutate;

use std::ops::Range;
use std::panic::catch_unwind;

use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::escape::for_terminal;
use mutate::mutated;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

fn numbers() -> Range<u64> {
    let Ok(text) = std::env::var("DIHEDRA_FUZZ") else {
        return 0..600;
    };
    let (first, end) = text.split_once("..").expect("DIHEDRA_FUZZ is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

/// `seal` makes a file of a damaged sample, with checksums that are right, so that the damage reaches the parser.
/// `check` says whether the file was accepted.
pub fn fuzz(samples: &[Vec<u8>], seal: fn(Vec<u8>, &mut StdRng) -> Vec<u8>, check: fn(&[u8]) -> bool) {
    let saved = std::env::var_os("DIHEDRA_FUZZ_INPUT");
    let mut accepted = 0;
    let mut failed = Vec::new();
    for number in numbers() {
        let random = &mut StdRng::seed_from_u64(number);
        let mut bytes = samples.choose(random).unwrap().clone();
        for _ in 0..1 << random.random_range(0..3) {
            bytes = mutated(bytes, samples, random);
        }
        let file = seal(bytes, random);
        if let Some(path) = &saved {
            std::fs::write(path, &file).unwrap();
        }
        match catch_unwind(|| check(&file)) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => {
                eprintln!("input {number}: {}\n", file[..file.len().min(600)].escape_ascii());
                failed.push(number);
            }
        }
    }
    assert!(failed.is_empty(), "these inputs failed: {failed:?}");
    // If all were refused, or none, the damage would not be testing much.
    let count = numbers().count() as u64;
    let is_mixed = (count / 100..count * 99 / 100).contains(&accepted);
    assert!(count < 600 || is_mixed, "{accepted} of {count} were accepted");
}

pub fn as_it_is(bytes: Vec<u8>, _: &mut StdRng) -> Vec<u8> {
    bytes
}

/// A refusal blames the input, in words that are safe to print.
pub fn accepted<T>(outcome: Result<T>) -> Option<T> {
    let check = |error: &Error| {
        let message = error.to_string();
        assert_eq!(error.kind(), ErrorKind::Input, "{message}");
        assert!(
            !message.is_empty() && for_terminal(&message) == message,
            "{message:?}"
        );
    };
    outcome.inspect_err(check).ok()
}
