//! The camera and the palette, as pure maths.

mod camera;
mod palette;

pub use camera::{Camera, Pixel, PixelRect, Scale, Viewport};
pub use palette::{Colour, Palette, second_hue};
