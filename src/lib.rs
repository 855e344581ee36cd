//! Dihedra, a fast and exact cellular-automaton simulator on the GPU.

/// Opens the private modules to the test suite behind the `internals` feature.
macro_rules! open_to_tests {
    ($($(#[$only:meta])* $name:ident),* $(,)?) => {
        #[cfg(feature = "internals")]
        #[doc(hidden)]
        pub mod internals {
            $($(#[$only])* pub mod $name { pub use crate::$name::*; })*
        }
    };
}

mod analysis;
mod app;
mod catalogue;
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
#[cfg(feature = "server")]
mod server;
mod simulation;
mod view;
mod workbench;

pub use cli::main;

open_to_tests!(
    analysis,
    app,
    cli,
    workbench,
    catalogue,
    checks,
    engine,
    error,
    export,
    gpu,
    grid,
    pattern,
    reference,
    rule,
    search,
    #[cfg(feature = "server")]
    server,
    simulation,
    view
);
