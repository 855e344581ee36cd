//! Writes plaintext: `!` comments, then a row of `.` and `O` on each line. `diagram::rows` reads it.

use std::io::Write;

use super::fields::write_notes;
use super::model::Header;
use super::source::{CellSource, dense_frame, for_each_row};
use crate::error::Result;

pub fn write(header: &Header, source: &mut dyn CellSource, out: &mut dyn Write) -> Result<()> {
    let frame = dense_frame(header, source)?;
    // A space keeps a comment from being read as a field, and is dropped on reading.
    let comment = |line: &str| match [" ", "name:", "author:", "rule", "cxrle"]
        .iter()
        .any(|mark| line.to_ascii_lowercase().starts_with(mark))
    {
        true => format!("! {line}"),
        false => format!("!{line}"),
    };
    write_notes(&header.notes, ["!Name:", "!Author:"], comment, out)?;
    writeln!(
        out,
        "!CXRLE Pos={},{} Gen={}",
        frame.left, frame.top, header.generation
    )?;
    for_each_row(source, frame, |row| {
        let line: Vec<u8> = row
            .iter()
            .map(|&state| if state == 0 { b'.' } else { b'O' })
            .chain([b'\n'])
            .collect();
        Ok(out.write_all(&line)?)
    })
}
