//! Runs the soups that the GPU's batch gave up, on threads of their own. The host plans each of their thousands
//! of rounds, which on one thread would take a card's search as long as all its other soups.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use dihedra_core::error::Result;

use super::examiner::{Examined, Examiner};
use super::on_planes::OnPlanes;
use crate::Backend;

/// The other cores examine soups.
const CORES_PER_THREAD: usize = 3;
const MOST_THREADS: usize = 8;

/// A wait ends after this, so that the search can be interrupted.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

type Message = std::thread::Result<Result<Examined>>;

pub struct Outgrown {
    /// A queue of soups for each thread. A thread ends when its queue is dropped.
    queues: Vec<Sender<u64>>,
    threads: Vec<JoinHandle<()>>,
    done: Receiver<Message>,
    added: usize,
    unfinished: usize,
    most_unfinished: usize,
}

impl Outgrown {
    /// Two batches of `count` soups run at most, over all the threads, which share the limit on memory too.
    pub fn new(backend: &Backend, examiner: &Arc<Examiner>, count: usize) -> Self {
        let threads = (rayon::current_num_threads() / CORES_PER_THREAD).clamp(1, MOST_THREADS.min(count));
        let mut backend = backend.clone();
        if let Some(mut gpu) = backend.gpu().cloned() {
            gpu.capacity.memory = gpu.capacity.memory.map(|bytes| bytes / threads as u64);
            backend = backend.with_gpu(&gpu);
        }
        let (sender, done) = channel();
        let start = |_| {
            let (queue, soups) = channel();
            let (backend, examiner, done) = (backend.clone(), examiner.clone(), sender.clone());
            #[allow(clippy::disallowed_methods, reason = "the search needs threads")]
            let thread = std::thread::spawn(move || {
                let planes = OnPlanes::new(&backend, examiner, count / threads);
                match catch_unwind(AssertUnwindSafe(|| run(planes, &soups, &done))) {
                    Ok(Ok(())) => {}
                    Ok(Err(error)) => drop(done.send(Ok(Err(error)))),
                    Err(panic) => drop(done.send(Err(panic))),
                }
            });
            (queue, thread)
        };
        let (queues, threads) = (0..threads).map(start).unzip();
        Self {
            queues,
            threads,
            done,
            added: 0,
            unfinished: 0,
            most_unfinished: 3 * count,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.unfinished == 0
    }

    /// Whether a whole batch waits behind those that run.
    pub fn is_full(&self) -> bool {
        self.unfinished >= self.most_unfinished
    }

    pub fn add(&mut self, index: u64) {
        // A thread that has ended has sent its error, which `take_done` returns.
        let _ = self.queues[self.added % self.queues.len()].send(index);
        self.added += 1;
        self.unfinished += 1;
    }

    /// The soups that have finished. If it `waits`, it gives the first of them a short while to come.
    pub fn take_done(&mut self, waits: bool) -> Result<Vec<Examined>> {
        let patience = if waits && !self.is_idle() {
            LONGEST_WAIT
        } else {
            Duration::ZERO
        };
        let messages = self
            .done
            .recv_timeout(patience)
            .into_iter()
            .chain(self.done.try_iter());
        let done: Vec<_> = messages
            .map(|message| message.unwrap_or_else(|panic| resume_unwind(panic)))
            .collect::<Result<_>>()?;
        self.unfinished -= done.len();
        Ok(done)
    }
}

impl Drop for Outgrown {
    /// A driver may crash if the process ends while a thread is using it.
    fn drop(&mut self) {
        self.queues.clear();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

fn run(mut planes: OnPlanes, soups: &Receiver<u64>, done: &Sender<Message>) -> Result<()> {
    let mut waiting = VecDeque::new();
    loop {
        let next = match planes.is_idle() && waiting.is_empty() {
            true => soups.recv().map_err(TryRecvError::from),
            false => soups.try_recv(),
        };
        match next {
            Ok(index) => waiting.push_back(index),
            Err(TryRecvError::Disconnected) => return Ok(()),
            Err(TryRecvError::Empty) => {
                for examined in planes.advance(&mut std::iter::from_fn(|| waiting.pop_front()))? {
                    drop(done.send(Ok(Ok(examined))));
                }
            }
        }
    }
}
