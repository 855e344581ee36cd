//! Threads for slow work.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use dihedra_core::error::{Error, Result};

use crate::workbench::event::Event;
use crate::workbench::events::{Events, Unfinished};
use crate::workbench::request::Request;
use crate::workbench::worker::Worker;

/// Jobs that each have a thread, so their events can come in any order.
pub struct Jobs {
    events: Events,
    threads: Vec<JoinHandle<()>>,
}

impl Jobs {
    pub fn new(events: &Events) -> Self {
        Self {
            events: events.clone(),
            threads: Vec::new(),
        }
    }

    pub fn start(&mut self, job: impl FnOnce() -> Result<Event> + Send + 'static) {
        let work = self.events.begin_work();
        self.threads.retain(|thread| !thread.is_finished());
        self.threads.push(std::thread::spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(job));
            let result = result.unwrap_or_else(|_| Err(Error::failed("the work broke off")));
            work.0.send(result.unwrap_or_else(Event::Failed));
        }));
    }
}

/// Quitting waits for the jobs, so that a film or a submission is not cut off.
impl Drop for Jobs {
    fn drop(&mut self) {
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

/// One thread that handles items in order. Dropping the queue waits for it.
pub struct Queue<T> {
    events: Events,
    sender: Option<Sender<(T, Unfinished)>>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Queue<T> {
    /// `handle` gets all the items that are waiting, so it can skip those that a later one replaces.
    pub fn new(events: &Events, mut handle: impl FnMut(Vec<T>) -> Result<()> + Send + 'static) -> Self {
        let (sender, receiver) = channel::<(T, Unfinished)>();
        let thread = std::thread::spawn(move || {
            while let Ok(first) = receiver.recv() {
                let (items, work): (Vec<T>, Vec<Unfinished>) =
                    [first].into_iter().chain(receiver.try_iter()).unzip();
                if let Err(error) = handle(items) {
                    work[0].0.send(Event::Failed(error));
                }
            }
        });
        Self {
            events: events.clone(),
            sender: Some(sender),
            thread: Some(thread),
        }
    }

    pub fn push(&self, item: T) {
        if let Some(sender) = &self.sender {
            drop(sender.send((item, self.events.begin_work())));
        }
    }
}

impl<T> Drop for Queue<T> {
    fn drop(&mut self) {
        self.sender = None;
        drop(self.thread.take().map(JoinHandle::join));
    }
}

/// Does `work` on another thread, and calls `between` every millisecond until that has ended.
pub fn meanwhile<T: Send>(
    work: impl FnOnce() -> Result<T> + Send,
    mut between: impl FnMut() -> Result<()>,
) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = scope.spawn(work);
        while !thread.is_finished() {
            std::thread::sleep(Duration::from_millis(1));
            between()?;
        }
        thread.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// The next item. It waits for one until `deadline`, or for ever.
pub fn receive<T>(receiver: &Receiver<T>, deadline: Option<Instant>) -> Result<T, RecvTimeoutError> {
    receiver.recv_timeout(deadline.map_or(Duration::MAX, |deadline| {
        deadline.saturating_duration_since(Instant::now())
    }))
}

/// Runs the worker on a thread. Dropping it waits for the work that has been sent.
pub struct Runner {
    requests: Sender<Request>,
    events: Events,
    /// `None` while the thread is running, because the thread owns the worker then.
    worker: Option<Box<Worker>>,
    thread: Option<JoinHandle<Box<Worker>>>,
}

impl Runner {
    /// `requests` is the sending end of the worker's channel.
    pub fn new(worker: Worker, requests: Sender<Request>, events: &Events) -> Self {
        let mut runner = Self {
            requests,
            events: events.clone(),
            worker: Some(Box::new(worker)),
            thread: None,
        };
        runner.resume();
        runner
    }

    /// Starts the thread, unless it is running.
    pub fn resume(&mut self) {
        let Some(mut worker) = self.worker.take() else {
            return;
        };
        let events = self.events.clone();
        let run = move || {
            // Where the cores are few, a frame should come before a long save. Only Linux gives each thread its own
            // priority.
            #[cfg(target_os = "linux")]
            rustix::process::nice(10).ok();
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| worker.run())) {
                events.send(Event::WorkerPanicked);
                resume_unwind(panic);
            }
            worker
        };
        let thread = std::thread::Builder::new().name("worker".to_owned()).spawn(run);
        self.thread = Some(thread.expect("the system can start a thread"));
    }

    /// Waits for the unfinished commands, and stops the thread until the next request. A panic of the thread goes
    /// on in the caller.
    pub fn suspend(&mut self) -> &mut Worker {
        if let Some(thread) = self.thread.take() {
            drop(self.requests.send(Request::Stop));
            self.worker = Some(thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        self.worker
            .as_mut()
            .expect("the worker is here when its thread is not")
    }

    pub fn send(&mut self, request: Request) {
        self.resume();
        drop(self.requests.send(request));
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        drop(self.requests.send(Request::Stop));
        drop(self.thread.take().map(JoinHandle::join));
    }
}
