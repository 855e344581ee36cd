//! A series as CSV. The rows wait in a file with no name, so that they take no memory and the real one is always whole.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use dihedra_core::engine::{Sample, Stops};
use dihedra_core::error::{Error, Hint, Result};
use dihedra_core::grid::Size;
use dihedra_core::pattern::folder_of;
use dihedra_core::rule::Rule;

/// More than the longest row takes.
const MOST_LINE_BYTES: u64 = 1 << 14;

const BUFFER_BYTES: usize = 64 << 10;

/// While the disk is full, rows wait in memory, up to this much.
const MOST_WAITING_BYTES: usize = 64 << 20;

pub struct SeriesCsv {
    file: File,
    /// The bytes of whole rows in the file. A failed write may have left more.
    stored: u64,
    /// The rows that come after those.
    rows: Vec<u8>,
    /// The length of `rows` at which to store them.
    next_store: usize,
    pub lacks_earlier_rows: bool,
}

fn heading(rule: &Rule) -> String {
    let states = (1..=Sample::counted_states(rule)).map(|state| format!(",state_{state}"));
    format!(
        "generation,population,left,top,width,height{}",
        states.collect::<String>()
    )
}

fn of_another_run(why: String) -> Error {
    Error::input(format!(
        "that is not the series of the run that is resumed: {why}"
    ))
    .with_hint(Hint::SameSeriesOrOtherFile)
}

impl SeriesCsv {
    /// For a run that is at `generation`. If some of `stops` lie before that, their rows are kept from `path`.
    pub fn new(path: &Path, rule: &Rule, stops: Stops, generation: u64) -> Result<Self> {
        let file = tempfile::tempfile_in(folder_of(path)).or_else(|_| tempfile::tempfile())?;
        let mut table = Self {
            file,
            stored: 0,
            rows: Vec::new(),
            next_store: BUFFER_BYTES,
            lacks_earlier_rows: false,
        };
        let heading = heading(rule);
        writeln!(table.rows, "{heading}")?;
        match (stops.not_before(generation) == stops, path.is_file()) {
            (true, _) => {}
            (false, true) => table.keep_earlier_rows(File::open(path)?, &heading, stops, generation)?,
            (false, false) => table.lacks_earlier_rows = true,
        }
        Ok(table)
    }

    /// Keeps the rows before `generation`. They must be a stop apart, and end at the last stop before it.
    fn keep_earlier_rows(&mut self, file: File, heading: &str, stops: Stops, generation: u64) -> Result<()> {
        let mut file = BufReader::new(file);
        let mut next_line = || {
            let mut line = Vec::new();
            (&mut file).take(MOST_LINE_BYTES).read_until(b'\n', &mut line)?;
            Ok::<_, Error>(String::from_utf8_lossy(&line).trim_end().to_owned())
        };
        if next_line()? != heading {
            return Err(of_another_run("it has other columns".to_owned()));
        }
        let commas = heading.matches(',').count();
        let mut expected = None;
        for number in 2_u64.. {
            let row = next_line()?;
            let found = row.split(',').next().and_then(|first| first.parse::<u64>().ok());
            // The first row need not be the run's, because the series may have begun at an earlier resumption.
            let first = if row.is_empty() {
                generation
            } else {
                found.unwrap_or(0)
            };
            let expected = expected.get_or_insert_with(|| stops.not_before(first));
            let Some(stop) = expected.pass().filter(|&stop| stop < generation) else {
                break;
            };
            if row.is_empty() {
                return Err(Error::input(format!(
                    "it ends before generation {stop}, and the run resumes from {generation}"
                ))
                .with_hint(Hint::SameSeriesOrNewTable));
            }
            if found != Some(stop) || row.matches(',').count() != commas {
                return Err(of_another_run(format!(
                    "line {number} is not a row for generation {stop}"
                )));
            }
            writeln!(self.rows, "{row}")?;
            self.store_if_due()?;
        }
        Ok(())
    }

    pub fn add(&mut self, sample: &Sample) -> Result<()> {
        let Sample {
            generation,
            population,
            ..
        } = sample;
        let bounds = sample.bounds.unwrap_or_default();
        let Size { width, height } = bounds.size();
        write!(
            self.rows,
            "{generation},{population},{},{},{width},{height}",
            bounds.left, bounds.top
        )?;
        for cells in &sample.by_state {
            write!(self.rows, ",{cells}")?;
        }
        writeln!(self.rows)?;
        self.store_if_due()
    }

    fn store_if_due(&mut self) -> Result<()> {
        if self.rows.len() < self.next_store {
            return Ok(());
        }
        match (self.file.seek(SeekFrom::Start(self.stored))).and_then(|_| self.file.write_all(&self.rows)) {
            Ok(()) => self.stored += std::mem::take(&mut self.rows).len() as u64,
            Err(error) if self.rows.len() >= MOST_WAITING_BYTES => return Err(error.into()),
            Err(_) => {}
        }
        self.next_store = (2 * self.rows.len()).max(BUFFER_BYTES);
        Ok(())
    }

    /// Writes all the rows so far. More can be added afterwards.
    pub fn write(&mut self, out: &mut dyn Write) -> Result<()> {
        self.file.rewind()?;
        io::copy(&mut (&self.file).take(self.stored), out)?;
        Ok(out.write_all(&self.rows)?)
    }
}
