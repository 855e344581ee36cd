//! Real `dihedra serve` processes, on loopback.

mod api;
pub mod browser;
pub mod chromium;
mod clients;
#[cfg(target_os = "linux")]
mod firefox;
mod form;
mod hosts;
mod network;
mod pages;
mod pictures;
#[cfg(target_os = "linux")]
mod reverse_proxy;
mod sightings;
mod speed;
mod visits;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use dihedra_catalogue::Client;
use serde_json::Value;
use ureq::http::Response;
use ureq::{Agent, Body};

use super::Home;
use crate::process::Process;

fn agent() -> Agent {
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .proxy(None)
        .max_redirects(0);
    config
        .timeout_global(Some(Duration::from_secs(120)))
        .build()
        .into()
}

fn status_and_json(response: Result<Response<Body>, ureq::Error>) -> (u16, Value) {
    let mut response = response.unwrap();
    (
        response.status().as_u16(),
        serde_json::from_reader(response.body_mut().as_reader()).unwrap(),
    )
}

/// The text of the element with this id, without its tags.
fn text_of(page: &str, id: &str) -> Option<String> {
    let (before, rest) = page.split_once(&format!(" id=\"{id}\""))?;
    let tag = before.rsplit('<').next()?.split_whitespace().next()?;
    let inside = rest.split(&format!("</{tag}>")).next()?;
    let text: String = inside
        .split('<')
        .filter_map(|part| Some(part.split_once('>')?.1))
        .collect();
    Some(
        text.split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace("&#39;", "'"),
    )
}

/// Makes `office.pem` and `other.pem`, which are roots, and `server.pem`, which the office signs for loopback.
#[cfg(target_os = "linux")]
fn make_certificates(folder: &Path) {
    let signed = "-CA office.pem -CAkey office.key -addext subjectAltName=IP:127.0.0.1 \
                  -addext basicConstraints=CA:FALSE";
    for (name, more) in [("office", ""), ("other", ""), ("server", signed)] {
        let arguments = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {more}"
        );
        Command::new("openssl")
            .args(arguments.split_whitespace())
            .current_dir(folder)
            .assert()
            .success();
    }
}

pub struct Served {
    process: Process,
    pub url: String,
}

impl Served {
    pub fn new(home: &Home, flags: &[&str]) -> Self {
        Self::start(home.command(&[&["serve", "--port", "0"], flags].concat()))
    }

    pub fn start(mut command: Command) -> Self {
        let (process, url) = Process::start(&mut command, |line| Some(line.to_owned()));
        assert!(url.starts_with("http://127.0.0.1:"), "{url}");
        Self { process, url }
    }

    pub fn at(&self, path: &str) -> String {
        format!("{}{path}", self.url)
    }

    fn client(&self) -> Client {
        Client::new(&self.url, None).unwrap()
    }

    pub fn get(&self, path: &str) -> (u16, Value) {
        status_and_json(agent().get(self.at(path)).call())
    }

    fn bytes(&self, path: &str) -> Vec<u8> {
        let mut response = agent().get(self.at(path)).call().unwrap();
        assert_eq!(response.status(), 200, "{path}");
        response.body_mut().read_to_vec().unwrap()
    }

    fn page(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    pub fn post(&self, body: impl ToString, headers: &[(&str, &str)]) -> (u16, Value) {
        let request = agent().post(self.at("/api/v1/entries"));
        let request = headers
            .iter()
            .fold(request, |request, &(name, value)| request.header(name, value));
        status_and_json(request.send(body.to_string()))
    }
}
