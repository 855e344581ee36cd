//! The one integration binary, a module per subject: linking wgpu is slow.

#[cfg(all(target_os = "linux", feature = "server"))]
mod browser;
mod catalogue;
mod commands;
mod flags_in_messages;
mod fuzz;
mod labels;
mod library;
mod opening;
mod process;
mod search;
#[cfg(target_os = "linux")]
mod window;

use dihedra_test_support::{defaults, patterns, repository};
