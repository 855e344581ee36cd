//! The camera, and the render pass pixel by pixel.

mod camera;
mod looks;
mod pages;
mod pictures;
