//! The one integration binary, a module per subject: linking wgpu is slow.

mod catalogue;
mod commands;
mod drawing;
mod engines;
mod flags_in_messages;
mod fuzz;
mod labels;
mod library;
mod opening;
mod process;
mod search;
mod shaders;
#[cfg(target_os = "linux")]
mod window;

use dihedra_test_support::{defaults, patterns, repository};
