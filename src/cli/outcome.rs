//! Stepping with a progress bar, and the figures that `run` and `bench` report.

use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::console::{Progress, say};
use super::series::SeriesOutput;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::grid::{Size, Soup, Space};
use crate::rule::Rule;
use crate::simulation::{Backend, EngineName, Simulation, Stretch};
use crate::view::rate_text;

/// How long the engine works before the progress bar, the clock and Ctrl+C are checked.
const TURN: Duration = Duration::from_millis(200);

pub struct Stepper {
    first: u64,
    progress: Progress,
    /// The time spent in stepping, including the wait for the GPU.
    pub spent: Duration,
    /// It gets the samples of each turn.
    pub series: Option<SeriesOutput>,
    /// Why the series was given up, if it was.
    series_failure: Option<Error>,
}

impl Stepper {
    pub fn new(first: u64, last: u64) -> Self {
        Self {
            first,
            progress: Progress::new(last - first, "generations"),
            spent: Duration::ZERO,
            series: None,
            series_failure: None,
        }
    }

    /// Steps for at most about [`TURN`], and says whether `target` is reached.
    pub fn turn(&mut self, simulation: &mut Simulation, target: u64) -> Result<bool> {
        let start = Instant::now();
        let reached = simulation.advance(target, Some(start + TURN));
        self.spent += start.elapsed();
        self.progress.show(simulation.generation() - self.first);
        if let Some(series) = &mut self.series
            && let Err(failure) = series.add(&simulation.take_samples())
        {
            self.note(format_args!("{failure}. The run goes on without its series"));
            (self.series, self.series_failure) = (None, Some(failure));
            simulation.end_series()?;
        }
        reached
    }

    /// Says something without spoiling the progress bar.
    pub fn note(&self, message: impl std::fmt::Display) {
        self.progress.aside(|| say(format_args!("note: {message}")));
    }

    pub fn take_series_failure(&mut self) -> Result<()> {
        self.series_failure.take().map_or(Ok(()), Err)
    }

    pub fn save_series(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.series
            .as_mut()
            .map_or(Ok(()), |series| series.save(simulation))
    }

    pub fn run_to(&mut self, simulation: &mut Simulation, target: u64) -> Result<()> {
        while !self.turn(simulation, target)? {}
        Ok(())
    }

    pub fn outcome(
        self,
        simulation: &mut Simulation,
        backend: &Backend,
        soup: Option<Soup>,
    ) -> Result<Outcome> {
        let generations = simulation.generation() - self.first;
        Outcome::new(simulation, backend, soup, generations, self.spent)
    }
}

pub struct Outcome {
    fields: Map<String, Value>,
    /// It is apart from the other fields, because a `Value` holds only 64 bits.
    population: u128,
    pub text: String,
}

/// Where a run has got to.
#[derive(Clone, Copy)]
pub struct Reached {
    pub rule: Rule,
    pub space: Space,
    pub size: Size,
    pub generation: u64,
    pub population: u128,
}

fn stretch_json(stretch: &Stretch) -> Value {
    json!({
        "engine": stretch.engine.text(),
        "from": stretch.from,
        "to": stretch.to,
        "seconds": stretch.time.as_secs_f64(),
    })
}

impl Outcome {
    /// For cells that were on no engine.
    pub fn of_no_run(reached: Reached) -> Self {
        Self::before_stepping(reached, None)
    }

    fn before_stepping(reached: Reached, soup: Option<Soup>) -> Self {
        let Reached {
            rule,
            space,
            size,
            generation,
            population,
        } = reached;
        let seed = soup
            .map(|soup| format!(", soup {}", soup.seed))
            .unwrap_or_default();
        let mut outcome = Self {
            fields: Map::new(),
            population,
            text: format!("{rule}, {space}{seed}: generation {generation}, population {population}"),
        };
        outcome.add(json!({
            "rule": rule.to_string(),
            "edges": space.edges().to_string(),
            "width": size.width,
            "height": size.height,
            "generation": generation,
            "population": null,
            "seed": soup.map(|soup| soup.seed),
            "density": soup.map(|soup| soup.density),
            "symmetry": soup.map(|soup| soup.symmetry.to_string()),
            "engine": "none",
            "engines": [],
            "adapter": null,
            "software_adapter": null,
            "seconds": 0.0,
            "cells_per_second": 0.0,
        }));
        outcome
    }

    pub fn new(
        simulation: &mut Simulation,
        backend: &Backend,
        soup: Option<Soup>,
        generations: u64,
        spent: Duration,
    ) -> Result<Self> {
        let rule = simulation.rule();
        let space = simulation.space();
        let size = simulation.extent()?.size();
        let generation = simulation.generation();
        let population = simulation.exact_population()?;
        let seconds = spent.as_secs_f64();
        let cells_per_second = if generations == 0 {
            0.0
        } else {
            size.cells() as f64 * generations as f64 / seconds
        };
        let engine = simulation.engine_name();
        let whole_run = vec![Stretch {
            engine,
            from: generation - generations,
            to: generation,
            time: spent,
        }];
        let stretches = Some(simulation.stretches())
            .filter(|stretches| stretches.len() > 1)
            .unwrap_or(whole_run);
        let gpu = backend
            .gpu()
            .filter(|_| stretches.iter().any(|stretch| stretch.engine == EngineName::Gpu));
        let adapter = gpu.map(|gpu| gpu.info().name.as_str());
        let mut outcome = Self::before_stepping(
            Reached {
                rule,
                space,
                size,
                generation,
                population,
            },
            soup,
        );
        if generations > 0 {
            // On the plane most of the bounding box is never stepped, so a rate of cells would be too high.
            let rate = space
                .size()
                .map(|_| format!(", {} cells/s", rate_text(cells_per_second)))
                .unwrap_or_default();
            let place = |stretch: &Stretch| {
                let name = match stretch.engine {
                    EngineName::Gpu => adapter.unwrap_or_default(),
                    EngineName::HashLife => "HashLife",
                    EngineName::Reference => "the CPU reference",
                };
                match stretch.to {
                    to if to == generation => name.to_owned(),
                    to => format!("{name} to generation {to}"),
                }
            };
            let places: Vec<String> = stretches.iter().map(place).collect();
            outcome.text += &format!("\n{seconds:.3} s{rate}, on {}", places.join(", then on "));
        }
        outcome.add(json!({
            "engine": engine.text(),
            "engines": stretches.iter().map(stretch_json).collect::<Vec<_>>(),
            "adapter": adapter,
            "software_adapter": gpu.map(|gpu| gpu.is_software()),
            "seconds": seconds,
            "cells_per_second": cells_per_second,
        }));
        Ok(outcome)
    }

    /// Takes in the fields of a JSON object.
    pub fn add(&mut self, object: Value) {
        if let Value::Object(fields) = object {
            self.fields.extend(fields);
        }
    }

    pub fn printed(self, json: bool) -> String {
        if json {
            let field = |(name, value): (String, Value)| match name.as_str() {
                "population" => format!("\"population\":{}", self.population),
                _ => format!("{}:{value}", Value::String(name)),
            };
            format!(
                "{{{}}}",
                self.fields.into_iter().map(field).collect::<Vec<_>>().join(",")
            )
        } else {
            self.text
        }
    }
}
