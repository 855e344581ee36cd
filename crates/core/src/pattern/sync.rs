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
fn sync_with(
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

#[cfg(all(test, unix))]
mod tests {
    use super::sync_with;

    #[test]
    fn a_share_without_a_full_sync_gets_a_plain_one_and_a_real_failure_is_reported() {
        use rustix::io::Errno;
        // The outcome, and whether the plain sync was tried.
        let sync = |full: Result<(), Errno>, plain: Result<(), Errno>| {
            let mut fell_back = false;
            let plain = || {
                fell_back = true;
                Ok(plain?)
            };
            let outcome = sync_with(|| Ok(full?), plain);
            (
                outcome.map_err(|error| Errno::from_io_error(&error).unwrap()),
                fell_back,
            )
        };
        assert_eq!(sync(Ok(()), Ok(())), (Ok(()), false));
        for lacking in [Errno::NOTSUP, Errno::NOTTY, Errno::INVAL, Errno::NOSYS] {
            assert_eq!(sync(Err(lacking), Ok(())), (Ok(()), true));
            assert_eq!(sync(Err(lacking), Err(lacking)), (Ok(()), true));
            assert_eq!(sync(Err(lacking), Err(Errno::NOSPC)), (Err(Errno::NOSPC), true));
        }
        for failure in [Errno::IO, Errno::NOSPC, Errno::DQUOT] {
            assert_eq!(sync(Err(failure), Ok(())), (Err(failure), false));
        }
    }
}
