//! The tests that need the worker's private parts.

mod copies;
mod exploring;
mod history;
mod parts;
mod sharing;
mod shells;
