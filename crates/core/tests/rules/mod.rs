//! Rules: their names, their text and what is known of them.

mod names;
mod properties;
mod text;
