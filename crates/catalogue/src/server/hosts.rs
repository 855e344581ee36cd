//! The host names that a server answers to.
//!
//! The owner of a web page can point its name at this server's address (DNS rebinding). A browser then lets that
//! page read and submit here, and only the `Host` header shows that the request was meant for another site.

use std::net::IpAddr;
use std::str::FromStr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};
use dihedra_core::error::{Error, Result};

use super::refusal::Refusal;

/// A host without its port, which a tunnel or a proxy may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Host {
    Address(IpAddr),
    /// In lower case, with no dot at the end.
    Name(String),
}

impl FromStr for Host {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let authority = text.parse::<Authority>().ok().filter(|_| !text.contains('@'));
        let host = authority.as_ref().map_or("", Authority::host);
        if let Ok(address) = (text.parse::<IpAddr>()).or_else(|_| host.trim_matches(['[', ']']).parse()) {
            return Ok(Self::Address(address.to_canonical()));
        }
        let name = host.strip_suffix('.').unwrap_or(host);
        let is_label = |label: &str| {
            !label.is_empty() && (label.chars()).all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
        };
        match name.split('.').all(is_label) {
            true => Ok(Self::Name(name.to_ascii_lowercase())),
            false => Err(Error::input(
                "a host is one name in ASCII or one address, like life.example.org, with no scheme or path",
            )),
        }
    }
}

pub struct Hosts {
    /// Besides `localhost` and the loopback addresses.
    allowed: Vec<Host>,
    /// No one can rebind an address, and behind NAT a server does not know its own.
    allows_any_address: bool,
    flag: &'static str,
}

impl Hosts {
    /// The hosts of a server that listens on `address`. A refusal says that `flag` adds one to `allowed`.
    pub fn new(address: IpAddr, mut allowed: Vec<Host>, flag: &'static str) -> Self {
        let is_shared = !address.to_canonical().is_loopback();
        if is_shared && let Some(machine) = sysinfo::System::host_name() {
            let short = machine.split('.').next().unwrap_or_default();
            let names = [machine.as_str(), short, &format!("{short}.local")].map(str::parse::<Host>);
            allowed.extend(names.into_iter().flatten());
        }
        Self {
            allowed,
            allows_any_address: is_shared,
            flag,
        }
    }

    pub fn allows(&self, host: &Host) -> bool {
        let is_own = match host {
            Host::Address(address) => {
                self.allows_any_address || address.is_loopback() || address.is_unspecified()
            }
            // Browsers resolve these themselves, always to loopback.
            Host::Name(name) => name == "localhost" || name.ends_with(".localhost"),
        };
        is_own || self.allowed.contains(host)
    }

    /// A request that names no host passes: HTTP/1.0 allows that, and no browser sends one.
    pub(super) fn check(&self, request: &Request) -> Result<(), Refusal> {
        let in_headers = request.headers().get_all(header::HOST).iter();
        let in_headers = in_headers.map(|value| value.to_str().unwrap_or_default());
        for text in in_headers.chain(request.uri().authority().map(Authority::as_str)) {
            let host = text.parse().map_err(|error: Error| error.at("Host"))?;
            if !self.allows(&host) {
                let name = match host {
                    Host::Address(address) => address.to_string(),
                    Host::Name(name) => name,
                };
                let why = format!(
                    "this server does not answer to {name}. If that name is yours, start it with {} {name}",
                    self.flag
                );
                return Err(Refusal::new(StatusCode::MISDIRECTED_REQUEST, why));
            }
        }
        Ok(())
    }
}
