//! What the text formats say in their `#` and `!` lines: notes, rule, position and generation.

use std::io::Write;

use super::background::{self, HAS_TRUE_STATES, IS_RELATIVE, Reading};
use super::golly_rule::{self, FileRule, States};
use super::inline_table::{self, InlineTable};
use super::limits;
use super::message::{at_line, quoted};
use super::model::{Header, Notes, Pattern, ReadOptions};
use super::notice::Notice;
use super::prose::{named_rule, undecorated};
use super::text::{DROPPED, Line};
use super::viewer_script::ViewerScript;
use crate::Context;
use crate::error::{Error, Result};
use crate::escape::is_command;
use crate::grid::tree::Quadtree;
use crate::grid::{Cells, Point, Size};

/// Earlier releases put this comment in History and Super files. It is dropped on reading.
const KEEPS_MARKS: &str = "[Dihedra: the marks are kept]";

#[derive(Default)]
pub struct Fields {
    context: Context,
    pub notes: Notes,
    /// The text of the rule, and the line that it is on.
    pub rule: Option<(String, u64)>,
    pub position: Option<Point>,
    pub generation: u64,
    pub extent: Option<Size>,
    pub notices: Vec<Notice>,
    pub viewer_script: ViewerScript,
    pub table: Option<InlineTable>,
    /// How the cells of a B0 rule are read, unless a comment says.
    pub usual_reading: Reading,
    stated_reading: Option<Reading>,
    note_bytes: usize,
}

