//! Who may submit, and how often.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, StatusCode};

use super::refusal::Refusal;

const MINUTE: Duration = Duration::from_secs(60);

/// A rate limit. An address may use a minute's submissions at once, and regains them at an even pace.
pub struct Allowance {
    cost: Duration,
    /// When each address will have its whole allowance again.
    full_at: HashMap<IpAddr, Instant>,
}

impl Allowance {
    pub fn per_minute(rate: u32) -> Self {
        Self {
            cost: MINUTE / rate.max(1),
            full_at: HashMap::new(),
        }
    }

    /// Spends one submission, or says how long until there is one.
    pub fn spend(&mut self, address: IpAddr, now: Instant) -> Result<(), Duration> {
        if self.full_at.len() == self.full_at.capacity() {
            self.full_at.retain(|_, full_at| *full_at > now);
        }
        let subscriber = match address.to_canonical() {
            // One IPv6 user can pick any address in a /64, so they all count as one.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        let full_at = self.full_at.entry(subscriber).or_insert(now);
        let later = now.max(*full_at) + self.cost;
        if later > now + MINUTE {
            return Err(later - (now + MINUTE));
        }
        *full_at = later;
        Ok(())
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// The token in an `Authorization` header, whose scheme has no case. Empty if there is none.
pub fn bearer_token(headers: &HeaderMap) -> &str {
    match header(headers, "authorization").and_then(|value| value.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => token.trim(),
        _ => "",
    }
}

/// Refuses a post from another site's page. Otherwise any page that the operator visits could submit here.
pub fn check_origin(headers: &HeaderMap) -> Result<(), Refusal> {
    let is_ours = match (header(headers, "sec-fetch-site"), header(headers, "origin")) {
        (Some(site), _) => site == "same-origin" || site == "none",
        (None, Some(origin)) => origin.split_once("://").map(|(_, host)| host) == header(headers, "host"),
        (None, None) => true,
    };
    if is_ours {
        Ok(())
    } else {
        Err(Refusal::new(
            StatusCode::FORBIDDEN,
            "another site's page may not submit here",
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allowance_refills_and_belongs_to_one_subscriber() {
        let mut allowance = Allowance::per_minute(2);
        let start = Instant::now();
        let mut spend = |address: &str, second| {
            allowance
                .spend(address.parse().unwrap(), start + Duration::from_secs(second))
                .map_err(|wait| wait.as_secs())
        };
        assert_eq!(
            [0, 0, 10].map(|second| spend("192.0.2.1", second)),
            [Ok(()), Ok(()), Err(20)]
        );
        assert_eq!(
            [spend("::ffff:192.0.2.1", 10), spend("192.0.2.2", 10)],
            [Err(20), Ok(())]
        );
        assert_eq!(
            [30, 30].map(|second| spend("192.0.2.1", second)),
            [Ok(()), Err(30)]
        );
        let neighbours = ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:0:1::1"];
        assert_eq!(
            neighbours.map(|address| spend(address, 30)),
            [Ok(()), Ok(()), Err(30), Ok(())]
        );
    }
}
