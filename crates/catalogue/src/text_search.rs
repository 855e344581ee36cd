//! Finds entries by their text, whatever its case and accents.

use deunicode::deunicode_char;
use dihedra_core::analysis::common_names;
use dihedra_core::error::{Error, Result};
use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;
use rustc_hash::FxHashMap;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// The SQL that tests an entry. Its one value is the text to search for.
pub const CONDITION: &str =
    "has_text(?, rule || ' ' || apgcode, concat_ws(char(10), name, apgcode, discoverer, note))";

const MAX_CHARACTERS: usize = 1000;
/// Each word costs a pass over every entry. A text with more is looked for only as a whole.
const MAX_WORDS: usize = 16;

/// Chinese and Japanese start here. Many of their characters sound alike, so they are not spelled in ASCII.
const FIRST_CJK: char = '\u{2e80}';

pub fn check(text: &str) -> Result<()> {
    match text.chars().count() > MAX_CHARACTERS || text.contains('\0') {
        true => Err(Error::input(format!(
            "a search is plain text of up to {MAX_CHARACTERS} characters"
        ))),
        false => Ok(()),
    }
}

/// Defines the function that [`CONDITION`] calls.
pub fn register(database: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DIRECTONLY;
    Ok(database.create_scalar_function("has_text", 3, flags, |call| {
        // SQLite keeps this from one row to the next.
        let query = call.get_or_create_aux(0, |text| text.as_str().map(Query::new))?;
        let text = |index| String::from_utf8_lossy(call.get_raw(index).as_bytes().unwrap_or_default());
        Ok(query.matches(&text(1), &text(2)))
    })?)
}

/// Every text in it is [`folded`].
struct Query {
    whole: String,
    /// Each is as [`spaced`] gives it, without the last space if it may be the start of a longer word.
    words: Vec<String>,
    /// The built-in library's names, [`spaced`], by rule and apgcode.
    common_names: FxHashMap<String, String>,
}

impl Query {
    fn new(text: &str) -> Self {
        let word = |word: &str| {
            let mut start = spaced(&folded(word));
            // A mark ends a word, so that `xp2_` does not find `xp24_`. One letter would start most words.
            if !word.ends_with(|c: char| c.is_ascii_punctuation()) && word.chars().count() > 1 {
                start.pop();
            }
            start
        };
        let words = text.split_whitespace().map(word);
        let named =
            |(rule, apgcode, name): &(_, String, &str)| (format!("{rule} {apgcode}"), spaced(&folded(name)));
        Self {
            whole: folded(text),
            words: words.filter(|word| !word.trim().is_empty()).collect(),
            common_names: common_names().iter().map(named).collect(),
        }
    }

    /// Whether `text` has the whole query anywhere, or each word starts a word of `text` or of the object's
    /// common name. `object` is a rule and an apgcode.
    fn matches(&self, object: &str, text: &str) -> bool {
        let text = folded(text);
        let common_name = self.common_names.get(object).map_or("", String::as_str);
        let has_word = |word: &String| {
            // Most entries lack even the first letters, and so are never split into words.
            let letters = word.split_whitespace().next().unwrap_or_default();
            common_name.contains(word) || text.contains(letters) && spaced(&text).contains(word)
        };
        text.contains(&self.whole)
            || (1..=MAX_WORDS).contains(&self.words.len()) && self.words.iter().all(has_word)
    }
}

/// The text in lower case and without accents, with the letters of other alphabets spelled in ASCII.
fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    let mut push = |c: char| match deunicode_char(c) {
        _ if is_combining_mark(c) => {}
        Some(ascii) if c.is_alphanumeric() && c < FIRST_CJK => {
            folded.extend(ascii.chars().filter(char::is_ascii_alphanumeric));
        }
        _ => folded.push(c),
    };
    for c in text.chars().flat_map(char::to_lowercase) {
        decompose_compatible(c, &mut push);
    }
    folded.make_ascii_lowercase();
    folded
}

/// The text's words, with one space before each and one after the last.
fn spaced(text: &str) -> String {
    let words = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words.flat_map(|word| [" ", word]).chain([" "]).collect()
}
