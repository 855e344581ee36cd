//! Cuts a `.rule` file into its `@` sections, and reads the two that only say how states look.

pub struct Section<'a> {
    pub name: &'a str,
    /// The number of the line with the name.
    pub line: i64,
    lines: Vec<&'a str>,
}

impl<'a> Section<'a> {
    /// The lines with their numbers, without comments, and none blank.
    pub fn filled_lines(&self) -> impl Iterator<Item = (i64, &'a str)> {
        let bare = self
            .lines
            .iter()
            .map(|line| line.split('#').next().unwrap_or_default().trim());
        (self.line + 1..).zip(bare).filter(|(_, line)| !line.is_empty())
    }
}

/// A line as an error names it.
pub fn line(number: i64) -> String {
    format!("line {}", number.max(1))
}

/// The number that `text` starts with. Golly passes over whatever follows the digits, so tables that run there have
/// slips such as `var a={1,2]` and `n_states:3;`.
pub fn leading_number(text: &str) -> Option<usize> {
    let digits = text.strip_prefix('+').unwrap_or(text);
    digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The text from its `@RULE` on, in a form that survives being carried in any pattern file. Also returns how many
/// lines came before.
pub fn tidied(text: &str) -> (String, i64) {
    let text = text.replace("\r\n", "\n");
    let tidy = |line: &str| {
        let line = line.replace(
            |c: char| c.is_control() || c.is_whitespace() || c == '\u{feff}',
            " ",
        );
        line.trim().to_owned()
    };
    let lines: Vec<String> = text.split(['\n', '\r']).map(tidy).collect();
    let first = lines.iter().position(|line| line.starts_with('@')).unwrap_or(0);
    (lines[first..].join("\n").trim_end().to_owned(), first as i64)
}

/// The first section that has one of these names.
pub fn find<'a>(text: &'a str, names: &[&str], first_line: i64) -> Option<Section<'a>> {
    let mut lines = (first_line..).zip(text.lines());
    let (line, name) = lines.find_map(|(number, line)| {
        let word = line.split([' ', '#']).next()?;
        names
            .iter()
            .any(|name| name.eq_ignore_ascii_case(word))
            .then_some((number, word))
    })?;
    let lines = lines
        .map(|(_, line)| line)
        .take_while(|line| !line.starts_with('@'));
    Some(Section {
        name,
        line,
        lines: lines.collect(),
    })
}

/// One section of a file, with its name.
pub fn section_text(text: &str, name: &str) -> Option<String> {
    let (text, _) = tidied(text);
    let section = find(&text, &[name], 1)?;
    Some(format!("{name}\n{}", section.lines.join("\n")))
}

/// Lines that give no state of the rule are passed over, as in Golly.
pub fn colours(section: Option<Section>, states: usize) -> Vec<Option<[u8; 3]>> {
    let mut colours = vec![None; states];
    for (_, line) in section.iter().flat_map(Section::filled_lines) {
        let words = line.split([' ', ',']).filter(|word| !word.is_empty());
        let numbers: Vec<u8> = words.map_while(|word| word.parse().ok()).collect();
        match numbers[..] {
            [r, g, b, last_r, last_g, last_b, ..] => {
                let steps = (states as i32 - 2).max(1);
                for (step, colour) in (0..).zip(&mut colours[1..]) {
                    let blend = |from: u8, to: u8| {
                        (i32::from(from) + (i32::from(to) - i32::from(from)) * step / steps) as u8
                    };
                    *colour = Some([blend(r, last_r), blend(g, last_g), blend(b, last_b)]);
                }
            }
            [state, r, g, b, ..] if usize::from(state) < states => {
                colours[usize::from(state)] = Some([r, g, b])
            }
            _ => {}
        }
    }
    colours
}

pub fn state_names(section: Option<Section>, states: usize) -> Vec<Option<String>> {
    let mut names = vec![None; states];
    for (_, line) in section.iter().flat_map(Section::filled_lines) {
        if let Some((state, name)) = line.split_once(' ')
            && let Some(known) = state.parse().ok().and_then(|state: usize| names.get_mut(state))
        {
            *known = Some(name.trim().chars().take(60).collect());
        }
    }
    names
}
