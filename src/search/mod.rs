//! Runs seeded soups until they settle, and counts the objects that they leave.
//!
//! ```text
//! Recipe ── runs of soups ──▶ OnGpu (steps, recognises, counts) ── counts ──────────▶ Ledger ──▶ Census
//!                              │  ▲ shapes (Teacher), answers                           ▲
//!                              └──┴─────────── cells ──▶ Examiner (all cores) ── Fate ──┘
//! ```
//!
//! A soup's fate depends only on its own cells and age, and a census only takes sums and minimums of fates. So no
//! engine, batch, order or interruption can change a result.
//!
//! [`Backend::search`](crate::Backend::search), [`Backend::fates`](crate::Backend::fates), [`Fate`] and the methods of
//! [`Census`] are stable. The rest of this module may change between releases.

mod apgsearch;
mod backend;
mod census;
mod checkpoint;
mod examiner;
mod fate;
mod file;
mod history;
mod job;
mod ledger;
mod on_gpu;
mod ranges;
mod recipe;
mod records;
mod run;
mod source;
mod teacher;
#[cfg(test)]
mod tests;
mod workers;

pub use apgsearch::ApgsearchSoups;
pub use census::{Census, Sample, Tally};
pub use checkpoint::{Checkpoint, Interrupter};
pub use fate::Fate;
pub use ledger::LiveCensus;
pub use on_gpu::Workload;
pub use ranges::{Ranges, Shard};
pub use recipe::Recipe;
pub use records::{Growing, Record, Records};
pub use run::{Event, Options, Search, Wanted};
pub use source::{GivenSoups, Source};

/// The limits of a search are checked once in this many generations.
pub const ROUND: u64 = crate::gpu::soup_batch::ROUND;
