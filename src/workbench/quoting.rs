//! Quotes a word for a platform's shell.

use super::Platform;

/// As one word for a POSIX shell, or on Windows for cmd.exe.
pub fn quoted(word: &str, platform: Platform) -> String {
    let is_made_of = |marks: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    match platform {
        // cmd.exe would pass `,` and `@` too, but PowerShell gives them a meaning.
        Platform::Windows if is_made_of(r"-_/\.=:") => word.to_owned(),
        // cmd.exe expands %NAME% even within quotes, and its escape works only outside them.
        Platform::Windows => word.split('%').map(double_quoted).collect::<Vec<_>>().join("^%"),
        _ if is_made_of("-_/.,=@:") => word.to_owned(),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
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
