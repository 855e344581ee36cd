//! Life 1.05 (blocks of `.` and `*`, each after a `#P x y`) and Life 1.06 (an `x y` for each live cell).

use std::io::Write;

use super::fields::{Fields, parse_point, write_hash_notes};
use super::message::at_line;
use super::model::{Header, Pattern, ReadOptions};
use super::prose::{is_prose, undecorated};
use super::source::CellSource;
use super::text::Text;
use super::{golly_rule, limits, plaintext};
use crate::error::{Error, Result};
use crate::grid::{Cells, Point, Run};

/// Reads both versions, since files often claim the wrong one.
pub fn read(mut text: Text, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    let mut runs: Vec<Run> = Vec::new();
    let mut row_start = Point::default();
    let mut positioned = false;
    let mut words_from = None;
    while let Some(line) = text.filled_line()? {
        let content = undecorated(line.text);
        let mut add = |run| {
            if !runs.last_mut().is_some_and(|last| last.absorb(run)) {
                runs.push(run);
            }
        };
        if let Some(corner) = fields.block_corner.take() {
            row_start = corner;
            positioned = true;
        }
        match (content.bytes().next(), words_from) {
            (None, _) => {}
            (Some(b'#'), _) if content.to_ascii_lowercase().starts_with("#life 1.0") => {}
            (Some(b'#' | b'!'), _) => fields.comment(line)?,
            _ if content.starts_with(char::is_alphabetic) && is_prose(content) => {
                words_from.get_or_insert(line.number);
            }
            (_, Some(words)) => return Err(at_line(words)(Error::input("there are words among the cells"))),
            (Some(b'-' | b'+' | b'0'..=b'9'), None) => {
                add(Run::cell(parse_point(content).map_err(line.locate())?, 1));
                positioned = true;
            }
            (Some(_), None) => {
                plaintext::read_row(content, row_start, add).map_err(line.locate())?;
                row_start.y = row_start.y.saturating_add(1);
            }
        }
        limits::check_memory(runs.len() as u64, options.memory).map_err(line.locate())?;
    }
    fields.position = positioned.then_some(Point::default());
    let rule = fields.file_rule(options)?;
    Ok(fields.into_pattern(rule, Cells::from_unordered(runs)))
}

pub fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    write_hash_notes(&header.notes, "#D", out)?;
    if header.generation != 0 {
        writeln!(out, "#CXRLE Gen={}", header.generation)?;
    }
    // After the notes, because Golly takes a `#N` to mean Conway's rule. Left out where it can be, because
    // the strictest readers allow nothing but coordinates.
    let rule = golly_rule::text(header);
    if rule != golly_rule::text(&Header::default()) {
        writeln!(out, "#R {rule}")?;
    }
    source.for_each_run(&mut |run| Ok((run.x..run.end()).try_for_each(|x| writeln!(out, "{x} {}", run.y))?))
}
