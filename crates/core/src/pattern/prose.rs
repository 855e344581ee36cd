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

/// Whether a line is words for people, and not cells with a mistake in them.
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
