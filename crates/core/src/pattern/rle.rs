//! Run-length encoding, with Golly's extensions for position, generation and states.

use std::io::Write;

use super::fields::{Fields, write_hash_notes};
use super::find::announced;
use super::golly_rule::{self, FileRule, States};
use super::inline_table::{self, InlineTable};
use super::message::at_line;
use super::model::{Header, Pattern, ReadOptions};
use super::prose::{is_prose, undecorated};
use super::rle_marks::size_line;
use super::runs::{Dialect, RunReader};
use super::source::{CellSource, for_each_merged_run};
use super::text::Text;
use super::unused;
use crate::error::{Error, Result};
use crate::grid::{Rect, Size};
use crate::rule::{Rule, RuleTable};

/// Takes the size line, if there is one, and leaves `text` at the cells.
fn read_size_line(text: &mut Text, fields: &mut Fields) -> Result<()> {
    let number = text.line_number();
    let line = text.ahead(4096)?.lines().next().unwrap_or_default();
    let bare = undecorated(line);
    let Some(found) = size_line(bare) else {
        return Ok(());
    };
    fields.extent = Some(found.size);
    if let Some(rule) = found.rule.filter(|rule| !rule.is_empty()) {
        fields.rule = Some((rule.into(), number));
    }
    let length = line.find(bare).unwrap_or(0) + bare.len() - found.cells.len();
    text.advance(length);
    Ok(())
}

pub fn read(mut text: Text, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    read_size_line(&mut text, &mut fields)?;
    read_comments(&mut text, &mut fields)?;
    let may_end_in_table =
        options.rule.is_none() && fields.table.is_none() && Rule::may_name_a_table(fields.rule_name());
    let mut rule = match fields.file_rule(options) {
        found if may_end_in_table => FileRule {
            states: States::Unchecked,
            ..found.unwrap_or_default()
        },
        found => found?,
    };
    // The first line that has each state.
    let mut state_lines = [None; 256];
    let start = text.ahead(4096)?.split('!').next().unwrap_or_default();
    let is_in_capitals = rule.has_two_states()
        && start.contains('O')
        && start.bytes().all(|byte| b"BO$0123456789 \t\n".contains(&byte));
    let dialect = if is_in_capitals {
        Dialect::CapitalRle
    } else {
        Dialect::Rle
    };
    let position = fields.position;
    let corner = position.unwrap_or_default();
    let mut runs = RunReader::new(dialect, rule.clone(), corner, fields.extent, options.memory);
    let stated_rows = fields.extent.map_or(0, |size| size.height);

    let mut closed = false;
    let mut at_line_start = true;
    let mut last_line = text.line_number();
    let mut length = 0;
    let mut words_from = None;
    // What has been read past the pattern, on its last line.
    let mut rest = String::new();
    while !closed {
        if at_line_start
            && text
                .ahead(256)?
                .trim_start_matches([' ', '\t', '>'])
                .starts_with('#')
        {
            text.line()?.map_or(Ok(()), |line| fields.comment(line))?;
            continue;
        }
        if at_line_start && is_at_table(&mut text)? {
            break;
        }
        let Some(piece) = text.piece()? else { break };
        let cells = if at_line_start {
            undecorated(piece.text)
        } else {
            piece.text
        };
        if at_line_start && length > 0 && runs.rows() >= stated_rows && announced(cells).is_some() {
            rest = piece.with_its_end(cells);
            break;
        }
        // With no `!`, words after the last row end the pattern.
        if at_line_start && runs.rows() >= stated_rows && is_prose(cells.split('!').next().unwrap_or(cells)) {
            words_from.get_or_insert(piece.number);
        }
        let states_before = runs.states().len();
        match words_from {
            None => closed = runs.feed(cells).map_err(piece.locate())?,
            Some(line) if cells.contains('$') || is_last_row(cells) => {
                return Err(at_line(line)(Error::input("there are words among the cells")));
            }
            Some(_) => fields.viewer_script.see(cells, piece.number),
        }
        for &state in &runs.states()[states_before..] {
            state_lines[usize::from(state)] = Some(piece.number);
        }
        if closed {
            rest = piece.with_its_end(cells.split_once('!').map_or("", |(_, after)| after));
        }
        at_line_start = piece.ended;
        last_line = piece.number;
        length += cells.len();
        if at_line_start && cells.is_empty() {
            text.skip_space()?;
        }
    }
    // A missing `!` or a wrong size is common in short, typed files. Both together, in a file that is long or
    // stops in mid-line, mean that it was cut. So does a missing `!` in a long file with a position, because
    // only programs write those.
    let lacks_rows = runs.rows() < stated_rows;
    let is_long = length > 1024;
    let is_cut = lacks_rows && (is_long || !at_line_start) || is_long && position.is_some();
    if !closed && (is_cut || length == 0 && stated_rows > 0) {
        let cause = format!(
            "the file is cut short: it stops in row {} of {stated_rows}, with no `!`",
            runs.rows()
        );
        return Err(at_line(last_line)(Error::input(cause)));
    }
    let cells = runs.finish(closed).map_err(at_line(last_line))?;
    let table = read_trailer(&rest, &mut text, &mut fields)?;
    match table.filter(InlineTable::has_transitions) {
        Some(table) if may_end_in_table && table.is_named(fields.rule_name()) => fields.table = Some(table),
        Some(table) if options.rule.is_none() => fields.notices.push(table.unused_notice()),
        _ => {}
    }
    if may_end_in_table {
        rule = fields.file_rule(options)?;
        let wrong = (0..)
            .zip(state_lines)
            .filter_map(|(state, line)| Some((line?, rule.state(state).err()?)));
        if let Some((line, error)) = wrong.min_by_key(|&(line, _)| line) {
            return Err(at_line(line)(error));
        }
    }
    // Ignores a position that was given after the cells had started.
    fields.position = position;
    Ok(fields.into_pattern(rule, cells))
}

