//! A web page's files. The page puts in those that it has, and is told of each change, to store or download it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use web_time::SystemTime;

use crate::blocking::give_way;

type Bytes = Arc<[u8]>;
/// Gets a file's new bytes, or `None` once it is removed.
pub type Listener = fn(&Path, Option<&[u8]>);

pub static LISTENER: OnceLock<Listener> = OnceLock::new();

thread_local! {
    static FILES: RefCell<BTreeMap<PathBuf, (Bytes, SystemTime)>> = RefCell::default();
}

/// Adds a file, and does not tell the listener.
pub fn put(path: &Path, bytes: Bytes, written: SystemTime) {
    FILES.with_borrow_mut(|files| files.insert(path.to_owned(), (bytes, written)));
}

/// Removes a file, and does not tell the listener.
pub fn forget(path: &Path) {
    FILES.with_borrow_mut(|files| files.remove(path));
}

pub fn write(path: &Path, bytes: Bytes) {
    put(path, bytes.clone(), SystemTime::now());
    LISTENER.get().inspect(|tell| tell(path, Some(&bytes)));
}

fn entry(path: &Path) -> io::Result<(Bytes, SystemTime)> {
    FILES.with_borrow(|files| files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into()))
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    Ok(entry(path)?.0.to_vec())
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    entry(path)?;
    forget(path);
    LISTENER.get().inspect(|tell| tell(path, None));
    Ok(())
}

pub fn rename(from: &Path, to: impl AsRef<Path>) -> io::Result<()> {
    write(to.as_ref(), entry(from)?.0);
    remove_file(from)
}

/// A folder is only the start of its files' paths.
pub fn create_dir_all(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(path.to_owned())
}

pub fn is_file(path: &Path) -> bool {
    entry(path).is_ok()
}

pub use is_file as exists;

pub fn modified(path: &Path) -> Option<SystemTime> {
    Some(entry(path).ok()?.1)
}

/// The files that the user opens and saves have only a name, and are in the folder `.`.
pub fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let folder = folder.strip_prefix(".").unwrap_or(folder);
    FILES.with_borrow(|files| {
        files
            .keys()
            .filter(|path| path.parent() == Some(folder))
            .cloned()
            .collect()
    })
}

pub struct File(Cursor<Bytes>);

impl File {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(Cursor::new(entry(path)?.0)))
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        give_way();
        self.0.read(buffer)
    }
}

impl Seek for File {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.0.seek(place)
    }
}
