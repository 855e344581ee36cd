//! Pictures and films, drawn by the same render pass as the window, and the curve of a series.

mod curve;
mod film;
mod mp4;
mod page;
mod picture;

pub use curve::Curve;
pub use film::{FRAMES_A_SECOND, Film, MOST_GIF_FRAMES_A_SECOND};
pub use mp4::Mp4;
pub use page::PagePicture;
pub use picture::{Framing, PictureMaker, Shown};
