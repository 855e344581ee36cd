//! A built-in pattern, and shorthands for writing the lists of them.

use std::fmt;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub name: &'static str,
    pub about: &'static str,
    /// The canonical text of its rule.
    pub rule: &'static str,
    pub claim: Claim,
    pub(super) rle: &'static str,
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
    /// Travels, and once its trail has settled leaves `growth` more live cells in each `period`.
    Puffer {
        period: u64,
        growth: u64,
    },
    /// Its population grows with the square of its age.
    Breeder,
    /// Turns the glider that comes with it, which leaves in this direction.
    Reflector {
        dx: i64,
        dy: i64,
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
            Self::Puffer { period, .. } => format!("puffer, period {period}"),
            Self::Breeder => "breeder, grows quadratically".into(),
            Self::Reflector { .. } => "reflector".into(),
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
pub(super) const fn entry(name: &'static str, claim: Claim, about: &'static str, rle: &'static str) -> Entry {
    Entry {
        name,
        about,
        rule: "B3/S23",
        claim,
        rle,
    }
}

impl Entry {
    pub(super) const fn under(self, rule: &'static str) -> Self {
        Self { rule, ..self }
    }
}

pub(super) const STILL: Claim = Claim::StillLife;

pub(super) const fn period(period: u64) -> Claim {
    Claim::Oscillator { period }
}

pub(super) const fn ship(period: u64, dx: i64, dy: i64) -> Claim {
    Claim::Spaceship { period, dx, dy }
}

pub(super) const fn gun(period: u64, growth: u64) -> Claim {
    Claim::Gun { period, growth }
}

pub(super) const fn settles(lifespan: u64, population: u64) -> Claim {
    Claim::Methuselah { lifespan, population }
}

pub(super) const fn puffer(period: u64, growth: u64) -> Claim {
    Claim::Puffer { period, growth }
}
