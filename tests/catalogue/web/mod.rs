//! Real `dihedra serve` processes, on loopback.

mod api;
mod browser;
mod clients;
mod network;
mod pictures;
mod speed;
mod webdriver;

use std::time::Duration;

use dihedra::internals::catalogue::Client;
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

pub struct Served {
    process: Process,
    pub url: String,
}

impl Served {
    pub fn new(home: &Home, flags: &[&str]) -> Self {
        let mut command = home.command(&[&["serve", "--port", "0"], flags].concat());
        let (process, url) = Process::start(&mut command, |line| Some(line.to_owned()));
        assert!(url.starts_with("http://127.0.0.1:"), "{url}");
        Self { process, url }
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
        let request = headers
            .iter()
            .fold(request, |request, &(name, value)| request.header(name, value));
        status_and_json(request.send(body.to_string()))
    }
}
