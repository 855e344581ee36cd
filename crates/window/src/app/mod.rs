//! The window: winit's events in, commands out, and egui's panels over the grid.

mod file_dialog;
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

pub use screen::Screen;
pub use window::{is_reported_missing_library, open};
