//! The recursion that takes a node 2^n generations on, and how threads share it.
//!
//! One thread starts at the root. When a part has taken it a while, it offers the parts beside that to the [`Crew`]. So
//! a short jump starts no other thread. A thread claims each large part before it computes it, so none is computed twice.
//!
//! The result of a branch of 2^k cells a side is its middle, up to 2^(k-2) generations later. A deadline or a full
//! store unwinds the recursion, which lists its unfinished nodes. Those are kept, so the same jump finds its way back.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::{Mutex, PoisonError};
use std::thread::Scope;

use web_time::Instant;

use super::base::BaseStep;
use super::crew::{Awaited, Crew, Offer};
use super::flow::FlowMemo;
use super::node::{Header, places};
use super::streams::{self, Streams};
use super::table::{Reserved, Table, between};
use crate::grid::tree::{EMPTY, NodeId, Root};

/// A resumed jump first retraces its way down, so a thread pauses only after this many branches.
const WORK_BEFORE_PAUSE: u64 = 256;

/// Siblings are offered once they have taken this many branches. Less would not pay for waking a thread.
const WORK_BEFORE_OFFER: u64 = 512;

/// The clock and the crew are looked at once in this many branches.
const WORK_BETWEEN_CHECKS: u64 = 64;

/// Parts are claimed from this many levels above the leaves. Smaller ones take less time than waiting for them would.
const CLAIMED_FROM: u32 = 2;

pub struct Jump<'a> {
    pub table: Table<'a>,
    pub base: &'a BaseStep,
    /// With one, streams of ships are parted.
    pub flows: Option<&'a FlowMemo>,
    /// Its level is at least `exponent` + 2.
    pub root: Root,
    /// The jump is 2^`exponent` generations.
    pub exponent: u32,
    /// Whether it starts from an odd generation. Then it is one generation long, or the rule does not care.
    pub is_odd: bool,
    pub deadline: Option<Instant>,
    pub threads: usize,
}

#[derive(Default)]
pub struct JumpResult {
    /// The root's middle after the jump, if it got there.
    pub result: Option<NodeId>,
    pub is_full: bool,
    /// The nodes that hold the work so far. If they are kept, the same jump goes on where it stopped.
    pub unfinished: Vec<NodeId>,
    /// `work` counts the branches that were computed. `upper_work` counts those of them that could have been taken
    /// further than this jump goes.
    pub work: u64,
    pub upper_work: u64,
}

impl JumpResult {
    fn add(&mut self, other: Self) {
        self.result = self.result.or(other.result);
        self.is_full |= other.is_full;
        self.unfinished.extend(other.unfinished);
        self.work += other.work;
        self.upper_work += other.upper_work;
    }
}

impl Jump<'_> {
    pub fn run(&self) -> JumpResult {
        let shared = Shared {
            jump: self,
            crew: Crew::new(self.threads),
            outcome: Mutex::default(),
        };
        std::thread::scope(|scope| {
            let mut worker = Worker::new(&shared, scope, 0);
            let result = worker.results([self.root.id], self.root.level);
            worker.outcome.result = result.map(|[result]| result);
        });
        shared
            .outcome
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

struct Shared<'a> {
    jump: &'a Jump<'a>,
    crew: Crew,
    /// Of the threads that have ended.
    outcome: Mutex<JumpResult>,
}

/// Nodes whose results a thread is getting, one after another.
struct Siblings {
    ids: [NodeId; 9],
    level: u32,
    /// The thread's work when it began on them.
    began: u64,
}

/// One thread's part. Its methods give `None` when it has to stop.
struct Worker<'scope, 'env> {
    shared: &'env Shared<'env>,
    scope: &'scope Scope<'scope, 'env>,
    jump: &'env Jump<'env>,
    table: Table<'env>,
    thread: usize,
    /// The lowest level that is claimed.
    claimed_from: u32,
    /// Those that it is in the middle of, from the top down, and how many of these have been offered.
    siblings: Vec<Siblings>,
    offered: usize,
    reserved: Reserved,
    /// How many nodes it has parted into streams.
    partings: u64,
    /// A bit for each level whose last node had streams, or took more work than looking for them does.
    /// All are set at first, or each thread of each jump would step some streams unparted to find that out.
    costly_levels: u32,
    outcome: JumpResult,
    /// Whether it stopped for another reason than a full store.
    is_interrupted: bool,
}

