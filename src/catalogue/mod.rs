//! Discoveries, in an SQLite file and on other people's servers. docs/catalogue.md is the manual.
//!
//! Nothing is stored unless it was run here: only a [`Verified`] can be written, whether it comes from the
//! user, another file or a server. To add many at once, [`Submission::verify`] each and [`Catalogue::record`]
//! them together. Every call blocks, so a window makes them on another thread.

#![cfg_attr(
    not(feature = "server"),
    allow(unused, reason = "the server's half of the API is here too")
)]

mod client;
mod entry;
mod filter;
mod json;
mod label;
mod merge;
mod proxy;
mod schema;
mod store;
mod submission;

pub use client::{Client, check_token};
pub use entry::{Added, Entry};
pub use filter::{Filter, Order};
pub use json::{API_PAGE, API_PATH};
pub use label::{Label, Recipe};
pub use merge::Tally;
#[cfg(feature = "internals")]
pub use proxy::bypasses_proxy;
#[cfg(feature = "internals")]
pub use schema::prepare;
pub use store::Catalogue;
pub use submission::{LOCAL_LIMITS, Submission};
