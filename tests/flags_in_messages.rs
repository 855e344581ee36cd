//! The library and the web pages show errors too, so only the command line may name its flags and commands.

use std::path::PathBuf;

use crate::repository::files_under;

/// The command line and the window start the program or write commands for it, and none of these uses them.
const SHARED: [&str; 3] = ["src", "crates/core/src", "crates/catalogue/src"];

/// These items write a command for the user to copy. Each is passed over as far as the next blank line.
const COMMAND_WRITERS: [&str; 3] = [
    "pub fn command(",
    "pub fn as_flags(",
    "impl fmt::Display for Tuning",
];

fn names_a_flag_or_command(line: &str) -> bool {
    let is_flag = |(at, _): (usize, &str)| line[at + 2..].starts_with(|c: char| c.is_ascii_lowercase());
    !line.trim_start().starts_with("//")
        && (line.match_indices("--").any(is_flag) || line.contains("`dihedra "))
}

fn offending_lines(source: &str) -> Vec<&str> {
    let paragraphs = source.split("\n\n");
    let messages = paragraphs.filter(|code| !COMMAND_WRITERS.iter().any(|writer| code.contains(writer)));
    messages
        .flat_map(str::lines)
        .filter(|line| names_a_flag_or_command(line))
        .collect()
}

#[test]
fn no_message_outside_the_command_line_names_a_flag() {
    // Tests start other programs, which have flags of their own.
    let is_test = |path: &PathBuf| path.ancestors().take(3).any(|folder| folder.ends_with("tests"));
    let files = ["rs", "html"]
        .into_iter()
        .flat_map(|kind| files_under(&SHARED, kind));
    for path in files.filter(|path| !is_test(path)) {
        let source = std::fs::read_to_string(&path).unwrap().replace('\r', "");
        let found = offending_lines(&source);
        assert!(
            found.is_empty(),
            "{path:?} should give an error::Hint instead of {found:#?}"
        );
    }
}

#[test]
fn a_flag_in_a_message_is_noticed() {
    for line in [
        r#"Error::input("give a larger --size")"#,
        r"   --edges dead, on a string's second line",
        "\"see `dihedra rules`\"",
    ] {
        assert_eq!(offending_lines(&format!("fn f() {{\n{line}\n}}")), [line]);
    }
    assert!(
        offending_lines("/// As with --size.\nlet x = 1 - -y;\n\npub fn command() {\n\"--rule\"\n}")
            .is_empty()
    );
}
