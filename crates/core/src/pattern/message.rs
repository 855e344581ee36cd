//! Parts of the error messages that the formats share.

use std::io;

use crate::error::Error;

pub fn at_line(number: u64) -> impl Fn(Error) -> Error {
    move |error| error.at(format_args!("line {number}"))
}

/// The start of a user's text, for a message.
pub fn quoted(text: &str) -> String {
    let text = text.trim();
    let start = &text[..text.floor_char_boundary(40)];
    format!("`{start}{}`", if start.len() < text.len() { "..." } else { "" })
}

pub fn unreadable(error: io::Error) -> Error {
    Error::input(error.to_string())
}
