//! NumPy's `.npy`: a short header, and then an array of states.

mod element;
mod header;
mod reader;
mod writer;

pub use header::MAGIC;
pub use reader::read;
pub use writer::{frame, write, write_boards};
