//! Which `Host` a server answers to.

use std::io::{Read, Write};
use std::net::TcpStream;

use dihedra_catalogue::server::Hosts;
use serde_json::json;

use super::{Home, Served};

/// The status and the whole answer. `head` is a request's lines, without the empty one that ends them.
fn ask(server: &Served, head: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    write!(stream, "{head}\r\nConnection: close\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    (answer.split(' ').nth(1).unwrap().parse().unwrap(), answer)
}

#[test]
fn a_loopback_server_answers_only_to_its_own_names_and_the_allowed_ones() {
    let home = Home::new();
    let allowed = ["--allow-host", "Life.example:443", "--allow-host", "2001:db8::7"];
    let server = Served::new(&home, &allowed);
    for (status, hosts) in [
        (
            200,
            "localhost LOCALHOST.:8080 life.localhost 127.0.0.1 127.0.0.2:1 [::1]:7070 0.0.0.0:7070",
        ),
        (200, "life.example LIFE.example.:8443 [2001:db8::7]:443"),
        (
            421,
            "other.example www.life.example life.example.other.example 192.0.2.1 [2001:db8::8]",
        ),
        (
            421,
            "localhost.other.example notlocalhost 127.0.0.1.other.example:7070",
        ),
        (400, "other.example@localhost localhost/x <b> ."),
    ] {
        for host in hosts.split(' ') {
            let answer = ask(&server, &format!("GET / HTTP/1.1\r\nHost: {host}"));
            assert_eq!(answer.0, status, "{host}");
        }
    }
    for (head, status) in [
        ("GET / HTTP/1.0", 200),
        ("GET / HTTP/1.0\r\nHost: other.example", 421),
        ("GET / HTTP/1.1\r\nHost: localhost\r\nHost: other.example", 421),
        ("GET http://other.example/ HTTP/1.1\r\nHost: localhost", 421),
        (
            "GET / HTTP/1.1\r\nHost: other.example\r\nX-Forwarded-Host: localhost",
            421,
        ),
        ("GET /style.css HTTP/1.1\r\nHost: other.example", 200),
    ] {
        assert_eq!(ask(&server, head).0, status, "{head}");
    }
    home.fails(
        &["serve", "--allow-host", "https://life.example/"],
        2,
        "no scheme or path",
    );
}

#[test]
fn another_host_can_neither_read_nor_submit_and_is_told_the_flag() {
    let home = Home::new();
    home.run(&["catalogue", "add", "xq4_153"]);
    let server = Served::new(&home, &[]);
    for request in [
        "GET /",
        "GET /entries/1",
        "GET /entries/1/pattern.rle",
        "GET /api/v1/entries",
        "GET /api/v1/censuses",
        "GET /nothing",
        "POST /submit",
    ] {
        let (status, answer) = ask(
            &server,
            &format!("{request} HTTP/1.1\r\nHost: other.example:7070"),
        );
        assert!(
            status == 421 && answer.contains("--allow-host other.example"),
            "{answer}"
        );
    }
    let headers = [("Host", "other.example"), ("Origin", "http://other.example")];
    let (status, refusal) = server.post(json!({ "pattern": "3o!" }), &headers);
    assert!(status == 421 && refusal["error"].is_string());
    assert_eq!(home.entries().len(), 1);
}

#[test]
fn a_shared_server_also_answers_to_any_address_and_its_machines_name() {
    let machine = sysinfo::System::host_name().unwrap();
    for address in ["0.0.0.0", "::", "192.0.2.1"] {
        let hosts = Hosts::new(address.parse().unwrap(), Vec::new(), "");
        let allows = |host: &str| hosts.allows(&host.parse().unwrap());
        assert!(
            ["198.51.100.7:80", "[2001:db8::1]", "localhost", &machine]
                .into_iter()
                .all(allows)
        );
        assert!(!allows("other.example") && !allows(&format!("{machine}.other.example")));
    }
}
