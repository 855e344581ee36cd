//! The kernels for two-dimensional rules, the choice among them, and the engine that runs them.

mod activity;
mod candidates;
mod choice;
mod circuit;
mod defaults;
mod engine;
mod family;
mod gates;
mod group;
mod kernel;
mod kernel_cache;
mod kernels;
mod limits;
mod own_rules;
mod records;
mod round;
mod sampling;
mod schedule;
mod self_check;
mod table;
mod table_masks;
#[cfg(test)]
mod tests;
mod trials;
mod tuner;
mod tuning;
mod weighted;
mod wide;

pub(super) use super::layouts::step::RULE_DATA;
pub use choice::{Kernel, KernelChoice};
pub(super) use circuit::Circuits;
pub use circuit::GateSet;
pub use engine::GridEngine;
pub(super) use family::{Family, LIFE_GATES};
pub(super) use gates::Gates;
pub(super) use group::is_looked_up;
pub use kernel::PassFigures;
pub(super) use kernel_cache::KernelCache;
pub(super) use own_rules::RuleKind;
pub(super) use table_masks::{blocks_a_turn_in_search, check_table, most_words_stepped, runs_in_search};
pub use trials::{Trial, Trials};
pub use tuning::{Tuning, Variant};
