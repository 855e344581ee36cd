//! What a viewer needs beyond [`Renderer::draw`](crate::Renderer::draw): pictures that one thread draws and another
//! shows, the window's looks, and the wall of rules.
//!
//! This module may change between releases.

pub use crate::gpu::{
    Canvas, Drawing, Layer, LookPass, Passage, Picture, RuleWall, Target, is_handled_poll_panic, page_rows,
};