/// When any thread ends, even by a panic, the jump is over.
impl Drop for Worker<'_, '_> {
    fn drop(&mut self) {
        self.shared.crew.stop();
        self.table.release(std::mem::take(&mut self.reserved));
        self.outcome.is_full = self.outcome.result.is_none() && !self.is_interrupted;
        let mut outcome = self.shared.outcome.lock().unwrap_or_else(PoisonError::into_inner);
        outcome.add(std::mem::take(&mut self.outcome));
    }
}

/// The four overlapping squares that a 3x3 grid makes.
fn overlapping([nw, n, ne, w, c, e, sw, s, se]: [NodeId; 9]) -> [[NodeId; 4]; 4] {
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}

impl<'scope, 'env> Worker<'scope, 'env> {
    fn new(shared: &'env Shared<'env>, scope: &'scope Scope<'scope, 'env>, thread: usize) -> Self {
        let jump = shared.jump;
        Self {
            shared,
            scope,
            jump,
            table: jump.table,
            thread,
            claimed_from: match jump.threads {
                1 => u32::MAX,
                _ => jump.table.shape.level + CLAIMED_FROM,
            },
            siblings: Vec::new(),
            offered: 0,
            reserved: 0..0,
            partings: 0,
            costly_levels: u32::MAX,
            outcome: JumpResult::default(),
            is_interrupted: false,
        }
    }

    /// A node of this level is taken 2^exponent generations on. Returns that exponent, and the key under which its
    /// header keeps the result.
    #[inline]
    fn exponent_and_key(&self, level: u32) -> (u32, u32) {
        let exponent = self.jump.exponent.min(level - 2);
        (exponent, 2 * exponent + u32::from(self.jump.is_odd))
    }

    #[inline(always)]
    fn known(&self, id: NodeId, key: u32) -> Option<NodeId> {
        let header = Header(self.table.header(id).load(Acquire));
        let result = header.result_for(key);
        if result.is_some() && !header.has(Header::REUSED) {
            self.table.header(id).store(header.0 | Header::REUSED, Release);
        }
        result.or((id == EMPTY).then_some(EMPTY))
    }

    #[inline(always)]
    fn results<const N: usize>(&mut self, ids: [NodeId; N], level: u32) -> Option<[NodeId; N]> {
        let (_, key) = self.exponent_and_key(level);
        let mut results = [EMPTY; N];
        let mut missing = 0_u32;
        for (index, id) in ids.into_iter().enumerate() {
            match self.known(id, key) {
                Some(result) => results[index] = result,
                None => missing |= 1 << index,
            }
        }
        if missing != 0 && self.fill_in(&ids, &mut results, missing, level).is_none() {
            self.outcome.unfinished.extend(ids);
            return None;
        }
        Some(results)
    }

    /// Gets the results that have a bit in `missing`.
    fn fill_in(&mut self, ids: &[NodeId], results: &mut [NodeId], missing: u32, level: u32) -> Option<()> {
        if level >= self.claimed_from {
            self.siblings.push(Siblings {
                ids: std::array::from_fn(|place| ids.get(place).copied().unwrap_or(EMPTY)),
                level,
                began: self.outcome.work,
            });
            let filled = self.fill_in_by_claims(ids, results, missing, level);
            self.siblings.pop();
            self.offered = self.offered.min(self.siblings.len());
            return filled;
        }
        let (_, key) = self.exponent_and_key(level);
        for place in places(missing) {
            let header = self.table.header(ids[place]);
            // An earlier sibling may have been the same node.
            results[place] = match Header(header.load(Acquire)).result_for(key) {
                Some(result) => result,
                None => {
                    let result = self.compute(ids[place], level)?;
                    header.store(Header::with_result(result, key).0, Release);
                    result
                }
            };
        }
        Some(())
    }

