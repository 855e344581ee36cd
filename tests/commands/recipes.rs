//! Runs each recipe of `docs/recipes.md` as it is printed.
//!
//! A `## ` section is a recipe, and gets an empty folder with a link to `scripts`. Its blocks are taken in order:
//!
//! | the block's first line | the block is |
//! | --- | --- |
//! | `sh` or `python` | run, with `dihedra` and a stand-in for `sbatch` on the PATH, and must succeed |
//! | a language, then a file's name | saved under that name, for a later block |
//! | `text` | what the recipe must have printed: each line but `...`, apart from its spacing |
//!
//! Each file that a sentence starting with "This leaves" names in backticks must then be there.

use std::os::unix::fs::symlink;
use std::path::Path;

use super::*;
use crate::repository::repository;

const PAGE: &str = include_str!("../../docs/recipes.md");

/// Each block's first line, without the fence, and the rest.
fn blocks(recipe: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = recipe.split("\n```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').expect("a block has a line of code"))
}

fn promised_files(recipe: &str) -> impl Iterator<Item = &str> {
    let sentences = recipe.split("This leaves").skip(1);
    let sentences = sentences.map(|rest| rest.split_once(". ").map_or(rest, |(sentence, _)| sentence));
    let sentences = sentences.map(|rest| rest.split_once(".\n").map_or(rest, |(sentence, _)| sentence));
    sentences.flat_map(|sentence| sentence.split('`').skip(1).step_by(2))
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// Runs a block, and returns its output.
fn run(mut interpreter: Command, code: &str, folder: &Folder, title: &str) -> String {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let own = Path::new(DIHEDRA).parent().unwrap().to_owned();
    let stand_ins = repository("tests/commands/stand-ins");
    let path = std::env::join_paths(
        [own, stand_ins]
            .into_iter()
            .chain(std::env::split_paths(&inherited)),
    )
    .unwrap();
    interpreter
        .args(["-c", code])
        .current_dir(&folder.0)
        .env("PATH", path)
        .env("DIHEDRA_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"))
        .env("DIHEDRA_DATA_DIR", folder.path("data"))
        .env(
            "MPLCONFIGDIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("matplotlib"),
        )
        .env("MPLBACKEND", "Agg");
    output_of(
        &interpreter
            .assert()
            .append_context("recipe", title.to_owned())
            .success(),
    )
}

fn follow(recipe: &str) {
    let title = recipe.lines().next().unwrap();
    let folder = Folder::new();
    symlink(repository("scripts"), folder.path("scripts")).unwrap();
    let mut printed = Vec::new();
    for (first_line, code) in blocks(recipe) {
        match words(first_line)[..] {
            ["sh"] => {
                let mut shell = Command::new("bash");
                shell.args(["-eu", "-o", "pipefail"]);
                printed.push(run(shell, code, &folder, title));
            }
            ["python"] => printed.push(run(python(), code, &folder, title)),
            ["text"] => {
                let printed = printed.concat();
                for shown in code.lines().filter(|&line| line != "...") {
                    let is_printed = printed.lines().any(|line| words(line) == words(shown));
                    assert!(is_printed, "{title} does not print `{shown}`, but:\n{printed}");
                }
            }
            [_, name] => folder.write(name, format!("{code}\n")),
            _ => panic!("{title} has a block of an unknown kind: `{first_line}`"),
        }
    }
    assert!(!printed.is_empty(), "{title} has nothing to run");
    for name in promised_files(recipe) {
        assert!(folder.path(name).exists(), "{title} leaves no {name}");
    }
}

#[test]
fn every_recipe_runs_and_gives_what_the_page_says() {
    let recipes: Vec<&str> = PAGE.split("\n## ").skip(1).collect();
    assert!(!recipes.is_empty());
    recipes.into_iter().for_each(follow);
}
