//! Rules about the source itself: imports run one way, between modules and between files.

mod imports;
mod labels;

use std::path::{Path, PathBuf};

use imports::cycles;

/// A module may use its own row and the rows before it.
const LAYERS: &[&[&str]] = &[
    &["encoding", "escape"],
    &["error"],
    &["memory"],
    &["grid", "rule"],
    &["pattern"],
    &["engine", "reference"],
    &["hashlife", "view"],
    &["gpu"],
    &["simulation"],
    &["analysis", "export"],
    &["catalogue", "search", "server"],
    &["checks"],
    &["workbench"],
    &["app"],
    &["api", "cli"],
];

/// The lowest module that may name each crate, or any crate whose name starts so.
const CRATES: &[(&str, &str)] = &[("wgpu", "gpu"), ("winit", "app"), ("egui", "app")];

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files_under(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// The library's files, by their names under `src`, with their text.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let is_library =
        |path: &PathBuf| path.extension().is_some_and(|kind| kind == "rs") && *path != root.join("main.rs");
    let read = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        (name.replace('\\', "/"), std::fs::read_to_string(&path).unwrap())
    };
    files_under(&root)
        .into_iter()
        .filter(is_library)
        .map(read)
        .collect()
}

fn top_module(file: &str) -> &str {
    file.split(['/', '.']).next().unwrap()
}

fn layer_of(module: &str) -> usize {
    let layer = LAYERS.iter().position(|row| row.contains(&module));
    layer.unwrap_or_else(|| panic!("`{module}` has no row in LAYERS"))
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The first name of each path in `tree`, which is one path or a `{group}` of them.
fn roots(tree: &str) -> Vec<&str> {
    let mut starts = vec![tree];
    if let Some(group) = tree.strip_prefix('{') {
        starts = vec![group];
        let mut depth = 0;
        for (index, c) in group.char_indices() {
            match c {
                '{' => depth += 1,
                '}' if depth == 0 => break,
                '}' => depth -= 1,
                ',' if depth == 0 => starts.push(&group[index + 1..]),
                _ => {}
            }
        }
    }
    let names = starts
        .into_iter()
        .filter_map(|path| path.trim_start().split(|c| !is_in_name(c)).next());
    names.filter(|name| !name.is_empty()).collect()
}

/// What `source` uses that a file of `module` may not.
fn forbidden_uses(module: &str, source: &str) -> Vec<String> {
    let code = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n");
    let is_above = |other: &str| layer_of(other) > layer_of(module);
    let modules = code
        .split("crate::")
        .skip(1)
        .flat_map(roots)
        .filter(|used| is_above(used));
    let names = code
        .split("::")
        .filter_map(|before| before.rsplit(|c| !is_in_name(c)).next());
    let crates = names.filter(|name| {
        CRATES
            .iter()
            .any(|(start, lowest)| name.starts_with(start) && is_above(lowest))
    });
    modules.chain(crates).map(String::from).collect()
}

#[test]
fn each_module_uses_only_what_lies_below_it() {
    for (file, source) in sources().iter().filter(|(file, _)| file != "lib.rs") {
        let found = forbidden_uses(top_module(file), source);
        assert!(found.is_empty(), "{file} uses {found:?}");
    }
}

#[test]
fn an_import_the_wrong_way_is_noticed() {
    assert_eq!(
        forbidden_uses("reference", "use crate::{grid::{Point, Rect}, gpu::Gpu};"),
        ["gpu"]
    );
    assert_eq!(
        forbidden_uses("reference", "fn f(_: &wgpu::Device) { crate::cli::main() }"),
        ["cli", "wgpu"]
    );
    assert_eq!(forbidden_uses("gpu", "use winit::window::Window;"), ["winit"]);
    assert_eq!(
        forbidden_uses("workbench", "use egui_plot::Plot;\nuse crate::gpu::Gpu;"),
        ["egui_plot"]
    );
}

#[test]
fn no_files_import_each_other() {
    let sources = sources();
    let found = cycles(sources.iter().map(|(file, source)| (&**file, &**source)));
    let found: Vec<String> = found.iter().map(|cycle| cycle.join(" -> ")).collect();
    assert!(
        found.is_empty(),
        "each file uses the next, and the last uses the first: {found:#?}"
    );
}

#[test]
fn a_cycle_between_files_is_noticed() {
    let cycles_with = |parent: &str, left: &str| -> Vec<String> {
        let parent = format!(
            "mod left; mod right; pub use left::Left; pub(crate) use right::{{Right as R}}; {parent}"
        );
        let sources = [
            ("lib.rs", "mod pair; mod user;"),
            ("pair/mod.rs", &parent),
            ("pair/left.rs", left),
            ("pair/right.rs", "use super::{Left, helper};"),
            ("user.rs", "use crate::pair::{self}; fn f() { pair::R::new() }"),
        ];
        cycles(sources).iter().map(|cycle| cycle.join(" ")).collect()
    };
    let innocent =
        r#"use std::fmt; /** See [`super::R`]. */ pub(in crate::pair) const A: &str = "super::R";"#;
    assert!(cycles_with("fn helper() {}", innocent).is_empty());
    assert!(cycles_with("pub use right::size; fn helper(size: u8) { size.size() }", "").is_empty());
    for left in [
        "use super::right::Right;",
        "use crate::pair::R;",
        "use super::right::*;",
        "fn f() { vec![super::R::new()] }",
    ] {
        assert_eq!(cycles_with("", left), ["pair/left.rs pair/right.rs"], "{left}");
    }
    assert_eq!(
        cycles_with("fn helper(_: R) {}", ""),
        ["pair/mod.rs pair/right.rs"]
    );
    assert_eq!(
        cycles_with("", "use crate::user::f;"),
        ["pair/left.rs user.rs pair/right.rs"]
    );
}
