//! The real window, on display servers of its own.

mod desktop;
mod visit;
mod wayland;
mod x11;
