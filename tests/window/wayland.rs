//! The window under Weston, watched through libwayland's own log of requests.

use std::fs::File;
use std::process::{Command, Stdio};

use super::desktop::{dihedra, eventually};
use crate::process::Process;

#[test]
fn the_window_runs_and_draws_on_wayland() {
    let home = tempfile::tempdir().unwrap();
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--socket=wayland", "--no-config"]);
    weston
        .env("XDG_RUNTIME_DIR", home.path())
        .stderr(Stdio::null())
        .stdout(Stdio::null());
    let _weston = Process(weston.spawn().expect("weston must be installed"));
    eventually(|| home.path().join("wayland").exists(), |&exists| exists);

    let (mut app, log) = (dihedra(&home, "--pattern glider"), home.path().join("log"));
    app.env("XDG_RUNTIME_DIR", home.path())
        .env("WAYLAND_DISPLAY", "wayland")
        .env("WAYLAND_DEBUG", "client");
    let _app = Process(app.stderr(File::create(&log).unwrap()).spawn().unwrap());
    // A frame is asked for only once the last one has been shown.
    for request in [".frame(new id", "pop 5 · dihedra\")"] {
        eventually(
            || std::fs::read_to_string(&log).unwrap().matches(request).count(),
            |&count| count >= 5,
        );
    }
}
