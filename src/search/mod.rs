//! Runs seeded soups until they settle, and counts the objects that they leave.
//!
//! ```text
//! Recipe ── soups ──▶ BatchEngine (steps them) ── populations ──▶ Watch (when to look)
//!                      └── cells ──▶ Sorter (settled? which objects?) ── Outcome ──▶ Census
//! ```
//!
//! What becomes of a soup follows from its own cells and age alone, and a census only adds and takes least
//! values. So no engine, batch, order or interruption can change a result.

mod batch_engine;
mod census;
mod clusters;
mod cycle;
mod discoveries;
mod file;
mod ranges;
mod recipe;
mod run;
mod sorter;
mod split;
mod watch;

pub use census::{Census, Sample, Tally};
pub use ranges::{Ranges, Shard};
pub use recipe::Recipe;
pub use run::{Outcome, Search};
pub use sorter::{Found, Sorter};
