//! The camera, the palette and the speed, as plain values.

mod camera;
mod hexagons;
mod look;
mod numbers;
mod palette;
mod position;
mod raster;
mod speed;
mod theme;
mod triangles;
mod wall;
mod zoom;

pub use camera::{Camera, Pixel, PixelRect, Viewport};
pub use look::{Look, LookPart};
pub use numbers::{grouped, rate_text};
pub use palette::{Palette, legend};
pub use position::Position;
pub use raster::Raster;
pub use speed::{GenerationClock, JUMPS_A_SECOND, Speed, parse_step};
pub use theme::{Colour, PastColours, Theme, is_light};
pub use wall::WallLayout;
pub use zoom::Zoom;
