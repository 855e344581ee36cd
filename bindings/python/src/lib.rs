//! `dihedra._native`: the library's calls, for the Python package around it. `dihedra/_native.pyi` lists them.
//!
//! The Python half checks and converts its user's arguments. This half gets arrays of bytes in C's order, and text.

mod arrays;
mod batch;
mod grid;
mod objects;
mod pictures;
mod rules;
mod session;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        batch::Batch,
        grid::Grid,
        objects::{identify, lifespans, search},
        pictures::{colours, gif, png},
        rules::group_rule,
        rules::is_ring,
        session::{adapter, configure, finish},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        // The hook belongs to this module's own copy of Rust's library.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !dihedra::render::is_handled_poll_panic(panic) {
                report_panic(panic);
            }
        }));
        Ok(())
    }
}
