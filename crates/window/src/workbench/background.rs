//! Threads for slow work, and the channel that they answer on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use dihedra_core::error::{Error, Result};

use super::event::Event;

/// The sending end of the window's events. Any thread can have a clone.
#[derive(Clone)]
pub struct Events {
    sender: Sender<Event>,
    wake: Arc<dyn Fn() + Send + Sync>,
    unfinished: Arc<AtomicUsize>,
}

/// Counts as unfinished background work until it is dropped.
struct Unfinished(Events);

impl Events {
    /// `wake` is called after each event, to end the window's sleep.
    pub fn channel(wake: impl Fn() + Send + Sync + 'static) -> (Self, Receiver<Event>) {
        let (sender, receiver) = channel();
        (
            Self {
                sender,
                wake: Arc::new(wake),
                unfinished: Arc::default(),
            },
            receiver,
        )
    }

    /// Once the window has closed, events are dropped.
    pub fn send(&self, event: Event) {
        drop(self.sender.send(event));
        self.wake();
    }

    pub fn wake(&self) {
        (self.wake)();
    }

    /// The same channel, for work that [`Self::has_unfinished_work`] leaves out.
    pub fn uncounted(&self) -> Self {
        Self {
            unfinished: Arc::default(),
            ..self.clone()
        }
    }

    /// Whether any job or queued item may still send an event.
    pub fn has_unfinished_work(&self) -> bool {
        self.unfinished.load(Ordering::Acquire) > 0
    }

    fn begin_work(&self) -> Unfinished {
        self.unfinished.fetch_add(1, Ordering::Relaxed);
        Unfinished(self.clone())
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        self.0.unfinished.fetch_sub(1, Ordering::Release);
        self.0.wake();
    }
}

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
