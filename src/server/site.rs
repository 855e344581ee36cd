//! What the pages and the API share: reading the catalogue, and admitting and storing submissions.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes, to_bytes};
use axum::http::{HeaderMap, StatusCode};
use tokio::sync::{RwLock, Semaphore};

use super::gate::{Allowance, check_origin, check_token};
use super::options::Options;
use super::refusal::Refusal;
use crate::analysis::Limits;
use crate::catalogue::{self, Added, Catalogue, Entry, Submission};
use crate::error::{Error, Result};
use crate::rule::with_table_limit;

/// How far a stranger's pattern is run.
pub const LIMITS: Limits = Limits {
    generations: 4096,
    population: 10_000,
    side: 1024,
    work: 1_000_000,
};
/// The bytes of a submission.
pub const BODY_LIMIT: usize = 256 << 10;

/// The memory that the tables of strangers' rules may take, which is never freed. It holds two million of them.
const TABLE_LIMIT: usize = 64 << 20;
const BODY_TIME: Duration = Duration::from_secs(20);
/// Submissions that may be running or waiting to.
const QUEUE: usize = 256;

pub struct Site {
    path: PathBuf,
    writer: Mutex<Catalogue>,
    idle_readers: Mutex<Vec<Catalogue>>,
    /// Readers and the writer exclude each other. SQLite waits by polling, so a stream of submissions would
    /// starve the pages; this lock is fair.
    file_lock: RwLock<()>,
    token: Option<String>,
    pub rate: u32,
    allowance: Mutex<Allowance>,
    queue: Semaphore,
    cores: Arc<Semaphore>,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A panic rolls its transaction back, so what a poisoned lock guards is still sound.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T, Refusal> {
    Ok(tokio::task::spawn_blocking(work)
        .await
        .map_err(|panic| Error::failed(panic.to_string()))??)
}

impl Site {
    pub fn open(
        Options {
            catalogue: path,
            token,
            rate,
            ..
        }: Options,
    ) -> Result<Self> {
        token.as_deref().map_or(Ok(()), catalogue::check_token)?;
        Ok(Self {
            writer: Mutex::new(Catalogue::open(&path)?),
            path,
            idle_readers: Mutex::default(),
            file_lock: RwLock::default(),
            token,
            rate,
            allowance: Mutex::new(Allowance::per_minute(rate)),
            queue: Semaphore::new(QUEUE),
            cores: Arc::new(Semaphore::new(cores())),
        })
    }

    pub fn wants_token(&self) -> bool {
        self.token.is_some()
    }

    pub async fn read<T: Send + 'static>(
        self: Arc<Self>,
        read: impl FnOnce(&Catalogue) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        blocking(move || {
            let _reading = self.file_lock.blocking_read();
            let idle = lock(&self.idle_readers).pop();
            let open = || Catalogue::open(&self.path).map_err(|error| Error::failed(error.to_string()));
            let reader = idle.map_or_else(open, Ok)?;
            let result = read(&reader);
            lock(&self.idle_readers).push(reader);
            result
        })
        .await
    }

    /// `id` is a piece of a URL.
    pub async fn entry(self: Arc<Self>, id: &str) -> Result<Entry, Refusal> {
        let id = id.parse().ok();
        let entry = self
            .read(move |catalogue| id.map_or(Ok(None), |id| catalogue.get(id)))
            .await?;
        entry.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is no such entry"))
    }

    /// Reads a submission's bytes. Call it before any other check: closing a connection with unread bytes
    /// resets it, and the client would not see the refusal.
    pub async fn receive(body: Body) -> Result<Bytes, Refusal> {
        let too_long = format!("a submission can be at most {} KiB", BODY_LIMIT >> 10);
        let bytes =
            (tokio::time::timeout(BODY_TIME, to_bytes(body, 8 * BODY_LIMIT)).await).map_err(|_| {
                Refusal::new(
                    StatusCode::REQUEST_TIMEOUT,
                    "the submission took too long to arrive",
                )
            })?;
        let bytes = bytes.ok().filter(|bytes| bytes.len() <= BODY_LIMIT);
        bytes.ok_or_else(|| Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, too_long))
    }

    /// Whether this client may submit now. A wrong token spends the allowance too, which slows guessing.
    pub fn admit(&self, client: SocketAddr, headers: &HeaderMap, token: &str) -> Result<(), Refusal> {
        check_origin(headers)?;
        lock(&self.allowance)
            .spend(client.ip(), Instant::now())
            .map_err(|wait| {
                let seconds = wait.as_secs() + 1;
                let why = format!(
                    "the limit is {} submissions a minute; try again in {seconds} s",
                    self.rate
                );
                Refusal {
                    retry_after: Some(seconds),
                    ..Refusal::new(StatusCode::TOO_MANY_REQUESTS, why)
                }
            })?;
        check_token(self.token.as_deref(), token)
    }

    /// Reads, runs and stores a submission, and returns only when it is on the disk.
    pub async fn submit(
        self: Arc<Self>,
        read: impl FnOnce() -> Result<Submission> + Send + 'static,
    ) -> Result<Added, Refusal> {
        let busy = || Refusal {
            retry_after: Some(2),
            ..Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "too many submissions are waiting; try again soon",
            )
        };
        let _place = self.queue.try_acquire().map_err(|_| busy())?;
        let core = Arc::clone(&self.cores)
            .acquire_owned()
            .await
            .map_err(|_| busy())?;
        let site = Arc::clone(&self);
        blocking(move || {
            // Held here, because the run goes on even if the client hangs up.
            let _core = core;
            let verified = with_table_limit(TABLE_LIMIT, read)?.verify(LIMITS)?;
            let _writing = site.file_lock.blocking_write();
            Ok(lock(&site.writer).record(&[verified])?.remove(0))
        })
        .await
    }
}

/// One field of a query or a form; empty if it is not there.
pub fn field(fields: &[u8], key: &str) -> String {
    form_urlencoded::parse(fields)
        .find(|(name, _)| name == key)
        .map(|(_, value)| value.into())
        .unwrap_or_default()
}

pub fn number_field(
    query: &str,
    key: &str,
    default: u64,
    range: std::ops::RangeInclusive<u64>,
) -> Result<u64> {
    let text = field(query.as_bytes(), key);
    let number = if text.is_empty() {
        Some(default)
    } else {
        text.parse().ok()
    };
    let wrong = || {
        Error::input(format!(
            "{key}: expected a number from {} to {}",
            range.start(),
            range.end()
        ))
    };
    number.filter(|number| range.contains(number)).ok_or_else(wrong)
}
