//! The present cells in a store, and taking them forward by one jump.

use web_time::Instant;

use super::base::BaseStep;
use super::flow::FlowMemo;
use super::jump::Jump;
use super::lengths::Effort;
use super::store::Store;
use crate::error::Result;
use crate::grid::tree::{NodeId, Root};

/// A jump that fills the store this many times running, with next to no work done, does not fit.
const MOST_FUTILE_TRIES: u32 = 8;

/// Streams of ships are looked for once so many branches have been computed. A short run would only pay for the memo.
const WORK_BEFORE_STREAMS: u64 = 1 << 17;

pub struct Plane {
    pub store: Store,
    pub root: Root,
    base: BaseStep,
    /// What an interrupted jump has done so far.
    unfinished: Vec<NodeId>,
    /// None if streams are never looked for.
    work_until_streams: Option<u64>,
    /// With the store's number of collections when it was last used.
    flows: Option<(FlowMemo, u64)>,
}

pub enum Jumped {
    Done,
    /// The deadline came first. The same jump can go on later.
    Paused,
    /// It would take a cell beyond the plane's coordinates.
    TooFar,
    OutOfMemory,
}

impl Plane {
    pub fn new(base: BaseStep, memory: u64) -> Result<Self> {
        let parts_streams = base.for_streams().is_some() && memory >= 8 * FlowMemo::BYTES;
        let for_flows = u64::from(parts_streams) * FlowMemo::BYTES;
        Ok(Self {
            store: Store::new(base.shape(), memory - for_flows)?,
            work_until_streams: parts_streams.then_some(WORK_BEFORE_STREAMS),
            flows: None,
            root: Root::EMPTY,
            base,
            unfinished: Vec::new(),
        })
    }

    fn make_room(&mut self) -> bool {
        self.unfinished.push(self.root.id);
        let made = self.store.make_room(&mut self.unfinished);
        self.root.id = self.unfinished.pop().unwrap_or_default();
        made
    }

    /// Calls `build` until it finds room. It gets the present root, and can fail only because the store is full.
    pub fn with_room<T>(&mut self, mut build: impl FnMut(&mut Store, Root) -> Result<T>) -> Result<T> {
        if let Ok(built) = build(&mut self.store, self.root) {
            return Ok(built);
        }
        self.make_room();
        loop {
            match build(&mut self.store, self.root) {
                Ok(built) => return Ok(built),
                Err(_) if self.store.grow() => {}
                Err(_) => break,
            }
        }
        self.drop_all_but_the_cells();
        build(&mut self.store, self.root)
    }

    fn drop_all_but_the_cells(&mut self) {
        self.unfinished.clear();
        self.store.keep_only(&mut self.root.id);
    }

    fn renew_flows(&mut self) {
        if self.work_until_streams == Some(0) {
            let collections = self.store.collections;
            let (flows, used_after) = self.flows.get_or_insert_with(|| (FlowMemo::new(), collections));
            if std::mem::replace(used_after, collections) != collections {
                flows.forget();
            }
        }
    }

    /// Goes 2^`exponent` generations on, or else leaves the cells as they are. `is_odd` is as for a [`Jump`].
    pub fn jump(
        &mut self,
        exponent: u32,
        is_odd: bool,
        deadline: Option<Instant>,
        effort: &mut Effort,
    ) -> Jumped {
        let threads = self.store.threads;
        let mut futile_tries = 0;
        while futile_tries < MOST_FUTILE_TRIES {
            let Ok(root) = self.with_room(|store, root| with_margin(store, root, exponent)) else {
                break;
            };
            self.renew_flows();
            let jump = Jump {
                flows: self.flows.as_ref().map(|(flows, _)| flows),
                table: self.store.table(),
                base: &self.base,
                root,
                exponent,
                is_odd,
                deadline,
                threads,
            };
            let outcome = jump.run();
            self.work_until_streams = self
                .work_until_streams
                .map(|left| left.saturating_sub(outcome.work));
            effort.work += outcome.work;
            effort.upper_work += outcome.upper_work;
            self.unfinished = outcome.unfinished;
            let level = root.level - 1;
            match outcome
                .result
                .map(|id| Root { id, level }.shrunk(&mut self.store))
            {
                Some(Ok(later)) if later.level > Root::PLANE_LEVEL => return Jumped::TooFar,
                Some(Ok(later)) => {
                    self.root = later;
                    self.unfinished.clear();
                    return Jumped::Done;
                }
                Some(Err(_)) => self.unfinished.push(root.id),
                None if outcome.is_full => {}
                None => return Jumped::Paused,
            }
            if !self.make_room() {
                break;
            }
            let is_futile = outcome.work < 2 * u64::from(root.level) * threads as u64;
            futile_tries = if is_futile { futile_tries + 1 } else { 0 };
            if !is_futile && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Jumped::Paused;
            }
        }
        self.drop_all_but_the_cells();
        Jumped::OutOfMemory
    }
}

/// A jump gives only a root's middle, so the root must be large enough for that to hold all that the cells reach.
fn with_margin(store: &mut Store, root: Root, exponent: u32) -> Result<Root> {
    let mut root = root.shrunk(store)?;
    let level = (root.level + 2).max(exponent + 3);
    while root.level < level {
        root = root.grown(store)?;
    }
    Ok(root)
}
