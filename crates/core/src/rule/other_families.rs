//! Knows the spellings of the families that other programs run, so that a refusal can name the family.

use crate::error::{Error, Hint, Result};

/// Refuses text, in lower case and without spaces, that is certainly of such a family.
pub(super) fn check(text: &str) -> Result<()> {
    let family = match text.as_bytes() {
        _ if text.contains('|') => "it is an alternating rule",
        b"jvn29" | b"nobili32" | b"hutton32" => {
            let cause = "it is one of the von Neumann rules that are built into Golly, and has no table here";
            return Err(Error::input(cause).with_hint(Hint::TableFolder));
        }
        [b'm', b'0'..=b'9', ..] | [b'm', b's', b',', b'd', ..] if text.contains(',') => {
            "it is a Margolus rule"
        }
        [b'3', b'd', b'0'..=b'9' | b'/', ..] if text.contains('/') => "it is a rule of three dimensions",
        _ if text.starts_with("2pca4,") => "it is a partitioned rule",
        _ if is_triangular(text) => "it is a rule of the triangular grid",
        _ => return Ok(()),
    };
    Err(Error::input(family))
}

/// Counts, where `x`, `y` and `z` are 10 to 12, and then `L` with at most one letter for a part of the neighbourhood.
fn is_triangular(text: &str) -> bool {
    let Some((counts, after)) = text.split_once('l') else {
        return false;
    };
    let states = after
        .strip_prefix(['e', 'v', 'i', 'o', 'b', 'r'])
        .unwrap_or(after);
    let has_only =
        |text: &str, letters: &str| text.chars().all(|c| c.is_ascii_digit() || letters.contains(c));
    (counts.contains('/') || counts.contains('b') && counts.contains('s'))
        && has_only(counts, "/_bsgcxyz")
        && (states.is_empty() || states.starts_with('/') && has_only(states, "/cg"))
}
