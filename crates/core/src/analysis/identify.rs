//! Runs a pattern alone on the plane until it repeats, dies or passes a limit.

use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::apgcode::LeastShape;
use super::small_pattern::{SmallPattern, check_size};
use crate::error::{Error, Result};
use crate::grid::{Cells, Point, Space};
use crate::rule::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The transient and the period together.
    pub generations: u64,
    /// The most live cells, and the longest side, in any one generation.
    pub population: u64,
    pub side: u64,
    /// The populations of all the generations, added up. The time that a run takes is proportional to this.
    pub work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Which of the [`Limits`] ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Generations,
    Population(u64),
    Side(u64),
    Work(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    StillLife,
    Oscillator,
    Spaceship,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub kind: Kind,
    pub period: u64,
    /// How far the pattern, oriented as it was given, moves in a period.
    pub dx: i64,
    pub dy: i64,
    /// The same for every phase, and under every symmetry of the rule.
    pub apgcode: String,
    /// Of the phase that the apgcode spells.
    pub population: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Identity {
    /// From generation `transient` on, the pattern is this object.
    Periodic { object: Object, transient: u64 },
    /// This is the first generation with no live cell.
    Dies { generation: u64 },
    /// No shape repeats up to this generation.
    NotPeriodic { generations: u64, limit: Limit },
}

/// The cells are taken as one object, however far apart they lie. Fails if they start beyond the limits, or
/// if the rule has no objects (rings, and B0 with more than two states).
pub fn identify(rule: &Rule, cells: &Cells, limits: Limits) -> Result<Identity> {
    // A cell costs time for each run in its neighbourhood.
    let runs = rule.as_wide().map_or(0, |rule| rule.definition.runs.len() as u64);
    let limits = Limits {
        side: limits.side.min(SmallPattern::MAX_SIDE),
        population: limits.population.min(SmallPattern::most_to_step(rule)),
        work: limits.work / runs.max(1),
        ..limits
    };
    check_size(cells, limits.side, limits.population)?;
    let mut now = SmallPattern::new(rule, cells)?;
    let mut seen = FxHashMap::default();
    let mut generation = 0;
    let mut work = 0;
    loop {
        if now.population() == 0 {
            return Ok(Identity::Dies { generation });
        }
        if now.is_in_step()
            && let Some(transient) = seen.insert(fingerprint(&now), generation)
        {
            // Two shapes can share a fingerprint, so the cells are compared too.
            if let Some(object) = object(rule, now.clone(), generation - transient) {
                return Ok(Identity::Periodic { object, transient });
            }
        }
        work += now.population();
        let size = now.bounds().size();
        if let Some(limit) = limits.passed(generation, now.population(), size.width.max(size.height), work) {
            return Ok(Identity::NotPeriodic {
                generations: generation,
                limit,
            });
        }
        now.step();
        generation += 1;
    }
}

/// The cells of a grid or a file as [`identify`] takes them: placed as on the plane, and under a rule that alternates, in
/// an even generation.
pub fn as_on_the_plane(
    rule: &Rule,
    mut cells: Cells,
    space: Option<Space>,
    generation: u64,
) -> Result<Cells> {
    let shift = rule.lattice().shift_onto(space.unwrap_or(Space::Infinite));
    cells.translate(Point::new(-shift.x, -shift.y));
    if generation.is_multiple_of(2) || !rule.relative().alternates() {
        return Ok(cells);
    }
    let mut pattern = SmallPattern::new(rule, &cells)?.in_odd_generation();
    check_size(&cells, SmallPattern::MAX_SIDE, SmallPattern::most_to_step(rule))?;
    pattern.step();
    Ok(pattern.cells())
}

fn fingerprint(pattern: &SmallPattern) -> u64 {
    pattern.shape().iter().fold(0x243f_6a88_85a3_08d3, |hash, cell| {
        let packed = (cell.y as u64) << 36 | (cell.x as u64) << 8 | u64::from(cell.state);
        let wide = u128::from(hash ^ packed) * 0x9e37_79b9_7f4a_7c15;
        wide as u64 ^ (wide >> 64) as u64
    })
}

/// The object that `phase` is, if its shape comes back after `period` generations.
fn object(rule: &Rule, mut phase: SmallPattern, period: u64) -> Option<Object> {
    let first = phase.clone();
    let mut least = LeastShape::new(rule);
    for _ in 0..period {
        if phase.is_in_step() {
            least.add_phase(&phase);
        }
        phase.step();
    }
    if phase.shape() != first.shape() {
        return None;
    }
    let (dx, dy) = (
        phase.bounds().left - first.bounds().left,
        phase.bounds().top - first.bounds().top,
    );
    let (shape, population) = least.finish();
    let (kind, apgcode) = match (dx, dy, period) {
        (0, 0, 1) => (Kind::StillLife, format!("xs{population}_{shape}")),
        (0, 0, _) => (Kind::Oscillator, format!("xp{period}_{shape}")),
        _ => (Kind::Spaceship, format!("xq{period}_{shape}")),
    };
    Some(Object {
        kind,
        period,
        dx,
        dy,
        apgcode,
        population,
    })
}

impl Limits {
    pub const DEFAULT: Self = Self {
        generations: 10_000,
        population: 100_000,
        side: 65_536,
        work: 50_000_000,
    };

    /// The bytes for reading a pattern: far more than any within the limits needs.
    pub const READING_MEMORY: u64 = 64 << 20;

    pub(super) fn passed(self, generation: u64, population: u64, side: u64, work: u64) -> Option<Limit> {
        if generation >= self.generations {
            Some(Limit::Generations)
        } else if population > self.population {
            Some(Limit::Population(self.population))
        } else if side > self.side {
            Some(Limit::Side(self.side))
        } else {
            (work > self.work).then_some(Limit::Work(self.work))
        }
    }
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::StillLife, Self::Oscillator, Self::Spaceship];

    /// As people, JSON and the catalogue spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.to_lowercase().replace(['-', '_'], " ");
        let kind = Self::ALL.into_iter().find(|kind| kind.name() == name);
        kind.ok_or_else(|| Error::input("a kind is still-life, oscillator or spaceship"))
    }
}

/// The kind, the period and any speed, without the apgcode.
impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { period, dx, dy, .. } = self;
        match self.kind {
            Kind::StillLife => f.write_str("still life"),
            Kind::Oscillator => write!(f, "oscillator, period {period}"),
            Kind::Spaceship => write!(f, "spaceship, period {period}, moves ({dx}, {dy})"),
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Periodic { object, transient: 0 } => write!(f, "{object}: {}", object.apgcode),
            Self::Periodic { object, transient } => {
                write!(
                    f,
                    "settles at generation {transient} as {object}: {}",
                    object.apgcode
                )
            }
            Self::Dies { generation } => write!(f, "dies at generation {generation}"),
            Self::NotPeriodic { generations, limit } => {
                write!(f, "not periodic within {generations} generations")?;
                match limit {
                    Limit::Generations => Ok(()),
                    Limit::Population(most) => write!(f, ", when it passed the limit of {most} live cells"),
                    Limit::Side(most) => write!(f, ", when it passed the limit of {most} cells a side"),
                    Limit::Work(most) => {
                        write!(f, ", when its generations' populations added up to over {most}")
                    }
                }
            }
        }
    }
}
