//! Pictures and films, drawn by the same render pass as the window.
//!
//! This module may change between releases.

mod curve;
mod film;
mod gif_frame;
mod mp4;
mod page;
mod picture;

use std::path::Path;

pub(crate) use curve::Curve;
pub use film::{FRAMES_A_SECOND, Film, Gif, MOST_GIF_FRAMES_A_SECOND};
pub use mp4::Mp4;
pub use page::PagePicture;
pub use picture::{Framing, PictureMaker};

/// Whether the path ends in this extension, in any case.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
