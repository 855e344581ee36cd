//! Rings side by side: the four XOR rules and an elementary one, at one size or at several.

mod all;
mod edit;
mod layout;
mod look;
mod ring;
mod setup;

pub use all::Rings;
pub use edit::{RingEdit, ring_header};
pub use look::RingLook;
pub use setup::RingSetup;
