//! Knows the spellings of the families that other programs run, so that a refusal can name the family.

use crate::error::{Error, Result};

/// Refuses text, in lower case and without spaces, that is certainly of such a family.
pub(super) fn check(text: &str) -> Result<()> {
    let family = match text.as_bytes() {
        _ if text.contains('|') => "it is an alternating rule",
        [b'3', b'd', b'0'..=b'9' | b'/', ..] if text.contains('/') => "it is a rule of three dimensions",
        _ if text.starts_with("2pca4,") => "it is a partitioned rule",
        _ => return Ok(()),
    };
    Err(Error::input(family))
}
