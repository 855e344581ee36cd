//! The one integration binary, a module per subject: linking wgpu is slow.

mod analysis;
mod catalogue;
mod commands;
mod drawing;
mod engines;
mod layers;
mod patterns;
mod rule_text;
mod search;
mod shaders;
