//! What the pages and the API share: reading the catalogue, and admitting and storing submissions.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use axum::http::{HeaderMap, StatusCode};
use dihedra_core::analysis::Limits;
use dihedra_core::error::{Error, Result};
use sha2::{Digest, Sha256};
use tokio::sync::{RwLock, Semaphore};

use super::gate::{Allowance, check_origin};
use super::hosts::Hosts;
use super::options::Options;
use super::refusal::Refusal;
use super::token::Token;
use super::viewer::Build;
use crate::{Added, Catalogue, Counts, Entry, Verified};

/// How far a stranger's pattern is run.
pub const LIMITS: Limits = Limits {
    generations: 4096,
    population: 10_000,
    side: 1024,
    work: 1_000_000,
};

/// Submissions that may be running or waiting to.
const QUEUE: usize = 256;
/// How many of the latest new entries are remembered with the form that brought them.
const TICKETS: usize = 1024;

/// Identifies one copy of the form, so that a double click can be recognised.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ticket([u8; 32]);

impl Ticket {
    pub fn of(text: &str) -> Self {
        Self(Sha256::digest(text).into())
    }
}

pub struct Site {
    path: PathBuf,
    /// `None` while the file cannot be opened for writing.
    writer: Mutex<Option<Catalogue>>,
    pub read_only_cause: Option<Error>,
    tickets: Mutex<VecDeque<(Ticket, i64)>>,
    idle_readers: Mutex<Vec<Catalogue>>,
    /// Readers and the writer exclude each other. SQLite waits by polling, so a stream of submissions would
    /// starve the pages; this lock is fair.
    file_lock: RwLock<()>,
    pub hosts: Arc<Hosts>,
    pub build: Option<Build>,
    token: Option<Token>,
    pub rate: u32,
    allowance: Mutex<Allowance>,
    queue: Semaphore,
    cores: Arc<Semaphore>,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Ignores poisoning. A panic rolls its transaction back, so the guarded value is still sound.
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
            hosts,
            token,
            rate,
            build,
            ..
        }: Options,
    ) -> Result<Self> {
        token.as_deref().map_or(Ok(()), crate::check_token)?;
        let build = build.as_deref().map(Build::read).transpose()?;
        let (writer, read_only_cause) = match Catalogue::open(&path) {
            Ok(writer) => (Some(writer), None),
            Err(cause) if path.exists() => Catalogue::to_read(&path).map(|_| (None, Some(cause)))?,
            Err(error) => return Err(error),
        };
        Ok(Self {
            writer: Mutex::new(writer),
            read_only_cause,
            tickets: Mutex::default(),
            path,
            idle_readers: Mutex::default(),
            file_lock: RwLock::default(),
            hosts: Arc::new(hosts),
            build,
            token: token.map(Token::new),
            rate,
            allowance: Mutex::new(Allowance::per_minute(rate)),
            queue: Semaphore::new(QUEUE),
            cores: Arc::new(Semaphore::new(cores())),
        })
    }

    pub fn wants_token(&self) -> bool {
        self.token.is_some()
    }

    /// What a form holds in place of the token, once the visitor has shown that.
    pub fn pass(&self) -> String {
        (self.token.as_ref()).map_or(String::new(), |token| token.pass(Instant::now()))
    }

    pub async fn read<T: Send + 'static>(
        self: Arc<Self>,
        read: impl FnOnce(&Catalogue) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        blocking(move || self.read_blocking(read)).await
    }

    fn read_blocking<T>(&self, read: impl FnOnce(&Catalogue) -> Result<T>) -> Result<T> {
        let _reading = self.file_lock.blocking_read();
        let idle = lock(&self.idle_readers)
            .pop()
            .filter(|reader| !reader.is_outdated());
        let open = || Catalogue::to_read(&self.path).map_err(operators_fault);
        let reader = idle.map_or_else(open, Ok)?;
        let result = read(&reader);
        lock(&self.idle_readers).push(reader);
        result
    }

    fn write_blocking<T>(&self, write: impl FnOnce(&mut Catalogue) -> Result<T>) -> Result<T> {
        let _writing = self.file_lock.blocking_write();
        let mut slot = lock(&self.writer);
        write(match &mut *slot {
            Some(writer) => writer,
            None => slot.insert(Catalogue::open(&self.path).map_err(operators_fault)?),
        })
    }

    /// `id` is a piece of a URL.
    pub async fn entry(self: Arc<Self>, id: &str) -> Result<Entry, Refusal> {
        let id = id.parse().ok();
        let entry = self
            .read(move |catalogue| id.map_or(Ok(None), |id| catalogue.get(id)))
            .await?;
        entry.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is no such entry"))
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
        (self.token.as_ref()).map_or(Ok(()), |wanted| wanted.check(token, Instant::now()))
    }

    /// Waits for a core, and has `work` read, run and [record](Self::record) a submission.
    pub async fn run<T: Send + 'static>(
        self: Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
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
            work(&site)
        })
        .await
    }

    /// The entry that an object already has. It blocks, so call it inside [`Self::run`].
    pub fn find(&self, verified: &Verified) -> Result<Option<Entry>> {
        self.read_blocking(|catalogue| catalogue.find(verified.rule(), &verified.object().apgcode))
    }

    /// Returns when the entry is on the disk. A double click sends a form twice, and both are told that it is new.
    pub fn record(&self, verified: Verified, ticket: Option<Ticket>) -> Result<Added> {
        self.write_blocking(|catalogue| {
            let given = verified.label().clone();
            let mut added = catalogue.record(&[verified])?.remove(0);
            if let Some(pair) = ticket.map(|ticket| (ticket, added.entry.id)) {
                let mut tickets = lock(&self.tickets);
                if added.is_new {
                    tickets.push_front(pair);
                    tickets.truncate(TICKETS);
                }
                // After the Back button the same form can come with another label, which is not saved.
                added.is_new |= tickets.contains(&pair) && added.entry.label == given;
            }
            Ok(added)
        })
    }

    /// Returns whether the census was kept.
    pub fn record_census(&self, counts: &Counts) -> Result<bool> {
        self.write_blocking(|catalogue| catalogue.record_census(counts, !self.wants_token()))
    }
}

/// Turns an error into a failure of the server. One of the kind `Input` would show the visitor the file's name.
fn operators_fault(error: Error) -> Error {
    Error::failed(error.to_string())
}
