//! Pictures and films, drawn by the same render pass as the window.

mod film;
mod picture;

pub use film::Film;
pub use picture::{PictureMaker, Shown};
