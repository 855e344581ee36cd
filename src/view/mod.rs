//! The camera and the palette, as pure maths.

mod camera;
mod hexagons;
mod numbers;
mod palette;
mod position;

pub use camera::{Camera, Pixel, PixelRect, Viewport};
pub use numbers::rate_text;
pub use palette::{Colour, Palette, Theme, legend};
pub use position::{Position, Scale};
