//! The usual context, for tests that need no other.

use std::sync::LazyLock;

use dihedra_core::Context;
use dihedra_core::pattern::ReadOptions;

pub static CONTEXT: LazyLock<Context> = LazyLock::new(Context::default);

pub fn read_options() -> ReadOptions<'static> {
    ReadOptions::new(&CONTEXT)
}
