//! What a pattern is, for users of the library and for `dihedra identify --json`.

use std::fmt;

use dihedra_core::analysis::{Fate, Identity, Limits, Report};
use dihedra_core::engine::{self, Engine as _};
use serde::{Serialize, Serializer};

use crate::simulation::{Source, Subject};
use crate::{Context, Error, Grid, Result};

/// What a pattern does when it runs alone on the infinite plane. It displays and serializes as `dihedra identify`
/// prints it. A field is `None` where it does not apply.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Identification {
    /// The rule that it is named under. A History or Super pattern usually goes by the plain rule.
    pub rule: String,
    /// `still life`, `oscillator`, `spaceship`, `dies` or `not periodic`.
    pub kind: &'static str,
    /// The period of the cells, taken as one object.
    pub period: Option<u64>,
    /// How far they move to the right in a period.
    pub dx: Option<i64>,
    /// How far they move down in a period.
    pub dy: Option<i64>,
    /// The object's name, which is the same for every phase and orientation.
    pub apgcode: Option<String>,
    /// Its common name, such as `glider`.
    pub name: Option<&'static str>,
    /// The population of the phase that the apgcode spells.
    pub population: Option<u64>,
    /// How many generations it takes to become that object.
    pub transient: Option<u64>,
    /// When it dies, or how far it was run without repeating.
    pub generation: Option<u64>,
    /// The kind, the period and the apgcode in words.
    pub summary: String,
    /// The generation from which only periodic objects that never meet remain.
    pub lifespan: Option<u64>,
    /// Those objects' apgcodes and counts.
    #[serde(serialize_with = "as_map")]
    pub census: Option<Vec<(String, u64)>>,
    /// How it grows, if it does so steadily for ever.
    pub growth: Option<Growth>,
    /// The mean number of cells that change in a generation.
    pub heat: Option<f64>,
    /// The share of an oscillator's cells that ever change.
    pub volatility: Option<f64>,
    /// The number of those cells.
    pub rotor: Option<u64>,
    /// The summary again, if marks were left out to get it.
    pub without_marks: Option<String>,
    /// What the text held that was not used, such as a second pattern. Each is a message for a person.
    #[serde(skip)]
    pub notices: Vec<String>,
    #[serde(skip)]
    text: String,
}

/// Steady growth, such as a gun's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// The least period in which every gun and engine is back in the same phase.
    pub period: u64,
    /// The live cells gained in a period.
    pub cells: u64,
}

fn as_map<S: Serializer>(
    census: &Option<Vec<(String, u64)>>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    match census {
        Some(census) => serializer.collect_map(census.iter().map(|(apgcode, count)| (apgcode, count))),
        None => serializer.serialize_none(),
    }
}

/// Runs a pattern's text alone on the infinite plane, under its own rule or else Life. It needs no GPU, and has the
/// limits of `dihedra identify`.
///
/// ```
/// let found = dihedra::identify("bo$2bo$3o!")?;
/// assert_eq!((found.name, found.period), (Some("glider"), Some(4)));
/// assert_eq!(dihedra::identify("b2o$2o$bo!")?.lifespan, Some(1103));
/// # Ok::<(), dihedra::Error>(())
/// ```
pub fn identify(text: &str) -> Result<Identification> {
    let source = Source::Text(text.to_owned());
    Identification::of(&Subject::read(&source, None, &Context::default())?, None)
}

impl Grid {
    /// As [`identify`], for the present cells. Generations are counted from now, and the grid's edges are ignored.
    pub fn identify(&mut self) -> Result<Identification> {
        // The exact limits come later. This check only spares reading a huge grid.
        let (population, limit) = (self.exact_population()?, Limits::READING_MEMORY / 32);
        if population > limit.into() {
            return Err(Error::input(format!(
                "the grid has {population} live cells, which is too many to identify"
            )));
        }
        let cells = engine::cells(&mut self.simulation)?;
        let subject = Subject::new(
            self.simulation.rule(),
            cells,
            Some(self.simulation.space()),
            self.generation(),
        )?;
        Identification::of(&subject, None)
    }
}

fn text_of(report: &Report) -> String {
    let mut lines = vec![report.headline()];
    // A spaceship's answer is one line, as a still life's is.
    let oscillates = report.activity.is_some_and(|activity| activity.rotor.is_some());
    lines.extend(report.activity_line().filter(|_| oscillates));
    let row = |(count, name)| format!("{count:>6}  {name}");
    lines.extend(report.census_rows().into_iter().map(row));
    lines.join("\n")
}

impl fmt::Display for Identification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// For viewers and tools. This may change between releases.
impl Identification {
    /// Runs the subject for at most `generations`, or else for as long as [`identify`] does.
    pub fn of(subject: &Subject, generations: Option<u64>) -> Result<Self> {
        let report = Report::of(&subject.rule, &subject.cells, generations)?;
        let (kind, transient, generation) = match report.identity {
            Identity::Periodic {
                ref object,
                transient,
            } => (object.kind.name(), Some(transient), None),
            Identity::Dies { generation } => ("dies", None, Some(generation)),
            Identity::NotPeriodic { generations, .. } => ("not periodic", None, Some(generations)),
        };
        let (lifespan, growth) = match report.fate {
            Fate::Settles { lifespan, .. } => (Some(lifespan), None),
            Fate::Grows(growth) => (None, Some(growth)),
            Fate::Unknown { .. } => (None, None),
        };
        let object = report.object();
        let rotor = report.activity.and_then(|activity| activity.rotor);
        Ok(Self {
            rule: subject.rule.to_string(),
            kind,
            period: object.map(|object| object.period),
            dx: object.map(|object| object.dx),
            dy: object.map(|object| object.dy),
            apgcode: object.map(|object| object.apgcode.clone()),
            name: report.name,
            population: object.map(|object| object.population),
            transient,
            generation,
            summary: report.identity.to_string(),
            lifespan,
            census: report.census().cloned(),
            growth: growth.map(|growth| Growth {
                period: growth.period,
                cells: growth.cells,
            }),
            heat: report.activity.map(|activity| activity.heat),
            volatility: rotor.map(|rotor| rotor.volatility),
            rotor: rotor.map(|rotor| rotor.cells),
            without_marks: subject.is_converted.then(|| report.identity.to_string()),
            notices: subject.notices.iter().map(ToString::to_string).collect(),
            text: text_of(&report),
        })
    }
}
