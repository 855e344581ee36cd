//! An X server with one Dihedra window, real keys and clicks, and the pixels on its screen.

use std::fmt::Debug;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::x11::OtherProgram;
use crate::process::Process;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
pub fn eventually<T: Debug>(mut look: impl FnMut() -> T, is_right: impl Fn(&T) -> bool) -> T {
    let began = Instant::now();
    loop {
        let seen = look();
        if is_right(&seen) {
            return seen;
        }
        assert!(began.elapsed() < PATIENCE, "it stayed at {seen:?}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// The program, with nothing of the user's own desktop or folders.
pub fn dihedra(home: &TempDir, arguments: &str) -> Command {
    let mut command = crate::process::program();
    command.args(shlex::split(arguments).unwrap()).current_dir(home);
    command
        .env("DIHEDRA_DATA_DIR", home.path().join("data"))
        .env("DIHEDRA_CONFIG_DIR", home.path().join("config"));
    command
        .env_remove("DBUS_SESSION_BUS_ADDRESS")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET");
    command
}

pub struct Desktop {
    pub app: Option<Process>,
    manager: Option<Process>,
    pub other: OtherProgram,
    _server: Process,
    home: TempDir,
    display: String,
    window: String,
    scale: u32,
}

impl Desktop {
    pub fn new(scale: u32) -> Self {
        let (home, mut server) = (TempDir::new().unwrap(), Command::new("Xvfb"));
        server.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]);
        server
            .arg(format!("{}x{}x24", 1280 * scale, 720 * scale))
            .arg("-fbdir")
            .arg(home.path());
        let (_server, display) = Process::start(&mut server, |number| Some(format!(":{number}")));
        let other = OtherProgram::on(&display);
        other.set_scale(scale);
        Self {
            app: None,
            manager: None,
            other,
            _server,
            home,
            display,
            window: String::new(),
            scale,
        }
    }

    pub fn start_window_manager(&mut self) {
        let mut command = Command::new("openbox");
        command
            .env("DISPLAY", &self.display)
            .env("HOME", self.home.path())
            .stderr(Stdio::null());
        self.manager = Some(Process(command.spawn().expect("openbox must be installed")));
        eventually(|| self.other.sees_a_window_manager(), |&sees| sees);
    }

    pub fn drop_file(&self, uri: &str) {
        self.other.drop_on(self.window.parse().unwrap(), uri);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Kills any window that is there, and opens another.
    pub fn launch(&mut self, arguments: &str) {
        self.app = None;
        let mut command = dihedra(&self.home, arguments);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WINIT_X11_SCALE_FACTOR");
        let app = self
            .app
            .insert(Process(command.stderr(Stdio::null()).spawn().unwrap()));
        let search = format!(
            "search --all --onlyvisible --pid {} --name gen.*dihedra",
            app.0.id()
        );
        self.window = eventually(|| self.xdotool(&search), |found| !found.is_empty());
        self.on_window("windowfocus --sync", "");
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let mut command = Command::new("xdotool");
        let output = command
            .args(arguments.split_whitespace())
            .env("DISPLAY", &self.display)
            .output();
        String::from_utf8_lossy(&output.expect("xdotool must be installed").stdout)
            .trim()
            .to_owned()
    }

    pub fn on_window(&self, action: &str, arguments: &str) -> String {
        self.xdotool(&format!("{action} {} {arguments}", self.window))
    }

    #[track_caller]
    pub fn expect_title(&self, part: &str) -> String {
        eventually(
            || self.on_window("getwindowname", ""),
            |title| title.contains(part),
        )
    }

    #[track_caller]
    pub fn press(&self, keys: &str, title: &str) -> String {
        self.xdotool(&format!("key {keys}"));
        self.expect_title(title)
    }

    /// The middle of a cell, with the origin in the middle of the window at 16 pixels a cell.
    pub fn pixel_of(&self, (x, y): (i32, i32)) -> (i32, i32) {
        (
            640 * self.scale as i32 + 16 * x + 8,
            360 * self.scale as i32 + 16 * y + 8,
        )
    }

    pub fn click(&self, cell: (i32, i32)) {
        let (x, y) = self.pixel_of(cell);
        self.xdotool(&format!("mousemove {x} {y} click 1"));
    }

    /// Red, green and blue, from the server's own XWD file.
    pub fn colour_at(&self, (x, y): (i32, i32)) -> [u8; 3] {
        let file = std::fs::read(self.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file[4 * index..][..4].try_into().unwrap()) as usize;
        let (header, row, colours) = (field(0), field(12), field(19));
        let pixel = &file[header + 12 * colours + y as usize * row + 4 * x as usize..];
        [pixel[2], pixel[1], pixel[0]]
    }

    #[track_caller]
    pub fn expect_colour(&self, pixel: (i32, i32), colour: [u8; 3]) {
        eventually(|| self.colour_at(pixel), |&seen| seen == colour);
    }

    fn xclip(&self, action: &str) -> Command {
        let mut command = Command::new("xclip");
        command
            .args(["-selection", "clipboard", action])
            .env("DISPLAY", &self.display)
            .stderr(Stdio::null());
        command
    }

    pub fn clipboard(&self) -> String {
        String::from_utf8(
            self.xclip("-out")
                .output()
                .expect("xclip must be installed")
                .stdout,
        )
        .unwrap()
    }

    /// The text is on the clipboard for as long as the process is kept.
    pub fn copy(&self, text: &str) -> Process {
        let mut owner = Process(
            self.xclip("-quiet")
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .spawn()
                .unwrap(),
        );
        owner.0.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        eventually(|| self.clipboard(), |held| held == text);
        owner
    }
}
