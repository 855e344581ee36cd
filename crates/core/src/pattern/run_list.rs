//! Collects a file's runs of live cells within a budget.
//!
//! A run takes 24 bytes, where a file can spell it in one or two. So a long list is kept packed until the file has
//! been read, and one that is too big is refused before it has taken the memory.

use super::limits;
use crate::error::Result;
use crate::grid::{Cells, Point, Run};

/// A list of up to this many runs is never packed.
const UNPACKED_RUNS: usize = 1 << 20;

/// A packed run starts with a byte of these flags. Without `IS_FAR`, the byte also has the gap from the run before
/// and the length less one, in three bits each. With it, the steps down and across and the length follow.
const HAS_STATE: u8 = 0x80;
const IS_FAR: u8 = 0x40;

const BEFORE_THE_FIRST: Run = Run {
    x: 0,
    y: 0,
    len: 0,
    state: 1,
};

pub struct RunList {
    memory: u64,
    latest: Vec<Run>,
    /// How long `latest` may get before it is packed or refused.
    room: usize,
    packed: Vec<u8>,
    packed_runs: u64,
    last_packed: Run,
}

impl RunList {
    pub fn new(memory: u64) -> Self {
        Self {
            memory,
            latest: Vec::new(),
            room: 0,
            packed: Vec::new(),
            packed_runs: 0,
            last_packed: BEFORE_THE_FIRST,
        }
    }

    /// Whether it would refuse another run.
    pub fn is_full(&self) -> bool {
        self.runs_left() == 0
    }

    fn runs_left(&self) -> u64 {
        (self.memory / size_of::<Run>() as u64).saturating_sub(self.packed_runs + self.latest.len() as u64)
    }

    pub fn is_empty(&self) -> bool {
        self.latest.is_empty()
    }

    /// Dead and empty runs are dropped, and one that continues the last is joined to it.
    #[inline]
    pub fn push(&mut self, run: Run) -> Result<()> {
        if run.state == 0 || run.len == 0 || self.latest.last_mut().is_some_and(|last| last.absorb(run)) {
            return Ok(());
        }
        if self.latest.len() == self.room {
            self.make_room()?;
        }
        self.latest.push(run);
        Ok(())
    }

    #[cold]
    fn make_room(&mut self) -> Result<()> {
        let runs = self.packed_runs + self.latest.len() as u64;
        let left = self.runs_left();
        if left == 0 {
            let what = format!("its first {} runs of live cells need", runs + 1);
            return Err(limits::too_big(what, self.memory));
        }
        for run in self.latest.drain(..) {
            pack(
                run,
                std::mem::replace(&mut self.last_packed, run),
                &mut self.packed,
            );
        }
        self.packed_runs = runs;
        self.room = left.min(UNPACKED_RUNS as u64) as usize;
        Ok(())
    }

    /// In the order that they were pushed.
    pub fn into_runs(self) -> Vec<Run> {
        if self.packed.is_empty() {
            return self.latest;
        }
        let mut runs = Vec::with_capacity(self.packed_runs as usize + self.latest.len());
        let mut bytes = self.packed.iter().copied();
        let mut last = BEFORE_THE_FIRST;
        while let Some(run) = unpack(&mut bytes, last) {
            runs.push(run);
            last = run;
        }
        runs.extend(self.latest);
        runs
    }

    /// For runs that were pushed in reading order.
    pub fn into_cells(self) -> Cells {
        Cells::from_ordered(self.into_runs())
    }
}

#[inline]
fn pack(run: Run, last: Run, bytes: &mut Vec<u8>) {
    let has_state = if run.state == last.state { 0 } else { HAS_STATE };
    match (
        run.y.wrapping_sub(last.y),
        run.x.wrapping_sub(last.end()),
        run.len,
    ) {
        (0, gap @ 0..8, len @ 1..=8) => bytes.push(has_state | (gap as u8) << 3 | (len - 1) as u8),
        (down, across, len) => {
            bytes.push(has_state | IS_FAR);
            for number in [down, across, len.into()] {
                pack_number(number, bytes);
            }
        }
    }
    if has_state != 0 {
        bytes.push(run.state);
    }
}

#[inline]
fn unpack(bytes: &mut impl Iterator<Item = u8>, last: Run) -> Option<Run> {
    let first = bytes.next()?;
    let (step, len) = match first & IS_FAR {
        0 => (Point::new((first >> 3 & 7).into(), 0), u32::from(first & 7) + 1),
        _ => {
            let down = unpack_number(bytes)?;
            (
                Point::new(unpack_number(bytes)?, down),
                unpack_number(bytes)? as u32,
            )
        }
    };
    Some(Run {
        x: last.end().wrapping_add(step.x),
        y: last.y.wrapping_add(step.y),
        len,
        state: if first & HAS_STATE == 0 {
            last.state
        } else {
            bytes.next()?
        },
    })
}

/// Seven bits a byte, from the lowest, until the rest is only the sign.
fn pack_number(mut number: i64, bytes: &mut Vec<u8>) {
    while !(-64..64).contains(&number) {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8 & 0x7f);
}

fn unpack_number(bytes: &mut impl Iterator<Item = u8>) -> Option<i64> {
    let mut low_bits = 0;
    for (byte, shift) in bytes.zip((0..).step_by(7)) {
        if byte < 0x80 {
            return Some(low_bits | i64::from((byte << 1) as i8 >> 1) << shift);
        }
        low_bits |= i64::from(byte & 0x7f) << shift;
    }
    None
}
