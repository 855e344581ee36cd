//! The requests that the window has sent and the worker has not yet dealt with.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::workbench::request::{PictureRequest, Request, Work};

pub struct Inbox {
    receiver: Receiver<Request>,
    pub work: VecDeque<Box<Work>>,
    pub picture: Option<Box<PictureRequest>>,
    pub is_stopping: bool,
    is_picture_shown: bool,
}

impl Inbox {
    pub fn new(receiver: Receiver<Request>) -> Self {
        Self {
            receiver,
            work: VecDeque::new(),
            picture: None,
            is_stopping: false,
            is_picture_shown: false,
        }
    }

    /// Takes in all that has come. If nothing has, waits for a request until `deadline`, or for ever.
    pub fn receive(&mut self, deadline: Option<Instant>) {
        let patience = deadline.map_or(Duration::MAX, |deadline| {
            deadline.saturating_duration_since(Instant::now())
        });
        match self.receiver.recv_timeout(patience) {
            Ok(request) => self.take_in(request),
            Err(RecvTimeoutError::Disconnected) => self.is_stopping = true,
            Err(RecvTimeoutError::Timeout) => {}
        }
        while let Ok(request) = self.receiver.try_recv() {
            self.take_in(request);
        }
    }

    fn take_in(&mut self, request: Request) {
        match request {
            Request::Work(work) => self.work.push_back(work),
            Request::Picture(picture) => self.picture = Some(picture),
            Request::PictureShown => self.is_picture_shown = true,
            Request::Stop => self.is_stopping = true,
        }
    }

    /// Waits until the window has drawn its frame, or `deadline`.
    pub fn wait_until_shown(&mut self, deadline: Instant) {
        self.is_picture_shown = false;
        while !self.is_picture_shown && !self.is_stopping && Instant::now() < deadline {
            self.receive(Some(deadline));
        }
    }
}
