//! Run-length encoding, with Golly's extensions for position, generation and states.

use std::io::Write;

use super::fields::{Fields, write_hash_notes};
use super::golly_rule;
use super::message::at_line;
use super::model::{Header, Pattern, ReadOptions};
use super::prose::{is_prose, undecorated};
use super::runs::{Dialect, RunReader};
use super::source::{CellSource, for_each_merged_run};
use super::text::Text;
use crate::error::{Error, Result};
use crate::grid::{Rect, Size};

/// `x = 3, y = 3, rule = B3/S23`.
struct SizeLine<'a> {
    size: Size,
    rule: Option<&'a str>,
    /// Cells on the same line, where pasting has lost the line ends.
    cells: &'a str,
}

/// The text after `key =`.
fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (start, rest) = text
        .trim_start_matches([' ', '\t', ',', ';'])
        .split_at_checked(key.len())?;
    Some(
        rest.trim_start()
            .strip_prefix('=')
            .filter(|_| start.eq_ignore_ascii_case(key))?
            .trim_start(),
    )
}

fn size_line(line: &str) -> Option<SizeLine<'_>> {
    fn side<'a>(text: &'a str, key: &str) -> Option<(u64, &'a str)> {
        let value = after_key(text, key)?;
        let rest = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
        (rest.len() < value.len()).then(|| (value[..value.len() - rest.len()].parse().unwrap_or(0), rest))
    }
    let (width, rest) = side(line, "x")?;
    let (height, mut rest) = side(rest, "y")?;
    let mut rule = None;
    loop {
        rest = rest.trim_start_matches([' ', '\t', ',', ';']);
        let key = &rest[..rest
            .find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(rest.len())];
        let Some(value) = after_key(rest, key) else { break };
        let end = match value.find('=') {
            Some(at) => value[..at].trim_end().trim_end_matches(char::is_alphabetic).len(),
            None if value.contains(['$', '!']) => value.find([' ', '\t']).unwrap_or(value.len()),
            None => value.find('#').unwrap_or(value.len()),
        };
        if key.trim_end_matches(['s', 'S']).eq_ignore_ascii_case("rule") {
            rule = Some(value[..end].trim_matches([' ', '\t', ',', ';', '"']));
        }
        rest = &value[end..];
    }
    Some(SizeLine {
        size: Size::new(width, height),
        rule,
        cells: rest,
    })
}

pub fn is_size_line(line: &str) -> bool {
    size_line(line).is_some_and(|line| !is_prose(line.cells.split(['#', '!']).next().unwrap_or_default()))
}

/// Whether these lines start with RLE cells that have lost their size line.
pub fn is_cells<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let cells = lines
        .map(undecorated)
        .take_while(|line| !is_prose(line) || line.contains('!'));
    let bytes = cells
        .filter(|line| !line.starts_with(['#', '!']))
        .flat_map(str::bytes);
    let mut has_cell = false;
    let mut has_rle_mark = false;
    let mut previous = b' ';
    for byte in bytes {
        match byte {
            b'!' => return has_cell,
            b'$' | b'b' => has_rle_mark = true,
            b'o' if previous.is_ascii_digit() => {
                has_cell = true;
                has_rle_mark = true;
            }
            b'o' | b'A'..=b'X' => has_cell = true,
            b'0'..=b'9' | b'p'..=b'z' | b'.' | b' ' | b'\t' => {}
            _ => return false,
        }
        previous = byte;
    }
    has_cell && has_rle_mark
}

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
    let rule = fields.file_rule(options)?;
    let start = text.ahead(4096)?.split('!').next().unwrap_or_default();
    let is_in_capitals = !rule.marked
        && rule.rule.is_none_or(|rule| rule.states() == 2)
        && start.contains('O')
        && start.bytes().all(|byte| b"BO$0123456789 \t\n".contains(&byte));
    let dialect = if is_in_capitals {
        Dialect::CapitalRle
    } else {
        Dialect::Rle
    };
    let position = fields.position;
    let corner = position.unwrap_or_default();
    let mut runs = RunReader::new(dialect, rule, corner, fields.extent, options.memory);
    let stated_rows = fields.extent.map_or(0, |size| size.height);

    let mut closed = false;
    let mut at_line_start = true;
    let mut last_line = text.line_number();
    let mut length = 0;
    let mut words_from = None;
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
        let Some(piece) = text.piece()? else { break };
        let cells = if at_line_start {
            undecorated(piece.text)
        } else {
            piece.text
        };
        // With no `!`, words after the last row end the pattern.
        if at_line_start && runs.rows() >= stated_rows && is_prose(cells.split('!').next().unwrap_or(cells)) {
            words_from.get_or_insert(piece.number);
        }
        match words_from {
            None => closed = runs.feed(cells).map_err(piece.locate())?,
            Some(line) if cells.contains('$') || is_last_row(cells) => {
                return Err(at_line(line)(Error::input("there are words among the cells")));
            }
            Some(_) => {}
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
    read_trailer(&mut text, &mut fields)?;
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

/// Keeps the comments after the cells. Reading to the end also verifies gzip's checksum.
fn read_trailer(text: &mut Text, fields: &mut Fields) -> Result<()> {
    loop {
        text.skip_space()?;
        if text.ahead(3)?.starts_with("#C ") {
            text.line()?.map_or(Ok(()), |line| fields.comment(line))?;
        } else if text.piece()?.is_none() {
            return Ok(());
        }
    }
}

/// Everything before the cells of `frame`.
pub fn write_head(header: &Header, frame: Rect, out: &mut dyn Write) -> Result<()> {
    // Golly looks for this on the first line only.
    writeln!(
        out,
        "#CXRLE Pos={},{} Gen={}",
        frame.left, frame.top, header.generation
    )?;
    write_hash_notes(&header.notes, "#C", out)?;
    let Size { width, height } = frame.size();
    Ok(writeln!(
        out,
        "x = {width}, y = {height}, rule = {}",
        golly_rule::text(header)
    )?)
}

pub fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    let frame = source.bounds()?.unwrap_or_default();
    write_head(header, frame, out)?;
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
