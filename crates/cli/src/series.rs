//! Where `--series` goes: a table of every sample, or a drawing of the curve.

use std::path::{Path, PathBuf};

use dihedra::export::Curve;
use dihedra::simulation::{Simulation, Start};
use dihedra_core::engine::{Engine, Sample, Stops};
use dihedra_core::error::{Error, Result};
use dihedra_core::pattern::replace_file;
use dihedra_core::view::{Palette, Theme};

use super::output::has_extension;
use super::series_csv::SeriesCsv;

enum Kind {
    Table(SeriesCsv),
    Curve(Curve),
}

pub struct SeriesOutput {
    path: PathBuf,
    kind: Kind,
    /// Those that have no sample yet.
    stops: Stops,
}

impl SeriesOutput {
    /// `stops` count from the run's first generation. If `start` is later, the run has been resumed.
    pub fn new(path: &Path, stops: Stops, start: &Start, theme: Theme) -> Result<Self> {
        let kind = if has_extension(path, "csv") {
            let table = SeriesCsv::new(path, &start.rule, stops, start.generation);
            Kind::Table(table.map_err(|error| error.at(path.display()))?)
        } else if has_extension(path, "png") {
            let seed = start.soup().map(|soup| format!(", soup {}", soup.seed));
            let title = format!("{}, {}{}", start.rule, start.space, seed.unwrap_or_default());
            Kind::Curve(Curve::new(title, Palette::themed(&start.rule, theme)))
        } else {
            let problem = "a series ends in .csv for a table, or .png for a curve";
            return Err(Error::input(problem).at(path.display()));
        };
        Ok(Self {
            path: path.to_owned(),
            kind,
            stops: stops.not_before(start.generation),
        })
    }

    pub fn is_curve(&self) -> bool {
        matches!(self.kind, Kind::Curve(_))
    }

    pub fn begin(&self, simulation: &mut Simulation) -> Result<()> {
        simulation.begin_series(self.stops)
    }

    pub fn add(&mut self, samples: &[Sample]) -> Result<()> {
        for sample in samples {
            self.stops.pass();
            match &mut self.kind {
                Kind::Table(table) => table.add(sample).map_err(|error| error.at(self.path.display()))?,
                Kind::Curve(curve) => curve.add(sample),
            }
        }
        Ok(())
    }

    /// Writes the series up to the present generation, or after a lost device as far as it has come back.
    pub fn save(&mut self, simulation: &mut Simulation) -> Result<()> {
        let counted = simulation.step(0);
        self.add(&simulation.take_samples())?;
        replace_file(&self.path, |out| match &mut self.kind {
            Kind::Table(table) => table.write(out),
            Kind::Curve(curve) => curve.write(out),
        })?;
        counted?;
        match self.stops.next.filter(|&stop| stop < simulation.generation()) {
            Some(stop) => {
                let problem =
                    format!("there was no memory to count generation {stop}, so the series ends before it");
                Err(Error::failed(problem).at(self.path.display()))
            }
            None => Ok(()),
        }
    }
}
