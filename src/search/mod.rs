//! Runs seeded soups until they settle, and counts the objects that they leave.
//!
//! ```text
//! Recipe ── soups ──▶ BatchEngine (steps them) ── populations ──▶ PopulationHistory (when to check)
//!                      └── cells ──▶ ObjectFinder (settled? which objects?) ── Outcome ──▶ Census
//! ```
//!
//! A soup's outcome depends only on its own cells and age, and a census only takes sums and minimums of
//! outcomes. So no engine, batch, order or interruption can change a result.

mod batch_engine;
mod census;
mod discoveries;
mod file;
mod history;
mod ranges;
mod recipe;
mod run;

pub use census::{Census, Sample, Tally};
pub use ranges::{Ranges, Shard};
pub use recipe::Recipe;
pub use run::{Outcome, Search};
