//! From bytes to a format: unpacks gzip, and tells the binary formats from text.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use flate2::read::MultiGzDecoder;

use super::text::Text;
use super::{Pattern, ReadOptions, SnapshotReader, limits, picture, snapshot, sniff};
use crate::error::{Error, Result};

pub enum Opened {
    Pattern(Pattern),
    /// Too big to hold twice, so its cells are still to be read.
    Snapshot(SnapshotReader),
}

/// Reads a file of any format, whatever its name. `-` is standard input.
pub fn open(path: &Path, options: &ReadOptions) -> Result<Opened> {
    if path == Path::new("-") {
        return read(io::stdin(), "standard input", options);
    }
    let name = path.display().to_string();
    if path.is_dir() {
        return Err(Error::input("it is a folder, not a pattern file").at(name));
    }
    read(
        File::open(path).map_err(|error| unreadable(error).at(&name))?,
        &name,
        options,
    )
}

/// `name` stands for the input in messages.
pub fn read(input: impl Read + 'static, name: &str, options: &ReadOptions) -> Result<Opened> {
    read_unnamed(input, name, options).map_err(|error| error.at(name))
}

fn read_unnamed(input: impl Read + 'static, name: &str, options: &ReadOptions) -> Result<Opened> {
    let (start, input) = unpacked(input)?;
    let archive = |kind: &str| {
        Err(Error::input(format!(
            "it is {kind}; unpack it, and open the pattern inside"
        )))
    };
    match &start[..] {
        start if start == snapshot::MAGIC => SnapshotReader::new(input, name, options).map(Opened::Snapshot),
        [0x89, b'P', b'N', b'G', ..] => picture::read(input, options).map(Opened::Pattern),
        [b'P', b'K', 3, 4, ..] => archive("a zip archive"),
        [b'B', b'Z', b'h', _, b'1', ..] => archive("packed with bzip2"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => archive("packed with xz"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => archive("packed with zstd"),
        _ => sniff::read(Text::new(input), options).map(Opened::Pattern),
    }
}

pub(super) fn unreadable(error: io::Error) -> Error {
    Error::input(error.to_string())
}

/// The input with any gzip taken off, and a copy of its first bytes.
pub(super) fn unpacked(input: impl Read + 'static) -> Result<(Vec<u8>, Box<dyn Read>)> {
    let packed = Rc::new(Cell::new(0));
    let mut input: Box<dyn Read> = Box::new(Counted {
        input,
        count: Rc::clone(&packed),
    });
    for _ in 0..=limits::GZIP_LAYERS {
        let mut start = Vec::new();
        (&mut input)
            .take(snapshot::MAGIC.len() as u64)
            .read_to_end(&mut start)
            .map_err(unreadable)?;
        if !start.starts_with(&[0x1f, 0x8b]) {
            return Ok((start.clone(), Box::new(Cursor::new(start).chain(input))));
        }
        // Unpacking alone is far quicker than parsing, so a trial refuses the worst files at once.
        (&mut input)
            .take(limits::UNPACKED / limits::UNPACKED_RATIO)
            .read_to_end(&mut start)
            .map_err(unreadable)?;
        let mut trial = MultiGzDecoder::new(&start[..]).take(limits::UNPACKED + 1);
        if io::copy(&mut trial, &mut io::sink()).is_ok_and(|length| length > limits::UNPACKED) {
            return Err(unreadable(unpacks_too_far()));
        }
        input = Box::new(Cursor::new(start).chain(input));
        input = Box::new(Gunzip {
            input: MultiGzDecoder::new(input),
            packed: Rc::clone(&packed),
            unpacked: 0,
        });
    }
    Err(Error::input(format!(
        "it is gzipped more times than the limit of {}",
        limits::GZIP_LAYERS
    )))
}

struct Counted<R> {
    input: R,
    count: Rc<Cell<u64>>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.count.update(|total| total + count as u64);
        Ok(count)
    }
}

struct Gunzip {
    input: MultiGzDecoder<Box<dyn Read>>,
    /// The bytes read from the file itself, below every layer.
    packed: Rc<Cell<u64>>,
    unpacked: u64,
}

impl Read for Gunzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        let count = self.input.read(buffer).map_err(|error| match error.kind() {
            UnexpectedEof | InvalidData | InvalidInput => {
                io::Error::other(format!("the gzip data is damaged or cut short ({error})"))
            }
            _ => error,
        })?;
        self.unpacked += count as u64;
        if self.unpacked > limits::UNPACKED.max(self.packed.get().saturating_mul(limits::UNPACKED_RATIO)) {
            return Err(unpacks_too_far());
        }
        Ok(count)
    }
}

fn unpacks_too_far() -> io::Error {
    io::Error::other(format!(
        "it unpacks past the limit of {} MiB and {} times its size; if it is a real pattern, gunzip it first",
        limits::UNPACKED >> 20,
        limits::UNPACKED_RATIO
    ))
}
