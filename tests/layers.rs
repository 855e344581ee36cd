//! Imports run one way.

use std::path::{Path, PathBuf};

/// A module may use its own row and the rows before it.
const LAYERS: &[&[&str]] = &[
    &["error"],
    &["grid", "rule"],
    &["pattern"],
    &["engine", "reference"],
    &["view"],
    &["gpu"],
    &["simulation"],
    &["analysis", "export"],
    &["checks"],
    &["catalogue", "search", "server"],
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
fn trespasses(module: &str, source: &str) -> Vec<String> {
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
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in files_under(&root)
        .iter()
        .filter(|path| path.extension().is_some_and(|kind| kind == "rs"))
    {
        let top = Path::new(path.strip_prefix(&root).unwrap().iter().next().unwrap());
        let module = top.file_stem().unwrap().to_str().unwrap();
        if !["lib", "main"].contains(&module) {
            let found = trespasses(module, &std::fs::read_to_string(path).unwrap());
            assert!(found.is_empty(), "{path:?} uses {found:?}");
        }
    }
}

#[test]
fn an_import_the_wrong_way_is_noticed() {
    assert_eq!(
        trespasses("reference", "use crate::{grid::{Point, Rect}, gpu::Gpu};"),
        ["gpu"]
    );
    assert_eq!(
        trespasses("reference", "fn f(_: &wgpu::Device) { crate::cli::main() }"),
        ["cli", "wgpu"]
    );
    assert_eq!(trespasses("gpu", "use winit::window::Window;"), ["winit"]);
    assert_eq!(
        trespasses("workbench", "use egui_plot::Plot;\nuse crate::gpu::Gpu;"),
        ["egui_plot"]
    );
}
