//! The engine that chooses between the GPU and HashLife by itself, on the infinite plane.
//!
//! It starts on the likelier one. Now and then the other gets a copy of the cells, and is stepped out of sight for a
//! trial. If it proves much faster, it takes over. The `budget` weighs a trial by what it could gain.
//!
//! The GPU is opened only if a fast card could be three times as fast as HashLife is, and HashLife goes on meanwhile. So a
//! short run of a small pattern, or any run of a regular one, does not pay for it. The speed that a trial finds is kept in
//! the kernel cache, so a slow adapter is not tried again where it cannot win.

mod budget;
mod engine;
mod opening;
mod rate;
mod side;
mod stretches;
#[cfg(test)]
mod tests;

pub use engine::AutoEngine;
pub use rate::Rate;
