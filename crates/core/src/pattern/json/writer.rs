//! Writes an object with a row of cells on each line.

use std::io::Write;

use serde_json::json;

use crate::error::{Error, Result};
use crate::escape::escaped;
use crate::grid::{Size, Space};
use crate::pattern::fields::readable_comments;
use crate::pattern::model::Header;
use crate::pattern::source::{CellSource, dense_frame, for_each_row};
use crate::rule::RuleTable;

pub fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    let frame = dense_frame(header, source)?;
    let notes = &header.notes;
    let rule = header.rule_or_life();
    let size = header
        .space
        .filter(|&space| space != Space::Infinite)
        .map(|space| space.size_or(Size::new(0, 0)));
    let comments = readable_comments(notes.comments.iter().cloned())?;
    let members = [
        ("name", json!(notes.name)),
        ("author", json!(notes.author)),
        ("comments", json!((!comments.is_empty()).then_some(comments))),
        ("rule", json!(rule.to_string())),
        ("rule_table", json!(rule.carried_table().map(RuleTable::text))),
        (
            "edges",
            json!(header.space.map(|space| space.edges().to_string())),
        ),
        ("size", json!(size.map(|size| [size.width, size.height]))),
        ("generation", json!(header.generation)),
        ("top_left", json!([frame.left, frame.top])),
    ];
    writeln!(out, "{{")?;
    for (key, value) in members.iter().filter(|(_, value)| !value.is_null()) {
        // The reader drops or refuses some raw characters, but takes any that is escaped.
        let is_odd = |c: char| !(c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric());
        writeln!(out, "  \"{key}\": {},", escaped(&value.to_string(), is_odd))?;
    }
    write!(out, "  \"cells\": [")?;
    let mut separator = "";
    for_each_row(source, frame, |row| {
        let row = serde_json::to_string(row).map_err(|error| Error::failed(error.to_string()))?;
        Ok(write!(
            out,
            "{}\n    {row}",
            std::mem::replace(&mut separator, ",")
        )?)
    })?;
    Ok(writeln!(out, "\n  ]\n}}")?)
}
