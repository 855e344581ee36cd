//! Classic patterns by name. The tests run each one and hold it to its claim.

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
            Self::Methuselah { lifespan, population: 0 } => format!("methuselah, gone at {lifespan}"),
            Self::Methuselah { lifespan, population } => {
                format!("methuselah, {population} cells at {lifespan}")
            }
            Self::Replicator { period } => format!("replicator, doubles in {period}"),
        })
    }
}

const fn life(name: &'static str, claim: Claim, about: &'static str, rle: &'static str) -> Entry {
    Entry { name, about, rule: "B3/S23", claim, rle }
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

pub const ENTRIES: &[Entry] = &[
    life("block", STILL, "the commonest still life", "2o$2o!"),
    life("beehive", STILL, "the second commonest still life", "b2o$o2bo$b2o!"),
    life("loaf", STILL, "a still life of seven cells", "b2o$o2bo$bobo$2bo!"),
    life("boat", STILL, "the only still life of five cells", "2o$obo$bo!"),
    life("ship", STILL, "a boat with one more corner", "2o$obo$b2o!"),
    life("tub", STILL, "four cells around a hole", "bo$obo$bo!"),
    life("pond", STILL, "a ring of eight cells", "b2o$o2bo$o2bo$b2o!"),
    life("eater", STILL, "swallows a glider and recovers", "2o$obo$2bo$2b2o!"),
    life("blinker", period(2), "the smallest oscillator", "3o!"),
    life("toad", period(2), "two offset rows of three", "b3o$3o!"),
    life("beacon", period(2), "two blocks whose corners flash", "2o$2o$2b2o$2b2o!"),
    life("clock", period(2), "six cells that seem to turn", "2bo$obo$bobo$bo!"),
    life(
        "pulsar",
        period(3),
        "the commonest oscillator of period 3",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    ),
    life("figure-eight", period(8), "two squares of nine, corner to corner", "3o$3o$3o$3b3o$3b3o$3b3o!"),
    life(
        "galaxy",
        period(8),
        "Jan Kok's four-armed spiral",
        "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!",
    ),
    life("pentadecathlon", period(15), "what a row of ten becomes", "2bo4bo$2ob4ob2o$2bo4bo!"),
    life(
        "queen-bee-shuttle",
        period(30),
        "the moving part of Gosper's gun, between two blocks",
        "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!",
    ),
    life("glider", ship(4, 1, 1), "the smallest spaceship", "bo$2bo$3o!"),
    life("lwss", ship(4, -2, 0), "the lightweight spaceship", "bo2bo$o$o3bo$4o!"),
    life("mwss", ship(4, -2, 0), "the middleweight spaceship", "3bo$bo3bo$o$o4bo$5o!"),
    life("hwss", ship(4, -2, 0), "the heavyweight spaceship", "3b2o$bo4bo$o$o5bo$6o!"),
    life(
        "loafer",
        ship(7, -1, 0),
        "a slow spaceship that pushes a loaf",
        "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!",
    ),
    life(
        "copperhead",
        ship(10, 0, -1),
        "a spaceship at a tenth of the speed of light",
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!",
    ),
    life(
        "glider-gun",
        gun(30, 5),
        "Bill Gosper's gun, the first pattern known to grow for ever",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    ),
    life(
        "simkin-gun",
        gun(120, 5),
        "Michael Simkin's glider gun",
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!",
    ),
    life("r-pentomino", settles(1103, 116), "five cells that send out six gliders", "b2o$2o$bo!"),
    life("b-heptomino", settles(148, 28), "a common spark of activity", "ob2o$3o$bo!"),
    life("pi-heptomino", settles(173, 55), "a symmetric burst", "3o$obo$obo!"),
    life("diehard", settles(130, 0), "seven cells that vanish at last", "6bo$2o$bo3b3o!"),
    life("acorn", settles(5206, 633), "Charles Corderman's seven cells", "bo$3bo$2o2b3o!"),
    life("rabbits", settles(17331, 1744), "Andrew Trevorrow's nine cells", "o3b3o$3o2bo$bo!"),
    life("replicator", Claim::Replicator { period: 12 }, "HighLife's copier", "2b3o$bo2bo$o3bo$o2bo$3o!")
        .under("B36/S23"),
    life("moon", ship(1, -1, 0), "a spaceship of Seeds, at the speed of light", "bo$o$o$bo!").under("B2/S"),
    life("brain-ship", ship(1, 0, -1), "the smallest spaceship of Brian's Brain", "2A$2B!").under("B2/S/C3"),
    life("star-wars-ship", ship(1, 0, -1), "a common spaceship of Star Wars", "2A$2B$2C!")
        .under("B2/S345/C4"),
    life("t-ship", ship(5, 0, -1), "the common spaceship of tlife", "bo$3o!").under("B3/S2-i34q"),
];

/// Case, spaces and punctuation in `name` do not matter.
pub fn find(name: &str) -> Result<Pattern> {
    let bare = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let wanted = bare(name);
    let Some(entry) = ENTRIES.iter().find(|entry| bare(entry.name) == wanted) else {
        let is_near = |known: &&str| {
            wanted.len() > 2 && (bare(known).contains(&wanted) || wanted.contains(&bare(known)))
        };
        let near: Vec<_> = ENTRIES.iter().map(|entry| entry.name).filter(is_near).collect();
        let hint =
            if near.is_empty() { String::new() } else { format!("did you mean {}? ", near.join(" or ")) };
        return Err(Error::input(format!(
            "no built-in pattern is named {}; {hint}`dihedra patterns` lists them",
            quoted(name)
        )));
    };
    let file = format!("x = 0, y = 0, rule = {}\n{}", entry.rule, entry.rle);
    let mut pattern = sniff::read(Text::new(Cursor::new(file)), &ReadOptions::default())?;
    pattern.header.notes =
        Notes { name: Some(entry.name.into()), author: None, comments: vec![entry.about.into()] };
    Ok(pattern)
}
