//! What a visitor is told on the page of the object that they have just submitted.
//!
//! It travels in a cookie that is shown once, so that the address is the entry's own and can be sent to anyone.

use axum::http::HeaderMap;
use axum::http::header::COOKIE;

use crate::catalogue::{Added, Label};

const NAME: &str = "dihedra-submitted";

pub enum Outcome {
    New,
    /// With the fields that were given, and that the entry does not have.
    Known(Vec<&'static str>),
}

impl Outcome {
    pub fn of(added: &Added, given: &Label) -> Self {
        match added.is_new {
            true => Self::New,
            false => Self::Known(given.not_kept_in(&added.entry.label)),
        }
    }

    pub fn cookie(&self, id: i64) -> String {
        let value = match self {
            Self::New => "new".into(),
            Self::Known(fields) => [&["known"], &fields[..]].concat().join("."),
        };
        cookie(id, &value, 60)
    }

    pub fn clearing_cookie(id: i64) -> String {
        cookie(id, "", 0)
    }

    pub fn from_cookies(headers: &HeaderMap) -> Option<Self> {
        let lines = headers
            .get_all(COOKIE)
            .iter()
            .filter_map(|line| line.to_str().ok());
        let value = (lines.flat_map(|line| line.split(';')))
            .find_map(|cookie| cookie.trim().strip_prefix(NAME)?.strip_prefix('='))?;
        let has = |word: &&str| value.split('.').any(|part| part == *word);
        match value {
            "new" => Some(Self::New),
            _ if has(&"known") => Some(Self::Known(
                ["name", "discoverer", "note"].into_iter().filter(has).collect(),
            )),
            _ => None,
        }
    }

    pub fn message(&self) -> String {
        const KNOWN: &str = "That object is already here, and its first discoverer keeps the credit.";
        let Self::Known(fields) = self else {
            return "It is new to this catalogue, and has been added.".into();
        };
        match ["name", "note"].map(|field| fields.contains(&field)) {
            [false, false] => KNOWN.into(),
            [true, false] => format!("{KNOWN} The name that you gave it was not saved."),
            [false, true] => format!("{KNOWN} Your note was not saved."),
            [true, true] => format!("{KNOWN} The name and the note that you gave it were not saved."),
        }
    }
}

fn cookie(id: i64, value: &str, seconds: u32) -> String {
    format!("{NAME}={value}; Path=/entries/{id}; Max-Age={seconds}; HttpOnly; SameSite=Lax")
}
