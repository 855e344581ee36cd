//! One grid with its history.
//!
//! The `timeline` says how every state came about, so a `replay` can make any of them again. The `copies` only
//! shorten replays.

mod convert;
mod copies;
mod file;
mod grid;
mod replay;
mod timeline;

pub use copies::Limits;
pub use file::PatternFile;
pub use grid::{Document, LoadedGrid};
pub use timeline::{Basis, Moment, Opening, Patches};
