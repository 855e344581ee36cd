//! The SQL that finds entries by their text.

use std::collections::BTreeSet;

use rusqlite::types::Value;
use serde_json::json;

use crate::analysis::common_names;
use crate::error::{Error, Result};

const MAX_CHARACTERS: usize = 1000;
/// Each word costs a look in the index. A longer text is looked for only as a whole.
const MAX_WORDS: usize = 16;

pub fn check(text: &str) -> Result<()> {
    match text.chars().count() > MAX_CHARACTERS || text.contains('\0') {
        true => Err(Error::input(format!(
            "a search is plain text of up to {MAX_CHARACTERS} characters"
        ))),
        false => Ok(()),
    }
}

/// An entry matches if it has the whole text anywhere, or each word at the start of a word of its own or of its
/// common name. The values for the `?` marks are added to `values`.
pub fn condition(text: &str, values: &mut Vec<Value>) -> String {
    let words: Vec<_> = (text.split_whitespace())
        .filter(|word| word.contains(char::is_alphanumeric))
        .collect();
    let by_words = match words.len() {
        1..=MAX_WORDS => {
            let words = BTreeSet::from_iter(words);
            let tests: Vec<_> = words.iter().map(|word| word_condition(word, values)).collect();
            tests.join(" AND ") + " OR "
        }
        _ => String::new(),
    };
    let literal = text.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_");
    values.push(format!("%{literal}%").into());
    format!(r"({by_words}concat_ws(char(10), name, apgcode, discoverer, note) LIKE ? ESCAPE '\')")
}

/// Common names are not in the file's index, because the built-in library can gain more of them.
fn word_condition(word: &str, values: &mut Vec<Value>) -> &'static str {
    // A mark ends a word, so that `xp2_` does not find `xp24_`. One letter would start most words.
    let is_whole = word.ends_with(|c: char| c.is_ascii_punctuation()) || word.chars().count() == 1;
    // In quotes, nothing is an operator, and `long-boat` is two words in a row.
    let phrase = format!(
        "\"{}\"{}",
        word.replace('"', "\"\""),
        if is_whole { "" } else { "*" }
    );
    let start = spaced(word) + if is_whole { " " } else { "" };
    let known_as = (common_names().iter())
        .filter(|(_, _, name)| (spaced(name) + " ").contains(&start))
        .map(|(rule, apgcode, _)| json!([rule.to_string(), apgcode]));
    values.extend([phrase, known_as.collect::<serde_json::Value>().to_string()].map(Value::from));
    "id IN (SELECT rowid FROM entry_words (?) UNION ALL \
            SELECT known.id FROM json_each(?) AS pair CROSS JOIN entries AS known \
            WHERE known.rule = pair.value ->> 0 AND known.apgcode = pair.value ->> 1)"
}

/// The words in lower case, each after one space.
fn spaced(text: &str) -> String {
    let words = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words
        .flat_map(|word| [" ", word])
        .collect::<String>()
        .to_lowercase()
}
