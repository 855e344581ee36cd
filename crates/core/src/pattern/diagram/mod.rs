//! A grid of cells as people print it: plaintext, rows of `#` or digits, CSV, and NumPy's prints.

pub mod lists;
pub mod row;
pub mod rows;
mod states;
