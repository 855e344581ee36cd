//! JSON: a matrix of states, bare or in an object. The object holds it under `"cells"`, beside the rule
//! and the like; under `"0"`, beside later generations; or as its only matrix, under any key.

mod events;
mod matrix;
mod other_keys;
mod reader;
mod writer;

pub use reader::read;
pub use writer::write;
