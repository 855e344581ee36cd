//! Runs seeded soups until they settle, and counts the objects that they leave.
//!
//! ```text
//! Recipe ── starts ──▶ OnGpu (steps, recognises, counts) ── counts ──────────────▶ Census
//!                       │  ▲ shapes (Teacher), answers                               ▲
//!                       │  └──────────────── cells ──▶ Examiner (all cores) ── Outcome
//!                       └── Outgrown ────────▶ OnPlanes ── cells ──┘
//! ```
//!
//! A soup's outcome depends only on its own cells and age, and a census only takes sums and minimums of
//! outcomes. So no engine, batch, order or interruption can change a result.

mod apgsearch;
mod batch_engine;
mod census;
mod examiner;
mod file;
mod history;
mod lesson;
mod on_gpu;
mod on_planes;
mod outcome;
mod outgrown;
mod ranges;
mod recipe;
mod records;
mod run;
mod source;
mod spawn;
mod teacher;

pub use apgsearch::ApgsearchSoups;
pub use census::{Census, Sample, Tally};
pub use on_gpu::Workload;
#[cfg(feature = "internals")]
pub use outcome::Finished;
pub use outcome::Outcome;
pub use ranges::{Ranges, Shard};
pub use recipe::Recipe;
pub use records::Record;
pub use run::Search;
pub use source::{GivenSoups, Source};
#[cfg(feature = "internals")]
pub use spawn::spawn_each;

pub use crate::gpu::PatternBatch;
