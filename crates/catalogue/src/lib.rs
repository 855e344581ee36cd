//! Keeps objects in an SQLite file, and exchanges them with servers. docs/catalogue.md is the manual.
//!
//! Nothing is stored unless it was run here: only a [`Verified`] can be written, whether it comes from the
//! user, another file or a server. To add many at once, [`Submission::verify`] each and [`Catalogue::record`]
//! them together. Every call blocks, so a window makes them on another thread.

#![forbid(unsafe_code)]
#![cfg_attr(
    not(feature = "server"),
    allow(unused, reason = "the server's half of the API is here too")
)]

mod censuses;
mod client;
mod connection;
mod entry;
mod file;
mod filter;
mod json;
mod label;
mod merge;
mod pasted;
mod proxy;
mod rejection;
mod schema;
#[cfg(feature = "server")]
pub mod server;
mod store;
mod submission;
mod text_search;
mod transfer;

pub use censuses::{Counts, Listed, Sightings, Soups};
pub use client::{Client, check_token};
pub use entry::{Added, Entry};
pub use file::Catalogue;
pub use filter::{Filter, Order};
pub use json::{API_PAGE, CENSUS_LIMIT, CENSUSES_PATH, ENTRIES_PATH};
pub use label::{Label, Recipe};
pub use merge::Tally;
pub use pasted::Pasted;
pub use rejection::Offer;
pub use submission::{LOCAL_LIMITS, Submission, Verified};
