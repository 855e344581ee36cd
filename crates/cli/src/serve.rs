//! `dihedra serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use dihedra_catalogue::server::{Host, Hosts, Options, Server};
use dihedra_core::error::Result;

use super::catalogue::{Store, Token};
use super::console::{print, say};
use super::flags::count;
use super::interruption::on_interruption;

/// Put a catalogue on the web, with pages and a JSON API
#[derive(Args)]
#[command(after_help = "Examples:\n  dihedra serve\n  \
                        dihedra serve --host 0.0.0.0 --token-file token.txt --catalogue shared.sqlite")]
pub struct Serve {
    /// The address to listen on. Other machines cannot reach the default
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// 0 picks a free one
    #[arg(long, default_value_t = 7070)]
    port: u16,
    /// Another name to answer to, such as a proxy's. It can be given several times
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<Host>,
    /// Submissions a minute from one address
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = count(1..=u32::MAX))]
    rate: u32,
    /// The folder that scripts/build-web makes. Entries then have a live viewer in place of a film
    #[arg(long, value_name = "FOLDER")]
    site: Option<PathBuf>,
    #[command(flatten)]
    token: Token,
    #[command(flatten)]
    store: Store,
}

impl Serve {
    pub fn execute(self) -> Result<()> {
        let catalogue = self.store.path()?;
        let token = self.token.read()?;
        let writers = if token.is_some() {
            "submitting takes the token"
        } else {
            "anyone who can reach it may submit"
        };
        let serving = format!("Serving {}; {writers}. Ctrl+C stops.", catalogue.display());
        let address = SocketAddr::new(self.host, self.port);
        let server = Server::bind(Options {
            catalogue,
            address,
            hosts: Hosts::new(self.host, self.allow_host, "--allow-host"),
            token,
            rate: self.rate,
            build: self.site,
        })?;
        let stop = Arc::new(AtomicBool::new(false));
        let raised = stop.clone();
        on_interruption(move |_| raised.store(true, Ordering::Relaxed))?;
        say(serving);
        if let Some(cause) = server.read_only_cause() {
            say(format_args!(
                "note: submissions fail until the file can be written: {cause}"
            ));
        }
        print(format_args!("http://{}", server.address()?))?;
        server.run(&stop)
    }
}
