//! Discoveries, in an SQLite file and on other people's servers. docs/catalogue.md is the manual.
//!
//! ```text
//! let mut catalogue = Catalogue::open_default()?;
//! let label = Label { name: "snail".into(), discoverer: "first-finder".into(), ..Label::default() };
//! let Added { entry, is_new } = catalogue.add(&Submission { rule, cells, label })?;
//! let ships = catalogue.list(&Filter { kind: Some(Kind::Spaceship), ..Filter::default() }, 0..50)?;
//! let cells = ships[0].cells()?;
//!
//! let client = Client::new("http://localhost:7070", token)?;
//! client.submit(&entry.submission()?)?;
//! client.push(&catalogue, &Filter::default(), |done, total| {})?;
//! client.pull(&mut catalogue, &Filter::default(), |done, total| {})?;
//! ```
//!
//! Nothing is stored unless it was run here: only a [`Verified`] can be written, whether it comes from the
//! user, another file or a server. To add many at once, [`Submission::verify`] each and [`Catalogue::record`]
//! them together. Every call blocks, so a window makes them on another thread.

mod client;
mod entry;
mod filter;
mod json;
mod label;
mod merge;
mod schema;
mod store;
mod submission;

pub use client::{Client, check_token};
pub use entry::Entry;
pub use filter::{Filter, Order};
pub use json::{API_PAGE, API_PATH};
pub use label::{Label, Recipe};
pub use merge::Tally;
pub use store::{Added, Catalogue, data_folder};
pub use submission::{LOCAL_LIMITS, Submission, Verified};
