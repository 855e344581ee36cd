//! A headless Firefox, driven through its own Marionette protocol, because Debian has no `geckodriver`.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::Process;
use super::browser::Browser;

/// With no names looked up and no proxy, it reaches only the addresses that a test gives it.
const PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("browser.startup.page", 0);
user_pref("browser.newtabpage.enabled", false);
user_pref("fission.autostart", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
"#;

pub struct Firefox {
    stream: RefCell<BufReader<TcpStream>>,
    _process: Process,
    _profile: TempDir,
}

impl Firefox {
    /// It takes any certificate.
    pub fn new() -> Self {
        let _profile = TempDir::new().unwrap();
        std::fs::write(_profile.path().join("user.js"), PREFERENCES).unwrap();
        let mut command = Command::new("firefox-esr");
        command
            .args(["--headless", "--marionette", "--no-remote", "--profile"])
            .arg(_profile.path())
            .env("HOME", _profile.path())
            .env("MOZ_DISABLE_NONLOCAL_CONNECTIONS", "1");
        let port = |line: &str| {
            line.split_once("Listening on port ")?
                .1
                .trim()
                .parse::<u16>()
                .ok()
        };
        let (_process, port) = Process::start(&mut command, port);
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(300))).unwrap();
        let firefox = Self {
            stream: RefCell::new(BufReader::new(stream)),
            _process,
            _profile,
        };
        assert_eq!(firefox.receive()["marionetteProtocol"], 3);
        firefox.call(
            "NewSession",
            json!({ "acceptInsecureCerts": true, "timeouts": { "implicit": 60_000 } }),
        );
        firefox
    }

    /// A message is its length, a colon, and JSON.
    fn receive(&self) -> Value {
        let mut stream = self.stream.borrow_mut();
        let mut length = Vec::new();
        stream.read_until(b':', &mut length).unwrap();
        let length = str::from_utf8(&length).unwrap().trim_end_matches(':').parse();
        let mut message = vec![0; length.expect("Firefox has ended")];
        stream.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }

    fn call(&self, command: &str, parameters: Value) -> Value {
        let message = json!([0, 1, format!("WebDriver:{command}"), parameters]).to_string();
        let framed = format!("{}:{message}", message.len());
        self.stream
            .borrow_mut()
            .get_mut()
            .write_all(framed.as_bytes())
            .unwrap();
        let mut answer = self.receive();
        assert!(
            answer[2].is_null(),
            "{command} {parameters}: {}",
            answer[2]["message"]
        );
        answer[3]["value"].take()
    }

    /// The element's id.
    fn find(&self, selector: &str) -> Value {
        let element = self.call(
            "FindElement",
            json!({ "using": "css selector", "value": selector }),
        );
        element.as_object().unwrap().values().next().unwrap().clone()
    }
}

impl Browser for Firefox {
    fn go(&self, url: &str) {
        self.call("Navigate", json!({ "url": url }));
    }

    fn back(&self) {
        self.call("Back", json!({}));
    }

    fn wait_for(&self, selector: &str) {
        self.find(selector);
    }

    fn click(&self, selector: &str) {
        self.call("ElementClick", json!({ "id": self.find(selector) }));
    }

    fn clear(&self, selector: &str) {
        self.call("ElementClear", json!({ "id": self.find(selector) }));
    }

    fn press(&self, selector: &str, keys: &str) {
        self.call(
            "ElementSendKeys",
            json!({ "id": self.find(selector), "text": keys }),
        );
    }

    fn evaluate(&self, expression: &str) -> Value {
        self.call(
            "ExecuteScript",
            json!({ "script": format!("return {expression}"), "args": [] }),
        )
    }

    fn resize(&self, width: u32) {
        self.call("SetWindowRect", json!({ "width": width, "height": 900 }));
    }
}
