//! How the threads of a jump hear of work, and sleep while there is none.
//!
//! An offer is only a hint. Whoever claims its node first computes it, and that is often the thread that made the offer.
//!
//! A thread that needs a claimed node takes only offers of that level and below. So it always waits for a lower level than
//! any that it has claimed, and threads cannot wait for each other in a circle.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::node::Header;
use crate::grid::tree::NodeId;

/// A thread looks for news this many times before it sleeps. That takes about as long as being woken.
const LOOKS_BEFORE_SLEEP: u32 = 512;

/// A node whose result will be needed. The greatest is taken first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offer {
    pub level: u32,
    /// Among its siblings. Their owner starts from the first, so the last shares the least with its work.
    pub place: usize,
    pub id: NodeId,
}

/// A node that another thread has claimed.
#[derive(Clone, Copy)]
pub struct Awaited<'a> {
    pub id: NodeId,
    pub level: u32,
    pub header: &'a AtomicU64,
}

struct Sleeper {
    thread: usize,
    highest_level: u32,
    awaited: Option<NodeId>,
}

struct State {
    offers: BTreeSet<Offer>,
    sleepers: Vec<Sleeper>,
    /// The threads that have been started, with the first.
    started: usize,
}

pub struct Crew {
    state: Mutex<State>,
    /// One for each thread.
    alarms: Vec<Condvar>,
    /// The threads that look for an offer, or have not been started.
    idle: AtomicUsize,
    /// How often offers have been made.
    offerings: AtomicUsize,
    is_stopped: AtomicBool,
}

impl Crew {
    /// The caller is thread 0.
    pub fn new(threads: usize) -> Self {
        Self {
            state: Mutex::new(State {
                offers: BTreeSet::new(),
                sleepers: Vec::new(),
                started: 1,
            }),
            alarms: (0..threads).map(|_| Condvar::new()).collect(),
            idle: AtomicUsize::new(threads - 1),
            offerings: AtomicUsize::new(0),
            is_stopped: AtomicBool::new(false),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Wakes the sleepers that `is_wanted` accepts.
    fn wake(&self, state: &mut State, mut is_wanted: impl FnMut(&Sleeper) -> bool) {
        for sleeper in state.sleepers.extract_if(.., |sleeper| is_wanted(sleeper)) {
            self.alarms[sleeper.thread].notify_one();
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    pub fn stop(&self) {
        let mut state = self.state();
        self.is_stopped.store(true, Relaxed);
        self.wake(&mut state, |_| true);
    }

    pub fn has_idle_thread(&self) -> bool {
        self.idle.load(Relaxed) > 0
    }

    /// Wakes a sleeper for each offer. If there are too few, it gives the number of a thread for the caller to start.
    pub fn offer(&self, offers: &[Offer]) -> Option<usize> {
        let lowest_level = offers.iter().map(|offer| offer.level).min()?;
        let mut state = self.state();
        state.offers.extend(offers);
        self.offerings.fetch_add(1, Release);
        let mut unheard = offers.len();
        self.wake(&mut state, |sleeper| {
            let is_wanted = unheard > 0 && sleeper.highest_level >= lowest_level;
            unheard -= usize::from(is_wanted);
            is_wanted
        });
        (unheard > 0 && state.started < self.alarms.len()).then(|| {
            self.idle.fetch_sub(1, Relaxed);
            state.started += 1;
            state.started - 1
        })
    }

    /// For a node whose header had [`Header::AWAITED`] when its result was stored.
    pub fn announce(&self, id: NodeId) {
        self.wake(&mut self.state(), |sleeper| sleeper.awaited == Some(id));
    }

    /// Waits for an offer. It gives none once the crew is stopped, or the `awaited` node is no longer claimed.
    pub fn next_offer(&self, thread: usize, awaited: Option<Awaited>) -> Option<Offer> {
        let highest_level = awaited.map_or(u32::MAX, |awaited| awaited.level);
        let is_free = |awaited: Awaited| !Header(awaited.header.load(Acquire)).has(Header::CLAIMED);
        let is_over = || self.is_stopped() || awaited.is_some_and(is_free);
        self.idle.fetch_add(1, Relaxed);
        let mut offer = None;
        while !is_over() {
            let offerings = self.offerings.load(Acquire);
            offer = self.take_offer(highest_level);
            if offer.is_some() {
                break;
            }
            let has_news = || is_over() || self.offerings.load(Acquire) != offerings;
            let look = |_| {
                std::hint::spin_loop();
                has_news()
            };
            if (0..LOOKS_BEFORE_SLEEP).any(look) {
                continue;
            }
            // All news is told under the lock, so none can come between this last look and the sleep.
            let mut state = self.state();
            if let Some(awaited) = awaited {
                let mark = |header| {
                    Header(header)
                        .has(Header::CLAIMED)
                        .then_some(header | Header::AWAITED)
                };
                awaited.header.fetch_update(Relaxed, Relaxed, mark).ok();
            }
            if !has_news() {
                state.sleepers.push(Sleeper {
                    thread,
                    highest_level,
                    awaited: awaited.map(|awaited| awaited.id),
                });
                let is_asleep =
                    |state: &mut State| state.sleepers.iter().any(|sleeper| sleeper.thread == thread);
                drop(self.alarms[thread].wait_while(state, is_asleep));
            }
        }
        self.idle.fetch_sub(1, Relaxed);
        offer
    }

    fn take_offer(&self, highest_level: u32) -> Option<Offer> {
        let offers = &mut self.state().offers;
        let offer = *offers.iter().rfind(|offer| offer.level <= highest_level)?;
        offers.take(&offer)
    }
}
