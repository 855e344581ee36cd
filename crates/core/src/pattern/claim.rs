//! Keeps a second process from using a checkpoint that a first is still writing.
//!
//! The first holds a lock on a small file beside the checkpoint. On some clusters no other node sees that lock, so the
//! file also names its owner and has a count, which the owner raises every second.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use same_file::Handle;
use web_time::Instant;

use super::draft::{behind_links, cannot_create, folder_of};
use super::owner::Owner;
use crate::error::{Error, Result};

const BETWEEN_COUNTS: Duration = Duration::from_secs(1);

/// A claim whose count stands still for this long is taken over.
const SILENCE: Duration = Duration::from_secs(10);

pub struct Claim {
    file: Arc<ClaimFile>,
    /// The thread that counts ends when this is dropped.
    _stop: Sender<()>,
}

struct ClaimFile {
    path: PathBuf,
    open: Mutex<File>,
}

fn path_beside(target: &Path) -> Result<PathBuf> {
    let target = behind_links(target)?;
    let name = target.file_name().unwrap_or_default().display();
    Ok(target.with_file_name(format!(".{name}.lock")))
}

fn owner_in(text: &str) -> Option<Owner> {
    Owner::parse(text.split(' ').next()?)
}

fn owner_of(path: &Path) -> Option<Owner> {
    owner_in(&fs::read_to_string(path).ok()?)
}

impl ClaimFile {
    fn open(&self) -> MutexGuard<'_, File> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The process that has taken the claim over, if any. If it has ended and removed the file, our open handle still
    /// shows its name.
    fn rival(&self) -> Option<Owner> {
        let (mut open, mut text) = (self.open(), String::new());
        open.rewind().and_then(|()| open.read_to_string(&mut text)).ok();
        let mut owners = [owner_in(&text), owner_of(&self.path)].into_iter().flatten();
        owners.find(|owner| *owner != Owner::this_process())
    }
}

fn in_use(owner: Option<Owner>) -> Error {
    let owner = owner.map(|Owner { process, machine }| format!(" (process {process} on {machine})"));
    Error::input(format!(
        "another run is using it{}; stop that one, or name another file",
        owner.unwrap_or_default()
    ))
}

/// The text never gets shorter, so a reader never sees the file empty.
fn write_count(mut file: &File, count: u64) -> io::Result<()> {
    file.rewind()?;
    file.write_all(format!("{} {count}\n", Owner::this_process()).as_bytes())?;
    // Other machines see only what has left this one's cache.
    file.sync_data().ok();
    Ok(())
}

/// Watches the file until it changes, or for as long as [`SILENCE`].
#[allow(clippy::disallowed_methods, reason = "a browser has no file to watch")]
fn is_counting(path: &Path) -> bool {
    let (first, end) = (fs::read(path).ok(), Instant::now() + SILENCE);
    while Instant::now() < end {
        std::thread::sleep(BETWEEN_COUNTS / 10);
        if fs::read(path).ok() != first {
            return true;
        }
    }
    false
}

/// Opens and locks the file, unless a live process has it.
fn open_unclaimed(path: &Path) -> Result<File> {
    loop {
        let owner = owner_of(path);
        let (file, is_new) = match File::create_new(path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                match File::options().read(true).write(true).open(path) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => continue,
                    file => (
                        file.map_err(|error| Error::from(error).at(path.display()))?,
                        false,
                    ),
                }
            }
            file => (file.map_err(|error| cannot_create(error, folder_of(path)))?, true),
        };
        let may_be_alive = !is_new && !owner.as_ref().is_some_and(Owner::is_known_to_have_ended);
        let is_locked = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if is_locked || may_be_alive && is_counting(path) && path.exists() {
            return Err(in_use(owner_of(path).or(owner)));
        }
        // An owner that ended meanwhile has removed the file that was opened.
        if Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?) {
            return Ok(file);
        }
    }
}

impl Claim {
    /// Claims `target` until this is dropped, or the process ends.
    pub fn take(target: &Path) -> Result<Self> {
        Self::beside(target).map_err(|error| error.at(target.display()))
    }

    fn beside(target: &Path) -> Result<Self> {
        let path = path_beside(target)?;
        let open = Mutex::new(open_unclaimed(&path)?);
        let file = Arc::new(ClaimFile { path, open });
        file.open().set_len(0)?;
        let (stop, stopped) = channel();
        let claim = Self {
            file: file.clone(),
            _stop: stop,
        };
        write_count(&file.open(), 0)?;
        std::thread::Builder::new().spawn(move || {
            for count in 1.. {
                if stopped.recv_timeout(BETWEEN_COUNTS) != Err(RecvTimeoutError::Timeout)
                    || file.rival().is_some()
                {
                    break;
                }
                write_count(&file.open(), count).ok();
            }
        })?;
        Ok(claim)
    }

    /// Refuses a file that is being used as a checkpoint, as far as a lock shows that. It does not wait.
    pub fn check_free(target: &Path) -> Result<()> {
        let path = path_beside(target)?;
        match File::open(&path).map(|file| file.try_lock_shared()) {
            Ok(Err(TryLockError::WouldBlock)) => Err(in_use(owner_of(&path)).at(target.display())),
            _ => Ok(()),
        }
    }

    /// Call this before each save. Another machine takes the claim over if this process is suspended for long.
    pub fn confirm(&self) -> Result<()> {
        self.file.rival().map_or(Ok(()), |rival| Err(in_use(Some(rival))))
    }

    /// For a process that is about to end with no destructors run.
    pub fn release(&self) {
        if self.confirm().is_ok() {
            fs::remove_file(&self.file.path).ok();
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.release();
    }
}
