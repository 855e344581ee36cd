//! The requests that the window has sent and the worker has not yet dealt with.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError};

use web_time::Instant;

use crate::workbench::background::receive;
use crate::workbench::command::Command;
use crate::workbench::pacing::TurnClock;
use crate::workbench::request::{PictureRequest, Request, Work, WorkKind};

pub struct Inbox {
    receiver: Receiver<Request>,
    pub work: VecDeque<Box<Work>>,
    pub picture: Option<Box<PictureRequest>>,
    pub is_stopping: bool,
    pub turns: TurnClock,
    is_picture_shown: bool,
}

impl Inbox {
    pub fn new(receiver: Receiver<Request>) -> Self {
        Self {
            receiver,
            work: VecDeque::new(),
            picture: None,
            is_stopping: false,
            turns: TurnClock::default(),
            is_picture_shown: false,
        }
    }

    /// Takes in all that has come. If nothing has, waits for a request until `deadline`, or for ever.
    pub fn receive(&mut self, deadline: Option<Instant>) {
        match receive(&self.receiver, deadline) {
            Ok(request) => self.take_in(request),
            Err(RecvTimeoutError::Disconnected) => self.is_stopping = true,
            Err(RecvTimeoutError::Timeout) => {}
        }
        while let Ok(request) = self.receiver.try_recv() {
            self.take_in(request);
        }
    }

    fn take_in(&mut self, request: Request) {
        if matches!(request, Request::Work(_) | Request::Picture(_)) {
            self.turns.note_request(Instant::now());
        }
        match request {
            Request::Work(work) => self.add_work(work),
            Request::Picture(picture) => self.picture = Some(picture),
            Request::PictureShown => self.is_picture_shown = true,
            Request::Stop => self.is_stopping = true,
        }
    }

    /// Nudges that pile up behind a slow one become one, so that a large selection stops when the key is let go.
    fn add_work(&mut self, mut work: Box<Work>) {
        if let WorkKind::Command(Command::Nudge(by)) = &mut work.kind
            && let Some(last) = self.work.back()
            && let WorkKind::Command(Command::Nudge(earlier)) = last.kind
            && !last.task.is_cancelled()
        {
            *by = [0, 1].map(|axis| by[axis] + earlier[axis]);
            last.task.finish();
            self.work.pop_back();
        }
        self.work.push_back(work);
    }

    /// Waits until the window has drawn its frame, or `deadline`.
    pub fn wait_until_shown(&mut self, deadline: Instant) {
        self.is_picture_shown = false;
        while !self.is_picture_shown && !self.is_stopping && Instant::now() < deadline {
            self.receive(Some(deadline));
        }
    }
}
