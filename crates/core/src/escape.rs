//! Keeps users' text from acting on a terminal.

use std::borrow::Cow;
use std::fmt::Write;

/// Whether a character is a command rather than text: a control character, or one that reverses the direction of
/// what follows it.
pub fn is_command(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// With some characters spelled as JSON spells them, so JSON that is escaped keeps its value.
pub fn escaped(text: &str, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return text.into();
    }
    let mut safe = String::new();
    for character in text.chars() {
        if needs_escape(character) {
            for unit in character.encode_utf16(&mut [0; 2]) {
                let _ = write!(safe, "\\u{unit:04x}");
            }
        } else {
            safe.push(character);
        }
    }
    safe.into()
}

/// Lines and tabs are kept.
pub fn for_terminal(text: &str) -> Cow<'_, str> {
    escaped(text, |character| {
        is_command(character) && !matches!(character, '\n' | '\t')
    })
}
