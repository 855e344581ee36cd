//! Where a pattern comes from, and reading it from there.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dihedra_core::error::{Error, Hint, Result};
use dihedra_core::grid::{Cells, Patch, Size};
use dihedra_core::pattern::{self, Opened, ReadOptions, library};

use crate::Progress;

/// The share of opening a file that is reading it. The rest is putting its cells on an engine.
pub(super) const READING: f64 = 0.75;

/// Where a pattern comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A file, a member of a zip archive, an apgcode, or `-` for standard input.
    File(PathBuf),
    /// A name from the built-in library.
    Library(String),
    /// A pattern's own text.
    Text(String),
    /// A file's contents, and what messages call them.
    Bytes(Arc<[u8]>, &'static str),
    /// A ring's cells, as `0` and `1`.
    Bits(String),
}

struct ReportingFile {
    file: File,
    length: u64,
    read: u64,
    progress: Progress,
}

impl Read for ReportingFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let share = READING * self.read as f64 / self.length.max(1) as f64;
        self.progress.report(share).map_err(io::Error::other)?;
        let count = self.file.read(buffer)?;
        self.read += count as u64;
        Ok(count)
    }
}

/// Only a plain file has a length to report against.
fn open_file(path: &Path, options: &ReadOptions, progress: &Progress) -> Result<Opened> {
    if progress.is_followed()
        && path.is_file()
        && pattern::enclosing_archive(path).is_none()
        && let Ok(file) = File::open(path)
    {
        let file = ReportingFile {
            length: file.metadata()?.len(),
            file,
            read: 0,
            progress: progress.clone(),
        };
        let folder = path.with_file_name(".");
        let options = ReadOptions {
            folder: Some(&folder),
            ..*options
        };
        return pattern::read(file, &path.display().to_string(), &options);
    }
    pattern::open(path, options)
}

impl Source {
    /// Refuses bits, which mean nothing without a ring's rule.
    pub(super) fn open(&self, options: &ReadOptions, progress: &Progress) -> Result<Opened> {
        match self {
            Self::File(path) => open_file(path, options, progress),
            Self::Library(name) => library::find(name).map(Opened::Pattern),
            Self::Text(text) => pattern::read(Cursor::new(text.clone()), "the text", options),
            Self::Bytes(bytes, name) => pattern::read(Cursor::new(bytes.clone()), name, options),
            Self::Bits(_) => Err(Error::input("only a ring has bits").with_hint(Hint::NameARingRule)),
        }
    }

    /// Puts the file's or the pattern's name in front of an error about its cells.
    pub(super) fn name_in(&self, error: Error) -> Error {
        match self {
            Self::File(path) => error.at(path.display()),
            Self::Library(name) => error.at(name),
            Self::Bytes(_, name) => error.at(name),
            Self::Text(_) | Self::Bits(_) => error,
        }
    }
}

pub(super) fn ring_cells(bits: &str) -> Result<(Size, Cells)> {
    let digits = || bits.chars().filter(|c| !c.is_whitespace());
    if let Some((index, stray)) = digits().enumerate().find(|(_, c)| !matches!(c, '0' | '1')) {
        return Err(Error::input(format!(
            "bit {} is {stray:?}, where a ring has only 0 and 1",
            index + 1
        )));
    }
    let size = Size::new(digits().count() as u64, 1);
    if size.width == 0 {
        return Err(Error::input("a ring needs at least one bit"));
    }
    Ok((
        size,
        size.centred()
            .points()
            .zip(digits().map(|c| u8::from(c == '1')))
            .collect(),
    ))
}

/// A ring's cells from a row of `0` and `1`, which may have spaces in it.
pub fn ring_bits(text: &str) -> Result<Patch> {
    let (size, cells) = ring_cells(text)?;
    let mut bits = Patch::new(size.centred(), 1);
    cells.runs().iter().for_each(|&run| bits.add_run(run));
    Ok(bits)
}