    /// First computes those that it can claim, and then waits for the others.
    fn fill_in_by_claims(
        &mut self,
        ids: &[NodeId],
        results: &mut [NodeId],
        mut missing: u32,
        level: u32,
    ) -> Option<()> {
        loop {
            for place in places(missing) {
                if let Some(result) = self.result_unless_claimed(ids[place], level)? {
                    results[place] = result;
                    missing &= !(1 << place);
                }
            }
            let Some(id) = places(missing).next().map(|place| ids[place]) else {
                return Some(());
            };
            self.offer_siblings();
            let header = self.table.header(id);
            self.take_offers(Some(Awaited { id, level, header }))?;
        }
    }

    /// The inner `None` says that another thread is computing it.
    fn result_unless_claimed(&mut self, id: NodeId, level: u32) -> Option<Option<NodeId>> {
        let (_, key) = self.exponent_and_key(level);
        let header = self.table.header(id);
        let claim = |old| Self::is_unclaimed(Header(old), key).then_some(old | Header::CLAIMED);
        if let Err(old) = header.fetch_update(Acquire, Acquire, claim) {
            return Some(Header(old).result_for(key));
        }
        let Some(result) = self.compute(id, level) else {
            // The crew is about to be stopped, which wakes whoever waits for this.
            header.fetch_and(!(Header::CLAIMED | Header::AWAITED), Relaxed);
            return None;
        };
        if Header(header.swap(Header::with_result(result, key).0, AcqRel)).has(Header::AWAITED) {
            self.shared.crew.announce(id);
        }
        Some(Some(result))
    }

    /// Whether the result is neither there nor being computed.
    fn is_unclaimed(header: Header, key: u32) -> bool {
        header.result_for(key).is_none() && !header.has(Header::CLAIMED)
    }

    /// Works for the other threads until the `awaited` node is no longer claimed, or with none until the jump is over.
    fn take_offers(&mut self, awaited: Option<Awaited>) -> Option<()> {
        while let Some(Offer { id, level, .. }) = self.shared.crew.next_offer(self.thread, awaited) {
            self.result_unless_claimed(id, level)?;
        }
        self.is_interrupted = self.shared.crew.is_stopped();
        (!self.is_interrupted).then_some(())
    }

    /// Offers the siblings that have taken a while.
    fn offer_siblings(&mut self) {
        let is_old = |siblings: &&Siblings| self.outcome.work - siblings.began >= WORK_BEFORE_OFFER;
        let mut offers = Vec::new();
        for &Siblings { ids, level, .. } in self.siblings[self.offered..].iter().take_while(is_old) {
            let (_, key) = self.exponent_and_key(level);
            let is_open =
                |id| id != EMPTY && Self::is_unclaimed(Header(self.table.header(id).load(Relaxed)), key);
            let all = (ids.into_iter().enumerate()).map(|(place, id)| Offer { level, place, id });
            offers.extend(all.filter(|offer| is_open(offer.id)));
            self.offered += 1;
        }
        if let Some(thread) = self.shared.crew.offer(&offers) {
            let (shared, scope) = (self.shared, self.scope);
            let help = move || Self::new(shared, scope, thread).take_offers(None);
            // A thread that the system refuses is only one helper fewer.
            std::thread::Builder::new().spawn_scoped(scope, help).ok();
        }
    }

    #[inline(always)]
    fn compute(&mut self, id: NodeId, level: u32) -> Option<NodeId> {
        if level == self.table.shape.level + 1 {
            self.step_leaves(self.table.children(id), 1 << self.exponent_and_key(level).0)
        } else if streams::LEVELS.contains(&level) && level - 2 <= self.jump.exponent {
            self.compute_by_streams(id, level)
        } else {
            self.compute_branch(id, level)
        }
    }

