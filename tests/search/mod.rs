//! `dihedra search` as a user runs it.

mod command;
mod sources;
