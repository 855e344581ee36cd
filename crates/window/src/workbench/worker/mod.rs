//! All that touches cells. It runs on one thread, which carries out commands in order and steps in between.
//!
//! [`Worker`] owns the parts, and none of them knows of it. Each gets what it needs as arguments: usually the
//! `Scene` on screen, and a [`WorkerContext`] to reach the window.

mod area;
mod autosave;
mod changes;
mod clipboard;
mod comparison;
mod context;
mod dispatch;
mod document;
mod editor;
mod edits;
mod examples;
mod export;
mod file_commands;
mod inbox;
mod inspector;
mod launch;
mod open;
mod other_rules;
mod painter;
mod playback;
mod quoting;
mod ring_commands;
mod rings;
mod run;
mod scene;
mod scenes;
mod script;
mod share;
mod tabs;
#[cfg(test)]
mod tests;
mod tracker;
mod turns;
mod undo;
mod wall;
mod wall_commands;
mod world;

pub use context::WorkerContext;
pub use launch::{Launch, RingFlags, parse_generation};
pub use rings::RingEdit;
pub use run::Worker;
#[cfg(test)]
pub use world::World;
