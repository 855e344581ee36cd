//! What a user should know about a file that did load.

use std::fmt;

use crate::encoding::SAVE_AS_UTF_8;
use crate::error::{Error, Hint};
use crate::rule::Rule;

/// Worded like an error, and shown as safely: in lower case, with no stop, and never naming a flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice(Error);

impl Notice {
    pub fn new(text: impl Into<String>) -> Self {
        Self(Error::input(text))
    }

    pub fn with_hint(self, hint: Hint) -> Self {
        Self(self.0.with_hint(hint))
    }

    pub fn hint(&self) -> Option<Hint> {
        self.0.hint()
    }

    /// Puts the place in front of the text.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self(self.0.at(place))
    }
}

/// For a file with bytes that had to be replaced.
pub(super) fn not_utf_8() -> Notice {
    Notice::new(format!("bytes that are not UTF-8 were replaced; {SAVE_AS_UTF_8}"))
}

/// Says so if bytes of the rule's own file had to be replaced.
pub fn table_notice(rule: &Rule) -> Option<Notice> {
    let has_replaced = rule.as_table()?.text().contains(char::REPLACEMENT_CHARACTER);
    has_replaced.then(|| not_utf_8().at(format_args!("the table {rule}")))
}

/// Says what a rule's text means, where a user may have meant something else.
pub fn spelling_notice(text: &str) -> Option<Notice> {
    let is_like_a_group = super::split_suffix(text).0.eq_ignore_ascii_case("S3");
    is_like_a_group.then(|| Notice::new("S3 is the Life-like rule B/S3; the symmetric group S3 is D3"))
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
