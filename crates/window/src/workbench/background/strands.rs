//! A web page's forms of what `threads` has.

use std::cell::RefCell;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};

use dihedra_core::error::Result;
use web_time::Instant;

use crate::strands::{Bell, pause, spawn};
use crate::workbench::event::Event;
use crate::workbench::events::Events;
use crate::workbench::request::Request;
use crate::workbench::worker::Worker;

pub struct Jobs(Events);

impl Jobs {
    pub fn new(events: &Events) -> Self {
        Self(events.clone())
    }

    pub fn start(&mut self, job: impl FnOnce() -> Result<Event> + Send + 'static) {
        let work = self.0.begin_work();
        spawn(async move {
            pause().await;
            work.0.send(job().unwrap_or_else(Event::Failed));
        });
    }
}

type Handler<T> = Box<dyn FnMut(Vec<T>) -> Result<()> + Send>;

/// Handles each item at once. The page's files are in memory, so there is nothing to wait for.
pub struct Queue<T>(Events, RefCell<Handler<T>>);

impl<T> Queue<T> {
    pub fn new(events: &Events, handle: impl FnMut(Vec<T>) -> Result<()> + Send + 'static) -> Self {
        Self(events.clone(), RefCell::new(Box::new(handle)))
    }

    pub fn push(&self, item: T) {
        if let Err(error) = self.1.borrow_mut()(vec![item]) {
            self.0.send(Event::Failed(error));
        }
    }
}

/// Only does `work`, which gives way to the page by itself. The page shows the last picture meanwhile.
pub fn meanwhile<T>(work: impl FnOnce() -> Result<T>, _: impl FnMut() -> Result<()>) -> Result<T> {
    work()
}

/// It never waits. The [`Runner`] does that, between the worker's turns.
pub fn receive<T>(receiver: &Receiver<T>, _: Option<Instant>) -> Result<T, RecvTimeoutError> {
    receiver.try_recv().map_err(|_| RecvTimeoutError::Timeout)
}

pub struct Runner {
    requests: Sender<Request>,
    bell: Bell,
}

impl Runner {
    pub fn new(mut worker: Worker, requests: Sender<Request>, _: &Events) -> Self {
        let bell = Bell::default();
        let own = bell.clone();
        spawn(async move {
            loop {
                let next = worker.turn();
                pause().await;
                if next.is_none_or(|next| next > Instant::now()) {
                    own.wait(next).await;
                }
            }
        });
        Self { requests, bell }
    }

    pub fn send(&mut self, request: Request) {
        drop(self.requests.send(request));
        self.bell.ring();
    }
}
