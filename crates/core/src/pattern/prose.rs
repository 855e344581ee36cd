//! Tells a pattern's lines from the words and markup that it was pasted with.

/// A line without the indentation, quoting and code marks that mail, forums and chats put around it.
pub fn undecorated(line: &str) -> &str {
    let mut line = line.trim_start_matches([' ', '\t', '>']).trim_ascii_end();
    if line.starts_with(['`', '~'])
        && line
            .bytes()
            .all(|b| b.is_ascii_alphabetic() || b"`~".contains(&b))
    {
        return "";
    }
    if line.starts_with(['`', '[', '<']) || line.ends_with(['`', ']', '>']) {
        for mark in ["[code]", "<pre>", "<code>", "```", "`"] {
            line = line.strip_prefix(mark).unwrap_or(line);
        }
        for mark in ["[/code]", "</pre>", "</code>", "```", "`"] {
            line = line.strip_suffix(mark).unwrap_or(line);
        }
    }
    line
}

pub fn indentation(line: &str) -> usize {
    // Searching the line for its own text would take longer than reading its cells.
    match undecorated(line) {
        "" => 0,
        text => text.as_ptr().addr() - line.as_ptr().addr(),
    }
}

pub fn is_blank_or_comment(line: &str) -> bool {
    matches!(undecorated(line).bytes().next(), None | Some(b'#' | b'!'))
}

/// Whether a line in RLE, Life 1.0x or a macrocell is words, and not cells with a mistake in them.
pub fn is_prose(line: &str) -> bool {
    let line = undecorated(line);
    let never_cells = |c: char| matches!(c, 'a' | 'c'..='n') || c.is_alphabetic() && !c.is_ascii();
    let has_letters = line.matches(never_cells).nth(1).is_some();
    let is_one_token = line.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '!'));
    let first = line.split_whitespace().next().unwrap_or_default();
    let starts_with_row =
        first.len() > 1 && first.contains(['O', '*']) && first.chars().all(|c| ".O*".contains(c));
    has_letters && !is_one_token && !starts_with_row && !line.contains('$')
}

/// The text after `rule =` or `Rule:`. It need not be a known rule: an unknown one has to be refused, or the pattern
/// would run as Life.
pub fn named_rule(words: &str, is_rule: impl Fn(&str) -> bool) -> Option<String> {
    const MOST_MENTIONS: usize = 8;
    let lower = words.to_ascii_lowercase();
    lower
        .match_indices("rule")
        .take(MOST_MENTIONS)
        .find_map(|(at, key)| {
            let singular = &words[at + key.len()..];
            let after = singular.strip_prefix(['s', 'S']).unwrap_or(singular);
            let (sign, value) = after.trim_start_matches(' ').split_at_checked(1)?;
            // A spreadsheet has the key in one field and the rule in the next.
            if !("=:".contains(sign) || at == 0 && ",;\t".contains(sign)) {
                return None;
            }
            let value = value.trim_matches([' ', '\t', ',', ';', '.', '"', '`']);
            let phrase = [", ", "; ", ". ", " (", " - "]
                .iter()
                .fold(value, |phrase, end| phrase.split(end).next().unwrap_or(phrase));
            // Words may follow a spelling, but `Life on Mars` is not Life.
            let phrase = phrase
                .split(' ')
                .next()
                .filter(|word| word.contains('/'))
                .unwrap_or(phrase);
            let is_meant = sign == "=" || sign == ":" && after == singular;
            let known = [value, phrase]
                .into_iter()
                .find(|text| !text.is_empty() && is_rule(text));
            known
                .or((is_meant && !phrase.is_empty()).then_some(phrase))
                .map(String::from)
        })
}
