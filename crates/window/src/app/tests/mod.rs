//! Keys, gestures, panels and frames, with no window.

mod keyboards;
mod monitors;
mod pacing;
mod panels;
mod watching;
