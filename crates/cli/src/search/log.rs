//! `--log`: a line of CSV for each soup.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use dihedra::search::{Fate, Recipe};
use dihedra_core::error::{Error, Result};

pub struct Log<'a> {
    path: &'a Path,
    out: BufWriter<File>,
    /// The first failure ends the log, but not the search.
    written: std::io::Result<()>,
}

impl<'a> Log<'a> {
    pub fn create(path: &'a Path) -> Result<Self> {
        let file = File::create(path).map_err(|cause| Error::from(cause).at(path.display()))?;
        let mut out = BufWriter::new(file);
        let written = writeln!(out, "index,soup,settled,generation,population,objects,lifespan");
        Ok(Self { path, out, written })
    }

    pub fn add(&mut self, recipe: &Recipe, fate: &Fate) {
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
        if self.written.is_ok() {
            self.written = writeln!(
                self.out,
                "{index},{soup},{settled},{generation},{population},{object_count},{lifespan}"
            );
        }
    }

    pub fn finish(mut self) -> Result<()> {
        (self.written.and_then(|()| self.out.flush()))
            .map_err(|cause| Error::from(cause).at(self.path.display()))
    }
}
