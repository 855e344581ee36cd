//! How a server is set up.

use std::net::SocketAddr;
use std::path::PathBuf;

use super::hosts::Hosts;

pub struct Options {
    pub catalogue: PathBuf,
    pub address: SocketAddr,
    pub hosts: Hosts,
    /// What a client must show to write.
    pub token: Option<String>,
    /// Submissions a minute from one address.
    pub rate: u32,
    /// The folder of the build for browsers.
    pub build: Option<PathBuf>,
}
