//! The camera and the palette, as pure maths.

mod camera;
mod hexagons;
mod look;
mod numbers;
mod palette;
mod position;
mod triangles;
mod wall;
mod zoom;

pub use camera::{Camera, Pixel, PixelRect, Viewport};
pub use look::{Look, LookPart};
pub use numbers::{grouped, rate_text};
pub use palette::{Colour, Palette, Theme, legend};
pub use position::Position;
pub use wall::WallLayout;
pub use zoom::Zoom;
