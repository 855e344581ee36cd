//! A zip archive's members, unpacked into memory one at a time and never to disk.

use std::cell::RefCell;
use std::fmt;
use std::io::{Cursor, Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use super::limits;
use super::unpack::unpacked;
use crate::error::{Error, Result};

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

impl Archive {
    pub fn new(input: impl Read + Seek + 'static) -> Result<Self> {
        let zip = ZipArchive::new(Box::new(input) as Box<dyn Seekable>).map_err(refusal)?;
        if zip.len() > limits::ZIP_MEMBERS {
            return Err(Error::input(format!(
                "the zip archive has more members than the limit of {}",
                limits::ZIP_MEMBERS
            )));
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
    pub fn from_stream(input: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = input.take(limits::UNPACKED + 1).read_to_end(&mut bytes);
        if read.map_err(|error| Error::input(error.to_string()))? as u64 > limits::UNPACKED {
            return Err(too_big());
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

    /// A whole member, with any gzip taken off, so that one limit covers both packings.
    pub fn bytes_of(&self, member: &Member) -> Result<Vec<u8>> {
        let stated = self
            .zip
            .borrow_mut()
            .by_index(member.index)
            .map_err(refusal)?
            .size();
        if stated > limits::UNPACKED {
            return Err(too_big());
        }
        let bytes = self.start_of(member, stated + 1)?;
        if bytes.len() as u64 != stated {
            return Err(damaged("a member is not of its stated size"));
        }
        if !bytes.starts_with(&[0x1f, 0x8b]) {
            return Ok(bytes);
        }
        let mut plain = Vec::new();
        let read = unpacked(Cursor::new(bytes))?
            .1
            .take(limits::UNPACKED + 1)
            .read_to_end(&mut plain);
        if read.map_err(|error| Error::input(error.to_string()))? as u64 > limits::UNPACKED {
            return Err(too_big());
        }
        Ok(plain)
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
        let bytes = archive.bytes_of(member).map_err(|error| error.at(&member.path))?;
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
