//! The channel on which slow work answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use super::event::Event;

/// The sending end of the window's events. Any thread can have a clone.
#[derive(Clone)]
pub struct Events {
    sender: Sender<Event>,
    wake: Arc<dyn Fn() + Send + Sync>,
    unfinished: Arc<AtomicUsize>,
}

/// Counts as unfinished background work until it is dropped.
pub struct Unfinished(pub Events);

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

    pub fn begin_work(&self) -> Unfinished {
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
