//! Gets a file onto the disk, as surely as its file system can.

use std::fs::File;
use std::io;

/// On macOS `sync_all` is `F_FULLFSYNC`, which SMB shares and some other file systems lack.
pub fn sync(file: &File) -> io::Result<()> {
    #[cfg(unix)]
    let plain = || Ok(rustix::fs::fsync(file)?);
    #[cfg(not(unix))]
    let plain = || Ok(());
    sync_with(|| file.sync_all(), plain)
}

/// Falls back only from a sync that is unsupported. After a real failure, a second sync can succeed though
/// the data is lost.
pub fn sync_with(
    full: impl FnOnce() -> io::Result<()>,
    plain: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    match full() {
        Err(error) if is_unsupported(&error) => plain().or_else(ignore_unsupported),
        outcome => outcome,
    }
}

pub fn ignore_unsupported(error: io::Error) -> io::Result<()> {
    if is_unsupported(&error) {
        Ok(())
    } else {
        Err(error)
    }
}

/// File systems differ in the code that they give for a call that they lack.
fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        let codes = [Errno::NOTSUP, Errno::NOTTY, Errno::INVAL];
        if Errno::from_io_error(error).is_some_and(|code| codes.contains(&code)) {
            return true;
        }
    }
    error.kind() == io::ErrorKind::Unsupported
}
