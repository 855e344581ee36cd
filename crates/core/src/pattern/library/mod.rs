//! The built-in patterns, by name. The tests run each one and hold it to its claim.

mod classics;
mod d3;
mod entry;
mod groups;
mod machines;

use std::io::Cursor;

pub use entry::{Claim, Entry};

use super::message::quoted;
use super::model::{Notes, Pattern, ReadOptions};
use super::sniff;
use super::text::Text;
use crate::Context;
use crate::error::{Error, Hint, Result};

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    classics::CLASSICS
        .iter()
        .chain(machines::MACHINES)
        .chain(d3::FINDS)
        .chain(groups::SHIPS)
}

/// Case, spaces and punctuation in `name` do not matter.
pub fn find(name: &str) -> Result<Pattern> {
    let bare = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let wanted = bare(name);
    let Some(entry) = entries().find(|entry| bare(entry.name) == wanted) else {
        let is_near = |known: &&str| {
            wanted.len() > 2 && (bare(known).contains(&wanted) || wanted.contains(&bare(known)))
        };
        let near: Vec<_> = entries()
            .map(|entry| entry.name)
            .filter(is_near)
            .take(5)
            .collect();
        let hint = if near.is_empty() {
            String::new()
        } else {
            format!("; did you mean {}?", near.join(" or "))
        };
        return Err(
            Error::input(format!("no built-in pattern is named {}{hint}", quoted(name)))
                .with_hint(Hint::ListPatterns),
        );
    };
    let file = format!("x = 0, y = 0, rule = {}\n{}", entry.rule, entry.rle);
    let mut pattern = sniff::read(
        Text::new(Cursor::new(file)),
        &ReadOptions::new(&Context::default()),
    )?;
    pattern.header.notes = Notes {
        name: Some(entry.name.into()),
        author: None,
        comments: vec![entry.about.into()],
    };
    Ok(pattern)
}
