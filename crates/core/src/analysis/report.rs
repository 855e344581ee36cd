//! All that `identify` and the window say about a pattern.

use super::activity::Activity;
use super::common_names::common_name;
use super::fate::{Course, Fate, ObjectCounts, census_of_cycle, watch};
use super::identify::{Identity, Kind, Limit, Limits, Object, identify};
use super::outgrow::outgrow;
use super::small_pattern::SmallPattern;
use crate::error::Result;
use crate::grid::Cells;
use crate::rule::Rule;

/// How far a pattern's fate is followed, unless the user says.
const FATE_GENERATIONS: u64 = 1 << 17;

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// What the cells are, taken as one object.
    pub identity: Identity,
    pub name: Option<&'static str>,
    pub fate: Fate,
    pub activity: Option<Activity>,
    /// The rule that the fate is under.
    rule: Rule,
}

impl Report {
    /// Without `generations`, the fate is followed for longer than the search for a repeat. Fails as [`identify`] does.
    pub fn of(rule: &Rule, cells: &Cells, generations: Option<u64>) -> Result<Self> {
        let usual = Limits::DEFAULT;
        let asked = generations.unwrap_or(usual.generations);
        let limits = Limits {
            generations: asked,
            work: usual.work * asked.div_ceil(usual.generations),
            ..usual
        };
        let fate_limits = Limits {
            generations: generations.unwrap_or(FATE_GENERATIONS),
            ..limits
        };
        let early = unless_it_swells(rule, cells, limits)?;
        let fate = match early {
            None | Some(Identity::NotPeriodic { .. }) => Some(watch(rule, cells, fate_limits)),
            Some(_) => None,
        };
        let quickly = || {
            let course = Course::new(rule, cells, u64::MAX)?;
            let is_quicker = match fate.as_ref()? {
                Fate::Grows(_) => true,
                Fate::Settles { .. } => false,
                Fate::Unknown { .. } => course.takes_whole_rows,
            };
            is_quicker.then(|| outgrow(course, limits))?
        };
        let identity = match early.or_else(quickly) {
            Some(identity) => identity,
            None => identify(rule, cells, limits)?,
        };
        let name = object_of(&identity).and_then(|object| common_name(rule, &object.apgcode));
        let (fate, activity) = match identity {
            Identity::Periodic {
                ref object,
                transient,
            } => of_cycle(rule, cells, object, transient)?,
            Identity::Dies { generation } => (settles(generation, Some(ObjectCounts::new()), false), None),
            Identity::NotPeriodic { generations, .. } => {
                (fate.unwrap_or(Fate::Unknown { generations }), None)
            }
        };
        Ok(Self {
            identity,
            name,
            fate,
            activity,
            rule: rule.clone(),
        })
    }

    /// The object that the cells become.
    pub fn object(&self) -> Option<&Object> {
        object_of(&self.identity)
    }

    pub fn census(&self) -> Option<&ObjectCounts> {
        match &self.fate {
            Fate::Settles { census, .. } => census.as_ref(),
            _ => None,
        }
    }

    /// The answer in one line.
    pub fn headline(&self) -> String {
        let identity = &self.identity;
        let told = match (identity, &self.fate) {
            (Identity::NotPeriodic { .. }, Fate::Grows(growth)) => format!(
                "grows for ever: period {}, gains {} in each{}",
                growth.period,
                counted(growth.cells, "cell"),
                about_trails(&self.rule)
            ),
            // Ash that stays in place repeats as a whole too, but it is no one object.
            (Identity::Periodic { transient: 1.., .. }, Fate::Settles { lifespan, .. })
                if let Some(count @ 2..) = self.object_count() =>
            {
                format!("settles at generation {lifespan} into {count} objects")
            }
            (Identity::Periodic { object, .. }, _) if let Some(count @ 2..) = self.object_count() => {
                format!(
                    "{count} objects, which together are {}: {}",
                    with_article(object),
                    object.apgcode
                )
            }
            (Identity::NotPeriodic { .. }, Fate::Settles { lifespan, .. }) => match self.object_count() {
                Some(0) => format!("dies at generation {lifespan}"),
                Some(count) => format!(
                    "settles at generation {lifespan} into {}",
                    counted(count, "object")
                ),
                None => format!("settles at generation {lifespan}"),
            },
            (
                &Identity::NotPeriodic {
                    generations: shape, ..
                },
                &Fate::Unknown { generations },
            ) if generations > shape => {
                format!("{identity}; neither settled nor growing steadily by generation {generations}")
            }
            _ => identity.to_string(),
        };
        let name = self.name.map(|name| format!(" ({name})")).unwrap_or_default();
        told + &name
    }

