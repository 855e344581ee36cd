//! The token that submitting takes, and the passes that stand in for it in a form that is sent back.
//!
//! A browser keeps such a form on its disk, so that Back can show it. So the form never has the token itself.

use std::time::{Duration, Instant};

use axum::http::StatusCode;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::refusal::Refusal;

/// A pass works in the period in which it was made, and in the next.
const PERIOD: Duration = Duration::from_secs(3600);
/// No token has a space, so none can be taken for a pass.
const PASS_START: &str = "pass ";

pub struct Token {
    text: String,
    /// Passes are made from this, and so say nothing about the token.
    secret: [u8; 32],
    started: Instant,
}

pub fn is_pass(text: &str) -> bool {
    text.starts_with(PASS_START)
}

impl Token {
    pub fn new(text: String) -> Self {
        Self {
            text,
            secret: rand::random(),
            started: Instant::now(),
        }
    }

    pub fn pass(&self, now: Instant) -> String {
        self.pass_of(self.period(now))
    }

    /// `shown` is the token or a pass.
    pub fn check(&self, shown: &str, now: Instant) -> Result<(), Refusal> {
        let period = self.period(now);
        let passes = [period, period.saturating_sub(1)].map(|period| self.pass_of(period));
        let is_shown = |wanted: &String| wanted.as_bytes().ct_eq(shown.as_bytes()).into();
        let why = match shown {
            _ if passes.iter().chain([&self.text]).any(is_shown) => return Ok(()),
            "" => "this catalogue takes submissions only with a token; ask its operator",
            _ if is_pass(shown) => "this page is too old to remember the token; type it again",
            _ => "the token is wrong",
        };
        Err(Refusal::new(StatusCode::UNAUTHORIZED, why))
    }

    fn period(&self, now: Instant) -> u64 {
        now.duration_since(self.started).as_secs() / PERIOD.as_secs()
    }

    fn pass_of(&self, period: u64) -> String {
        let digest = Sha256::new()
            .chain_update(period.to_le_bytes())
            .chain_update(self.secret)
            .finalize();
        format!("{PASS_START}{}", BASE64_URL_SAFE_NO_PAD.encode(&digest[..16]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_stands_for_the_token_for_an_hour_or_two_on_one_server() {
        let [token, restarted] = [(); 2].map(|()| Token::new("test-token".into()));
        let start = Instant::now();
        let pass = token.pass(start);
        let works = |minutes: u64| {
            token
                .check(&pass, start + Duration::from_secs(60 * minutes))
                .is_ok()
        };
        assert_eq!([0, 61, 121].map(works), [true, true, false]);
        assert!(restarted.check(&pass, start).is_err());
    }
}
