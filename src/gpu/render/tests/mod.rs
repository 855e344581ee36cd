//! The render pass, pixel by pixel.

mod looks;
mod pictures;
