//! What a user should know about a file that did load.

use std::fmt;

use crate::error::{Error, Hint};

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

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
