//! Runs the library's calls without the GIL, with progress and Ctrl+C, and turns their failures into exceptions.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use dihedra::{Error, ErrorKind, Progress, Result};
use dihedra_core::error::Hint;
use parking_lot::{Mutex, MutexGuard, RwLock};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::session;

/// How often Python gets to handle its signals.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// Work that ends sooner than this shows no progress.
const QUIET_AT_FIRST: Duration = Duration::from_secs(1);

/// Each thread of [`Call::aside`] holds it for reading.
static RUNNING_ASIDE: RwLock<()> = RwLock::new(());

struct Watch {
    began: Instant,
    last_look: Instant,
    bar: Option<Py<PyAny>>,
    /// What stopped the work, which is usually a `KeyboardInterrupt`.
    raised: Option<PyErr>,
}

impl Watch {
    fn look(&mut self, py: Python<'_>, share: Option<f64>) -> PyResult<()> {
        py.check_signals()?;
        let Some(share) = share.filter(|_| self.began.elapsed() >= QUIET_AT_FIRST) else {
            return Ok(());
        };
        let bar = match &mut self.bar {
            Some(bar) => bar,
            none => none.insert(py.import("dihedra._progress")?.call_method0("Bar")?.unbind()),
        };
        bar.call_method1(py, "show", (share,)).map(drop)
    }

    fn hear(&mut self, share: Option<f64>) -> ControlFlow<()> {
        if self.raised.is_none() && self.last_look.elapsed() >= BETWEEN_LOOKS {
            self.raised = Python::try_attach(|py| self.look(py, share).err()).flatten();
            self.last_look = Instant::now();
        }
        if self.raised.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// A call that is under way.
pub struct Call {
    pub progress: Progress,
    watch: Arc<Mutex<Watch>>,
}

impl Call {
    /// Fails if the user has stopped the call. `share` is how much of it is done, if that is known.
    pub fn go_on(&self, share: Option<f64>) -> Result<()> {
        match self.watch.lock().hear(share) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::new(ErrorKind::Cancelled, "cancelled")),
        }
    }

    /// Runs work that can go for seconds without a report. It gets a thread of its own, which is left to end by itself if
    /// the user stops the call.
    pub fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let ((done, result), (tell, shares)) = (channel(), channel());
        let progress = Progress::new(move |share| match tell.send(share) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        });
        std::thread::Builder::new().spawn(move || {
            let _running = RUNNING_ASIDE.read();
            done.send(catch_unwind(AssertUnwindSafe(|| work(&progress)))).ok()
        })?;
        let mut share = None;
        loop {
            match result.recv_timeout(BETWEEN_LOOKS) {
                Ok(result) => return result.unwrap_or_else(|panic| resume_unwind(panic)),
                Err(RecvTimeoutError::Timeout) => share = shares.try_iter().last().or(share),
                Err(RecvTimeoutError::Disconnected) => return Err(Error::failed("its thread has gone")),
            }
            self.go_on(share)?;
        }
    }
}

/// Waits for the threads that interrupted calls have left.
pub fn wait_for_threads() {
    drop(RUNNING_ASIDE.write());
}

/// The words for a hint that has a way out in Python. They continue the error's sentence.
fn advice(hint: Hint) -> &'static str {
    match hint {
        Hint::GridApartFromRule => "; leave it out, since the cells' shape and `edges` give the grid",
        Hint::NameTheRule => ", so give a `rule`",
        Hint::LargerGrid | Hint::LargerGridOrPlane => "; give a larger `size`",
        Hint::NoSize | Hint::NoSizeOrNoEdges => "; leave out `size`",
        Hint::OtherEdges | Hint::BoundedEdges => "; give edges=\"torus\"",
        _ => "",
    }
}

fn exception(error: Error) -> PyErr {
    let message = format!("{error}{}", error.hint().map_or("", advice));
    match error.kind() {
        ErrorKind::Input => PyValueError::new_err(message),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

pub fn work<T: Send>(py: Python<'_>, work: impl FnOnce(&Call) -> Result<T> + Send) -> PyResult<T> {
    session::claim()?;
    let began = Instant::now();
    let watch = Arc::new(Mutex::new(Watch {
        began,
        last_look: began,
        bar: None,
        raised: None,
    }));
    let listener = watch.clone();
    let call = Call {
        progress: Progress::new(move |share| listener.lock().hear(Some(share))),
        watch,
    };
    let result = py.detach(|| {
        let result = catch_unwind(AssertUnwindSafe(|| work(&call))).unwrap_or_else(|panic| {
            let message = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref().copied());
            Err(Error::failed(format!(
                "dihedra has a bug; please report it: {}",
                message.unwrap_or("a panic")
            )))
        });
        result.inspect_err(|_| session::forget_lost_device())
    });
    let mut watch = call.watch.lock();
    if let Some(bar) = watch.bar.take() {
        bar.call_method0(py, "close")?;
    }
    watch.raised.take().map_or_else(|| result.map_err(exception), Err)
}

/// A value that Python's threads take turns with.
pub struct Shared<T>(Arc<Mutex<T>>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(value)))
    }

    /// Waits for the turn, unless the user stops the call.
    pub fn turn(&self, call: &Call) -> Result<MutexGuard<'_, T>> {
        loop {
            match self.0.try_lock_for(BETWEEN_LOOKS) {
                Some(value) => return Ok(value),
                None => call.go_on(None)?,
            }
        }
    }

    /// For [`Call::aside`].
    pub fn for_thread(&self) -> Arc<Mutex<T>> {
        self.0.clone()
    }
}

impl<T> Drop for Shared<T> {
    /// In a fork, freeing the GPU's buffers would wait for threads that are not there.
    fn drop(&mut self) {
        if session::is_forked() {
            std::mem::forget(self.0.clone());
        }
    }
}
