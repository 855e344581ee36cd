//! The camera and the palette, as pure maths.

mod camera;
mod numbers;
mod palette;

pub use camera::{Camera, Pixel, PixelRect, Position, Scale, Viewport};
pub use numbers::rate_text;
pub use palette::{Colour, Palette, Theme, legend};
