//! The build for browsers, in a headless Chromium with SwiftShader as its WebGPU adapter.

mod program;
mod shaders;
mod viewer;

use std::ops::Deref;
use std::process::Command;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use assert_cmd::assert::OutputAssertExt;
use base64::Engine;
use dihedra_core::view::Theme;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::catalogue::web::Served;
use crate::catalogue::web::browser::Browser;
use crate::catalogue::web::chromium::Chromium;
use crate::process::program;
use crate::repository::repository;

/// With fewer flags the canvas is blank.
const WEBGPU: [&str; 6] = [
    "--headless=new",
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
    "--use-angle=swiftshader",
];
const ONLY_WEBGL: [&str; 3] = [
    "--headless=new",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
];

/// Keeps the page's devices in `devices`, and what it has not caught in `failures`.
const WATCH: &str = "
    window.devices = [];
    window.failures = [];
    addEventListener('error', event => failures.push(event.message));
    addEventListener('unhandledrejection', event => failures.push(String(event.reason)));
    const open = window.GPUAdapter?.prototype.requestDevice;
    if (open) GPUAdapter.prototype.requestDevice = async function (wanted) {
        devices.push(await open.call(this, wanted));
        return devices.at(-1);
    };";

static SITE: LazyLock<String> = LazyLock::new(|| {
    let built = Command::new(repository("scripts/build-web")).assert().success();
    String::from_utf8_lossy(&built.get_output().stdout)
        .trim()
        .to_owned()
});

/// A browser, and a catalogue's server that has the build.
struct Visit {
    browser: Chromium,
    served: Served,
    home: TempDir,
    /// Two at once would leave each too little of the cores to draw in.
    _turn: MutexGuard<'static, ()>,
}

impl Deref for Visit {
    type Target = Chromium;

    fn deref(&self) -> &Chromium {
        &self.browser
    }
}

/// A screenshot, in the page's own pixels.
struct Shot {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Shot {
    fn at(&self, [x, y]: [usize; 2]) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// How many pixels have the colour of a live cell.
    fn live(&self, theme: Theme) -> usize {
        let [_, alive] = theme.ground_and_cells();
        self.pixels.iter().filter(|&&pixel| pixel == alive).count()
    }
}

impl Visit {
    fn new(flags: &[&str]) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let (home, mut serve) = (TempDir::new().unwrap(), program());
        serve
            .env("DIHEDRA_DATA_DIR", home.path())
            .args(["serve", "--port", "0", "--site", &SITE]);
        let visit = Self {
            browser: Chromium::with_flags(flags),
            served: Served::start(serve),
            home,
            _turn,
        };
        visit.before_each_page(WATCH);
        visit.set_screen(1280, 800, 1);
        let downloads = json!({ "behavior": "allow", "downloadPath": visit.home.path() });
        visit.devtools("Browser.setDownloadBehavior", downloads);
        let clipboard = json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] });
        visit.devtools("Browser.grantPermissions", clipboard);
        visit
    }

    fn before_each_page(&self, source: &str) {
        self.devtools(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": source }),
        );
    }

    /// One with more than one pixel to a point is a phone's.
    fn set_screen(&self, width: u32, height: u32, scale: u32) {
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": scale, "mobile": scale > 1 });
        self.devtools("Emulation.setDeviceMetricsOverride", screen);
        self.devtools(
            "Emulation.setTouchEmulationEnabled",
            json!({ "enabled": scale > 1 }),
        );
    }

    fn reduce_motion(&self) {
        let features = json!({ "features": [{ "name": "prefers-reduced-motion", "value": "reduce" }] });
        self.devtools("Emulation.setEmulatedMedia", features);
    }

    fn open(&self, page: &str) {
        self.go(&self.served.at(&format!("/site/{page}")));
    }

    /// Only a hang takes as long as it is given.
    #[track_caller]
    fn until<T>(&self, what: &str, mut look: impl FnMut() -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            if let Some(found) = look() {
                return found;
            }
            assert_eq!(self.evaluate("failures"), json!([]));
            let page = || self.evaluate("document.title + document.body.innerText");
            assert!(
                began.elapsed() < Duration::from_secs(120),
                "never {what}: {}",
                page()
            );
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// Waits until a script's value contains `text`.
    #[track_caller]
    fn until_says(&self, script: &str, text: &str) -> String {
        self.until(text, || {
            self.evaluate(script)
                .as_str()
                .filter(|own| own.contains(text))
                .map(String::from)
        })
    }

    fn shot(&self) -> Shot {
        let answer: Value = self.devtools("Page.captureScreenshot", json!({}));
        let png = base64::engine::general_purpose::STANDARD.decode(answer["data"].as_str().unwrap());
        let mut reader = png::Decoder::new(std::io::Cursor::new(png.unwrap()))
            .read_info()
            .unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes
            .chunks(frame.color_type.samples())
            .map(|pixel| [pixel[0], pixel[1], pixel[2]]);
        Shot {
            width: frame.width as usize,
            pixels: pixels.collect(),
        }
    }
}
