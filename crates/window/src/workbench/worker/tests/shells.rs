//! The arguments that `dihedra` gets when a line is typed into a platform's shell.

use crate::workbench::Platform;
use crate::workbench::worker::quoting::quoted;

pub fn arguments(line: &str, platform: Platform) -> Vec<String> {
    if platform == Platform::Windows {
        return split_as_windows_program(&through_cmd(line)).split_off(1);
    }
    let script = format!("dihedra() {{ printf '%s\\0' \"$@\"; }}; {line}");
    let output = std::process::Command::new("sh")
        .args(["-c", &script])
        .output()
        .unwrap();
    String::from_utf8(output.stdout)
        .unwrap()
        .split_terminator('\0')
        .map(String::from)
        .collect()
}

/// A model of cmd.exe's prompt, with one variable set. It panics where cmd.exe would do more than run the line.
fn through_cmd(line: &str) -> String {
    assert!(line.len() <= 8191, "{} characters are too many", line.len());
    let line = line.replace("%OS%", "Windows_NT");
    let (mut characters, mut is_quoted, mut passed) = (line.chars(), false, String::new());
    while let Some(character) = characters.next() {
        is_quoted ^= character == '"';
        match character {
            '^' if !is_quoted => passed.extend(characters.next()),
            '&' | '|' | '<' | '>' if !is_quoted => panic!("{character} is an operator in {line}"),
            _ => passed.push(character),
        }
    }
    passed
}

/// The rules of Microsoft's C runtime, which Rust's standard library follows.
fn split_as_windows_program(line: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let (mut characters, mut is_quoted, mut backslashes) = (line.chars().peekable(), false, 0);
    while let Some(character) = characters.next() {
        match character {
            ' ' if !is_quoted => words.extend(word.take()),
            '"' => {
                let word = word.get_or_insert_default();
                word.truncate(word.len() - usize::div_ceil(backslashes, 2));
                match backslashes % 2 == 1 || (is_quoted && characters.next_if_eq(&'"').is_some()) {
                    true => word.push('"'),
                    false => is_quoted = !is_quoted,
                }
            }
            _ => word.get_or_insert_default().push(character),
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    words.into_iter().chain(word).collect()
}

#[test]
fn any_word_comes_through_the_shell_unchanged() {
    let words = [
        "--size=40x40",
        r"C:\Users\Zoë O'Neil\R&D (old)\a.dihedra",
        r"\\server\a share\",
        r"C:\%OS%\100%%\",
        r#"a "b & c" \"d\\" | e"#,
        "10^100<2>1",
        r"x = 3\nb2o$2o$bo!",
        "",
    ];
    for platform in [Platform::Linux, Platform::MacOs, Platform::Windows] {
        let line = format!("dihedra {}", words.map(|word| quoted(word, platform)).join(" "));
        assert_eq!(arguments(&line, platform), words, "{line}");
    }
}

#[test]
fn cmd_gets_double_quotes_only_where_they_are_needed() {
    for (word, expected) in [
        (r"C:\views\a.dihedra", r"C:\views\a.dihedra"),
        (r"C:\My views\", r#""C:\My views\\""#),
        ("a%OS%b", r#""a"^%"OS"^%"b""#),
    ] {
        assert_eq!(quoted(word, Platform::Windows), expected);
    }
}
