//! The window: winit's events in, commands out, and egui's panels over the grid.

mod file_dialog;
mod gestures;
mod input;
mod keys;
mod monitor;
mod panels;
mod screen;
mod surface;
mod window;

#[cfg(feature = "internals")]
pub use gestures::Gestures;
#[cfg(feature = "internals")]
pub use keys::KeyPress;
#[cfg(feature = "internals")]
pub use monitor::RefreshRate;
#[cfg(feature = "internals")]
pub use panels::Panels;
pub use screen::Screen;
pub use window::{is_reported_missing_library, open};
