//! `--log`: a line of CSV for each soup.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use dihedra::search::{Fate, Recipe};
use dihedra_core::error::{Error, Result};

pub struct Log<'a> {
    path: &'a Path,
    file: File,
    /// The first failure ends the log, but not the search.
    written: std::io::Result<()>,
}

fn line_of(recipe: &Recipe, fate: &Fate) -> String {
    let Fate {
        index,
        settled,
        generation,
        population,
        object_count,
        ..
    } = fate;
    let [soup, lifespan] = [recipe.seed_of(*index), fate.lifespan]
        .map(|number| number.map(|number| number.to_string()).unwrap_or_default());
    format!("{index},{soup},{settled},{generation},{population},{object_count},{lifespan}\n")
}

impl<'a> Log<'a> {
    pub fn create(path: &'a Path) -> Result<Self> {
        let mut file = File::create(path).map_err(|cause| Error::from(cause).at(path.display()))?;
        let written = writeln!(file, "index,soup,settled,generation,population,objects,lifespan");
        Ok(Self { path, file, written })
    }

    /// The lines go in one write, so that an interrupted search leaves only whole ones.
    pub fn add(&mut self, recipe: &Recipe, fates: &[Fate]) {
        if self.written.is_ok() {
            let lines: String = fates.iter().map(|fate| line_of(recipe, fate)).collect();
            self.written = self.file.write_all(lines.as_bytes());
        }
    }

    pub fn finish(self) -> Result<()> {
        (self.written).map_err(|cause| Error::from(cause).at(self.path.display()))
    }
}
