//! The figures that `run` and `bench` report.

use std::time::Duration;

use dihedra::simulation::{EngineName, Stretch};
use dihedra::{Gpu, Grid, Result};
use dihedra_core::analysis::counted;
use dihedra_core::engine::Engine;
use dihedra_core::grid::{Size, Soup, Space};
use dihedra_core::rule::Rule;
use dihedra_core::view::rate_text;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Summary {
    rule: String,
    edges: String,
    width: u64,
    height: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    boards: Option<u64>,
    generation: u64,
    population: u128,
    seed: Option<u64>,
    density: Option<f64>,
    symmetry: Option<String>,
    engine: &'static str,
    engines: Vec<EngineRun>,
    adapter: Option<String>,
    software_adapter: Option<bool>,
    seconds: f64,
    cells_per_second: f64,
    #[serde(skip)]
    pub text: String,
}

#[derive(Serialize)]
struct EngineRun {
    engine: &'static str,
    from: u64,
    to: u64,
    seconds: f64,
}

/// Where a run has got to.
pub struct Reached {
    pub rule: Rule,
    pub space: Space,
    pub size: Size,
    pub generation: u64,
    pub population: u128,
}

impl Summary {
    /// For cells that no engine has stepped.
    pub fn of_no_run(reached: Reached, soup: Option<Soup>) -> Self {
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
        Self {
            rule: rule.to_string(),
            edges: space.edges().to_string(),
            width: size.width,
            height: size.height,
            generation,
            population,
            seed: soup.map(|soup| soup.seed),
            density: soup.map(|soup| soup.density),
            symmetry: soup.map(|soup| soup.symmetry.to_string()),
            engine: "none",
            text: format!("{rule}, {space}{seed}: generation {generation}, population {population}"),
            ..Self::default()
        }
    }

    /// For boards that were stepped from generation 0, on `gpu` or else on the reference.
    pub fn of_boards(reached: Reached, boards: u64, gpu: Option<&Gpu>, spent: Duration) -> Self {
        let (generation, seconds) = (reached.generation, spent.as_secs_f64());
        let cells = reached.size.cells() as f64 * boards as f64 * generation as f64;
        let cells_per_second = cells / seconds.max(1e-9);
        let engine = gpu.map_or(EngineName::Reference, |_| EngineName::Gpu).text();
        let summary = Self::of_no_run(reached, None);
        let (rate, place) = (
            rate_text(cells_per_second),
            gpu.map_or("the CPU reference", Gpu::name),
        );
        Self {
            boards: Some(boards),
            engine,
            engines: vec![EngineRun {
                engine,
                from: 0,
                to: generation,
                seconds,
            }],
            adapter: gpu.map(|gpu| gpu.name().to_owned()),
            software_adapter: gpu.map(Gpu::is_software),
            seconds,
            cells_per_second,
            text: format!(
                "{} of {}\n{seconds:.3} s, {rate} cells/s, on {place}",
                counted(boards, "board"),
                summary.text
            ),
            ..summary
        }
    }

    pub fn new(grid: &mut Grid, soup: Option<Soup>, generations: u64, spent: Duration) -> Result<Self> {
        let simulation = grid.simulation_mut();
        let rule = simulation.rule().clone();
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
        let gpu = grid
            .backend()
            .gpu()
            .filter(|_| stretches.iter().any(|stretch| stretch.engine == EngineName::Gpu));
        let adapter = gpu.map(Gpu::name);
        let mut summary = Self::of_no_run(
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
            summary.text += &format!("\n{seconds:.3} s{rate}, on {}", places.join(", then on "));
        }
        let engine_run = |stretch: &Stretch| EngineRun {
            engine: stretch.engine.text(),
            from: stretch.from,
            to: stretch.to,
            seconds: stretch.time.as_secs_f64(),
        };
        Ok(Self {
            engine: engine.text(),
            engines: stretches.iter().map(engine_run).collect(),
            adapter: adapter.map(str::to_owned),
            software_adapter: gpu.map(Gpu::is_software),
            seconds,
            cells_per_second,
            ..summary
        })
    }
}
