//! What a visitor is told on the page of the object that they have just submitted.
//!
//! It travels in a cookie that is shown once, so that the address is the entry's own and can be sent to anyone.

use axum::http::HeaderMap;
use axum::http::header::COOKIE;

const NAME: &str = "dihedra-submitted";

#[derive(Clone, Copy)]
pub enum Receipt {
    New,
    Known,
}

impl Receipt {
    fn value(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Known => "known",
        }
    }

    pub fn cookie(self, id: i64) -> String {
        cookie(id, self.value(), 60)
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
        [Self::New, Self::Known]
            .into_iter()
            .find(|receipt| receipt.value() == value)
    }

    pub fn message(self) -> &'static str {
        match self {
            Self::New => "It is new to this catalogue, and has been added.",
            Self::Known => "That object is already here, and its first discoverer keeps the credit.",
        }
    }
}

fn cookie(id: i64, value: &str, seconds: u32) -> String {
    format!("{NAME}={value}; Path=/entries/{id}; Max-Age={seconds}; HttpOnly; SameSite=Lax")
}