impl Fields {
    pub fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            ..Self::default()
        }
    }

    /// Whether a file could give this text as its rule.
    pub fn is_known_rule(&self, text: &str) -> bool {
        golly_rule::is_known(text, &self.context)
    }

    /// Reads a line that starts with `#` or `!`. Any other line is only searched for a rule.
    pub fn comment(&mut self, line: Line) -> Result<()> {
        if self.take_table_line(line)? {
            return Ok(());
        }
        self.viewer_script.see(line.text, line.number);
        // Only the start is stripped, since a comment may well end in a code mark.
        let start = if undecorated(line.text).is_empty() {
            None
        } else {
            line.text.find(['#', '!'])
        };
        let taken = match start.filter(|&at| undecorated(&line.text[..at]).is_empty()) {
            Some(at) if line.text[at..].starts_with('#') => self.hash_line(&line.text[at + 1..], line.number),
            Some(at) => self.bang_line(&line.text[at + 1..], line.number),
            None => {
                self.take_named_rule(undecorated(line.text), line.number);
                self.count_note_bytes(1)
            }
        };
        taken.map_err(line.locate())
    }

    /// Says whether this is a `#T` line of a table.
    fn take_table_line(&mut self, line: Line) -> Result<bool> {
        let Some(rest) = line
            .text
            .strip_prefix("#T")
            .filter(|rest| rest.is_empty() || rest.starts_with(' '))
        else {
            return Ok(false);
        };
        let text = rest.get(1..).unwrap_or_default();
        match &mut self.table {
            Some(table) => table.add_line(text)?,
            None => self.table = InlineTable::starting_with(text, line.number),
        }
        Ok(self.table.is_some())
    }

    fn hash_line(&mut self, text: &str, number: u64) -> Result<()> {
        let (tag, rest) = text
            .trim_end()
            .split_once([' ', '\t'])
            .unwrap_or((text.trim_end(), ""));
        let numbers = || rest.split([' ', '\t', ',']).filter(|part| !part.is_empty());
        let is_point = numbers().count() == 2 && numbers().all(is_integer);
        if self.rule.is_none() && starts_with_rule(text.trim_start()) {
            self.take_named_rule(text.trim_start(), number);
        }
        match tag {
            "CXRLE" => return self.extended(rest),
            "N" | "O" if rest.is_empty() => {}
            "N" if self.notes.name.is_none() => self.notes.name = Some(rest.trim().into()),
            "O" if self.notes.author.is_none() => self.notes.author = Some(rest.trim().into()),
            "P" if rest.is_empty() || is_point => {}
            "r" | "R" if !is_point => self.rule = Some((rest.into(), number)),
            _ if is_unspaced_rule(tag) => self.rule = Some((tag[1..].into(), number)),
            "" | "C" | "c" | "D" | "N" | "O" => return self.add_comment(rest),
            _ => return self.add_comment(text),
        }
        Ok(())
    }

    /// Says whether the words name a rule.
    fn take_named_rule(&mut self, words: &str, number: u64) -> bool {
        let rule = named_rule(words, |text| self.is_known_rule(text));
        rule.map(|rule| self.rule = Some((rule, number))).is_some()
    }

    fn bang_line(&mut self, text: &str, number: u64) -> Result<()> {
        if starts_with_rule(text) && self.take_named_rule(text, number) {
            return Ok(());
        }
        if let Some(name) = text.strip_prefix("Name:").filter(|_| self.notes.name.is_none()) {
            self.notes.name = Some(name.trim().into());
        } else if let Some(author) = text
            .strip_prefix("Author:")
            .filter(|_| self.notes.author.is_none())
        {
            self.notes.author = Some(author.trim().into());
        } else if let Some(pairs) = text.strip_prefix("CXRLE ") {
            self.extended(pairs)?;
        } else {
            self.add_comment(text.strip_prefix(' ').unwrap_or(text))?;
        }
        Ok(())
    }

    /// Golly's `Pos=x,y Gen=n`.
    fn extended(&mut self, pairs: &str) -> Result<()> {
        let pairs = pairs.to_ascii_lowercase();
        let value = |key: &str| {
            let after = pairs.split_once(key)?.1.trim_start().strip_prefix('=')?;
            let next_key = after
                .find('=')
                .map(|at| after[..at].trim_end().trim_end_matches(char::is_alphabetic));
            Some(next_key.unwrap_or(after).trim())
        };
        if let Some(point) = value("pos") {
            self.position = Some(parse_point(point)?);
        }
        value("gen").map_or(Ok(()), |generation| self.set_generation(generation))
    }

    pub fn set_generation(&mut self, text: &str) -> Result<()> {
        self.generation = text.trim().parse().map_err(|_| {
            Error::input(format!(
                "the generation {} is not a whole number from 0 to {}",
                quoted(text),
                u64::MAX
            ))
        })?;
        Ok(())
    }

    pub fn add_comment(&mut self, comment: &str) -> Result<()> {
        self.count_note_bytes(comment.len() + size_of::<String>())?;
        match comment.trim_end() {
            KEEPS_MARKS => {}
            IS_RELATIVE => self.stated_reading = Some(Reading::Relative),
            HAS_TRUE_STATES => self.stated_reading = Some(Reading::TrueStates),
            comment => self.notes.comments.push(comment.into()),
        }
        Ok(())
    }

    fn count_note_bytes(&mut self, bytes: usize) -> Result<()> {
        self.note_bytes += bytes;
        if self.note_bytes > limits::NOTES {
            let limit = limits::NOTES >> 20;
            return Err(Error::input(format!(
                "the comments and blank lines are past the limit of {limit} MiB"
            )));
        }
        Ok(())
    }

    /// The rule's name or spelling, without its edges.
    pub fn rule_name(&self) -> &str {
        self.rule
            .as_ref()
            .map_or("", |(text, _)| golly_rule::split(text).0)
    }

    pub fn file_rule(&self, options: &ReadOptions) -> Result<FileRule> {
        let Some((text, line)) = &self.rule else {
            return Ok(FileRule {
                rule: options.rule.cloned(),
                ..FileRule::default()
            });
        };
        let table = self
            .table
            .as_ref()
            .filter(|table| options.rule.is_none() && table.is_named(self.rule_name()));
        let table = table.map(|table| table.rule(options.context)).transpose()?;
        FileRule::parse(text, table, options).map_err(at_line(*line))
    }

    pub fn into_pattern(mut self, rule: FileRule, mut cells: Cells) -> Pattern {
        self.notices.extend(self.viewer_script.notice());
        if let States::Converted(conversion) = rule.states {
            self.notices
                .extend(conversion.loss(cells.states()).map(Notice::new));
            cells = cells.with_states(conversion.state);
        }
        Pattern {
            cells,
            ..self.into_empty_pattern(rule)
        }
    }

    pub fn into_tree_pattern(mut self, rule: FileRule, mut tree: Quadtree) -> Result<Pattern> {
        self.notices.extend(self.viewer_script.notice());
        if let States::Converted(conversion) = rule.states {
            self.notices
                .extend(conversion.loss(tree.states()).map(Notice::new));
            tree = tree.with_states(conversion.state)?;
        }
        Ok(Pattern {
            tree: Some(tree.into()),
            ..self.into_empty_pattern(rule)
        })
    }

    fn into_empty_pattern(mut self, mut rule: FileRule) -> Pattern {
        let reading = self.stated_reading.unwrap_or(self.usual_reading);
        self.notices.extend(reading.apply(&mut rule));
        let unused = self
            .table
            .as_ref()
            .filter(|table| !table.is_named(self.rule_name()));
        self.notices.extend(unused.map(InlineTable::unused_notice));
        Pattern {
            header: Header {
                rule: rule.rule,
                space: rule.space,
                generation: self.generation,
                notes: self.notes,
            },
            cells: Cells::default(),
            is_whole_grid: false,
            tree: None,
            array: None,
            positioned: self.position.is_some(),
            extent: self
                .extent
                .filter(|size| size.cells() > 0 && size.width.max(size.height) <= Size::MAX_SIDE),
            notices: self.notices,
        }
    }
}

