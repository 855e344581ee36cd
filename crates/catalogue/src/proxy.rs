//! Which servers are reached through the user's proxy.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use ureq::http::Uri;

/// The proxy that the environment or Windows' settings name, unless `server` is exempt from it.
pub fn proxy_for(server: &Uri) -> Option<Proxy> {
    let no_proxy = std::env::var("NO_PROXY")
        .or_else(|_| std::env::var("no_proxy"))
        .unwrap_or_default();
    let is_exempt = bypasses_proxy(server.host().unwrap_or_default(), &no_proxy);
    Proxy::try_from_env().filter(|proxy| !is_exempt && !proxy.is_no_proxy(server))
}

/// Whether `host` is this machine, or is listed in `no_proxy`. ureq reads that list too, but misses the
/// spaces, subdomains and address ranges that users write for other programs.
pub fn bypasses_proxy(host: &str, no_proxy: &str) -> bool {
    let host = host.trim_matches(['[', ']']).to_ascii_lowercase();
    let mut entries = no_proxy
        .split([',', ' '])
        .filter(|entry| !entry.is_empty())
        .chain(["localhost"]);
    match host.parse::<IpAddr>().map(|address| address.to_canonical()) {
        // `serve --host 0.0.0.0` prints the unspecified address.
        Ok(address) if address.is_loopback() || address.is_unspecified() => true,
        Ok(address) => entries.any(|entry| {
            entry.parse() == Ok(address) || entry.parse().is_ok_and(|range: IpNet| range.contains(&address))
        }),
        Err(_) => entries.any(|entry| {
            let domain = entry.trim_start_matches('.').to_ascii_lowercase();
            host == domain || host.ends_with(&format!(".{domain}"))
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::bypasses_proxy;

    #[test]
    fn no_proxy_lists_domains_addresses_and_ranges() {
        let list = "Office.example, .lab.example,192.0.2.0/25 ,2001:db8::7,";
        for host in ["localhost", "app.localhost", "127.0.0.2", "[::1]", "0.0.0.0"] {
            assert!(bypasses_proxy(host, ""), "{host}");
        }
        for host in [
            "office.example",
            "LIFE.office.example",
            "life.lab.example",
            "192.0.2.9",
            "[2001:db8::7]",
        ] {
            assert!(bypasses_proxy(host, list) && !bypasses_proxy(host, ""), "{host}");
        }
        for host in [
            "backoffice.example",
            "localhost.example",
            "example",
            "192.0.2.200",
            "[2001:db8::8]",
        ] {
            assert!(!bypasses_proxy(host, list), "{host}");
        }
    }
}
