//! The one backend that all calls share, and what a fork or a lost device does to it.

use std::ffi::CString;
use std::sync::OnceLock;

use dihedra::{Backend, Context, Engine, ErrorKind, Gpu};
use parking_lot::Mutex;
use pyo3::exceptions::{PyRuntimeError, PyRuntimeWarning, PyValueError};
use pyo3::prelude::*;

use crate::work::{wait_for_threads, work};

#[derive(Default)]
struct Session {
    engine: Option<Engine>,
    adapter: Option<String>,
    context: Context,
    /// It is made when a call first needs it.
    backend: Option<Backend>,
    has_warned: bool,
}

static SESSION: Mutex<Option<Session>> = Mutex::new(None);

/// The process that has begun to use the library.
static OWNER: OnceLock<u32> = OnceLock::new();

/// Whether this is a fork of that process. It has the driver's memory and locks, but none of its threads.
pub fn is_forked() -> bool {
    OWNER.get().is_some_and(|&owner| owner != std::process::id())
}

/// Call this before anything that might wait for a thread or a lock.
pub fn claim() -> PyResult<()> {
    OWNER.get_or_init(std::process::id);
    match is_forked() {
        true => Err(PyRuntimeError::new_err(
            "dihedra was in use when this process was forked, and a GPU cannot be carried over; start the process with \
             multiprocessing's \"spawn\" or \"forkserver\", or fork before the first call",
        )),
        false => Ok(()),
    }
}

pub fn backend() -> Backend {
    let mut session = SESSION.lock();
    let session = session.get_or_insert_default();
    let (engine, adapter) = (session.engine.unwrap_or(Engine::Auto), session.adapter.clone());
    let open = move || Gpu::open_named(adapter.as_deref());
    (session
        .backend
        .get_or_insert_with(|| Backend::opening(engine, &session.context, open)))
    .clone()
}

/// Lets the next call open another device, if the present one is lost.
pub fn forget_lost_device() {
    if backend().gpu().is_some_and(|gpu| gpu.check().is_err())
        && let Some(session) = &mut *SESSION.lock()
    {
        session.backend = None;
    }
}

/// Says once that there is no adapter, if there is none and the reference is taking its place. The user's line is
/// `level` Python frames up.
pub fn warn_if_on_the_cpu(py: Python<'_>, level: i32) -> PyResult<()> {
    claim()?;
    let backend = backend();
    if backend.engine() == Engine::Reference || backend.gpu().is_some() {
        return Ok(());
    }
    let Some(why) = work(py, |_| Ok(backend.open_gpu().err()))? else {
        return Ok(());
    };
    let has_warned = std::mem::replace(&mut SESSION.lock().get_or_insert_default().has_warned, true);
    if has_warned || why.kind() != ErrorKind::NoAdapter {
        return Ok(());
    }
    let message = CString::new(format!(
        "dihedra is running on the CPU, which is far slower, because {why}"
    ))?;
    PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &message, level)
}

#[pyfunction]
pub fn configure(engine: &str, adapter: Option<String>, memory: Option<u64>) -> PyResult<()> {
    if is_forked() {
        return claim();
    }
    let engine = match engine {
        "auto" => Engine::Auto,
        "gpu" => Engine::Gpu,
        "hashlife" => Engine::HashLife,
        "reference" => Engine::Reference,
        _ => {
            let problem = format!("an engine is auto, gpu, hashlife or reference, not {engine:?}");
            return Err(PyValueError::new_err(problem));
        }
    };
    *SESSION.lock() = Some(Session {
        engine: Some(engine),
        adapter,
        context: memory.into_iter().fold(Context::default(), Context::with_memory),
        ..Session::default()
    });
    Ok(())
}

#[pyfunction]
pub fn adapter(py: Python<'_>) -> PyResult<Option<String>> {
    work(py, |_| match backend().open_gpu() {
        Err(error) if error.kind() == ErrorKind::NoAdapter => Ok(None),
        gpu => Ok(Some(gpu?.name().to_owned())),
    })
}

/// Waits for what an interrupted call has left on the GPU. A driver can crash if the process ends under it.
#[pyfunction]
pub fn finish(py: Python<'_>) {
    if !is_forked() {
        py.detach(|| {
            if let Some(gpu) = backend().gpu() {
                wait_for_threads();
                gpu.wait(None, None).ok();
            }
        });
    }
}
