//! Draws cells through a camera and a palette, into any texture view.
//!
//! `blocks` draws one pixel for each cell or block, `look` colours those for the window, and `enlarge` brings
//! them to the camera's zoom.

mod blocks;
mod canvas;
mod counts;
mod draw;
mod enlarge;
mod frame;
mod look;
mod picture;
mod renderer;
mod target;
#[cfg(test)]
mod tests;
mod visible;

pub use blocks::{Drawing, Layer};
pub use canvas::Canvas;
pub use look::{LookPass, Passage};
pub use picture::Picture;
pub use renderer::Renderer;
pub use target::{Target, UNCOLOURED};