    /// The heat, and an oscillator's volatility and rotor.
    pub fn activity_line(&self) -> Option<String> {
        let Activity { heat, rotor } = self.activity?;
        let rounded = |number: f64| (number * 100.0).round() / 100.0;
        let rotor = rotor.map(|rotor| {
            let (volatility, cells) = (rounded(rotor.volatility), counted(rotor.cells, "cell"));
            format!(", volatility {volatility}, a rotor of {cells}")
        });
        Some(format!("heat {}{}", rounded(heat), rotor.unwrap_or_default()))
    }

    /// Each kind's count, and its apgcode with any common name, unless the headline names the only object.
    pub fn census_rows(&self) -> Vec<(u64, String)> {
        let is_named = self.object().is_some();
        let census = self
            .census()
            .filter(|_| !is_named || self.object_count() != Some(1));
        let row = |(apgcode, count): &(String, u64)| match common_name(&self.rule, apgcode) {
            Some(name) => (*count, format!("{apgcode} ({name})")),
            None => (*count, apgcode.clone()),
        };
        census.into_iter().flatten().map(row).collect()
    }

    fn object_count(&self) -> Option<u64> {
        Some(self.census()?.iter().map(|(_, count)| count).sum())
    }
}

/// A number and its noun, like "1 cell" or "5 cells".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What to add where a pattern is said to grow. Under a rule that annotates another, even a glider leaves a trail.
pub fn about_trails(rule: &Rule) -> &'static str {
    match rule.underlying() {
        Some(_) => ", if trails count; they do, because it has boundary cells",
        None => "",
    }
}

fn with_article(object: &Object) -> String {
    format!(
        "{} {object}",
        if object.kind == Kind::Oscillator {
            "an"
        } else {
            "a"
        }
    )
}

fn object_of(identity: &Identity) -> Option<&Object> {
    match identity {
        Identity::Periodic { object, .. } => Some(object),
        _ => None,
    }
}

fn settles(lifespan: u64, census: Option<ObjectCounts>, has_ships: bool) -> Fate {
    Fate::Settles {
        lifespan,
        census,
        has_ships,
    }
}

/// What [`identify`] says, or `None` if the population doubles first. `outgrow` is quicker for such patterns.
fn unless_it_swells(rule: &Rule, cells: &Cells, limits: Limits) -> Result<Option<Identity>> {
    let population = limits
        .population
        .min(cells.population().saturating_mul(2).saturating_add(400));
    Ok(match identify(rule, cells, Limits { population, ..limits })? {
        Identity::NotPeriodic {
            limit: Limit::Population(passed),
            ..
        } if passed == population && population < limits.population => None,
        identity => Some(identity),
    })
}

/// The fate and the activity of cells that are `object` from generation `transient` on.
fn of_cycle(rule: &Rule, cells: &Cells, object: &Object, transient: u64) -> Result<(Fate, Option<Activity>)> {
    let mut phase = SmallPattern::new(rule, cells)?;
    (0..transient).for_each(|_| phase.step());
    let moves = object.kind == Kind::Spaceship;
    let census = census_of_cycle(rule, &phase.cells(), object.period);
    let activity = (object.kind != Kind::StillLife).then(|| Activity::of(&phase, object.period, moves));
    Ok((settles(transient, census, moves), activity))
}
