//! Pattern files, a module for each format. docs/formats.md says what each one holds.
//!
//! Reading goes `unpack` (gunzip), `open` (tell binary from text), `text` (decode), `sniff` (find the
//! format), then the format's own module. Writing starts at `target`, and pulls cells from a
//! [`CellSource`].

mod canonical;
mod decode;
mod fields;
mod golly_rule;
mod json;
pub mod library;
mod life;
mod limits;
mod macrocell;
mod mcell;
mod message;
mod model;
mod open;
pub mod picture;
mod plaintext;
mod prose;
mod replace;
mod rle;
mod runs;
mod snapshot;
mod sniff;
mod source;
mod sync;
mod target;
mod text;
mod unpack;

pub use canonical::canonical_path;
#[cfg(feature = "internals")]
pub use canonical::without_verbatim_prefix;
pub use model::{Header, Notes, Pattern, ReadOptions};
pub use open::{Opened, open, read};
pub use replace::replace_file;
pub use snapshot::SnapshotReader;
pub use source::CellSource;
#[cfg(feature = "internals")]
pub use sync::sync_with;
pub use target::{Format, Target, save, write};
