//! Quotes a word for a platform's shell.

use crate::workbench::platform::Platform;

/// As one word for a POSIX shell, or on Windows for cmd.exe.
pub fn quoted(word: &str, platform: Platform) -> String {
    if platform == Platform::Windows {
        return quoted_for_cmd(word);
    }
    // shlex quotes any word with `=` in it. A flag's name needs no quotes, and reads better without.
    let name = word
        .find('=')
        .filter(|_| word.starts_with("--"))
        .map_or(0, |equals| equals + 1);
    let (name, value) = word.split_at(name);
    format!(
        "{name}{}",
        shlex::Quoter::new()
            .allow_nul(true)
            .quote(value)
            .expect("only a NUL is refused")
    )
}

/// The quoting crates write for the program that splits the line, and leave cmd.exe to expand `%NAME%`.
fn quoted_for_cmd(word: &str) -> String {
    // cmd.exe would pass `,` and `@` too, but PowerShell gives them a meaning.
    if !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || r"-_/\.=:".contains(c))
    {
        return word.to_owned();
    }
    // cmd.exe expands %NAME% even within quotes, and its escape works only outside them.
    word.split('%').map(double_quoted).collect::<Vec<_>>().join("^%")
}

/// A Windows program splits its own command line. It halves the backslashes before a quote, and reads two
/// quotes as one. Unlike `\"`, those leave cmd.exe within the quotes too.
fn double_quoted(text: &str) -> String {
    let before_quote = |part: &str| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]);
    format!(
        "\"{}\"",
        text.split('"').map(before_quote).collect::<Vec<_>>().join("\"\"")
    )
}