fn starts_with_rule(text: &str) -> bool {
    text.get(..4)
        .is_some_and(|start| start.eq_ignore_ascii_case("rule"))
}

/// `R23/36` or `rB36/S23`.
fn is_unspaced_rule(tag: &str) -> bool {
    let counts = tag
        .strip_prefix(['R', 'r'])
        .map(|rule| rule.trim_start_matches(['B', 'b', 'S', 's']));
    tag.contains('/')
        && counts.is_some_and(|counts| counts.starts_with(|c: char| c.is_ascii_digit() || c == '/'))
}

fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// `x y` or `x,y`.
pub fn parse_point(text: &str) -> Result<Point> {
    let mut parts = text.split([' ', '\t', ',', ';']).filter(|part| !part.is_empty());
    match (parts.next(), parts.next(), parts.next()) {
        (Some(x), Some(y), None) => Ok(Point::new(
            limits::parse_coordinate(x)?,
            limits::parse_coordinate(y)?,
        )),
        _ => Err(Error::input(format!(
            "expected an x and a y, and found {}",
            quoted(text)
        ))),
    }
}

/// The most bytes on one line of a note. Golly would read the end of a much longer line as cells.
const NOTE_LINE: usize = 4000;

/// Splits a note into short lines without control characters, so that none is read back as cells.
fn safe_lines(note: &str) -> Vec<String> {
    let note = note.replace(DROPPED, "").replace("\r\n", "\n");
    let mut lines = Vec::new();
    for mut line in note.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']) {
        loop {
            let (start, rest) = line.split_at(line.floor_char_boundary(NOTE_LINE));
            lines.push(
                start
                    .replace(|c: char| is_command(c) && c != '\t', " ")
                    .trim_end()
                    .to_owned(),
            );
            if rest.is_empty() {
                break;
            }
            line = rest;
        }
    }
    lines
}

/// Comments as the readers will take them back: within their limit, and with none mistaken for a mark of the rule.
pub fn readable_comments(comments: impl Iterator<Item = String>) -> Result<Vec<String>> {
    let mut fields = Fields::default();
    // Room for the rule's own marks.
    fields.count_note_bytes(256)?;
    for mut comment in comments {
        if [KEEPS_MARKS, IS_RELATIVE, HAS_TRUE_STATES].contains(&comment.trim_end()) {
            comment.insert(0, ' ');
        }
        fields.add_comment(&comment)?;
    }
    Ok(fields.notes.comments)
}

/// Writes the name and the author after their marks, and each line of comment as `comment` spells it.
pub fn write_notes(
    notes: &Notes,
    [name_mark, author_mark]: [&str; 2],
    comment: impl Fn(&str) -> String,
    out: &mut dyn Write,
) -> Result<()> {
    for (mark, note) in [(name_mark, &notes.name), (author_mark, &notes.author)] {
        let note = safe_lines(note.as_deref().unwrap_or_default()).join(" ");
        if !note.trim().is_empty() {
            writeln!(
                out,
                "{mark} {}",
                note[..note.floor_char_boundary(NOTE_LINE)].trim()
            )?;
        }
    }
    let lines = notes.comments.iter().flat_map(|comment| safe_lines(comment));
    for line in readable_comments(lines)? {
        writeln!(out, "{}", comment(&line).trim_end())?;
    }
    Ok(())
}

/// Writes the notes, and what the rule's text leaves unsaid. That includes its table if `with_table`.
pub fn write_hash_notes(
    header: &Header,
    comment_mark: &str,
    with_table: bool,
    out: &mut dyn Write,
) -> Result<()> {
    write_notes(
        &header.notes,
        ["#N", "#O"],
        |line| format!("{comment_mark} {line}"),
        out,
    )?;
    if let Some(comment) = background::comment(header) {
        writeln!(out, "{comment_mark} {comment}")?;
    }
    let table = header.rule_or_life().carried_table().filter(|_| with_table);
    table.map_or(Ok(()), |table| inline_table::write_as_comments(table, out))
}