    fn streams(&mut self) -> Option<Streams<'_>> {
        Some(Streams {
            table: self.table,
            reserved: &mut self.reserved,
            step: self.jump.base.for_streams()?,
            memo: self.jump.flows?,
        })
    }

    /// The parts are not claimed, because a thread may wait only for a lower level than it has claimed.
    #[inline(never)]
    fn compute_by_streams(&mut self, id: NodeId, level: u32) -> Option<NodeId> {
        let parted = match self.costly_levels >> level & 1 {
            1 => (self.streams()).map_or(Some(None), |mut streams| streams.parted(id, level))?,
            _ => None,
        };
        let Some(parts) = parted else {
            let (began, partings) = (self.outcome.work, self.partings);
            let result = self.compute_branch(id, level)?;
            let is_costly =
                self.outcome.work - began >= streams::cost_of_looking(level) || self.partings > partings;
            self.costly_levels = self.costly_levels & !(1 << level) | u32::from(is_costly) << level;
            return Some(result);
        };
        self.partings += 1;
        let results = [
            self.compute_branch(parts[0], level)?,
            self.compute_branch(parts[1], level)?,
        ];
        self.streams()?.joined(results, level - 1)
    }

    /// The middle of four leaves, after some generations.
    fn step_leaves(&mut self, leaves: [NodeId; 4], generations: usize) -> Option<NodeId> {
        let leaves = leaves.map(|id| self.table.leaf_words(id));
        let leaf = self.jump.base.step(leaves, generations, self.jump.is_odd);
        self.table.leaf(&leaf, &mut self.reserved)
    }

    fn count_work(&mut self) -> Option<()> {
        self.outcome.work += 1;
        if self.outcome.work.is_multiple_of(WORK_BETWEEN_CHECKS) {
            let crew = &self.shared.crew;
            let is_due = |deadline| self.outcome.work >= WORK_BEFORE_PAUSE && Instant::now() >= deadline;
            self.is_interrupted = crew.is_stopped() || self.jump.deadline.is_some_and(is_due);
            if !self.is_interrupted && crew.has_idle_thread() {
                self.offer_siblings();
            }
        }
        (!self.is_interrupted).then_some(())
    }

    #[inline(always)]
    fn children_of_each(&self, [nw, ne, sw, se]: [NodeId; 4]) -> [[NodeId; 4]; 4] {
        let table = self.table;
        [
            table.children(nw),
            table.children(ne),
            table.children(sw),
            table.children(se),
        ]
    }

    fn compute_branch(&mut self, id: NodeId, level: u32) -> Option<NodeId> {
        self.count_work()?;
        let corners = self.table.children(id);
        let [nw, ne, sw, se] = self.children_of_each(corners);
        let between = between([nw, ne, sw, se]);
        if level - 2 > self.jump.exponent {
            self.outcome.upper_work += 1;
            let [n, w, c, e, s] = between;
            let middles = self.middles([nw, n, ne, w, c, e, sw, s, se], level - 1)?;
            return self.second_half(middles, level);
        }
        let [n, w, c, e, s] = self.table.branches(between, &mut self.reserved)?;
        let nine = [corners[0], n, corners[1], w, c, e, corners[2], s, corners[3]];
        let halfway = self.results(nine, level - 1)?;
        let result = self.second_half(halfway, level);
        if result.is_none() {
            self.outcome.unfinished.extend(nine);
        }
        result
    }

    #[inline(always)]
    fn second_half(&mut self, nine: [NodeId; 9], level: u32) -> Option<NodeId> {
        let four = self.table.branches(overlapping(nine), &mut self.reserved)?;
        let quarters = self.results(four, level - 1)?;
        let result = self.table.branch(quarters, &mut self.reserved);
        if result.is_none() {
            self.outcome.unfinished.extend(four);
        }
        result
    }

    /// The middles, as they are now, of nodes of `level` that are given by their children.
    fn middles(&mut self, nine: [[NodeId; 4]; 9], level: u32) -> Option<[NodeId; 9]> {
        if level > self.table.shape.level + 1 {
            let inner = |children: [NodeId; 4]| {
                std::array::from_fn(|quarter| self.table.children(children[quarter])[3 - quarter])
            };
            return self.table.branches(nine.map(inner), &mut self.reserved);
        }
        let mut middles = [EMPTY; 9];
        for (middle, leaves) in middles.iter_mut().zip(nine) {
            if leaves != [EMPTY; 4] {
                *middle = self.step_leaves(leaves, 0)?;
            }
        }
        Some(middles)
    }
}
