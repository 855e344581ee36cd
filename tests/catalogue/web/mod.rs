//! Real `dihedra serve` processes, on loopback.

mod api;
mod browser;
mod clients;
mod pictures;
mod speed;
mod webdriver;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use dihedra::internals::catalogue::Client;
use serde_json::Value;
use ureq::http::Response;
use ureq::{Agent, Body};

use super::Home;

/// A child process that is killed outright when this is dropped.
struct Process(Child);

impl Process {
    /// Waits for the line of its output that `announcement` accepts.
    fn start<T>(command: &mut Command, announcement: impl Fn(&str) -> Option<T>) -> (Self, T) {
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut process =
            Self(child.unwrap_or_else(|error| panic!("{command:?} must be installed: {error}")));
        let lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
        let announced = lines.map(Result::unwrap).take(20).find_map(|line| announcement(&line));
        (process, announced.unwrap_or_else(|| panic!("{command:?} did not start")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn agent() -> Agent {
    let config = Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
    config.timeout_global(Some(Duration::from_secs(120))).build().into()
}

fn status_and_json(response: Result<Response<Body>, ureq::Error>) -> (u16, Value) {
    let mut response = response.unwrap();
    (response.status().as_u16(), serde_json::from_reader(response.body_mut().as_reader()).unwrap())
}

struct Served {
    _process: Process,
    url: String,
}

impl Served {
    fn new(home: &Home, flags: &[&str]) -> Self {
        let mut command = home.command(&[&["serve", "--port", "0"], flags].concat());
        let (_process, url) = Process::start(&mut command, |line| Some(line.to_owned()));
        assert!(url.starts_with("http://127.0.0.1:"), "{url}");
        Self { _process, url }
    }

    fn at(&self, path: &str) -> String {
        format!("{}{path}", self.url)
    }

    fn client(&self) -> Client {
        Client::new(&self.url, None).unwrap()
    }

    fn get(&self, path: &str) -> (u16, Value) {
        status_and_json(agent().get(self.at(path)).call())
    }

    fn bytes(&self, path: &str) -> Vec<u8> {
        let mut response = agent().get(self.at(path)).call().unwrap();
        assert_eq!(response.status(), 200, "{path}");
        response.body_mut().read_to_vec().unwrap()
    }

    fn post(&self, body: impl ToString, headers: &[(&str, &str)]) -> (u16, Value) {
        let request = agent().post(self.at("/api/v1/entries"));
        let request = headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        status_and_json(request.send(body.to_string()))
    }
}
