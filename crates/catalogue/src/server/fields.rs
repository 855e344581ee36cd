//! The fields of a query or a form, and what is said beside them.

use std::ops::RangeInclusive;

use dihedra_core::error::{Error, Result};

/// Far more fields than any page has.
const MOST: usize = 256;

/// What was typed, so that a refusal loses none of it.
#[derive(Clone, Default)]
pub struct Fields {
    values: Vec<(String, String)>,
    messages: Vec<(&'static str, String)>,
}

impl Fields {
    pub fn parse(encoded: &[u8]) -> Self {
        Self {
            values: form_urlencoded::parse(encoded).into_owned().take(MOST).collect(),
            messages: Vec::new(),
        }
    }

    pub fn of_query(query: Option<String>) -> Self {
        Self::parse(query.unwrap_or_default().as_bytes())
    }

    pub fn has(&self, key: &str) -> bool {
        self.values.iter().any(|(name, _)| name == key)
    }

    /// Empty if it is not there.
    pub fn value(&self, key: &str) -> &str {
        let found = self.values.iter().find(|(name, _)| name == key);
        found.map_or("", |(_, value)| value)
    }

    pub fn set(&mut self, key: &str, value: impl Into<String>) {
        self.values.retain(|(name, _)| name != key);
        self.values.push((key.into(), value.into()));
    }

    pub fn number(&self, key: &str, default: u64, range: RangeInclusive<u64>) -> Result<u64> {
        let number = match self.value(key) {
            "" => Some(default),
            text => text.parse().ok(),
        };
        let (least, most) = (range.start(), range.end());
        let wrong = || Error::input(format!("{key}: expected a number from {least} to {most}"));
        number.filter(|number| range.contains(number)).ok_or_else(wrong)
    }

    pub fn say(&mut self, key: &'static str, message: impl ToString) {
        self.messages.push((key, message.to_string()));
    }

    pub fn message(&self, key: &str) -> Option<&str> {
        let found = self.messages.iter().find(|(name, _)| *name == key);
        found.map(|(_, message)| message.as_str())
    }

    pub fn has_messages(&self) -> bool {
        !self.messages.is_empty()
    }

    /// Whether this field is the first with a message, and so takes the focus.
    pub fn is_first_said(&self, key: &str) -> bool {
        self.messages.first().is_some_and(|(name, _)| *name == key)
    }
}
