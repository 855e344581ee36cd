//! Pattern files, a module for each format. docs/formats.md says what each one holds.
//!
//! Reading goes `archive` (unzip), `unpack` (gunzip), `open` (tell binary from text), `text` (decode), `sniff`
//! and `find` (find the format), then the format's own module, and `unused` (what was left). Writing starts at
//! `target`, and pulls cells from a [`CellSource`].

pub mod apgcode;
mod apgcode_line;
mod archive;
mod archived_patterns;
mod background;
mod canonical;
mod claim;
mod diagram;
mod draft;
mod fields;
mod find;
mod foreign_picture;
mod golly_rule;
mod inline_table;
mod json;
pub mod library;
mod life;
mod limits;
mod macrocell;
mod mcell;
mod message;
mod model;
mod notice;
mod npy;
mod numbered_nodes;
mod open;
mod owner;
pub mod picture;
mod pixels;
mod plaintext;
mod prose;
mod replace;
mod rle;
mod rle_marks;
mod run_list;
mod runs;
mod several;
mod snapshot;
mod sniff;
mod source;
mod sync;
mod target;
mod text;
mod unpack;
mod unused;
mod viewer_script;

pub use canonical::canonical_path;
pub use claim::Claim;
pub use draft::{behind_links, draft_beside, folder_of, remove_own_drafts};
pub use golly_rule::{parse_suffix, rule_and_space, split as split_suffix};
pub use limits::too_big;
pub use model::{Boards, Header, Notes, Pattern, ReadOptions};
pub use notice::{Notice, spelling_notice, table_notice};
pub use open::{Opened, choices_in, enclosing_archive, file_holding, open, read};
pub use replace::{check_replaceable, replace_file};
pub use several::open_several;
pub use snapshot::{SnapshotReader, tree_checksum};
pub use source::{CellSource, for_each_merged_run, tree_of, unpacked_tree};
pub use target::{Format, Target, rle_text, save, save_boards, write};