fn is_last_row(line: &str) -> bool {
    let is_cells = |cells: &str| {
        cells
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'.' | b'A'..=b'X'))
    };
    line.strip_suffix('!')
        .is_some_and(|cells| is_cells(cells) && cells.contains(|c| !matches!(c, 'A'..='X')))
}

fn read_comments(text: &mut Text, fields: &mut Fields) -> Result<()> {
    text.skip_space()?;
    while text.ahead(1)?.starts_with('#') {
        text.line()?.map_or(Ok(()), |line| fields.comment(line))?;
        text.skip_space()?;
    }
    Ok(())
}

fn is_at_table(text: &mut Text) -> Result<bool> {
    let ahead = text.ahead(256)?;
    Ok(ahead.trim_start_matches([' ', '\t']).starts_with('@') && RuleTable::name_in(ahead).is_some())
}

/// Keeps the comments after the cells, as far as a second pattern, and returns the rule table that ends the file.
/// `taken` has been read already.
fn read_trailer(taken: &str, text: &mut Text, fields: &mut Fields) -> Result<Option<InlineTable>> {
    let second = unused::check_rest(taken, text, fields)?;
    let mut is_own = true;
    loop {
        text.skip_space()?;
        is_own &= second.is_none_or(|line| text.line_number() < line);
        if is_at_table(text)? {
            let table = inline_table::read_tables(text, fields.rule_name())?;
            if is_own && inline_table::is_at_pattern(text)? {
                fields.notices.push(unused::second_pattern(text.line_number()));
            }
            text.skip_to_end()?;
            return Ok(table);
        }
        if is_own && text.ahead(3)?.starts_with("#C ") {
            text.line()?.map_or(Ok(()), |line| fields.comment(line))?;
            continue;
        }
        let Some(piece) = text.piece()? else {
            return Ok(None);
        };
        is_own = is_own && !unused::starts_another(piece, fields);
        // A script may go on past what was searched.
        if is_own {
            fields.viewer_script.see(piece.text, piece.number);
        }
    }
}

/// Everything before the cells of `frame`, and if `with_table` the rule's table among the comments.
pub fn write_head(header: &Header, frame: Rect, with_table: bool, out: &mut dyn Write) -> Result<()> {
    // Golly looks for this on the first line only.
    writeln!(
        out,
        "#CXRLE Pos={},{} Gen={}",
        frame.left, frame.top, header.generation
    )?;
    write_hash_notes(header, "#C", with_table, out)?;
    let Size { width, height } = frame.size();
    Ok(writeln!(
        out,
        "x = {width}, y = {height}, rule = {}",
        golly_rule::text(header)
    )?)
}

pub fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    let frame = header.frame_around(source.bounds()?);
    // LifeViewer looks for a table after the cells.
    let table_after = header
        .rule_or_life()
        .carried_table()
        .filter(|table| inline_table::can_follow_cells(table));
    write_head(header, frame, table_after.is_none(), out)?;
    let two_states = header.rule_or_life().states() == 2;
    let mut lines = Lines {
        text: Vec::new(),
        column: 0,
    };
    let mut at = frame.corner();
    for_each_merged_run(source, |run| {
        if run.y != at.y {
            lines.put(run.y.abs_diff(at.y), None, b'$');
            (at.x, at.y) = (frame.left, run.y);
        }
        if run.x != at.x {
            lines.put(run.x.abs_diff(at.x), None, if two_states { b'b' } else { b'.' });
        }
        match (run.state.saturating_sub(1) / 24, run.state.saturating_sub(1) % 24) {
            (0, 0) if two_states => lines.put(run.len.into(), None, b'o'),
            (block, letter) => lines.put(run.len.into(), (block > 0).then_some(b'o' + block), b'A' + letter),
        }
        at.x = run.end();
        if lines.text.len() >= 64 << 10 {
            out.write_all(&lines.text)?;
            lines.text.clear();
        }
        Ok(())
    })?;
    lines.put(1, None, b'!');
    lines.text.push(b'\n');
    lines.text.extend(
        table_after
            .iter()
            .flat_map(|table| "\n".bytes().chain(table.text().bytes())),
    );
    Ok(out.write_all(&lines.text)?)
}

/// Items on lines of at most 70 characters, none split.
struct Lines {
    text: Vec<u8>,
    column: usize,
}

impl Lines {
    #[inline(always)]
    fn put(&mut self, count: u64, prefix: Option<u8>, symbol: u8) {
        let digits = if count < 10 {
            usize::from(count > 1)
        } else {
            count.ilog10() as usize + 1
        };
        let length = digits + usize::from(prefix.is_some()) + 1;
        if self.column + length > 70 {
            self.text.push(b'\n');
            self.column = 0;
        }
        self.column += length;
        if count < 10 {
            // The digit is always written, and removed again for a count of 1. A branch here would be
            // mispredicted half the time in a soup.
            self.text.push(b'0' + count as u8);
            self.text.truncate(self.text.len() - 1 + digits);
        } else {
            self.text.extend_from_slice(count.to_string().as_bytes());
        }
        self.text.extend(prefix);
        self.text.push(symbol);
    }
}
