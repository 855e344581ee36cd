//! Which format to write, whether it can hold a pattern, and writing it.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::model::{Boards, Header};
use super::replace::replace_file;
use super::source::{CellSource, dense_frame};
use super::{json, life, limits, macrocell, npy, picture, plaintext, rle, snapshot};
use crate::error::{Error, Hint, Result};
use crate::grid::tree::{MOST_LISTED_SQUARES, Quadtree, count_squares};
use crate::grid::{Cells, Space};
use crate::rule::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Plaintext,
    Life106,
    Macrocell,
    Json,
    Npy,
    Png,
    Snapshot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub format: Format,
    pub gzip: bool,
}

impl Target {
    /// By the extension. `-`, and a device or pipe with no extension, take RLE.
    pub fn for_path(path: &Path) -> Result<Self> {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_ascii_lowercase();
        let (name, gzip) = name
            .strip_suffix(".gz")
            .map_or((&*name, false), |name| (name, true));
        let is_stream =
            || path == Path::new("-") || path.metadata().is_ok_and(|m| !m.is_file() && !m.is_dir());
        let format = match name.rsplit_once('.').map(|(_, extension)| extension) {
            Some("rle") => Format::Rle,
            Some("cells" | "txt") => Format::Plaintext,
            Some("lif" | "life") => Format::Life106,
            Some("mc") => Format::Macrocell,
            Some("json") => Format::Json,
            Some("npy") => Format::Npy,
            Some("png") => Format::Png,
            Some("dihedra") => Format::Snapshot,
            None if is_stream() => Format::Rle,
            _ => {
                let cause = "the extension picks the format: use .rle, .cells, .lif, .mc, .json, .npy, .png or .dihedra, \
                             with .gz after it to compress";
                return Err(Error::input(cause)
                    .with_hint(Hint::FilmExtensions)
                    .at(path.display()));
            }
        };
        Ok(Self { format, gzip })
    }

    /// Refuses a rule, edges or states that this format would lose.
    pub fn check(&self, header: &Header) -> Result<()> {
        let rule = header.rule_or_life();
        let lost = match (self.format, header.space) {
            (Format::Plaintext, _) if *rule != Rule::LIFE => format!("plaintext cannot hold the rule {rule}"),
            (Format::Plaintext, Some(space)) if space != Space::Infinite => {
                format!("plaintext cannot hold the edges of a {space}")
            }
            (Format::Life106, _) if rule.states() > 2 => {
                format!("Life 1.06 cannot hold the {} states of {rule}", rule.states())
            }
            // A grid that is too large is known to be so whatever its cells.
            (Format::Npy, _) => return npy::frame(header, &mut Cells::default()).map(drop),
            _ => return Ok(()),
        };
        Err(Error::input(format!(
            "{lost}; use .rle, .mc, .json, .png or .dihedra"
        )))
    }

    /// Refuses cells if they are more than this format can list.
    pub fn check_size(&self, header: &Header, source: &mut dyn CellSource) -> Result<()> {
        let tree = match self.format {
            Format::Macrocell | Format::Snapshot => return Ok(()),
            Format::Plaintext | Format::Json | Format::Png => return dense_frame(header, source).map(drop),
            Format::Npy => return npy::frame(header, source).map(drop),
            Format::Rle | Format::Life106 => source.tree()?,
        };
        let population = match &tree {
            Some(tree) => tree.population(),
            // A run is a few bytes of RLE, however long it is.
            None if self.format == Format::Rle => return Ok(()),
            None => source.known_population().unwrap_or(0),
        };
        let squares = |tree: Arc<Quadtree>| count_squares(&*tree, tree.root(), 7, Space::Infinite.area());
        let problem = if population > limits::LISTED_CELLS {
            format!(
                "has {population} live cells, and this format stops at {}",
                limits::LISTED_CELLS
            )
        } else if tree.map_or(0, squares) > MOST_LISTED_SQUARES {
            format!(
                "lies in more than the {MOST_LISTED_SQUARES} squares of 128x128 that this format stops at"
            )
        } else {
            return Ok(());
        };
        Err(Error::input(format!(
            "the pattern {problem}; use .mc or .dihedra"
        )))
    }
}

pub fn write(
    target: &Target,
    header: &Header,
    source: &mut dyn CellSource,
    out: &mut dyn Write,
) -> Result<()> {
    target.check(header)?;
    target.check_size(header, source)?;
    let write = match target.format {
        Format::Rle => rle::write,
        Format::Plaintext => plaintext::write,
        Format::Life106 => life::write,
        Format::Macrocell => macrocell::write,
        Format::Json => json::write,
        Format::Npy => npy::write,
        Format::Png => picture::write,
        Format::Snapshot => snapshot::write,
    };
    write_packed(target, out, |out| write(header, source, out))
}

/// Runs `write` through a buffer, and through gzip if the target asks for that.
fn write_packed(
    target: &Target,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let buffered = |out: &mut dyn Write| -> Result<()> {
        let mut out = BufWriter::with_capacity(64 << 10, out);
        write(&mut out)?;
        Ok(out.flush()?)
    };
    if !target.gzip {
        return buffered(out);
    }
    // Higher levels take several times as long on a soup, to save a few per cent.
    let mut packer = GzEncoder::new(out, Compression::new(3));
    buffered(&mut packer)?;
    Ok(packer.finish()?.flush()?)
}

/// Writes the format that the extension names. The file is replaced whole or not at all. `-` is standard
/// output.
pub fn save(path: &Path, header: &Header, source: &mut dyn CellSource) -> Result<()> {
    let target = Target::for_path(path)?;
    if path != Path::new("-") {
        return replace_file(path, |out| write(&target, header, source, out));
    }
    let mut out = Pipe {
        out: io::stdout().lock(),
        closed: false,
    };
    match write(&target, header, source, &mut out) {
        Err(_) if out.closed => Ok(()),
        written => written.map_err(|error| error.at("standard output")),
    }
}

/// Writes a `.npy` of three dimensions, whole or not at all.
pub fn save_boards(path: &Path, boards: &Boards) -> Result<()> {
    let target = Target::for_path(path)?;
    replace_file(path, |out| {
        write_packed(&target, out, |out| npy::write_boards(boards, out))
    })
}

/// Records whether the reader closed the pipe, as `head` does. That is not an error.
struct Pipe<W> {
    out: W,
    closed: bool,
}

impl<W: Write> Write for Pipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out
            .write(bytes)
            .inspect_err(|error| self.closed |= error.kind() == io::ErrorKind::BrokenPipe)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out
            .flush()
            .inspect_err(|error| self.closed |= error.kind() == io::ErrorKind::BrokenPipe)
    }
}

/// The pattern as RLE, for a clipboard, a page or a terminal.
pub fn rle_text(header: &Header, source: &mut dyn CellSource) -> Result<String> {
    let target = Target {
        format: Format::Rle,
        gzip: false,
    };
    let mut text = Vec::new();
    write(&target, header, source, &mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
