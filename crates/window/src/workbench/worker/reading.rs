//! Reads a pattern and puts it on a new engine, with progress and a way to cancel.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use dihedra::simulation::{Content, Request, Simulation, Source, Start};
use dihedra_core::error::Result;
use dihedra_core::grid::{Rect, Size};
use dihedra_core::pattern;

use crate::workbench::factory::EngineFactory;
use crate::workbench::task::Task;

/// The shares of the work that are done once the file has been read, and once its cells are on the engine.
const READ: f64 = 0.6;
pub const LOADED: f64 = 0.8;

struct ReportingFile {
    file: File,
    length: u64,
    read: u64,
    task: Task,
}

impl Read for ReportingFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.task
            .report(READ * self.read as f64 / self.length.max(1) as f64)
            .map_err(io::Error::other)?;
        let count = self.file.read(buffer)?;
        self.read += count as u64;
        Ok(count)
    }
}

/// When a plain file was last written, or the zip archive that it is in.
pub fn modified(path: &Path) -> Option<SystemTime> {
    pattern::file_holding(path)
        .metadata()
        .ok()
        .filter(std::fs::Metadata::is_file)?
        .modified()
        .ok()
}

/// As `Request::resolve`.
pub fn read_start(request: &Request, default_size: Size, task: &Task) -> Result<Start> {
    if let Some(Source::File(path)) = &request.source
        && path.is_file()
        && pattern::enclosing_archive(path).is_none()
        && let Ok(file) = File::open(path)
    {
        let file = ReportingFile {
            length: file.metadata()?.len(),
            file,
            read: 0,
            task: task.clone(),
        };
        let name = path.display().to_string();
        let opened = pattern::read(file, &name, &request.read_options())?;
        return request
            .opened(opened, default_size)
            .map_err(|error| error.at(name));
    }
    request.resolve(default_size)
}

pub fn load_start(start: &mut Start, factory: &EngineFactory, task: &Task) -> Result<Simulation> {
    let mut simulation = factory.create(&start.rule, start.space)?;
    // Cells come from the top down. A snapshot is still being read, and that reports.
    let live = if let Content::Cells(cells) = &start.content {
        cells.bounds()
    } else {
        None
    };
    start.load_onto(&mut simulation, |area| {
        let share = |live: Rect| (area.top as f64 - live.top as f64) / live.size().height as f64;
        task.report(live.map_or(0.0, |live| READ + (LOADED - READ) * share(live)))
    })?;
    Ok(simulation)
}
