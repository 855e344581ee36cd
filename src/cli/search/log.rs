//! `--log`: a line of CSV for each soup.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::error::{Error, Result};
use crate::search::{Outcome, Recipe};

pub struct Log<'a> {
    path: &'a Path,
    out: BufWriter<File>,
}

impl<'a> Log<'a> {
    pub fn create(path: &'a Path) -> Result<Self> {
        let file = File::create(path).map_err(|cause| Error::from(cause).at(path.display()))?;
        let mut log = Self {
            path,
            out: BufWriter::new(file),
        };
        log.write(|out| writeln!(out, "index,soup,settled,generation,population,objects"))
            .map(|()| log)
    }

    pub fn add(&mut self, recipe: &Recipe, outcome: &Outcome) -> Result<()> {
        let Outcome {
            index,
            settled,
            generation,
            population,
            object_count,
            ..
        } = outcome;
        let soup = recipe
            .seed_of(*index)
            .map(|seed| seed.to_string())
            .unwrap_or_default();
        self.write(|out| {
            writeln!(
                out,
                "{index},{soup},{settled},{generation},{population},{object_count}"
            )
        })
    }

    pub fn finish(mut self) -> Result<()> {
        self.write(|out| out.flush())
    }

    fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
        write(&mut self.out).map_err(|cause| Error::from(cause).at(self.path.display()))
    }
}
