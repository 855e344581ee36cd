//! A headless Chromium, driven through `chromedriver`, with blocking calls for the tests.

use std::process::Command;

use fantoccini::elements::Element;
use fantoccini::error::CmdError;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::super::is_root;
use super::Process;
use super::browser::Browser;

pub struct Chromium {
    client: Client,
    runtime: Runtime,
    port: u16,
    _driver: Process,
    _profile: TempDir,
}

impl Chromium {
    pub fn new() -> Self {
        Self::with_flags(&["--headless", "--disable-gpu"])
    }

    pub fn with_flags(own: &[&str]) -> Self {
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
        let mut flags = vec!["--disable-dev-shm-usage", "--window-size=1280,900", &profile];
        flags.extend([
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
        ]);
        flags.extend(own);
        flags.extend(["--disable-sync", "--disable-quic", "--no-proxy-server"]);
        flags.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        // Chromium's sandbox does not start for root, which is who a container often has.
        flags.extend(is_root().then_some("--no-sandbox"));
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(serde_json::Map::from_iter([
            ("goog:chromeOptions".into(), json!({ "args": flags })),
            (
                "timeouts".into(),
                json!({ "implicit": 30_000, "script": 600_000 }),
            ),
        ]));
        let runtime = Runtime::new().unwrap();
        let client = runtime.block_on(builder.connect(&format!("http://127.0.0.1:{port}")));
        Self {
            client: client.unwrap(),
            runtime,
            port,
            _driver,
            _profile,
        }
    }

    /// Sends a command of the DevTools protocol, which can touch, imitate a phone and take screenshots.
    #[track_caller]
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        let session = self.wait(self.client.session_id()).unwrap();
        let address = format!(
            "http://127.0.0.1:{}/session/{session}/goog/cdp/execute",
            self.port
        );
        let body = json!({ "cmd": command, "params": parameters }).to_string();
        let (status, mut answer) = super::status_and_json(super::agent().post(address).send(body));
        assert_eq!(status, 200, "{command}: {answer}");
        answer["value"].take()
    }

    #[track_caller]
    fn wait<T>(&self, command: impl Future<Output = Result<T, CmdError>>) -> T {
        self.runtime.block_on(command).unwrap()
    }

    fn find(&self, selector: &str) -> Element {
        self.wait(self.client.find(Locator::Css(selector)))
    }
}

impl Browser for Chromium {
    fn go(&self, url: &str) {
        self.wait(self.client.goto(url));
    }

    fn back(&self) {
        self.wait(self.client.back());
    }

    fn wait_for(&self, selector: &str) {
        self.find(selector);
    }

    fn click(&self, selector: &str) {
        self.wait(self.find(selector).click());
    }

    fn clear(&self, selector: &str) {
        self.wait(self.find(selector).clear());
    }

    fn press(&self, selector: &str, keys: &str) {
        self.wait(self.find(selector).send_keys(keys));
    }

    fn evaluate(&self, expression: &str) -> Value {
        self.wait(self.client.execute(&format!("return {expression}"), Vec::new()))
    }

    fn resize(&self, width: u32) {
        self.wait(self.client.set_window_size(width, 900));
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Chromium would outlive its driver.
        let _ = self.runtime.block_on(self.client.clone().close());
    }
}
