//! Opens a file, and tells the binary formats from text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::message::unreadable;
use super::model::{Pattern, ReadOptions};
use super::snapshot::SnapshotReader;
use super::text::Text;
use super::unpack::unpacked;
use super::{picture, snapshot, sniff};
use crate::error::{Error, Result};

pub enum Opened {
    Pattern(Pattern),
    /// Only the header has been read. The cells are streamed, because they may not fit in memory twice.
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
