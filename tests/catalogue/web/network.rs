//! An office's proxy and its own TLS root, as mocks on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};

use super::{Home, Served};

const NOTHING_PULLED: &str = "0 new, 0 already known\n";

/// Handles each connection, and passes on what `handle` returns. Gives the address too.
fn mock<T: Send + 'static>(handle: impl Fn(TcpStream) -> T + Send + 'static) -> (String, Receiver<T>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (sender, receiver) = mpsc::channel();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        listener
            .incoming()
            .try_for_each(|stream| sender.send(handle(stream.unwrap())))
    });
    (address, receiver)
}

/// Reads a request's head, answers it, and returns its first line.
fn answer(stream: &mut (impl Read + Write), response: &str) -> Option<String> {
    let lines = BufReader::new(&mut *stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    stream
        .write_all(response.as_bytes())
        .and_then(|()| stream.flush())
        .ok()?;
    head.into_iter().next()
}

fn answer_as_empty_catalogue(stream: &mut (impl Read + Write)) -> Option<String> {
    let body = r#"{"total": 0, "entries": []}"#;
    answer(
        stream,
        &format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len()),
    )
}

/// All that a pull prints, with none of the user's own proxies or roots.
fn pull(url: &str, variables: &[(&str, &str)]) -> String {
    let home = Home::new();
    let mut command = home.command(&["catalogue", "pull", url]);
    for name in [
        "all_proxy",
        "https_proxy",
        "http_proxy",
        "no_proxy",
        "ssl_cert_file",
        "ssl_cert_dir",
    ] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    let output = command.envs(variables.iter().copied()).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_distant_server_is_reached_through_the_proxy_and_a_local_one_is_not() {
    let (proxy, tunnels) = mock(|mut stream| {
        let tunnel = answer(&mut stream, "HTTP/1.1 200 OK\r\n\r\n");
        answer_as_empty_catalogue(&mut stream);
        tunnel
    });
    let home = Home::new();
    let variables = [("http_proxy", proxy.as_str())];
    let server = Served::new(&home, &[]);
    for url in [server.url.clone(), server.url.replace("127.0.0.1", "LocalHost")] {
        assert_eq!(pull(&url, &variables), NOTHING_PULLED);
    }
    assert_eq!(pull("http://catalogue.invalid:7070", &variables), NOTHING_PULLED);
    assert_eq!(
        tunnels.recv().unwrap().unwrap(),
        "CONNECT catalogue.invalid:7070 HTTP/1.1"
    );
}

#[test]
fn a_proxy_that_refuses_is_named_without_its_password() {
    let (proxy, _requests) = mock(|mut stream| answer(&mut stream, "HTTP/1.1 403 Forbidden\r\n\r\n"));
    let said = pull(
        "https://catalogue.invalid",
        &[("HTTPS_PROXY", &format!("http://me:secret@{proxy}"))],
    );
    assert!(
        said.contains(&format!("through the proxy {proxy}: ")) && said.contains("403"),
        "{said}"
    );
    assert!(!said.contains("secret"), "{said}");
}

#[test]
fn a_socks_proxy_is_spoken_to_in_socks() {
    let (proxy, versions) = mock(|stream| BufReader::new(stream).bytes().next().unwrap().unwrap());
    let said = pull(
        "http://catalogue.invalid",
        &[("ALL_PROXY", &format!("socks5h://{proxy}"))],
    );
    assert_eq!(
        versions.recv_timeout(std::time::Duration::from_secs(30)),
        Ok(5),
        "{said}"
    );
}

/// Only here can the environment stand in for the system's store of roots.
#[cfg(target_os = "linux")]
#[test]
fn a_server_is_trusted_if_and_only_if_the_system_has_its_root() {
    use rustls::pki_types::pem::PemObject;
    use rustls::pki_types::{CertificateDer, PrivateKeyDer};

    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).display().to_string();
    super::make_certificates(folder.path());
    let chain = vec![CertificateDer::from_pem_file(file("server.pem")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(file("server.key")).unwrap();
    let provider = rustls::crypto::aws_lc_rs::default_provider();
    let builder =
        rustls::ServerConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions();
    let config = builder
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(chain, key)
        .unwrap();
    let (server, _requests) = mock(move |stream| {
        let connection = rustls::ServerConnection::new(config.clone().into()).unwrap();
        answer_as_empty_catalogue(&mut rustls::StreamOwned::new(connection, stream))
    });

    let trusting = |root| pull(&format!("https://{server}"), &[("SSL_CERT_FILE", &file(root))]);
    assert_eq!(trusting("office.pem"), NOTHING_PULLED);
    let said = trusting("other.pem");
    assert!(said.contains("UnknownIssuer"), "{said}");
}
