//! Rules: their names, their text and what is known of them.

mod groups;
mod lattices;
mod names;
mod properties;
mod text;
