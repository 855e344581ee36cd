//! The catalogue: its file, its commands, and its server. Each test has a data folder of its own.

pub mod censuses;
mod commands;
#[cfg(target_os = "linux")]
mod confined;
mod journal;
mod marks;
mod merging;
mod searching;
mod store;
#[cfg(feature = "server")]
pub mod web;

use std::path::PathBuf;
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use dihedra_catalogue::{Catalogue, Entry, Filter, Label, Order, Pasted, Submission};
use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Point};
use dihedra_core::pattern::library;
use dihedra_core::rule::Rule;
use serde_json::Value;
use tempfile::TempDir;

/// Markup, SQL, terminal escapes, RLE and a right-to-left override, all of which must stay text.
const AWKWARD: &str = "<b id=\"x\">&'; DROP TABLE entries;--\u{1b}[2J\u{202e}\nx = 1, y = 1\ro!";

const VERSION_1: &[u8] = include_bytes!("../fixtures/catalogue-1.sqlite");
const VERSION_2: &[u8] = include_bytes!("../fixtures/catalogue-2.sqlite");
const VERSION_3: &[u8] = include_bytes!("../fixtures/catalogue-3.sqlite");

pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(catalogue: &[u8]) -> Self {
        let home = Self::new();
        std::fs::write(home.file(), catalogue).unwrap();
        home
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("catalogue.sqlite")
    }

    pub fn open(&self) -> Catalogue {
        Catalogue::open(&self.file()).unwrap()
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.open()
            .list(
                &Filter {
                    order: Order::Oldest,
                    ..Filter::default()
                },
                0..u64::MAX,
            )
            .unwrap()
    }

    /// Changes the file with SQL, bypassing the catalogue's checks.
    fn sql(&self, sql: &str) {
        rusqlite::Connection::open(self.file())
            .unwrap()
            .execute_batch(sql)
            .unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dihedra"));
        command
            .args(arguments)
            .current_dir(&self.0)
            .env("DIHEDRA_DATA_DIR", self.0.path());
        // With no graphics driver to be found, a command that asked for a GPU would fail.
        command
            .env_remove("DIHEDRA_TOKEN")
            .env("VK_DRIVER_FILES", self.0.path().join("none.json"));
        command
    }

    fn run(&self, arguments: &[&str]) -> String {
        let done = self.command(arguments).assert().success();
        String::from_utf8(done.get_output().stdout.clone()).unwrap()
    }

    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[arguments, &["--json"]].concat())).unwrap()
    }

    fn fails(&self, arguments: &[&str], status: i32, why: &str) {
        let done = self.command(arguments).assert().code(status);
        let message = String::from_utf8_lossy(&done.get_output().stderr);
        assert!(message.contains(why), "{arguments:?}: {message}");
    }
}

fn is_root() -> bool {
    let output = Command::new("id").arg("-u").output();
    output.is_ok_and(|output| output.stdout.trim_ascii() == b"0")
}

pub fn by(discoverer: &str) -> Label {
    Label {
        discoverer: discoverer.into(),
        ..Label::default()
    }
}

pub fn classic(name: &str, label: Label) -> Submission {
    let pattern = library::find(name).unwrap();
    Submission {
        rule: pattern.header.rule.unwrap(),
        cells: pattern.cells,
        label,
    }
}

fn pasted(text: &str, rule: Option<Rule>, label: Label) -> Result<Submission> {
    let pasted = Pasted::read(text, rule, &crate::defaults::CONTEXT)?;
    Ok(pasted.submission(label.or_from(&pasted.notes).0))
}

/// A different still life for each number: blocks that spell it in binary, after a lopsided marker.
fn numbered(number: u64, label: Label) -> Submission {
    let ones = (0..64)
        .filter(|bit| number >> bit & 1 == 1)
        .map(|bit| (4 * bit, 0));
    let corners = ones.chain([(-4, 0), (-4, 4)]);
    let block =
        |(x, y): (i64, i64)| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| (Point::new(x + dx, y + dy), 1));
    let cells: Cells = corners
        .chain([(-8, 0), (-12, 0), (-12, -4), (-12, -8)])
        .flat_map(block)
        .collect();
    Submission {
        rule: Rule::LIFE,
        cells,
        label,
    }
}
