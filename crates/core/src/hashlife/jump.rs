//! The recursion that takes a node 2^n generations on, and how threads share it.
//!
//! Every thread starts at the root. It claims the parts that no other thread is working on. When only claimed parts
//! are left, it goes into one of those, and finds unclaimed parts further down. So no thread ever waits.
//!
//! The result of a branch of 2^k cells a side is its middle, up to 2^(k-2) generations later. A deadline or a full
//! store unwinds the recursion, which lists its unfinished nodes. Those are kept, so the same jump finds its way back.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use web_time::Instant;

use super::base::BaseStep;
use super::node::Header;
use super::table::{Reserved, Table};
use crate::grid::tree::{EMPTY, NodeId, Root};

/// Other threads are started only once a jump has computed this many branches.
const WORK_ALONE: u64 = 256;

/// The clock is read once in this many branches.
const WORK_BETWEEN_CHECKS: u64 = 64;

/// Parts are claimed from this many levels above the leaves.
const CLAIMED_FROM: u32 = 1;

pub struct Jump<'a> {
    pub table: Table<'a>,
    pub base: &'a BaseStep,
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
        let stop = AtomicBool::new(false);
        let alone = if self.threads > 1 { WORK_ALONE } else { u64::MAX };
        let mut outcome = self.run_thread(None, alone, &stop);
        if stop.load(Relaxed) {
            return outcome;
        }
        outcome.unfinished.clear();
        std::thread::scope(|scope| {
            let stop = &stop;
            // A thread that the system refuses is only one helper fewer.
            let start = |number| {
                std::thread::Builder::new()
                    .spawn_scoped(scope, move || self.run_thread(Some(number), u64::MAX, stop))
            };
            let helpers: Vec<_> = (1..self.threads).flat_map(start).collect();
            outcome.add(self.run_thread(Some(0), u64::MAX, stop));
            for helper in helpers {
                outcome.add(
                    helper
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                );
            }
        });
        outcome
    }

    fn run_thread(&self, number: Option<usize>, most_work: u64, stop: &AtomicBool) -> JumpResult {
        let mut worker = Worker {
            jump: self,
            table: self.table,
            number,
            most_work,
            stop,
            reserved: 0..0,
            outcome: JumpResult::default(),
            is_interrupted: false,
        };
        let result = worker.results([self.root.id], self.root.level);
        self.table.release(worker.reserved);
        let is_full = result.is_none() && !worker.is_interrupted;
        if !worker.is_interrupted {
            stop.store(true, Relaxed);
        }
        JumpResult {
            result: result.map(|[result]| result),
            is_full,
            ..worker.outcome
        }
    }
}

/// One thread's part. Its methods give `None` when it has to stop.
struct Worker<'a> {
    jump: &'a Jump<'a>,
    table: Table<'a>,
    /// Which thread it is, if there are several.
    number: Option<usize>,
    most_work: u64,
    stop: &'a AtomicBool,
    reserved: Reserved,
    outcome: JumpResult,
    /// Whether it stopped for another reason than a full store.
    is_interrupted: bool,
}

/// The four overlapping squares that a 3x3 grid makes.
fn overlapping([nw, n, ne, w, c, e, sw, s, se]: [NodeId; 9]) -> [[NodeId; 4]; 4] {
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}

impl Worker<'_> {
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

    /// Computes the results that have a bit in `missing`: first those that it can claim, and then the others.
    fn fill_in(
        &mut self,
        ids: &[NodeId],
        results: &mut [NodeId],
        mut missing: u32,
        level: u32,
    ) -> Option<()> {
        let (_, key) = self.exponent_and_key(level);
        let claims = self.number.is_some() && level >= self.table.shape.level + CLAIMED_FROM;
        // Threads that start from opposite ends meet less often in the nodes that neighbours share.
        let is_backwards = self
            .number
            .is_some_and(|number| number >> (level % 2) & 1 == 1 || number == 1);
        for may_share in [false, true] {
            let mut left = missing;
            while left != 0 {
                let index = if is_backwards {
                    left.ilog2()
                } else {
                    left.trailing_zeros()
                } as usize;
                left &= !(1 << index);
                let id = ids[index];
                let header = self.table.header(id);
                results[index] = if let Some(result) = Header(header.load(Acquire)).result_for(key) {
                    result
                } else if claims
                    && !may_share
                    && Header(header.fetch_or(Header::CLAIMED, Relaxed)).has(Header::CLAIMED)
                {
                    continue;
                } else if let Some(result) = self.compute(id, level) {
                    header.store(Header::with_result(result, key).0, Release);
                    result
                } else {
                    header.fetch_and(!Header::CLAIMED, Relaxed);
                    return None;
                };
                missing &= !(1 << index);
            }
        }
        Some(())
    }

    #[inline(always)]
    fn compute(&mut self, id: NodeId, level: u32) -> Option<NodeId> {
        if level == self.table.shape.level + 1 {
            self.step_leaves(self.table.children(id), 1 << self.exponent_and_key(level).0)
        } else {
            self.compute_branch(id, level)
        }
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
            // A resumed jump first retraces its way down, so it may pause only after some new work.
            let may_pause = self.outcome.work >= WORK_ALONE;
            if may_pause
                && self
                    .jump
                    .deadline
                    .is_some_and(|deadline| Instant::now() >= deadline)
            {
                self.stop.store(true, Relaxed);
            }
            self.is_interrupted = self.outcome.work >= self.most_work || self.stop.load(Relaxed);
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
        let between = [
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ];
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
