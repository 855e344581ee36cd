//! A zip archive's members, unpacked as they are read and never to disk.

use std::cell::RefCell;
use std::fmt;
use std::io::{self, Cursor, Read, Seek};
use std::sync::Arc;

use flate2::read::DeflateDecoder;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::limits;
use super::message::unreadable;
use super::unpack::unpacked;
use crate::error::{Error, Result};
use crate::rule::RuleTable;

pub trait Seekable: Read + Seek {}

impl<T: Read + Seek> Seekable for T {}

pub struct Archive {
    zip: RefCell<ZipArchive<Box<dyn Seekable>>>,
    members: Vec<Member>,
}

pub struct Member {
    /// Its folders and its name, with `/` between them.
    pub path: String,
    index: usize,
}

impl Member {
    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

pub fn is_zip(start: &[u8]) -> bool {
    matches!(start, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

/// A member's path in a form that, joined to the archive's, cannot lead out of it.
fn inside_path(name: &str) -> String {
    let parts = name
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "." | ".."));
    parts
        .collect::<Vec<_>>()
        .join("/")
        .replace(|c: char| c.is_control() || c == ':', "_")
}

fn damaged(cause: impl fmt::Display) -> Error {
    Error::input(format!("the zip archive is damaged or cut short ({cause})"))
}

fn refusal(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => Error::input(
            format!("only zip archives that are stored or deflated, with no password, are read ({error})"),
        ),
        error => damaged(error),
    }
}

fn too_big() -> Error {
    Error::input(format!(
        "it unpacks past the limit of {} MiB; if it is a real pattern, unzip it first",
        limits::UNPACKED >> 20
    ))
}

fn too_many_members() -> Error {
    Error::input(format!(
        "the zip archive has more members than the limit of {}",
        limits::ZIP_MEMBERS
    ))
}

/// All of `input`, which is still packed.
fn held(input: impl Read, memory: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = input
        .take(limits::UNPACKED.min(memory) + 1)
        .read_to_end(&mut bytes);
    match read.map_err(unreadable)? as u64 {
        length if length > limits::UNPACKED => Err(too_big()),
        length if length > memory => Err(limits::too_big("the zip archive's own bytes need", memory)),
        _ => Ok(bytes),
    }
}

impl Archive {
    pub fn new(input: impl Read + Seek + 'static) -> Result<Self> {
        let zip = ZipArchive::new(Box::new(input) as Box<dyn Seekable>).map_err(refusal)?;
        if zip.len() > limits::ZIP_MEMBERS {
            return Err(too_many_members());
        }
        let mut members = Vec::new();
        for (index, name) in zip.file_names().enumerate() {
            let name = name.map_err(refusal)?;
            let path = inside_path(&name);
            // macOS adds a hidden twin of every file.
            let is_hidden = path
                .split('/')
                .any(|part| part.starts_with('.') || part == "__MACOSX");
            if !(is_hidden || path.is_empty() || name.ends_with(['/', '\\'])) {
                members.push(Member { path, index });
            }
        }
        members.sort_by_cached_key(|member| member.path.to_lowercase());
        Ok(Self {
            zip: RefCell::new(zip),
            members,
        })
    }

    /// A pipe cannot seek, and an archive's list is at its end.
    pub fn from_stream(input: impl Read, memory: u64) -> Result<Self> {
        let bytes = held(input, memory)?;
        // The zip crate would first list them all, in ten times their bytes.
        let is_entry = |start: &&[u8]| matches!(start, [b'P', b'K', 1, 2]);
        if bytes
            .windows(4)
            .filter(is_entry)
            .nth(2 * limits::ZIP_MEMBERS)
            .is_some()
        {
            return Err(too_many_members());
        }
        Self::new(Cursor::new(bytes))
    }

    /// The files, in the order of their paths.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// At most `length` bytes from the start of a member.
    pub fn start_of(&self, member: &Member, length: u64) -> Result<Vec<u8>> {
        let mut zip = self.zip.borrow_mut();
        let file = zip.by_index(member.index).map_err(refusal)?;
        let mut bytes = Vec::new();
        file.take(length).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    }

