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
mod engine;
mod error;
mod gpu;
mod grid;
mod pattern;
mod reference;
mod rule;
mod view;

open_to_tests!(analysis, engine, error, gpu, grid, pattern, reference, rule, view);
