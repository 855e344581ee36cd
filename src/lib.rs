//! Dihedra, a fast and exact cellular-automaton simulator on the GPU.

/// Opens the private modules to the test suite behind the `internals` feature.
macro_rules! open_to_tests {
    ($($name:ident),* $(,)?) => {
        #[cfg(feature = "internals")]
        #[doc(hidden)]
        pub mod internals {
            $(pub mod $name { pub use crate::$name::*; })*
        }
    };
}

mod analysis;
mod checks;
mod cli;
mod engine;
mod error;
mod export;
mod gpu;
mod grid;
mod pattern;
mod reference;
mod rule;
mod search;
mod simulation;
mod view;

pub use cli::main;

open_to_tests!(
    analysis, checks, engine, error, export, gpu, grid, pattern, reference, rule, search, simulation, view
);
