//! Where a run's series goes: a table of every sample, or a drawing of the curve.

use std::path::{Path, PathBuf};

use dihedra_core::engine::{Engine, Stops};
use dihedra_core::error::{Error, Result};
use dihedra_core::pattern::replace_file;
use dihedra_core::view::{Palette, Theme};

use super::series_csv::SeriesCsv;
use crate::export::{Curve, has_extension};
use crate::simulation::{Simulation, Start};

enum Kind {
    Table(SeriesCsv),
    Curve(Curve),
}

/// A `.csv` of a [`Run`](super::Run)'s samples, or a `.png` of their curve.
pub struct SeriesFile {
    path: PathBuf,
    kind: Kind,
    /// Those from the start on.
    pub(super) stops: Stops,
}

impl SeriesFile {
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

    /// Whether it is a drawing, which cannot be resumed.
    pub fn is_curve(&self) -> bool {
        matches!(self.kind, Kind::Curve(_))
    }

    /// Whether it lacks the generations before the run was resumed, because their table is gone.
    pub fn lacks_earlier_rows(&self) -> bool {
        matches!(&self.kind, Kind::Table(table) if table.lacks_earlier_rows)
    }

    pub(super) fn take_samples(&mut self, simulation: &mut Simulation) -> Result<()> {
        for sample in &simulation.take_samples() {
            match &mut self.kind {
                Kind::Table(table) => table.add(sample).map_err(|error| error.at(self.path.display()))?,
                Kind::Curve(curve) => curve.add(sample),
            }
        }
        Ok(())
    }

    /// Writes the series up to the present generation, or after a lost device as far as it has come back.
    pub(super) fn save(&mut self, simulation: &mut Simulation) -> Result<()> {
        let counted = simulation.step(0);
        self.take_samples(simulation)?;
        replace_file(&self.path, |out| match &mut self.kind {
            Kind::Table(table) => table.write(out),
            Kind::Curve(curve) => curve.write(out),
        })?;
        counted?;
        (simulation.check_sampled(..simulation.generation())).map_err(|error| error.at(self.path.display()))
    }
}
