//! The window: winit's events in, commands out, and egui's panels over the grid.

#[cfg(target_family = "wasm")]
pub mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod frame_painter;
mod gestures;
mod input;
mod keys;
mod monitor;
mod panels;
mod screen;
mod surface;
#[cfg(test)]
mod tests;
mod window;

#[cfg(not(target_family = "wasm"))]
pub use desktop::{is_reported_missing_library, open};
pub use frame_painter::FramePainter;
pub use screen::{Frame, Screen};
