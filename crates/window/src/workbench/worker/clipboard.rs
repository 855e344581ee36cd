//! What a pasted text is.

use std::io::Cursor;

use dihedra_core::error::{Error, Result};
use dihedra_core::pattern::apgcode::is_apgcode;
use dihedra_core::pattern::{self, Opened, Pattern, ReadOptions};
use dihedra_core::rule::Rule;

use crate::workbench::EngineFactory;

pub enum Pasted {
    /// Only 0 and 1, for the focused ring.
    Bits,
    /// A pattern to take in hand.
    Pattern(Box<Pattern>),
    /// A ring with its rule, which is opened as a file would be.
    Whole,
}

/// `shown` is the rule that is on the screen.
pub fn read_pasted(text: &str, shown: &Rule, factory: &EngineFactory) -> Result<Pasted> {
    if text.trim().is_empty() {
        return Err(Error::input("the clipboard holds no text"));
    }
    if shown.is_ring() && text.chars().all(|c| c.is_whitespace() || c == '0' || c == '1') {
        return Ok(Pasted::Bits);
    }
    let request = factory.backend.request();
    // The cells land on the grid that is there, whatever edges they came from.
    let options = ReadOptions {
        ignore_edges: true,
        // An apgcode names no rule, and its states are those of the grid that it is pasted on.
        rule: (is_apgcode(text.trim()) && !shown.is_ring()).then_some(shown),
        ..request.read_options()
    };
    Ok(
        match pattern::read(Cursor::new(text.to_owned()), "the clipboard", &options)? {
            Opened::Pattern(pattern) if !pattern.header.rule.as_ref().is_some_and(Rule::is_ring) => {
                Pasted::Pattern(Box::new(pattern))
            }
            _ => Pasted::Whole,
        },
    )
}
