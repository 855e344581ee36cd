//! Finds a rule that is named among words, as in `Rule: Day & Night` or `try it with rule = B36/S23`.

/// The most words in a rule's name, and the most mentions of a rule that one line is searched for.
const NAME_WORDS: usize = 6;
const MENTIONS: usize = 8;

/// The text of the rule that `words` name. It need not be a known one: an unknown name has to be refused, or the
/// pattern would run as Life.
pub fn named_rule(words: &str, is_rule: impl Fn(&str) -> bool) -> Option<String> {
    let lower = words.to_ascii_lowercase();
    let mut mentions = lower.match_indices("rule").take(MENTIONS);
    mentions.find_map(|(at, key)| rule_after(words[..at].trim(), &words[at + key.len()..], &is_rule))
}

fn rule_after(before: &str, after: &str, is_rule: &impl Fn(&str) -> bool) -> Option<String> {
    let is_plural = after.starts_with(['s', 'S']);
    let after = &after[usize::from(is_plural)..];
    let is_in_size_line = before.starts_with(['x', 'X', 'y', 'Y']) && before.contains('=');
    let is_assigned = after.trim_start().starts_with('=') || is_in_size_line;
    let value = match after.trim_start().strip_prefix(['=', ':']) {
        Some(value) => value,
        None if is_in_size_line && after.starts_with(' ') => after,
        // A spreadsheet has the key in one field and the rule in the next.
        None if before.is_empty() && after.starts_with([',', ';', '\t']) => {
            let field = after.trim_matches([',', ';', '\t', '"', ' ']);
            return is_rule(field).then(|| field.to_owned());
        }
        None => return None,
    };
    // A few names, such as `Snowflakes (MCell)`, go on where a phrase would end.
    if (value.contains(" (") || value.contains(" - ")) && is_rule(value.trim()) {
        return Some(value.trim().to_owned());
    }
    let phrase = [", ", "; ", ". ", " (", " - "]
        .iter()
        .fold(value.trim(), |phrase, end| {
            phrase.split(end).next().unwrap_or(phrase)
        });
    let words: Vec<&str> = phrase.split_whitespace().take(NAME_WORDS).collect();
    let first = |count: usize| {
        let text = words[..count].join(" ");
        text.trim_matches([',', ';', '.', '"', '`', '(', ')']).to_owned()
    };
    let word = words.first()?;
    let known = (1..=words.len()).rev().map(first).find(|text| is_rule(text));
    let is_spelling = word.contains('/') || matches!(word.as_bytes(), [b'A'..=b'z', b'0'..=b'9', ..]);
    // A line that is only about the rule names it whole, so `Rule: Life on Mars` is not Life.
    if !is_spelling && (before.is_empty() || is_in_size_line) {
        let is_name = words.len() == 1 || !word.starts_with(char::is_lowercase);
        return (is_assigned || known.is_some() || is_name && !is_plural).then(|| first(words.len()));
    }
    known.or_else(|| (is_assigned || before.is_empty() || word.contains('/')).then(|| first(1)))
}
