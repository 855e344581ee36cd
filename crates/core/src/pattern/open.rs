//! Opens a file or a member of a zip archive, and tells the binary formats from text.

use std::io::{self, Read, Seek};
use std::path::Path;

use super::archive::{Archive, Companions, Member, is_zip};
use super::message::unreadable;
use super::model::{Boards, Pattern, ReadOptions};
use super::snapshot::SnapshotReader;
use super::text::Text;
use super::unpack::unpacked;
use super::{apgcode, archived_patterns, npy, picture, snapshot, sniff};
use crate::error::{Error, Result};
use crate::files::{self, File};

pub enum Opened {
    Pattern(Pattern),
    /// Only the header has been read. The cells are streamed, because they may not fit in memory twice.
    Snapshot(SnapshotReader),
    /// Only if [`ReadOptions::least_boards`] asks for them.
    Boards(Boards),
}

/// Reads a file of any format, whatever its name. `-` is standard input, and `all.zip/gun.rle` is a member of
/// an archive. An apgcode stands for its own cells.
pub fn open(path: &Path, options: &ReadOptions) -> Result<Opened> {
    if path == Path::new("-") {
        return read(io::stdin(), "standard input", options);
    }
    if let Some(code) = apgcode::given_as(path) {
        return read(io::Cursor::new(code.to_owned()), "the apgcode", options);
    }
    let name = path.display().to_string();
    if path.is_dir() {
        return Err(Error::input("it is a folder, not a pattern file").at(name));
    }
    let folder = file_holding(path).with_file_name(".");
    let options = &ReadOptions {
        folder: Some(&folder),
        ..*options
    };
    if let Some((outer, file)) = enclosing_archive(path) {
        let inner = path
            .iter()
            .skip(outer.iter().count())
            .map(|part| part.to_string_lossy());
        let inner = inner.collect::<Vec<_>>().join("/");
        return placed(read_archive(file, &inner, &name, options), &name);
    }
    read(
        File::open(path).map_err(|error| unreadable(error).at(&name))?,
        &name,
        options,
    )
}

/// The zip archive that `path` is or leads into, opened.
pub fn enclosing_archive(path: &Path) -> Option<(&Path, File)> {
    let outer = path
        .ancestors()
        .find(|outer| files::exists(outer))
        .filter(|outer| files::is_file(outer))?;
    let mut file = File::open(outer).ok()?;
    let mut start = [0; 4];
    file.read_exact(&mut start).and_then(|()| file.rewind()).ok()?;
    is_zip(&start).then_some((outer, file))
}

/// The file on disk that `path` is read from: its zip archive, if it names a member of one.
pub fn file_holding(path: &Path) -> &Path {
    enclosing_archive(path).map_or(path, |(outer, _)| outer)
}

/// The patterns to choose from, if `path` is a zip archive with several.
pub fn choices_in(path: &Path) -> Option<Vec<String>> {
    let (_, file) = enclosing_archive(path).filter(|(outer, _)| *outer == path)?;
    let archive = Archive::new(io::BufReader::new(file)).ok()?;
    let patterns = archived_patterns::patterns(&archive);
    (patterns.len() > 1).then(|| patterns.iter().map(|member| member.path.clone()).collect())
}

/// `name` stands for the input in messages.
pub fn read(input: impl Read + Send + 'static, name: &str, options: &ReadOptions) -> Result<Opened> {
    let opened = unpacked(input).and_then(|(start, input)| match is_zip(&start) {
        true => read_only_pattern(&Archive::from_stream(input, options.memory)?, name, options),
        false => read_unpacked(&start, input, name, options),
    });
    placed(opened, name)
}

/// Puts `name` in front of the error or the notices.
fn placed(opened: Result<Opened>, name: &str) -> Result<Opened> {
    let mut opened = opened.map_err(|error| error.at(name))?;
    if let Opened::Pattern(Pattern { notices, .. }) | Opened::Boards(Boards { notices, .. }) = &mut opened {
        *notices = notices.drain(..).map(|notice| notice.at(name)).collect();
    }
    Ok(opened)
}

fn read_archive(file: File, inner: &str, name: &str, options: &ReadOptions) -> Result<Opened> {
    let archive = Archive::new(io::BufReader::new(file))?;
    match inner {
        "" => read_only_pattern(&archive, name, options),
        inner => read_member(
            &archive,
            archived_patterns::named(&archive, inner)?,
            name,
            options,
        ),
    }
}

fn read_only_pattern(archive: &Archive, name: &str, options: &ReadOptions) -> Result<Opened> {
    let member = archived_patterns::only_pattern(archive)?;
    placed(read_member(archive, member, name, options), &member.path)
}

fn read_member(archive: &Archive, member: &Member, name: &str, options: &ReadOptions) -> Result<Opened> {
    let options = ReadOptions {
        companions: Companions::of(archive, member),
        ..*options
    };
    let (start, input) = unpacked(archive.open(member, options.memory)?)?;
    let mut opened = read_unpacked(&start, input, name, &options)?;
    if let Opened::Pattern(pattern) = &mut opened {
        pattern.notices.extend(archived_patterns::script_notice(archive));
    }
    Ok(opened)
}

fn read_unpacked(
    start: &[u8],
    input: Box<dyn Read + Send>,
    name: &str,
    options: &ReadOptions,
) -> Result<Opened> {
    let archive = |kind: &str| {
        Err(Error::input(format!(
            "it is {kind}; unpack it, and open the pattern inside"
        )))
    };
    match start {
        start if start == snapshot::MAGIC => SnapshotReader::new(input, name, options).map(Opened::Snapshot),
        [0x89, b'P', b'N', b'G', ..] => picture::read(input, options).map(Opened::Pattern),
        start if start.starts_with(npy::MAGIC) => npy::read(input, options),
        start if is_zip(start) => archive("a zip archive inside another"),
        [b'B', b'Z', b'h', _, b'1', ..] => archive("packed with bzip2"),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => archive("packed with xz"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => archive("packed with zstd"),
        _ => sniff::read(Text::new(input), options).map(Opened::Pattern),
    }
}
