//! Looks through the parts of a file that its pattern did not use, for what the user would miss.

use super::apgcode::is_apgcode;
use super::fields::Fields;
use super::find::{announced, find_certain};
use super::limits;
use super::message::quoted;
use super::notice::Notice;
use super::prose::{is_blank_or_comment, named_rule, undecorated};
use super::text::{Line, Text};
use crate::error::Result;
use crate::grid::Size;

pub fn second_pattern(line: u64) -> Notice {
    Notice::new(format!("a second pattern, from line {line}, was not read"))
}

/// For a matrix of numbers with no position, which may be meant as a list of x and y.
pub fn check_columns(size: Size, fields: &mut Fields) {
    if size.width == 2 && size.height > 2 && fields.position.is_none() {
        fields.notices.push(Notice::new(
            "the pairs of numbers were read as rows of two cells; a list of x and y needs `#Life 1.06` above it",
        ));
    }
}

/// The lines at the start of `text`, as far as a pattern is looked for. A rule table ends them, because its
/// transitions and icons look like grids.
pub fn lines_to_search(text: &str) -> Vec<&str> {
    let start = &text[..text.floor_char_boundary(limits::PROSE)];
    start.lines().take_while(|line| !starts_table(line)).collect()
}

pub fn starts_table(line: &str) -> bool {
    line.trim_start().starts_with("@RULE")
}

/// For the words above a pattern. `first_line` is the number of the first.
pub fn check_above(lines: &[&str], first_line: u64, fields: &mut Fields) {
    // A drawing in `#` above other formats is a comment.
    let lines: Vec<_> = lines
        .iter()
        .map(|&line| if is_blank_or_comment(line) { "" } else { line })
        .collect();
    let earlier = find_certain(&lines).filter(|&at| !is_apgcode(undecorated(lines[at])));
    let notice = |at| {
        format!(
            "an earlier pattern, from line {}, was not read",
            first_line + at as u64
        )
    };
    fields.notices.extend(earlier.map(notice).map(Notice::new));
}

/// For what follows a pattern: `taken`, which has just been read, and then `text`, which is left as it is.
/// Returns the line where a second pattern starts.
pub fn check_rest(taken: &str, text: &mut Text, fields: &mut Fields) -> Result<Option<u64>> {
    let first_line = text.line_number() - taken.matches('\n').count() as u64;
    let ahead = text.ahead(limits::PROSE)?;
    let rest = [taken, &ahead[..ahead.floor_char_boundary(limits::PROSE)]].concat();
    let lines = lines_to_search(&rest);
    let found = find_certain(&lines);
    let mut second = None;
    let mut wants_rule = fields.rule.is_none();
    for (at, line) in lines.iter().enumerate() {
        let number = first_line + at as u64;
        // A script has pieces of RLE in it.
        let is_script = fields.viewer_script.is_open() && announced(line).is_none();
        if found == Some(at) && !is_script {
            second = Some(number);
            break;
        }
        fields.viewer_script.see(line, number);
        let is_known = |text: &str| fields.is_known_rule(text);
        if wants_rule && let Some(rule) = named_rule(line, is_known).filter(|rule| is_known(rule)) {
            wants_rule = false;
            fields.notices.push(Notice::new(format!(
                "the rule {} on line {number} was not read; a rule goes above its pattern",
                quoted(&rule)
            )));
        }
    }
    fields.notices.extend(second.map(second_pattern));
    Ok(second)
}

/// As [`check_rest`], and then reads to the end.
pub fn pass_rest(taken: &str, text: &mut Text, fields: &mut Fields) -> Result<()> {
    check_rest(taken, text, fields)?;
    text.skip_to_end()
}

/// For a format that has no end mark: whether this line starts another pattern, which is then noted.
pub fn starts_another(line: Line, fields: &mut Fields) -> bool {
    let is_start = announced(line.text).is_some();
    if is_start {
        fields.notices.push(second_pattern(line.number));
    }
    is_start
}
