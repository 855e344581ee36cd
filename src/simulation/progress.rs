//! How a caller follows long work, and stops it.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dihedra_core::blocking::give_way;
use dihedra_core::error::{Error, ErrorKind, Result};

/// Follows a long call, and can cancel it. The default does neither.
///
/// ```
/// use std::ops::ControlFlow;
/// use dihedra::{ErrorKind, Gpu, Grid, Progress};
///
/// let mut grid = Grid::from_text(&Gpu::open()?, "bo$2bo$3o!")?;
/// let stopped = grid.step_with(1 << 50, &Progress::new(|_share| ControlFlow::Break(())));
/// assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
/// assert_eq!(grid.population()?, 5);
/// # Ok::<(), dihedra::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Listener>>);

struct Listener {
    tell: Box<dyn Fn(f64) -> ControlFlow<()> + Send + Sync>,
    has_cancelled: AtomicBool,
}

fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "cancelled")
}

impl Progress {
    /// `listener` is told the share of the work that is done, from 0 to 1, on the caller's thread. A short call may
    /// end without a word. If it returns `Break`, the call fails with [`ErrorKind::Cancelled`].
    pub fn new(listener: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(Listener {
            tell: Box::new(listener),
            has_cancelled: AtomicBool::new(false),
        })))
    }

    pub(crate) fn is_followed(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn report(&self, share: f64) -> Result<()> {
        give_way();
        let Some(listener) = &self.0 else { return Ok(()) };
        let cancels = (listener.tell)(share.clamp(0.0, 1.0)).is_break();
        listener.has_cancelled.store(cancels, Ordering::Relaxed);
        if cancels { Err(cancelled()) } else { Ok(()) }
    }

    /// Runs work that reads a file. A reader takes a cancelled read for a broken file, so this puts the true cause back.
    pub(crate) fn while_reading<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(listener) = &self.0 else { return work() };
        listener.has_cancelled.store(false, Ordering::Relaxed);
        match work() {
            Err(_) if listener.has_cancelled.load(Ordering::Relaxed) => Err(cancelled()),
            result => result,
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").finish_non_exhaustive()
    }
}
