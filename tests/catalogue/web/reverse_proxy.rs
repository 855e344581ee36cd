//! The site behind HAProxy with TLS, set up as the manual says.

use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use tempfile::TempDir;

use super::browser::Browser;
use super::firefox::Firefox;
use super::visits::visit;
use super::{Home, Process, Served, make_certificates};

struct Proxy {
    url: String,
    _process: Process,
    folder: TempDir,
}

impl Proxy {
    fn before(server: &Served) -> Self {
        let folder = TempDir::new().unwrap();
        make_certificates(folder.path());
        let file = |name| folder.path().join(name);
        let both = ["server.pem", "server.key"].map(|name| std::fs::read(file(name)).unwrap());
        std::fs::write(file("site.pem"), both.concat()).unwrap();

        let manual = include_str!("../../../docs/catalogue.md").replace('\r', "");
        let mut settings = manual
            .split("```haproxy")
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap()
            .to_owned();
        for (theirs, ours) in [
            // It takes over a socket that is already listening, so no other test can get the port first.
            (":443", "fd@0"),
            ("/etc/haproxy/site.pem", "site.pem"),
            ("127.0.0.1:7070", server.url.trim_start_matches("http://")),
        ] {
            assert!(settings.contains(theirs), "{theirs}");
            settings = settings.replace(theirs, ours);
        }
        std::fs::write(file("haproxy.cfg"), settings).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        let child = Command::new("/usr/sbin/haproxy")
            .args(["-db", "-n", "100", "-f", "haproxy.cfg"])
            .current_dir(&folder)
            .stdin(OwnedFd::from(listener))
            .spawn();
        Self {
            url,
            _process: Process(child.expect("haproxy must be installed")),
            folder,
        }
    }
}

#[test]
fn firefox_visits_the_site_through_tls() {
    let home = Home::new();
    let server = Served::new(&home, &["--token", "test-token"]);
    let proxy = Proxy::before(&server);
    let firefox = Firefox::new();
    visit(&firefox, &proxy.url, &server, &home);

    firefox.resize(500);
    for path in ["/", "/entries/1", "/submit"] {
        firefox.go(&format!("{}{path}", proxy.url));
        // No window is as narrow as the narrowest phone.
        firefox.evaluate("document.documentElement.style.width = '320px'");
        let facts = "[performance.getEntriesByType('navigation')[0].nextHopProtocol, \
                     document.body.scrollWidth]";
        assert_eq!(firefox.evaluate(facts), serde_json::json!(["h2", 320]), "{path}");
    }
}

#[test]
fn push_and_pull_go_through_tls() {
    let [finder, operator, reader] = [(); 3].map(|()| Home::new());
    let server = Served::new(&operator, &["--token", "test-token"]);
    let proxy = Proxy::before(&server);
    finder.run(&["catalogue", "add", "xq4_153", "--by", "first-finder"]);
    for (home, arguments) in [
        (
            &finder,
            &["catalogue", "push", &proxy.url, "--token", "test-token"][..],
        ),
        (&reader, &["catalogue", "pull", &proxy.url]),
    ] {
        let mut command = home.command(arguments);
        command.env("SSL_CERT_FILE", proxy.folder.path().join("office.pem"));
        command.assert().success().stdout("1 new, 0 already known\n");
    }
    assert_eq!(reader.entries()[0].label, finder.entries()[0].label);
}
