//! A headless Chromium, driven through `chromedriver`, with blocking calls for the tests.

use std::process::Command;

use fantoccini::elements::Element;
use fantoccini::error::CmdError;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::Process;

pub struct Browser {
    client: Client,
    runtime: Runtime,
    _driver: Process,
    _profile: TempDir,
}

/// Chromium's sandbox does not start for root, which is who a container often has.
fn is_root() -> bool {
    Command::new("id")
        .arg("-u")
        .output()
        .is_ok_and(|output| output.stdout.trim_ascii() == b"0")
}

impl Browser {
    pub fn new() -> Self {
        let port = |line: &str| {
            line.split_once("successfully on port ")?
                .1
                .trim_end_matches('.')
                .parse::<u16>()
                .ok()
        };
        let (_driver, port) = Process::start(Command::new("chromedriver").arg("--port=0"), port);
        let _profile = TempDir::new().unwrap();
        let profile = format!("--user-data-dir={}", _profile.path().display());
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--window-size=1280,900",
            &profile,
        ];
        flags.extend([
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
        ]);
        flags.extend(["--disable-sync", "--disable-quic", "--no-proxy-server"]);
        flags.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        flags.extend(is_root().then_some("--no-sandbox"));
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(serde_json::Map::from_iter([
            ("goog:chromeOptions".into(), json!({ "args": flags })),
            ("timeouts".into(), json!({ "implicit": 30_000 })),
        ]));
        let runtime = Runtime::new().unwrap();
        let client = runtime.block_on(builder.connect(&format!("http://127.0.0.1:{port}")));
        Self {
            client: client.unwrap(),
            runtime,
            _driver,
            _profile,
        }
    }

    #[track_caller]
    fn wait<T>(&self, command: impl Future<Output = Result<T, CmdError>>) -> T {
        self.runtime.block_on(command).unwrap()
    }

    pub fn go(&self, url: &str) {
        self.wait(self.client.goto(url));
    }

    /// Waits for an element to be there.
    fn find(&self, selector: &str) -> Element {
        self.wait(self.client.find(Locator::Css(selector)))
    }

    /// Clicks something that leads to another page, and waits for that page.
    pub fn follow(&self, selector: &str) {
        self.evaluate("document.body.dataset.left = 1");
        self.wait(self.find(selector).click());
        self.find("body:not([data-left]) footer");
    }

    pub fn fill(&self, field: &str, text: &str) {
        let element = self.find(&format!("[name={field}]"));
        self.wait(element.clear());
        self.wait(element.send_keys(text));
    }

    pub fn choose(&self, field: &str, option: &str) {
        self.wait(self.find(&format!("[name={field}]")).send_keys(option));
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.wait(self.client.execute(&format!("return {expression}"), Vec::new()))
    }

    /// One property of each element that matches.
    pub fn all(&self, selector: &str, property: &str) -> Value {
        self.evaluate(&format!(
            "[...document.querySelectorAll({})].map(element => element.{property})",
            json!(selector)
        ))
    }

    pub fn text(&self, selector: &str) -> String {
        self.all(selector, "textContent")[0]
            .as_str()
            .unwrap_or_else(|| panic!("no {selector}"))
            .trim()
            .into()
    }

    pub fn resize(&self, width: u32) {
        self.wait(self.client.set_window_size(width, 900));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium would outlive its driver.
        let _ = self.runtime.block_on(self.client.clone().close());
    }
}
