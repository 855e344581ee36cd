//! As much of WebDriver as the tests need, spoken to `chromedriver` and a headless Chromium.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Process, agent, status_and_json};

pub struct Browser {
    session: String,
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

fn call(url: String, body: Value) -> Value {
    let (status, mut answer) = status_and_json(agent().post(&url).send(body.to_string()));
    assert_eq!(status, 200, "{url} {body}: {}", answer["value"]["message"]);
    answer["value"].take()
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
        let wishes = json!({ "goog:chromeOptions": { "args": flags }, "timeouts": { "implicit": 30_000 } });
        let driver = format!("http://127.0.0.1:{port}/session");
        let opened = call(
            driver.clone(),
            json!({ "capabilities": { "alwaysMatch": wishes } }),
        );
        Self {
            session: format!("{driver}/{}", opened["sessionId"].as_str().unwrap()),
            _driver,
            _profile,
        }
    }

    fn call(&self, path: &str, body: Value) -> Value {
        call(format!("{}/{path}", self.session), body)
    }

    pub fn go(&self, url: &str) {
        self.call("url", json!({ "url": url }));
    }

    /// Waits for an element to be there, and gives its path.
    pub fn find(&self, selector: &str) -> String {
        let found = self.call("element", json!({ "using": "css selector", "value": selector }));
        format!(
            "element/{}",
            found
                .as_object()
                .unwrap()
                .values()
                .next()
                .unwrap()
                .as_str()
                .unwrap()
        )
    }

    /// Clicks something that leads to another page, and waits for that page.
    pub fn follow(&self, selector: &str) {
        self.evaluate("document.body.dataset.left = 1");
        self.call(&format!("{}/click", self.find(selector)), json!({}));
        self.find("body:not([data-left]) footer");
    }

    pub fn fill(&self, field: &str, text: &str) {
        let element = self.find(&format!("[name={field}]"));
        self.call(&format!("{element}/clear"), json!({}));
        self.call(&format!("{element}/value"), json!({ "text": text }));
    }

    pub fn choose(&self, field: &str, option: &str) {
        self.call(
            &format!("{}/value", self.find(&format!("[name={field}]"))),
            json!({ "text": option }),
        );
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.call(
            "execute/sync",
            json!({ "script": format!("return {expression}"), "args": [] }),
        )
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
        self.call("window/rect", json!({ "width": width, "height": 900 }));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium would outlive its driver.
        let _ = agent().delete(&self.session).call();
    }
}
