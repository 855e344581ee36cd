//! Says why a pattern is no entry, and which objects it leaves that could be.

use dihedra_core::analysis::{
    Fate, Identity, Limit, Limits, Object, about_trails, common_name, counted, identify, watch,
};
use dihedra_core::error::Error;
use dihedra_core::grid::Cells;
use dihedra_core::pattern::Notice;
use dihedra_core::rule::Rule;
use dihedra_core::view::grouped;

/// How far a pattern that did not repeat is followed, to see whether it settles or grows. That is enough for the
/// acorn and the puffer train. HashLife does this run, so it can go much further than the check did.
const FATE_LIMITS: Limits = Limits {
    generations: 1 << 15,
    work: 10_000_000,
    ..Limits::DEFAULT
};

const NO_OBJECT: &str = "the pattern is not a still life, an oscillator or a spaceship";
const TOO_LARGE: &str = "too large to check";
const UNDECIDED: &str = "the check ended with no answer";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    pub error: Error,
    /// The commonest first.
    pub offers: Vec<Offer>,
}

/// An object that a pattern settles into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub apgcode: String,
    pub name: Option<&'static str>,
}

impl Rejection {
    /// Adds what the pattern's reader said, which can be the cause: an oscillator on a torus may die on the plane.
    pub fn with_notices(mut self, notices: &[Notice]) -> Self {
        for notice in notices {
            self.error = Error::new(self.error.kind(), format!("{}; {notice}", self.error));
        }
        self
    }
}

impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        Self {
            error,
            offers: Vec::new(),
        }
    }
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        rejection.error
    }
}

/// The object, if the cells are periodic from generation 0.
pub fn sole_object(rule: &Rule, cells: &Cells, limits: Limits) -> Result<Object, Rejection> {
    let identity = identify(rule, cells, limits).map_err(|error| {
        // If the rule accepts an empty pattern and the states are its own, the cause is the pattern's size.
        match identify(rule, &Cells::default(), limits) {
            Ok(_) if u16::from(cells.highest_state()) < rule.states() => error.at(TOO_LARGE),
            _ => error,
        }
    })?;
    let work = limits.work.max(FATE_LIMITS.work);
    let fate = || watch(rule, cells, Limits { work, ..FATE_LIMITS });
    let (why, apgcodes) = match identity {
        Identity::Periodic { object, transient: 0 } => return Ok(object),
        Identity::Dies { .. } => (format!("{NO_OBJECT}: it {identity}"), Vec::new()),
        Identity::Periodic { ref object, .. } => match fate() {
            Fate::Settles {
                lifespan,
                census: Some(census),
                ..
            } if total(&census) > 1 => settles(lifespan, census),
            _ => (
                format!("{NO_OBJECT}: it {identity}"),
                vec![object.apgcode.clone()],
            ),
        },
        Identity::NotPeriodic { generations, limit } => of_fate(rule, fate(), unfinished(generations, limit)),
    };
    let offer = |apgcode: String| Offer {
        name: common_name(rule, &apgcode),
        apgcode,
    };
    Err(Rejection {
        error: Error::input(why),
        offers: apgcodes.into_iter().map(offer).collect(),
    })
}

/// The message and the offers for a pattern whose run reached a limit. `unfinished` describes that limit.
fn of_fate(rule: &Rule, fate: Fate, unfinished: String) -> (String, Vec<String>) {
    match fate {
        Fate::Grows(growth) => {
            let (cells, time) = (
                counted(growth.cells, "cell"),
                counted(growth.period, "generation"),
            );
            (
                format!(
                    "{NO_OBJECT}: it grows for ever, by {cells} every {time}{}",
                    about_trails(rule)
                ),
                Vec::new(),
            )
        }
        // The parts may repeat together, with a period that is past the limits.
        Fate::Settles {
            lifespan: 0,
            census: Some(census),
            has_ships,
        } if total(&census) > 1 => {
            let start = if has_ships {
                "the pattern".into()
            } else {
                format!("{UNDECIDED}: the pattern")
            };
            let why = format!(
                "{start} is {} separate objects, and as a whole it {unfinished}",
                total(&census)
            );
            (why, apgcodes(census))
        }
        Fate::Settles { lifespan: 0, .. } | Fate::Unknown { .. } => {
            (format!("{UNDECIDED}: the pattern {unfinished}"), Vec::new())
        }
        Fate::Settles {
            lifespan,
            census: Some(census),
            ..
        } => settles(lifespan, census),
        Fate::Settles { lifespan, .. } => (
            format!("{NO_OBJECT}: it settles at generation {lifespan}"),
            Vec::new(),
        ),
    }
}

fn settles(lifespan: u64, census: Vec<(String, u64)>) -> (String, Vec<String>) {
    let why = match total(&census) {
        0 => format!("dies at generation {lifespan}"),
        count => format!(
            "settles at generation {lifespan} into {}",
            counted(count, "object")
        ),
    };
    (format!("{NO_OBJECT}: it {why}"), apgcodes(census))
}

fn total(census: &[(String, u64)]) -> u64 {
    census.iter().map(|(_, count)| count).sum()
}

fn apgcodes(census: Vec<(String, u64)>) -> Vec<String> {
    census.into_iter().map(|(apgcode, _)| apgcode).collect()
}

fn unfinished(generations: u64, limit: Limit) -> String {
    let passed = |most: u64, what: &str| format!("when it passed the limit of {} {what}", grouped(most));
    let cause = match limit {
        Limit::Generations => "which is the limit".into(),
        Limit::Population(most) => passed(most, "live cells"),
        Limit::Side(most) => passed(most, "cells a side"),
        Limit::Work(most) => passed(most, "live cells, added up over its generations"),
    };
    format!("had not repeated by generation {}, {cause}", grouped(generations))
}
