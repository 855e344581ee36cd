//! The one integration binary, a module per subject: linking wgpu is slow.

mod analysis;
mod catalogue;
mod commands;
#[cfg(target_os = "linux")]
mod control_groups;
mod defaults;
mod drawing;
mod engines;
mod flags_in_messages;
mod fuzz;
mod labels;
mod library;
mod patterns;
mod process;
mod repository;
mod rule_names;
mod rule_properties;
mod rule_text;
mod search;
mod shaders;
#[cfg(target_os = "linux")]
mod window;
mod workbench;