    /// A member that has been checked, with any gzip taken off, so that one limit covers both packings. Only its
    /// packed bytes are held.
    pub fn open(&self, member: &Member, memory: u64) -> Result<Box<dyn Read + Send>> {
        let length_of =
            |input: &mut dyn Read, most: u64| io::copy(&mut input.take(most + 1), &mut io::sink());
        let mut zip = self.zip.borrow_mut();
        let mut file = zip.by_index(member.index).map_err(refusal)?;
        let (stated, is_stored) = (file.size(), file.compression() == CompressionMethod::Stored);
        if stated > limits::UNPACKED {
            return Err(too_big());
        }
        if length_of(&mut file, stated).map_err(damaged)? != stated {
            return Err(damaged("a member is not of its stated size"));
        }
        drop(file);
        let packed = SharedBytes(held(zip.by_index_raw(member.index).map_err(refusal)?, memory)?.into());
        let unzipped = || -> Box<dyn Read + Send> {
            let packed = Cursor::new(packed.clone());
            if is_stored {
                Box::new(packed)
            } else {
                Box::new(DeflateDecoder::new(packed))
            }
        };
        let mut start = Vec::new();
        unzipped().take(2).read_to_end(&mut start).map_err(damaged)?;
        if start == [0x1f, 0x8b]
            && length_of(&mut unpacked(unzipped())?.1, limits::UNPACKED).map_err(unreadable)?
                > limits::UNPACKED
        {
            return Err(too_big());
        }
        Ok(unpacked(unzipped())?.1)
    }
}

#[derive(Clone)]
struct SharedBytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// The other files in the archive that a pattern is read from, such as its rule table. By default there are none.
#[derive(Clone, Copy, Default)]
pub struct Companions<'a>(Option<(&'a Archive, &'a Member)>);

impl<'a> Companions<'a> {
    pub fn of(archive: &'a Archive, pattern: &'a Member) -> Self {
        Self(Some((archive, pattern)))
    }

    /// The path and the bytes of the member with this file name, in any folder and any case. Where there are
    /// several, the exact name wins, and then the folder nearest to the pattern's.
    pub fn find(self, file_name: &str) -> Result<Option<(String, Vec<u8>)>> {
        let Some((archive, pattern)) = self.0 else {
            return Ok(None);
        };
        let nearness = |member: &&Member| {
            let folders = member.path.split('/').zip(pattern.path.split('/'));
            let shared = folders.take_while(|(one, other)| one == other).count();
            (
                member.file_name() == file_name,
                shared,
                std::cmp::Reverse(member.path.len()),
            )
        };
        let named = archive
            .members
            .iter()
            .filter(|member| member.file_name().eq_ignore_ascii_case(file_name));
        let Some(member) = named.max_by_key(nearness) else {
            return Ok(None);
        };
        // That is enough for a table's reader to find one too long.
        let longest = RuleTable::LONGEST as u64 + 1;
        let mut bytes = Vec::new();
        (archive.open(member, limits::UNPACKED))
            .and_then(|input| input.take(longest).read_to_end(&mut bytes).map_err(unreadable))
            .map_err(|error| error.at(&member.path))?;
        Ok(Some((member.path.clone(), bytes)))
    }
}

impl fmt::Debug for Companions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Companions")
            .field(&self.0.map(|(_, pattern)| &pattern.path))
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use dihedra_test_support::patterns::zipped;

    use super::{Archive, Companions};

    #[test]
    fn a_pattern_finds_the_nearest_companion_of_a_name() {
        let members = [
            ("a/b/p.rle", "o!"),
            ("Drift.rule", "top"),
            ("a/Drift.rule", "near"),
            ("c/Drift.rule", "far"),
        ];
        let archive = Archive::new(Cursor::new(zipped(&members))).unwrap();
        let companions = Companions::of(&archive, &archive.members()[0]);
        for name in ["Drift.rule", "drift.rule"] {
            assert_eq!(
                companions.find(name),
                Ok(Some(("a/Drift.rule".into(), b"near".to_vec())))
            );
        }
        assert_eq!(companions.find("../Drift.rule"), Ok(None));
        assert_eq!(Companions::default().find("Drift.rule"), Ok(None));
    }
}
