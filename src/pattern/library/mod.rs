//! The built-in patterns, by name. The tests run each one and hold it to its claim.

mod classics;
mod d3;

use std::fmt;
use std::io::Cursor;

use super::text::{Text, quoted};
use super::{Notes, Pattern, ReadOptions, sniff};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub name: &'static str,
    pub about: &'static str,
    /// The canonical text of its rule.
    pub rule: &'static str,
    pub claim: Claim,
    rle: &'static str,
}

/// What a pattern does on the infinite plane. Every period is the least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    StillLife,
    Oscillator {
        period: u64,
    },
    Spaceship {
        period: u64,
        dx: i64,
        dy: i64,
    },
    /// Comes back every `period` generations, with `growth` more live cells on their way out.
    Gun {
        period: u64,
        growth: u64,
    },
    /// From generation `lifespan` on, only still lifes, oscillators and escaping spaceships are left.
    Methuselah {
        lifespan: u64,
        population: u64,
    },
    /// Is two copies of itself after `period` generations.
    Replicator {
        period: u64,
    },
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::StillLife => "still life".into(),
            Self::Oscillator { period } => format!("oscillator, period {period}"),
            Self::Spaceship { period, dx, dy } => format!("spaceship, ({dx}, {dy}) in {period}"),
            Self::Gun { period, .. } => format!("gun, period {period}"),
            Self::Methuselah {
                lifespan,
                population: 0,
            } => format!("methuselah, gone at {lifespan}"),
            Self::Methuselah { lifespan, population } => {
                format!("methuselah, {population} cells at {lifespan}")
            }
            Self::Replicator { period } => format!("replicator, doubles in {period}"),
        })
    }
}

/// Under Life, unless [`Entry::under`] says otherwise.
const fn entry(name: &'static str, claim: Claim, about: &'static str, rle: &'static str) -> Entry {
    Entry {
        name,
        about,
        rule: "B3/S23",
        claim,
        rle,
    }
}

impl Entry {
    const fn under(self, rule: &'static str) -> Self {
        Self { rule, ..self }
    }
}

const STILL: Claim = Claim::StillLife;

const fn period(period: u64) -> Claim {
    Claim::Oscillator { period }
}

const fn ship(period: u64, dx: i64, dy: i64) -> Claim {
    Claim::Spaceship { period, dx, dy }
}

const fn gun(period: u64, growth: u64) -> Claim {
    Claim::Gun { period, growth }
}

const fn settles(lifespan: u64, population: u64) -> Claim {
    Claim::Methuselah { lifespan, population }
}

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    classics::CLASSICS.iter().chain(d3::FINDS)
}

/// Case, spaces and punctuation in `name` do not matter.
pub fn find(name: &str) -> Result<Pattern> {
    let bare = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let wanted = bare(name);
    let Some(entry) = entries().find(|entry| bare(entry.name) == wanted) else {
        let is_near = |known: &&str| {
            wanted.len() > 2 && (bare(known).contains(&wanted) || wanted.contains(&bare(known)))
        };
        let near: Vec<_> = entries()
            .map(|entry| entry.name)
            .filter(is_near)
            .take(5)
            .collect();
        let hint = if near.is_empty() {
            String::new()
        } else {
            format!("did you mean {}? ", near.join(" or "))
        };
        return Err(Error::input(format!(
            "no built-in pattern is named {}; {hint}`dihedra patterns` lists them",
            quoted(name)
        )));
    };
    let file = format!("x = 0, y = 0, rule = {}\n{}", entry.rule, entry.rle);
    let mut pattern = sniff::read(Text::new(Cursor::new(file)), &ReadOptions::default())?;
    pattern.header.notes = Notes {
        name: Some(entry.name.into()),
        author: None,
        comments: vec![entry.about.into()],
    };
    Ok(pattern)
}
