//! The camera and the palette, as pure maths.

mod camera;
mod hexagons;
mod look;
mod numbers;
mod palette;
mod position;
mod theme;
mod triangles;
mod wall;
mod zoom;

pub use camera::{Camera, Pixel, PixelRect, Viewport};
pub use look::{Look, LookPart};
pub use numbers::{grouped, rate_text};
pub use palette::{Palette, legend};
pub use position::Position;
pub use theme::{Colour, PastColours, Theme, is_light};
pub use wall::WallLayout;
pub use zoom::Zoom;
