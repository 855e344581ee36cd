//! JSON: a matrix of states, bare or in an object. The object holds it under `"cells"`, beside the rule
//! and the like, or under `"0"`, beside later generations.

mod events;
mod reader;
mod repair;
mod writer;

pub use reader::{read, starts};
pub use writer::write;
